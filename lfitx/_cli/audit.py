"""``lfitx audit``."""

import csv
import math
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from lfitx._cli import options, terminal
from lfitx._cli.binning import Binning
from lfitx._core import folders
from lfitx._core.errors import InputError, listing

if TYPE_CHECKING:
    import pandas as pd

    from lfitx._audit.result import Audit
    from lfitx._program import Program

WRITES = folders.AUDIT.files
_SAFE = (
    "Safe to send: report.html, tables.xlsx, report.json and findings.pl.\n"
    "Keep to yourself: model.json, summary.json and program.pl, which can single people out."
)
_UNSAFE = "With this --hide-below every file can single people out, so none is safe to send."

Reference = Annotated[
    list[str] | None,
    Option(
        metavar="[COL=]GROUP",
        help="Compare the other groups with this one. By default, ratios are taken against the "
        "best-treated group, and all else against the largest. Repeatable.",
    ),
]


@dataclass(frozen=True)
class AuditOptions:
    """What to compare, and how. Each field is the option of ``lfitx.audit`` with the same name."""

    baseline: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="A column of outcomes that you know to be unbiased. Shows which columns the "
            "audited rules use more than that outcome's rules do.",
        ),
    ] = None
    truth: Annotated[
        str | None,
        Option(
            metavar="COL",
            help="The column that says how each case really turned out. Gives each group's "
            "error rates.",
        ),
    ] = None
    since: Annotated[
        Path | None,
        Option(
            metavar="REPORT",
            help="An earlier report.json, or its folder. Says what has got better or worse.",
        ),
    ] = None
    credit: Annotated[
        str,
        Option(
            metavar="all|first",
            help="Whether a row adds weight to all the rules that cover it, or only to the first.",
        ),
    ] = "all"
    check_rules: Annotated[
        bool,
        Option(
            "--check-rules",
            help="Also test the full program on held-out rows, and find the share of its rules "
            "that each attribute would take by chance. This is slow. --baseline does it too.",
        ),
    ] = False
    min_group: Annotated[
        int,
        Option(
            metavar="N",
            help="The fewest people in a group that is held to four fifths or is the reference.",
        ),
    ] = 30
    hide_below: Annotated[
        int,
        Option(
            metavar="N",
            help="Keep single rows out of the report, and the amounts, rates and rules of fewer "
            "than N people. The tests still use everyone. 0 shows all.",
        ),
    ] = 5
    redraws: Annotated[
        int,
        Option(
            metavar="N",
            help="How many times to redraw the groups at random, to learn what chance alone would "
            "give. More make a p-value steadier.",
        ),
    ] = 199
    engine: options.Engine = "auto"


@dataclass(frozen=True)
class AuditDesign:
    """Who the rows are, and which of them are comparable."""

    by: Annotated[
        list[str] | None,
        Option(
            metavar="COL",
            help="Compare the groups within each value of this column, such as the job. "
            "Repeatable.",
        ),
    ] = None
    controls: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...",
            help="Hold only these columns equal, and give the adjusted odds ratio. By default "
            "every other column is held equal. Repeatable.",
        ),
    ] = None
    stages: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...",
            help="The decisions that come before the target, in order. Each is audited on the "
            "people who passed the one before. Repeatable.",
        ),
    ] = None
    components: Annotated[
        list[str] | None,
        Option(
            metavar="A,B,...",
            help="Further parts of pay, such as a bonus. Gives the share who get any, and the gaps "
            "among those. Repeatable.",
        ),
    ] = None
    count: Annotated[
        str | None,
        Option(metavar="COL", help="The column that says how many people a row stands for."),
    ] = None
    person: Annotated[
        str | None,
        Option(metavar="COL", help="The column of ids, if one person can have several rows."),
    ] = None
    unknown: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]VALUE",
            help="A protected value that means 'not stated'. Those people are shown but not "
            "judged. Repeatable.",
        ),
    ] = None
    labels: Annotated[
        list[str] | None,
        Option(
            "--label",
            metavar="COL:CODE=NAME",
            help="A name for a code of a protected column or of --by, as in race:5=White. Codes "
            "with the same name are one group. Repeatable.",
        ),
    ] = None
    min_share: Annotated[
        float,
        Option(
            metavar="SHARE",
            help="Do not judge a group that has less than this share of the rows, such as 0.02.",
        ),
    ] = 0
    truth_favorable: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="The good value of --truth, if it is spelled otherwise than the target. "
            "Repeatable.",
        ),
    ] = None

    def options(self, columns: Collection[str], protected: list[str]) -> dict[str, Any]:
        """Give the arguments of ``lfitx.audit`` with the same names."""
        return vars(self) | {
            "by": _listed(self.by or [], columns),
            "controls": _listed(self.controls, columns) if self.controls else None,
            "stages": _listed(self.stages or [], columns),
            "components": _listed(self.components or [], columns),
            "unknown": _unknown(self.unknown or [], protected),
            "labels": _labels(self.labels or [], [*protected, *_listed(self.by or [], columns)]),
            "truth_favorable": self.truth_favorable or None,
        }


def run(
    table: options.TablePath,
    *,
    targets: Annotated[
        list[str] | None,
        Option("--target", metavar="COL", help="The column of decisions or scores."),
    ] = None,
    protected: Annotated[
        list[str], Option(metavar="COL", help="Compare this column's groups. Repeatable.")
    ],
    favorable: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="The good outcome. For an amount such as pay, say higher or lower. For a score, "
            "give a threshold such as '>0.6' or '<=3'. Repeatable.",
        ),
    ] = None,
    out: options.OutFolder,
    program: Annotated[
        Path | None,
        Option(metavar="MODEL", help="Audit the decisions of a model.json or rule file."),
    ] = None,
    background: options.BackgroundFile = None,
    reference: Reference = None,
    fail_under: Annotated[
        float | None,
        Option(
            metavar="RATIO",
            help="Exit with status 1 if a group's rate, divided by the reference's, is below this "
            "or could not be checked.",
        ),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        Option(
            metavar="KIND",
            help="Exit with status 1 if this is found, or could not be tested: gap (rates or "
            "amounts differ), direct (the group matters with all else equal, anywhere), where (a "
            "bias rule), strata (groups differ within --by), stages (at one of --stages), errors "
            "(error rates differ) or worse (than in --since). Repeatable.",
        ),
    ] = None,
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
    """Audit decisions for bias, and write report.html with its tables and rules.

    Example: lfitx audit loans.csv --target approved --favorable yes --protected sex --out out
    """
    from lfitx._audit.gates import check_gates, finding_failures, ratio_failures
    from lfitx._audit.run import audit

    target = options.only("--target", targets)
    if fail_under is not None and not (math.isfinite(fail_under) and 0 <= fail_under <= 1):
        raise InputError(f"--fail-under takes a ratio from 0 to 1, such as 0.8, got {fail_under}.")
    # Beside a program, the target column serves as the truth.
    truth = asked.truth or (program and target)
    check_gates(fail_on or (), {**vars(asked), **vars(design), "truth": truth})
    roles = [target, weight, asked.baseline, asked.truth, design.count, design.person]
    unread = options.unused(ignore, roles)
    given, frame = read_decided(reading, table, target, program, weight, background, unread)
    unused = [target, weight, asked.baseline, asked.truth, *protected, *(ignore or ())]
    with workers.running() as n_jobs:
        result = audit(
            frame,
            target,
            protected=protected,
            favorable=favorable or None,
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
    result.save(out)
    show_audit(result)
    terminal.note(f"Wrote {out / 'report.html'}, with its tables, figures and rules beside it")
    terminal.note(_SAFE if asked.hide_below > 1 else _UNSAFE)
    everyone = result._report.in_full()
    failures = [] if fail_under is None else list(ratio_failures(everyone, fail_under))
    failures += finding_failures(result._report, fail_on or ())
    for failure in failures:
        terminal.note(f"Failed, {failure}")
    if failures:
        raise Exit(1)


def read_decided(
    reading: options.Reading,
    table: str,
    target: str | None,
    program: Path | None,
    weight: str | None,
    background: Path | None,
    unread: list[str],
) -> "tuple[Program | None, pd.DataFrame]":
    """Read the table, and the program if one makes the decisions."""
    if program is not None:
        return reading.with_program(program, table, weight, background, unread)
    if target is None:
        raise InputError("Name the column of decisions with --target, or give --program.")
    if background is not None:
        raise InputError("--background goes with a --program that was learned with that file.")
    return None, reading.read(table, ignore=unread)


def show_audit(audit: "Audit") -> None:
    """Print an audit's summary."""
    from lfitx._audit.screen import screen

    for part in screen(audit._report):
        if isinstance(part, str):
            terminal.say(part)
        else:
            terminal.table(*part)


def _unknown(items: list[str], protected: list[str]) -> dict[str | None, list[str]]:
    found: dict[str | None, list[str]] = {}
    for name, value in (options.scoped(item, protected) for item in items):
        found.setdefault(name, []).append(value)
    return found


def _labels(items: list[str], columns: list[str]) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    for item in items:
        column, rest = options.scoped(item, columns, ":")
        code, _, name = rest.rpartition("=")
        if column is None or not code:
            raise InputError(
                f"--label takes COL:CODE=NAME, where COL is {listing(columns)}. Got {item!r}."
            )
        if found.setdefault(column, {}).setdefault(code, name) != name:
            raise InputError(f"--label gives {code!r} in {column!r} two different names.")
    return found


def _listed(items: list[str], columns: Collection[str]) -> list[str]:
    """Split each item at its commas, unless it is a column's name as it stands."""
    lines = ([item] if item in columns else next(csv.reader([item]), []) for item in items)
    return [name if name in columns else name.strip() for line in lines for name in line]
