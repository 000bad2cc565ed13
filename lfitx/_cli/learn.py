"""``lfitx learn``."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from lfitx._cli import options, terminal
from lfitx._cli.binning import Binning
from lfitx._core import folders
from lfitx._core.errors import InputError
from lfitx._core.text import figure

if TYPE_CHECKING:
    from lfitx._program import Program

WRITES = folders.PROGRAM.files
_SHORT = 30


@dataclass(frozen=True)
class Induction:
    """Which rules to learn. Each field is the option of ``lfitx.learn`` with the same name."""

    algorithm: Annotated[
        str,
        Option(
            metavar="NAME",
            help="pride finds enough rules to explain every row, gula finds every minimal rule, "
            "and compact finds a short list that is approximate.",
        ),
    ] = "pride"
    conflicts: Annotated[
        str,
        Option(
            metavar="all|majority",
            help="Where rows look alike but have different outcomes, explain all of those "
            "outcomes or only the majority's.",
        ),
    ] = "all"
    credit: Annotated[
        str,
        Option(
            metavar="all|first",
            help="Count a row in the support of all the rules that match it, or only the first.",
        ),
    ] = "all"
    max_rules: Annotated[
        int | None, Option(metavar="N", help="The most rules in a compact program.")
    ] = None
    max_body: Annotated[int | None, Option(metavar="N", help="The most conditions in a rule.")] = (
        None
    )
    min_support: Annotated[
        int, Option(metavar="N", help="The fewest rows that a rule must get right.")
    ] = 0
    monotone: options.Monotone = None
    favorable: Annotated[
        list[str] | None, Option(metavar="VALUE", help="The good outcome, for --monotone.")
    ] = None
    heads: Annotated[
        list[str] | None,
        Option(
            "--head",
            metavar="VALUE",
            help="Learn rules for this outcome only. With several targets, write COL=VALUE. "
            "Repeatable.",
        ),
    ] = None
    smallest: Annotated[
        bool, Option("--smallest", help="With gula, keep the fewest rules that explain every row.")
    ] = False
    engine: options.LearningEngine = "auto"
    time_limit: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Give up after this long. For gula the default is 60."),
    ] = None
    rule_limit: Annotated[
        int | None,
        Option(metavar="N", help="Give up past this many rules. For gula the default is 500,000."),
    ] = None
    partial: Annotated[
        bool,
        Option("--partial", help="At a limit, keep the rules found so far instead of giving up."),
    ] = False

    def chosen(self, targets: list[str]) -> dict[str, Any]:
        """Give the options that were set."""
        chosen = {name: value for name, value in asdict(self).items() if value is not None}
        chosen["monotone"] = options.assignments("--monotone", self.monotone) or None
        if self.heads and len(set(targets)) > 1:
            chosen["heads"] = {}
            for item in self.heads:
                owners = [name for name in targets if item.startswith(f"{name}=")] or [
                    name for name in targets if item.lower().startswith(f"{name}=".lower())
                ]
                if not owners:
                    raise InputError(f"With several targets, --head takes COL=VALUE, got {item!r}.")
                name = max(owners, key=len)
                chosen["heads"].setdefault(name, []).append(item[len(name) + 1 :])
        return chosen


def run(
    table: options.TablePath,
    *,
    target: Annotated[list[str], Option(metavar="COL", help="The column to explain. Repeatable.")],
    out: options.OutFolder,
    weight: options.Weight = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    induction: Induction,
    binning: Binning,
    supervisor: Annotated[
        str | None,
        Option(
            metavar="COL", help="With several targets, the one that guides where numbers are cut."
        ),
    ] = None,
    seed: options.Seed = 0,
    background: options.BackgroundFile = None,
    reading: options.Reading,
) -> None:
    """Learn rules that explain a column of a table.

    Writes the rules as model.json, which the other commands read, and as program.pl for Prolog.

    Example: lfitx learn loans.csv --target approved --out out
    """
    from lfitx._learn.learn import learn
    from lfitx._program import program_files

    # Background knowledge may read an ignored column, which must then be read rightly too.
    frame = reading.read(table, ignore=ignore if background is None else None)
    program = learn(
        frame,
        target,
        weight=weight,
        ignore=ignore,
        keep=keep,
        background=background,
        supervisor=supervisor,
        random_state=seed,
        **binning.options(frame, [*target, weight, *(ignore or ())]),
        **induction.chosen(target),
    )
    terminal.save(program_files(program, out))
    show_program(program)


def show_program(program: "Program", most: int = 12) -> None:
    """Print a program's size, what it promises and the heaviest rules of each outcome."""
    from itertools import groupby

    from lfitx._core.model import caveat, describe, is_compact
    from lfitx._core.scorecard import scorecard

    terminal.say(f"{len(program.rules):,} rules. {caveat(program)}")
    for summary in program.summaries:
        terminal.say(
            f"{summary.name}: {summary.rows:,} rows, {program.conflict_share[summary.name]:.1%} of "
            "them in conflict (another row looks the same to the rules, but has another outcome)."
        )
    if is_compact(program):
        for line in scorecard(program):
            terminal.say(line)
        return
    heads = [list(rules) for _, rules in groupby(program.rules, key=lambda rule: rule.head)]
    whole = len(program.rules) <= _SHORT
    each = max(most // max(len(heads), 1), 1)
    shown = program.rules if whole else [rule for rules in heads[:_SHORT] for rule in rules[:each]]
    terminal.say()
    terminal.say(f"   rows  precision  {'rule' if whole else 'heaviest rules'}")
    for rule in shown:
        figures = f"{rule.support:>7,}  {figure(rule.confidence, '.1%'):>9}  "
        terminal.say(figures + describe(program, rule))
