"""``lfitx repair``."""

from typing import Annotated

from typer import Exit, Option

from lfitx._cli import options, terminal
from lfitx._cli.learn import show_program
from lfitx._cli.status import FAILED_CHECK
from lfitx._core import folders

WRITES = folders.REPAIR.files


def run(
    table: options.TablePath,
    *,
    target: Annotated[list[str], Option(metavar="COL", help="The column of outcomes.")],
    protected: Annotated[
        list[str], Option(metavar="COL", help="The column of groups. Repeat it to cross several.")
    ],
    out: options.OutFolder,
    favorable: Annotated[
        list[str] | None,
        Option(metavar="VALUE", help="The good outcome, or a threshold such as '>0.5'."),
    ] = None,
    min_ratio: Annotated[
        float,
        Option(
            metavar="X",
            help="The lowest group's rate must be at least this share of the highest group's.",
        ),
    ] = 0.8,
    against: Annotated[
        list[str] | None,
        Option(
            metavar="COL",
            help="The column of the decisions in use. Look for a less discriminatory alternative "
            "to them that gives as many good outcomes. --target is then what really happened.",
        ),
    ] = None,
    against_favorable: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="The good decision in that column. By default, the one that goes with good "
            "outcomes.",
        ),
    ] = None,
    tolerance: Annotated[
        float,
        Option(metavar="X", help="The accuracy that an alternative may lose. 0.01 is one point."),
    ] = 0.01,
    goal: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The rate to even out. selection is how often a group gets the good outcome. "
            "opportunity counts only the rows that really had it. odds also compares the rows "
            "that did not.",
        ),
    ] = "selection",
    proxies: Annotated[
        str,
        Option(
            metavar="exclude|allow",
            help="Whether the rules may use columns that give a group away.",
        ),
    ] = "exclude",
    monotone: Annotated[
        list[str] | None,
        Option(
            metavar="COL=up|down|any",
            help="With up, a higher value must never cost the good outcome. A numeric column "
            "keeps any direction that it clearly has, unless you give it any. Repeatable.",
        ),
    ] = None,
    max_rules: Annotated[int, Option(metavar="N", help="The most rules in the program.")] = 20,
    weight: options.Weight = None,
    person: Annotated[
        str | None,
        Option(metavar="COL", help="The column of ids, if one person can have several rows."),
    ] = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    engine: options.Engine = "auto",
    seed: options.Seed = 0,
    reading: options.Reading,
) -> None:
    """Find a short, accurate program that treats the groups about equally.

    The program never reads the protected column. It is saved as model.json and program.pl, and
    report.html shows what it costs and who gains. The exit status is 1 if the ratio is not met
    or, with --against, if no alternative is found.

    Example: lfitx repair loans.csv --target approved --favorable yes --protected sex --out out
    """
    from lfitx._repair.page import column_names, rate_tables
    from lfitx._repair.result import repair_files
    from lfitx._repair.run import repair
    from lfitx._repair.sentences import sentences

    found = repair(
        reading.read(
            table, ignore=options.unused(ignore, [*protected, *(against or ()), weight, person])
        ),
        options.only("--target", target),
        protected=protected,
        favorable=favorable,
        min_ratio=min_ratio,
        against=options.only("--against", against),
        against_favorable=against_favorable,
        tolerance=tolerance,
        goal=goal,
        proxies=proxies,
        monotone=options.assignments("--monotone", monotone),
        max_rules=max_rules,
        weight=weight,
        person=person,
        ignore=ignore or (),
        keep=keep or (),
        engine=engine,
        random_state=seed,
    )
    terminal.save(repair_files(found, out))
    for sentence in sentences(found.report):
        terminal.say(sentence)
    for name, lines in rate_tables(found.report):
        terminal.say()
        terminal.say(f"{name}, with 95% intervals:")
        terminal.table(["group", "test rows", *map(str.lower, column_names(found.report))], lines)
    terminal.say()
    show_program(found.program)
    if not found.report.succeeded:
        raise Exit(FAILED_CHECK)
