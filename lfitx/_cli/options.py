"""Arguments and options that several commands share."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lfitx._core.errors import InputError
from lfitx._core.parallel import watched_workers
from lfitx._engines.names import engines_for

if TYPE_CHECKING:
    import pandas as pd

    from lfitx._program import Program


def _folder(folder: Path | None) -> Path | None:
    """Refuse an output folder that cannot be made, before the long work and not after it."""
    for path in () if folder is None else (folder, *folder.absolute().parents):
        if os.path.exists(path) and not os.path.isdir(path):
            raise InputError(f"Cannot write to {folder}: {path} is a file, not a folder.")
    return folder


def choices(names: Iterable[str]) -> str:
    """List an option's values for its help."""
    *others, last = names
    return f"{', '.join(others)} or {last}"


def _engine(*jobs: str) -> Any:
    listed = choices(engines_for(*jobs))
    return Option(metavar="NAME", help=f"What runs the learner: {listed}. All give the same rules.")


TablePath = Annotated[
    str,
    Argument(
        metavar="TABLE", help="A CSV, TSV, Excel, Parquet or ARFF file, or - for standard input."
    ),
]
ProgramPath = Annotated[
    Path, Argument(metavar="MODEL", help="A model.json, its folder or a file of rules.")
]
OutFolder = Annotated[Path, Option(metavar="DIR", help="The folder to write to.", callback=_folder)]
AlsoOut = Annotated[
    Path | None,
    Option(metavar="DIR", help="Also write the results to this folder.", callback=_folder),
]
OutFile = Annotated[
    Path | None, Option(metavar="FILE", help="Write to this file instead of printing.")
]
Weight = Annotated[
    str | None, Option(metavar="COL", help="The column that says how much each row counts.")
]
Ignore = Annotated[
    list[str] | None, Option(metavar="COL", help="Do not learn from this column. Repeatable.")
]
Keep = Annotated[
    list[str] | None,
    Option(metavar="COL", help="Use this column although it looks like an id. Repeatable."),
]
Monotone = Annotated[
    list[str] | None,
    Option(
        metavar="COL=up|down",
        help="With up, a higher value must never cost the good outcome. Repeatable.",
    ),
]
Engine = Annotated[str, _engine("PRIDE", "the compact algorithm", "the search for bias rules")]
LearningEngine = Annotated[str, _engine("PRIDE", "GULA", "the compact algorithm")]
Seed = Annotated[
    int, Option(min=0, max=2**32 - 1, metavar="N", help="The seed for every random choice.")
]
BackgroundFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Run this Prolog file, which defines further features. It is code, so name only a "
        "file that you trust.",
    ),
]


@dataclass(frozen=True)
class Reading:
    """How to read a table."""

    names: Annotated[
        str | None, Option(metavar="A,B,...", help="Column names, for a file with no header.")
    ] = None
    types: Annotated[
        list[str] | None,
        Option("--type", metavar="COL=KIND", help="Read a column as text or number. Repeatable."),
    ] = None
    separator: Annotated[
        str | None,
        Option(metavar="CHAR", help="The character between cells, if lfitx guesses it wrong."),
    ] = None
    decimal: Annotated[
        str | None, Option(metavar="CHAR", help="The decimal mark: a point or a comma.")
    ] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The text encoding, such as cp1252.")
    ] = None
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="Which sheet of a workbook to read.")
    ] = None

    def read(
        self, path: str, program: "Program | None" = None, ignore: list[str] | None = None
    ) -> "pd.DataFrame":
        """Read the table, in the types and spellings of a program if it is meant for one.

        A column to ``ignore`` cannot stop the reading. With a program, None ignores every column
        that it does not know.
        """
        from lfitx._io.read.options import ReadOptions
        from lfitx._io.read.table import read_with

        names = None if self.names is None else [name.strip() for name in self.names.split(",")]
        types = assignments("--type", self.types)
        options = ReadOptions(names, types, self.separator, self.decimal, self.encoding, self.sheet)
        options.ignore, options.schema = ignore, None if program is None else program.schema
        return read_with(path, options)

    def with_program(
        self,
        model: Path,
        table: str,
        weight: str | None = None,
        background: Path | None = None,
        ignore: list[str] | None = None,
    ) -> "tuple[Program, pd.DataFrame]":
        """A stored program decides how the table is read. Written rules are fitted to the table."""
        from lfitx._analysis.defined_features import allowed
        from lfitx._learn.rule_file import open_program, stored_program

        stored = stored_program(model)
        frame = self.read(table, stored, ignore)
        program = open_program(model, frame, weight) if stored is None else stored
        return program if background is None else allowed(program, background), frame


@dataclass(frozen=True)
class WorkerOptions:
    """Where parallel work runs."""

    jobs: Annotated[
        int,
        Option(metavar="N", help="How many worker processes to use. -1 means one for each core."),
    ] = -1
    scheduler: Annotated[
        str | None,
        Option(
            metavar="ADDRESS", help="Run on the Dask cluster at this address (tcp://host:port)."
        ),
    ] = None

    @contextmanager
    def running(self) -> Iterator[int]:
        """Point joblib at the cluster, if one is named, and give the ``n_jobs`` to use."""
        if self.jobs == 0:
            raise InputError("--jobs must be 1 or more, or -1 for every core.")
        if self.scheduler is None:
            with watched_workers():
                yield self.jobs
            return
        import joblib

        try:
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask: `pip install distributed`.") from None
        try:
            client = Client(self.scheduler, timeout=10)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {self.scheduler}: {error}") from None
        with client, joblib.parallel_config(backend="dask"), watched_workers():
            yield self.jobs


def unused(ignore: list[str] | None, roles: Iterable[str | None]) -> list[str]:
    """List the ignored columns that have no other role, such as that of the weight."""
    from lfitx._core.names import matches

    found = matches(ignore or (), filter(None, roles))
    return [name for name, same in found.items() if not same]


def only(flag: str, values: list[str] | None) -> str | None:
    """Read an option that must not repeat. Left alone, the last one would win in silence."""
    if len(set(values or ())) > 1:
        raise InputError(f"This command takes one {flag}. Run it once for each column.")
    return values[0] if values else None


def assignments(flag: str, items: list[str] | None) -> dict[str, str]:
    """Read repeated ``COL=VALUE`` options. The last ``=`` splits, as a name may hold one."""
    pairs = {}
    for item in items or ():
        name, equals, value = item.rpartition("=")
        if not equals:
            raise InputError(f"{flag} takes COLUMN=VALUE, got {item!r}.")
        pairs[name] = value
    return pairs


def references(items: list[str], protected: list[str]) -> dict[str, str]:
    """Read repeated ``--reference [COL=]GROUP`` options."""
    found = {}
    for item in items:
        name, group = scoped(item, protected)
        if name is None and len(set(protected)) > 1:
            raise InputError(f"--reference needs a protected column, as in {protected[0]}={item}.")
        found[name or protected[0]] = group
    return found


def scoped(item: str, protected: list[str], mark: str = "=") -> tuple[str | None, str]:
    """Split ``[COL=]VALUE`` at the column's name, as a group such as ``>=65`` holds a ``=`` too."""
    names = [name for name in protected if item[: len(name) + 1].lower() == (name + mark).lower()]
    name = max(names, key=lambda name: (len(name), item.startswith(name)), default=None)
    return name, item if name is None else item[len(name) + 1 :]
