"""``lfitx export``."""

from typing import Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._io.export import EXPORTS
from lfitx._io.export.dialects import DIALECTS


def run(
    model: options.ProgramPath,
    *,
    format: Annotated[
        str, Option("--format", metavar="FORMAT", help=f"{options.choices(EXPORTS)}.")
    ] = "prolog",
    dialect: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=f"For SQL, the database: {options.choices(DIALECTS)}. Without it, the query runs "
            "in both SQLite and DuckDB.",
        ),
    ] = None,
    to: Annotated[
        str | None,
        Option(
            metavar="VALUE",
            help="For PMML, the good outcome. The points count towards it, and only the rows that "
            "miss it get reasons.",
        ),
    ] = None,
    table: Annotated[
        str | None,
        Option(
            "--table",
            metavar="TABLE",
            help="For a file of rules, work out their votes from this table.",
        ),
    ] = None,
    weight: options.Weight = None,
    out: options.OutFile = None,
    reading: options.Reading,
) -> None:
    """Write the rules in another tool's format.

    Example: lfitx export out/model.json --format asp --out program.lp
    """
    from lfitx._learn.rule_file import open_program, read_rules

    if table is None and weight is None:
        program = open_program(model)
    else:
        program = read_rules(model, None if table is None else reading.read(table), weight=weight)
    terminal.emit(program.export(format, dialect=dialect, to=to), out)
