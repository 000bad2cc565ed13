"""``lfitx balance``."""

import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Context, Option

from lfitx._cli import options, terminal
from lfitx._core import folders
from lfitx._core.text import figure

WRITES = folders.BALANCE.files

_NO_PART_OF_THE_SEARCH = ("table", "out", "point", "checkpoint", "jobs", "scheduler")


@dataclass(frozen=True)
class BalanceOptions:
    """What to search for. Each field is the option of ``BalanceSearch`` with the same name."""

    strategy: Annotated[
        str,
        Option(
            metavar="auto|guided|grid",
            help="guided needs few fits and comes nearest to equal rates, but may repeat rows and "
            "reverse an advantage in the sample. grid is the published search. auto is guided, "
            "unless you change an option of the grid.",
        ),
    ] = "auto"
    goal: Annotated[
        str,
        Option(
            metavar="selection|opportunity|odds",
            help="Make the groups' rates equal among all rows, among rows whose true label is "
            "favorable, or among the rows of each true label.",
        ),
    ] = "selection"
    c1: Annotated[float, Option(metavar="X", help="How much accuracy (MCC) counts.")] = 1
    c2: Annotated[float, Option(metavar="X", help="How much equal rates count.")] = 1
    min_ratio: Annotated[
        float | None,
        Option(metavar="X", help="Require the lowest rate to be this share of the highest."),
    ] = None
    di_label: Annotated[
        str | None,
        Option(
            metavar="VALUE", help="The label whose rates are compared; by default the favorable."
        ),
    ] = None
    size: Annotated[
        str,
        Option(
            metavar="common|largest", help="Grid: one size for all samples, or each its largest."
        ),
    ] = "common"
    gamma_max: Annotated[
        float, Option(metavar="X", help="Grid: above 1, a sample may reverse the advantage.")
    ] = 1
    tune_threshold: Annotated[
        bool, Option("--tune-threshold", help="Grid: also try thresholds, one for everybody.")
    ] = False
    n_draws: Annotated[
        int, Option("--draws", metavar="N", help="Grid: average this many samples at each point.")
    ] = 1
    fixed: Annotated[
        list[str] | None,
        Option(metavar="AXIS", help="Grid: hold alpha, beta or gamma at 0. Repeatable."),
    ] = None
    step: Annotated[float, Option(metavar="X", help="The step of the coarse grid.")] = 0.1
    fine_step: Annotated[float, Option(metavar="X", help="The step of the fine grid.")] = 0.01
    radius: Annotated[float, Option(metavar="X", help="How far the fine grid reaches.")] = 0.05
    checkpoint: Annotated[
        Path | None, Option(metavar="FILE", help="Record finished fits here, and resume from them.")
    ] = None

    def options(self) -> dict[str, Any]:
        """Give the options that were set."""
        return {name: value for name, value in asdict(self).items() if value is not None}


def run(
    table: options.TablePath,
    *,
    target: Annotated[list[str], Option(metavar="COL", help="The column with two labels.")],
    protected: Annotated[
        list[str], Option(metavar="COL", help="The column of groups. Repeat it to cross columns.")
    ],
    privileged: Annotated[
        list[str] | None,
        Option(
            metavar="VALUE",
            help="Compare this group with all others pooled. Repeatable. Without it, each group "
            "is balanced on its own. Write a crossed group as 'male & white'.",
        ),
    ] = None,
    favorable: Annotated[str, Option(metavar="VALUE", help="The favorable label.")],
    out: options.OutFolder,
    model: Annotated[str, Option(metavar="lr|rf|svm|nb", help="The classifier to train.")] = "lr",
    ignore: Annotated[
        list[str] | None, Option(metavar="COL", help="Hide this column from the model. Repeatable.")
    ] = None,
    keep: options.Keep = None,
    point: Annotated[
        int | None,
        Option(metavar="N", help="Take this numbered point of the report in the winner's place."),
    ] = None,
    search: BalanceOptions,
    seed: options.Seed = 0,
    workers: options.WorkerOptions,
    reading: options.Reading,
    context: Context,
) -> None:
    """Find the balance of training rows that makes a classifier fairer.

    It trains the classifier on samples with different mixes of groups and labels, and keeps the
    one that best combines accuracy with equal rates. Open report.html in the --out folder for
    the result; sample.csv holds the chosen rows. The model sees a protected column unless you
    also --ignore it.

    Example: lfitx balance loans.csv --target approved --favorable yes --protected race
    --out out
    """
    from lfitx._balance.report import contents
    from lfitx._balance.rules import compare_rules
    from lfitx._balance.search import balance
    from lfitx._core.files import write_files

    options.only("--target", target)
    frame = reading.read(table, ignore=options.unused(ignore, protected))
    with workers.running() as n_jobs:
        balancing = balance(
            frame,
            target=target[0],
            protected=protected,
            privileged=privileged or (),
            favorable=favorable,
            model=model,
            ignore=ignore or (),
            keep=keep or (),
            point=point,
            random_state=seed,
            n_jobs=n_jobs,
            **search.options(),
        )
    change = compare_rules(balancing)
    texts = contents(balancing, change, _same_search(context, balancing.search.strategy_))
    write_files({out / name: texts[name] for name in WRITES})

    for line in balancing.search.report().lines():
        terminal.say(line)
    increments = change.increments()
    for name in balancing.protected:
        if increments is not None and name in increments.index:
            counted, weighted = (figure(form[name], "+.1%") for _, form in increments.items())
            terminal.say(
                f"Fall in the rules that use {name}, from the baseline to the balanced model "
                f"(AIP): {counted} by count, {weighted} by weight."
            )
    terminal.note(f"Wrote {', '.join(WRITES)} to {out}")


def _same_search(context: Context, strategy: str) -> str:
    """Spell a command that searches alike, and names no folder or host of this machine."""
    values = context.params | {"strategy": strategy}
    words = ["lfitx", "balance", Path(values["table"]).name]
    for option in context.command.params:
        value = values.get(str(option.name))
        if option.name in _NO_PART_OF_THE_SEARCH or value in (None, option.default):
            continue
        for each in value if isinstance(value, list | tuple) else [value]:
            words += [option.opts[0]] if each is True else [option.opts[0], str(each)]
    return shlex.join(words)
