"""``lfitx facts``."""

from typing import Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._cli.export import ProgramPath


def run(
    model: ProgramPath,
    table: options.TablePath,
    *,
    format: Annotated[
        str, Option("--format", metavar="FORMAT", help="prolog, asp or problog.")
    ] = "prolog",
    out: options.OutFile = None,
    reading: options.Reading,
) -> None:
    """Write a table as facts for an exported program. Rows are numbered from 1.

    Example: lfitx facts out/model.json new_loans.csv --format asp --out facts.lp
    """
    from lfitx._parse import open_program

    frame = reading.read(table)
    terminal.emit(open_program(model, frame).facts(frame, format=format), out)
