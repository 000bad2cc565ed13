"""Read stored files, and write results: never over an input, in part or for more readers."""

import io
import os
import shutil
import stat
import uuid
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from lfitx._core.errors import InputError, LimitError
from lfitx._core.folders import outdated_files
from lfitx._core.limits import MAX_BYTES

PathLike = str | os.PathLike[str]

_inputs: ContextVar[tuple[Path, ...]] = ContextVar("lfitx_inputs", default=())


@contextmanager
def protecting(inputs: Iterable[Path]) -> Iterator[None]:
    """Within this block, refuse to write over these files."""
    token = _inputs.set(tuple(inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def check_outputs(outputs: Iterable[Path]) -> None:
    """Refuse an output that is a protected file, by whatever path or link."""
    inputs = {_identity(path): path for path in reversed(_inputs.get())}
    inputs.pop(None, None)
    for path in outputs:
        if (source := inputs.get(_identity(path))) is not None:
            through = f" (as {path})" * (path != source)
            raise InputError(
                f"The results would overwrite {source}{through}, which this command reads. "
                "Choose another --out."
            )


def _identity(path: Path) -> object:
    """Tell files apart. Folders, pipes and terminals give None, as writing replaces none."""
    try:
        real = os.path.realpath(path)
        found = os.stat(path if os.path.exists(path) else real)
    except FileNotFoundError:
        return real
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def write_files(
    contents: Mapping[Path, str | bytes], *, private: bool | Container[Path] = False
) -> None:
    """Write every file in full under a temporary name, and only then move them into place.

    A folder holds one result: another kind is refused, and a rerun removes the files it outdates.
    ``private`` files are for their owner alone, whoever could read those that they replace.
    It names some of the files, or is true for all.
    """
    check_outputs(contents)
    check_outputs(stale := outdated_files(contents))
    staged: dict[Path, Path] = {}
    new_folders: list[Path] = []
    path = Path()
    try:
        for path, content in contents.items():
            new_folders = [folder for folder in path.parents if not folder.exists()] + new_folders
            path.parent.mkdir(parents=True, exist_ok=True)
            data = content.encode() if isinstance(content, str) else content
            if path.is_dir():
                raise InputError(f"Cannot write {path}: it is a folder.")
            if path.exists() and not path.is_file():
                path.write_bytes(data)  # A device or a pipe must not be replaced.
                continue
            real = Path(os.path.realpath(path))
            if real in staged or real.is_symlink():
                raise InputError(f"Cannot write {path}: it links to itself or to another result.")
            staged[real] = real.with_name(f".lfitx-{uuid.uuid4().hex}.tmp")
            own = private if isinstance(private, bool) else path in private
            _stage(data, staged[real], real, own)
        for path, temporary in staged.items():
            temporary.replace(path)
        for path in stale:
            path.unlink(missing_ok=True)
    except BaseException as error:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink()
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
        raise


def _stage(data: bytes, temporary: Path, earlier: Path, private: bool) -> None:
    """Write a new file that the same people may read as the earlier one, if there is one."""
    replacing = earlier.exists() and not private
    temporary.touch(0o600 if replacing or private else 0o666, exist_ok=False)
    with temporary.open("wb") as file:
        if replacing:
            _copy_access(earlier, temporary)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _copy_access(earlier: Path, new: Path) -> None:
    was = earlier.stat()
    # Only root may give a file away, and some file systems have no owners or modes at all.
    for owners in ((-1, was.st_gid), (was.st_uid, -1)) if os.name == "posix" else ():
        with suppress(OSError):
            os.chown(new, *owners)
    with suppress(OSError):
        shutil.copystat(earlier, new)  # On Linux this brings the access control list too.
        os.utime(new)
        if new.stat().st_gid != was.st_gid:
            new.chmod(was.st_mode & ~stat.S_IRWXG)


def read_stored(path: Path) -> bytes:
    """Read the whole of a model, a report or a file of rules, up to the limit on a file's size."""
    content = io.BytesIO()
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # A pipe's is 0, so the blocks are counted too.
            while max(size, content.tell()) <= MAX_BYTES:
                if not content.write(file.read(2**22)):
                    return content.getvalue()
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from None
    raise LimitError(f"{path} is over the limit of {MAX_BYTES >> 30} GiB for a stored file.")
