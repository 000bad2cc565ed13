"""``lfitx verify``."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from lfitx._cli import options, terminal
from lfitx._core.errors import InputError


def run(
    model: options.ProgramPath,
    table: Annotated[
        str | None, Argument(metavar="TABLE", help="The table to check it against.")
    ] = None,
    *,
    weight: options.Weight = None,
    show: Annotated[
        int, Option(min=0, metavar="N", help="Counterexamples to print for each check.")
    ] = 3,
    policy: Annotated[
        Path | None,
        Option(metavar="FILE", help="Search for a row on which the program breaks these rules."),
    ] = None,
    uncovered: Annotated[
        bool, Option("--uncovered", help="Search for a row that no rule matches.")
    ] = False,
    overlap: Annotated[
        bool, Option("--overlap", help="Search for a row that rules give two outcomes.")
    ] = False,
    against: Annotated[
        Path | None,
        Option(metavar="MODEL", help="Search for a row that this program predicts differently."),
    ] = None,
    equal: Annotated[
        list[str] | None,
        Option(
            metavar="COL",
            help="Search for two rows that differ only in COL and get different outcomes. "
            "Repeatable.",
        ),
    ] = None,
    monotone: Annotated[
        list[str] | None,
        Option(
            metavar="COL=up",
            help="Search for two rows in which a higher COL loses the favorable outcome. "
            "COL=down asks the same of a lower one. Repeatable.",
        ),
    ] = None,
    favorable: Annotated[
        list[str] | None,
        Option(metavar="VALUE", help="With --monotone, the good outcome. Repeatable."),
    ] = None,
    unseen: Annotated[
        bool,
        Option(
            "--unseen",
            help="With --policy, --equal or --monotone, also try new categories and empty cells "
            "anywhere.",
        ),
    ] = False,
    target: Annotated[
        str | None, Option(metavar="COL", help="Of several targets, the one to search.")
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="How long each search may take.")
    ] = 60,
    background: options.BackgroundFile = None,
    reading: options.Reading,
) -> None:
    """Check a program against a table, or prove something about every possible row.

    Exits 1 if a check fails or a search finds an example. Rows are numbered from 1. To hold a
    table's rows to a policy, use lfitx check.

    Example: lfitx verify out --equal sex --monotone income=up --favorable granted
    """
    from lfitx._analysis.proofs import pairs, violations, witnesses
    from lfitx._analysis.verify.checks import verify
    from lfitx._analysis.verify.result import report_lines
    from lfitx._core.checks import check_choice
    from lfitx._core.model import caveat
    from lfitx._learn.rule_file import open_program

    directions = [
        x for item in monotone or () for x in options.assignments("--monotone", [item]).items()
    ]
    searching = policy or uncovered or overlap or against is not None or equal or directions
    if bool(directions) != bool(favorable):
        raise InputError("--monotone and --favorable go together: give both, or neither.")
    if unseen and not (policy or equal or directions):
        raise InputError(
            "--unseen widens the search of --policy, --equal or --monotone, so it needs one."
        )
    if table is None and not searching:
        raise InputError(
            "Give a TABLE to check against, or --policy, --uncovered, --overlap, --against, "
            "--equal or --monotone."
        )
    if table is None and weight is not None:
        raise InputError("--weight names a column, so it needs a TABLE.")
    if target is not None and not searching:
        raise InputError("--target chooses what a search such as --uncovered looks at.")
    if table is None:
        program, frame = open_program(model), None
    else:
        program, frame = reading.with_program(model, table, weight, background)
    searches: list[tuple[str, Callable[..., Any]]] = []
    if policy is not None:
        obeys = partial(violations.find_violation, policy=policy, unseen=unseen)
        searches.append(("A row on which the program breaks the policy", obeys))
    if uncovered:
        searches.append(("A state that no rule covers", witnesses.find_uncovered))
    if overlap:
        searches.append(("A state where two heads fire", witnesses.find_overlap))
    if against is not None:
        compare = partial(witnesses.find_disagreement, other=open_program(against, frame, weight))
        searches.append(("A state where the programs disagree", compare))
    for column in equal or ():
        search = partial(pairs.find_unequal_treatment, column=column, unseen=unseen)
        searches.append((f"Two rows treated unequally by {column}", search))
    for column, way in directions:
        check_choice("The direction in --monotone", way, ("up", "down"))
        search = partial(
            pairs.find_non_monotone,
            column=column,
            favorable=favorable,
            direction=way,
            unseen=unseen,
        )
        better = "higher" if way == "up" else "lower"
        searches.append((f"Two rows where a {better} {column} does harm", search))

    passed = True
    if frame is None:
        terminal.say(caveat(program))
    else:
        result = verify(program, frame.set_axis(range(1, len(frame) + 1)), weight=weight)
        passed = result.ok
        for line in report_lines(result, show):
            terminal.say(line)
    for question, find in searches:
        witness = find(program, target=target, time_limit=time_limit)
        terminal.say(f"{question}: {'none (proved)' if witness is None else 'FOUND'}")
        if witness is not None:
            terminal.say(f"  {witness}")
            passed = False
    if not passed:
        raise typer.Exit(1)
