"""Turn a module into a command. Every command passes through here, so the guards hold for all.

A command module has a function ``run``. If its ``--out`` is a folder, ``WRITES`` lists its
files, so that a clash with an input or another result is refused before the long work.
"""

import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from lfitx._cli import status
from lfitx._core.errors import InputError
from lfitx._core.files import check_outputs, protecting
from lfitx._core.folders import outdated_files

_READ_FROM_FOLDERS = ("model.json", "report.json")


def guarded(module: ModuleType) -> Callable[..., None]:
    """Give the function for typer to call.

    Commands share options through dataclasses: typer is shown the fields of such a parameter, and
    the command is handed an instance.
    """
    command = module.run
    groups: dict[str, Any] = {}
    parameters: list[inspect.Parameter] = []
    for parameter in inspect.signature(command).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            parameters += inspect.signature(groups[parameter.name]).parameters.values()
        else:
            parameters.append(parameter)

    @functools.wraps(command)
    def run(**values: Any) -> None:
        outputs = [Path("/dev/stdout")]
        if (out := values.get("out")) is not None:
            outputs += [out / name for name in getattr(module, "WRITES", ())] or [out]
        with status.reported(), _naming_flags(set(values)), protecting(_inputs(values)):
            check_outputs(outputs)
            outdated_files(outputs)
            for name, group in groups.items():
                fields = dataclasses.fields(group)
                values[name] = group(**{field.name: values.pop(field.name) for field in fields})
            command(**values)

    keywords = [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


@contextmanager
def _naming_flags(options: Collection[str]) -> Iterator[None]:
    """Where the library says "max_rules must be", a command says "--max-rules must be"."""
    try:
        yield
    except InputError as error:
        name, must, rest = str(error).partition(" must ")
        if not must or name not in options:
            raise
        raise InputError(f"--{name.replace('_', '-')} must {rest}") from None


def _inputs(values: Mapping[str, Any]) -> Iterator[Path]:
    """List what a command may read: its ``table``, and every path it was given but ``out``."""
    for name, value in values.items():
        for item in value if isinstance(value, list | tuple) else [value]:
            if name == "table" and item is not None:
                item = Path("/dev/stdin" if item == "-" else item)
            if isinstance(item, Path) and name != "out":
                path = Path(os.path.expanduser(item))
                yield from (item, path, *(path / file for file in _READ_FROM_FOLDERS))
