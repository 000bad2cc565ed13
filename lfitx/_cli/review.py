"""``lfitx review``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._cli.audit import AuditDesign, AuditOptions, Reference, read_decided
from lfitx._cli.binning import Binning
from lfitx._core import folders

WRITES = folders.REVIEW.files


def run(
    table: options.TablePath,
    *,
    targets: Annotated[
        list[str] | None,
        Option("--target", metavar="COL", help="The column of decisions or amounts."),
    ] = None,
    protected: Annotated[
        list[str], Option(metavar="COL", help="Compare this column's groups. Repeatable.")
    ],
    favorable: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="The good outcome. For an amount, say higher or lower. Repeatable.",
        ),
    ] = None,
    out: options.OutFolder,
    id: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="The column by which you know each person. By default, the row's number.",
        ),
    ] = None,
    cap: Annotated[
        float | None,
        Option(metavar="SHARE", help="The largest raise, as a share of pay: 0.1 is a tenth."),
    ] = None,
    budget: Annotated[
        float | None, Option(metavar="AMOUNT", help="The most that all the raises may cost.")
    ] = None,
    program: Annotated[
        Path | None,
        Option(metavar="MODEL", help="Review the decisions of a model.json or rule file."),
    ] = None,
    background: options.BackgroundFile = None,
    reference: Reference = None,
    weight: options.Weight = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    design: AuditDesign,
    asked: AuditOptions,
    binning: Binning,
    seed: options.Seed = 0,
    workers: options.WorkerOptions,
    reading: options.Reading,
) -> None:
    """List whose files to reopen or who is underpaid, and plan the raises.

    It takes the audit's options. review.html and review.xlsx name people, so only their owner may
    read them. What is printed names nobody.

    Example: lfitx review pay.csv --target salary --protected sex --by job --id badge --out out
    """
    from lfitx._review.files import ADVICE
    from lfitx._review.plan import check_limits
    from lfitx._review.run import review

    target = options.only("--target", targets)
    check_limits(cap, budget)
    roles = [target, weight, asked.baseline, asked.truth, design.count, design.person, id]
    unread = options.unused(ignore, roles)
    given, frame = read_decided(reading, table, target, program, weight, background, unread)
    unused = [*roles, *protected, *(ignore or ())]
    with workers.running() as n_jobs:
        found = review(
            frame,
            target,
            protected=protected,
            favorable=favorable or None,
            id=id,
            weight=weight,
            reference=options.references(reference or [], protected),
            program=given,
            ignore=ignore,
            keep=keep,
            n_jobs=n_jobs,
            random_state=seed,
            **vars(asked),
            **design.options(frame.columns, protected),
            **binning.options(frame, unused),
        )
    found.save(out, cap=cap, budget=budget)
    plan = found._plan(cap, budget)
    for line in (*str(found).splitlines(), *(("", *plan.sentences, ADVICE) if plan else ())):
        terminal.say(line)
    named = "nobody" if found.people.empty else "people"
    terminal.note(f"Wrote {out / 'review.html'} and review.xlsx. They name {named}.")
