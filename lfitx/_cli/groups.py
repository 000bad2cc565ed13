"""``lfitx groups``."""

import shlex
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._cli.binning import group_text
from lfitx._core import folders
from lfitx._core.errors import InputError
from lfitx._core.text import csv_text, figure

if TYPE_CHECKING:
    from lfitx._tuning.search import GroupingSearch

WRITES = folders.GROUPINGS.files
_SHOWN = 15
_FORMATS = {"rules": ",.0f", "bits": ".1f"}


def run(
    table: options.TablePath,
    *,
    target: Annotated[
        str | None,
        Option(metavar="COL", help="The column to explain. --fitness variance needs none."),
    ] = None,
    column: Annotated[
        list[str] | None,
        Option(metavar="COL", help="A column to group (default: all). Repeatable."),
    ] = None,
    fitness: Annotated[
        str, Option(metavar="NAME", help="The score to rank by: accuracy, np or variance.")
    ] = "accuracy",
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="Try every grouping (partitions), improve random ones (genetic), or auto.",
        ),
    ] = "auto",
    bins: Annotated[
        int | None,
        Option(metavar="N", help="How many clusters each group gets (default: automatic)."),
    ] = None,
    time_limit: Annotated[float, Option(metavar="SECONDS", help="Stop after this long.")] = 60,
    out: options.AlsoOut = None,
    weight: options.Weight = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    seed: options.Seed = 0,
    workers: options.WorkerOptions,
    reading: options.Reading,
) -> None:
    """Find which numeric columns are best clustered together.

    Biometric hashing clusters a group of columns into one attribute. This command ranks the ways
    to form the groups, and prints the options that make lfitx learn use the best.

    Example: lfitx groups loans.csv --target approved --column age --column income --column debt
    """
    from lfitx._core.cells import with_column
    from lfitx._core.checks import spare_name
    from lfitx._learn.roles import check_outcomes, prepare
    from lfitx._tuning.search import GroupingSearch

    if target is None and fitness != "variance":
        raise InputError("Name the --target, or use --fitness variance, which needs none.")
    frame = reading.read(table, ignore=ignore)
    head = spare_name("target", frame.columns) if target is None else target
    rows = prepare(
        with_column(frame, head, 0) if target is None else frame,
        head,
        weight=weight,
        ignore=ignore,
        keep=[*(keep or ()), *(column or ())],
    )
    if target is not None:
        check_outcomes(rows)
    with workers.running() as jobs:
        search = GroupingSearch(
            columns=column or None,
            fitness=fitness,
            method=method,
            n_clusters="auto" if bins is None else bins,
            time_limit=time_limit,
            n_jobs=jobs,
            random_state=seed,
        ).fit(rows.frame[list(rows.features)], rows.frame[rows.targets[0]], rows.weights.units)

    results = search.results_.reset_index()
    for name in ("groups", "dropped"):
        results[name] = results[name].map(", ".join)
    figures = list(results.columns[3:])
    terminal.say(f"{len(results):,} groupings, ranked by the fitness {fitness}.")
    terminal.say()
    terminal.table(
        list(results.columns),
        (
            [*line.iloc[:3], *(figure(line[name], _FORMATS.get(name, ".3f")) for name in figures)]
            for _, line in results.head(_SHOWN).iterrows()
        ),
        left=3,
    )
    if fitness == "np":
        terminal.say("  Keeping every column alone is the yardstick, so it has no score.")
    terminal.say()
    terminal.say(f"To learn with the first, add: {shlex.join(_flags(search, seed))}")
    if out is not None:
        terminal.save({out / "groupings.csv": csv_text(results)})


def _flags(search: "GroupingSearch", seed: int) -> list[str]:
    """Give the options of ``lfitx learn`` that hash as the winner does."""
    pairs = [("--group", group_text(group)) for group in search.best_groups_]
    pairs += [("--ignore", name) for name in search.results_["dropped"].iloc[0]]
    clusters = search.best_discretizer_.n_clusters
    pairs += [("--bins", f"{name}={k}") for name, k in clusters.items() if k != "auto"]
    pairs += [("--seed", str(seed))] * bool(seed)
    return [word for pair in pairs for word in pair]
