"""Fetch the text of a file of rules."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lfitx._core.errors import InputError, LimitError, warn
from lfitx._core.files import PathLike, read_stored
from lfitx._io.read.account import Account
from lfitx._io.read.encoding import lines, to_utf8
from lfitx._io.read.source import fetch


def is_model(path: PathLike) -> bool:
    """Tell a model.json or its folder from a file of rules."""
    file = Path(path)
    with suppress(OSError, ValueError):
        if file.is_file() and file.suffix.lower() != ".json":
            with file.open("rb") as stream:
                return stream.read(64).lstrip().startswith(b"{")
        return file.is_dir() or file.suffix.lower() == ".json"
    return False


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """Give a rule file's text, and name the file in any error that follows."""
    data = fetch("-") if str(path) == "-" else read_stored(Path(os.path.expanduser(path)))
    account = Account()
    try:
        try:
            # A program.pl is UTF-8, and a byte-order mark inside one of its names must stay.
            is_ours = data.startswith(b"% A logic program from lfitx.")
            data = data.decode().encode() if is_ours else to_utf8(data, None, account)
        except (InputError, UnicodeDecodeError):
            raise InputError("It is not a text file, or is damaged. Save it as UTF-8.") from None
        if account.doubts:
            warn(f"{path} is not clean UTF-8, so check that its names were read as you meant them.")
        yield lines(data).read()
    except (InputError, LimitError) as error:
        raise type(error)(f"Cannot read the rules in {path}. {error}") from None
