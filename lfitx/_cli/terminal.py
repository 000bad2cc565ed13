"""Results go to stdout; notes, warnings and progress go to stderr. Users' text stays text."""

import logging
import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from rich.cells import cell_len

from lfitx._core import progress
from lfitx._core.errors import InputError, LfitxWarning
from lfitx._core.files import write_files
from lfitx._core.text import printable, printable_lines

_QUIET_SECONDS = 1.0
_LOG_SECONDS = 5.0


def say(line: str = "") -> None:
    """Print one line of a result."""
    _write(printable(line) + "\n")


def note(text: str) -> None:
    """Print a note, which may have several lines."""
    if sys.stderr is not None:
        with suppress(OSError):
            print(printable_lines(text), file=sys.stderr)


def save(files: Mapping[Path, str | bytes]) -> None:
    """Write files, and name them."""
    write_files(files)
    note(f"Wrote {', '.join(map(str, files))}")


def emit(text: str, out: Path | None = None) -> None:
    """Write a document to a file, or to stdout. Only a terminal gets its controls spelled out."""
    if out is not None:
        save({out: text})
    elif sys.stdout is not None and sys.stdout.isatty():
        _write(printable_lines(text))
    else:
        _write(text, "utf-8")


def _write(text: str, encoding: str | None = None) -> None:
    """A reader that leaves early, as ``head`` does, changes neither the files nor the status."""
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    try:
        sys.stdout.buffer.write(text.encode(encoding or sys.stdout.encoding, "backslashreplace"))
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from None


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """Print aligned columns, the first ``left`` of them flush left."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        padded = [c + gaps[i] if i < left else gaps[i] + c for i, c in enumerate(line)]
        say(("  " + "  ".join(padded)).rstrip())


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@contextmanager
def attached() -> Iterator[None]:
    """Show our notes, warnings and progress for the length of a command.

    Other libraries' warnings speak of our code and not of the user's table, so they are shown
    only when Python's ``-W`` option asks for them.
    """
    shown: set[str] = set()

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if str(message) not in shown and (issubclass(category, LfitxWarning) or sys.warnoptions):
            shown.add(str(message))
            note(f"Warning: {message}")

    with warnings.catch_warnings(), progress.shown_by(_display), ExitStack() as undo:
        warnings.simplefilter("always", LfitxWarning)
        warnings.showwarning = show
        logging.root.addHandler(silence := logging.NullHandler())
        undo.callback(logging.root.removeHandler, silence)
        for logger in map(logging.getLogger, ("lfitx", "fairsample")):
            logger.addHandler(handler := _Notes())
            undo.callback(logger.removeHandler, handler)
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.INFO)
        yield


@contextmanager
def _display(label: str, total: int | None) -> Iterator[progress.Advance]:
    """Draw a bar on a terminal, or log a line now and then. Tasks inside this one stay silent."""
    with progress.shown_by(None), (_bar if os.isatty(2) else _log)(label, total) as advance:
        yield advance


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[progress.Advance]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    clock = (TimeRemainingColumn(), TextColumn("left")) if total else (TimeElapsedColumn(),)
    columns = (*Progress.get_default_columns()[:3], *clock)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(escape(printable(label)), total=total)
        yield lambda steps: progress.advance(task, steps)


@contextmanager
def _log(label: str, total: int | None) -> Iterator[progress.Advance]:
    done, started = 0, time.monotonic()
    due = started + _QUIET_SECONDS

    def advance(steps: int) -> None:
        nonlocal done, due
        done += steps
        if (now := time.monotonic()) >= due:
            due = now + _LOG_SECONDS
            note(f"{label}: {_so_far(done, total, now - started)}")

    yield advance


def _so_far(done: int, total: int | None, seconds: float) -> str:
    if not total:
        return f"{done:,}"
    if not 0 < done < total:
        return f"{min(done / total, 1):.0%}"
    left = seconds * (total - done) / done
    wait = f"{max(left, 1):.0f} s" if left < 90 else f"{left / 60:,.0f} min"
    return f"{done / total:.0%}, about {wait} left"
