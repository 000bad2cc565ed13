"""``lfitx check``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from lfitx._cli import options, terminal


def run(
    policy: Annotated[
        Path,
        Argument(metavar="POLICY", help="A file of rules, such as: approved(yes) :- veteran(yes)."),
    ],
    table: options.TablePath,
    *,
    protected: Annotated[
        list[str] | None,
        Option(metavar="COL", help="Compare its groups' rates of exceptions. Repeatable."),
    ] = None,
    favorable: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="The good outcome, which tells exceptions in a person's favor from those against. "
            "For an amount, say higher or lower. Repeatable.",
        ),
    ] = None,
    reference: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]GROUP",
            help="Compare the other groups with this one, and not with the largest. Repeatable.",
        ),
    ] = None,
    person: Annotated[
        str | None,
        Option(metavar="COL", help="The column of ids, if one person can have several rows."),
    ] = None,
    target: Annotated[
        str | None, Option(metavar="COL", help="Check only the rules for this outcome.")
    ] = None,
    show: Annotated[
        int,
        Option(min=0, metavar="N", help="Row numbers, or runs of them, to print for each rule."),
    ] = 100,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write every exception to this CSV file.")
    ] = None,
    background: options.BackgroundFile = None,
    reading: options.Reading,
) -> None:
    """List the rows of a table that break a written policy.

    Exits 1 if there is one. Rows are numbered from 1, without the header.

    Example: lfitx check policy.txt loans.csv --protected sex --favorable yes
    """
    from lfitx._analysis.defined_features import allowed
    from lfitx._check.result import report_lines
    from lfitx._check.run import check
    from lfitx._core.text import csv_text
    from lfitx._learn.rule_file import open_program

    rules = policy if background is None else allowed(open_program(policy), background)
    found = check(
        rules,
        reading.read(table),
        protected,
        favorable=favorable,
        reference=options.references(reference, protected)
        if reference and protected
        else reference,
        person=person,
        target=target,
    )
    for line in report_lines(found, show):
        terminal.say(line)
    if out is not None:
        terminal.save({out: csv_text(found.exceptions)})
    if not found.ok:
        raise Exit(1)
