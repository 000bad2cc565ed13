"""``lfitx facts``."""

from typing import Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._io.export import FACTS


def run(
    model: options.ProgramPath,
    table: options.TablePath,
    *,
    format: Annotated[
        str, Option("--format", metavar="FORMAT", help=f"{options.choices(FACTS)}.")
    ] = "prolog",
    out: options.OutFile = None,
    background: options.BackgroundFile = None,
    reading: options.Reading,
) -> None:
    """Write a table as facts for an exported program.

    Load them beside the output of lfitx export. Rows are numbered from 1.

    Example: lfitx facts out/model.json new_loans.csv --format asp --out facts.lp
    """
    program, frame = reading.with_program(model, table, background=background)
    terminal.emit(program.facts(frame, format=format), out)
