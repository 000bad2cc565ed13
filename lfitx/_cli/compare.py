"""``lfitx compare``."""

import io
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from lfitx._cli import options, terminal
from lfitx._core import folders
from lfitx._core.errors import InputError
from lfitx._core.text import csv_text, figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from lfitx._tuning.comparison import Comparison

WRITES = folders.COMPARISON.files


def run(
    table: options.TablePath,
    *,
    target: Annotated[str, Option(metavar="COL", help="The column to explain.")],
    discretizer: Annotated[
        list[str] | None,
        Option(metavar="NAME[:BINS]", help="A method, such as caim or hash:8. Repeatable."),
    ] = None,
    folds: Annotated[
        int, Option(metavar="N", help="Split the rows into N parts, and test on each in turn.")
    ] = 5,
    plot: Annotated[
        str | None, Option(metavar="COL", help="Also draw where each method cuts this column.")
    ] = None,
    out: options.AlsoOut = None,
    weight: options.Weight = None,
    ignore: options.Ignore = None,
    keep: options.Keep = None,
    seed: options.Seed = 0,
    workers: options.WorkerOptions,
    reading: options.Reading,
) -> None:
    """Compare ways to cut numbers into ranges, by their accuracy on unseen rows.

    Learns rules with each way, and shows their accuracy, how many rules there are, and the share
    of rows that look like a row with another outcome. A second table shows NP, which is each
    column's share of the uses that the rules make of columns.

    Example: lfitx compare loans.csv --target approved --plot income --out out
    """
    from lfitx._discretize import fit_schema
    from lfitx._learn.roles import prepare
    from lfitx._tuning import comparison

    if plot is not None and out is None:
        raise InputError("--plot needs --out, the folder to draw in.")
    entries = [_entry(text) for text in discretizer or comparison.DEFAULTS]
    frame = reading.read(table, ignore=ignore)
    roles: dict[str, Any] = {"weight": weight, "ignore": ignore, "keep": keep}
    images = {}
    if plot is not None:
        from lfitx._tuning import plots

        whole = prepare(frame, target, **roles)
        schemas = {
            label: fit_schema(whole, *candidate, random_state=seed)
            for label, candidate in comparison.read_candidates(entries).items()
        }
        images["bins.png"] = _png(plots.plot_cuts(schemas, frame, plot, weight))
    with workers.running() as jobs:
        result = comparison.compare_discretizers(
            frame,
            target,
            discretizers=entries,
            folds=folds,
            n_jobs=jobs,
            random_state=seed,
            **roles,
        )
    _show(result, folds)
    if out is not None:
        files: dict[str, str | bytes] = {
            "comparison.csv": csv_text(result.scores.reset_index()),
            "np.csv": csv_text(result.np.reset_index()),
            "comparison.png": _png(result.plot()),
            **images,
        }
        terminal.save({out / name: content for name, content in files.items()})


def _entry(text: str) -> tuple[str, int | None]:
    name, colon, bins = text.partition(":")
    if colon and not bins.isdecimal():
        raise InputError(f"--discretizer takes a name, or NAME:BINS as in hash:8, got {text!r}.")
    return name, int(bins) if colon else None


def _png(drawing: "Figure") -> bytes:
    buffer = io.BytesIO()
    drawing.savefig(buffer, format="png", dpi=120)
    return buffer.getvalue()


def _show(result: "Comparison", folds: int) -> None:
    terminal.say(
        f"Means over {folds} folds, each tested on rows that it did not learn from. "
        f"Always giving the commonest outcome scores {result.baseline:.3f}."
    )
    terminal.say()
    terminal.table(
        ["discretizer", "accuracy", "sd", "rules", "rows in conflict"],
        (
            [label, figure(right), figure(spread), f"{rules:,.0f}", figure(conflicts, ".1%")]
            for label, right, spread, rules, conflicts in result.scores.itertuples()
        ),
    )
    terminal.say()
    terminal.say("NP is each column's share of all the conditions in the rules.")
    terminal.table(
        ["NP", *result.np.columns],
        ([name, *(figure(x, ".1%") for x in shares)] for name, *shares in result.np.itertuples()),
    )
