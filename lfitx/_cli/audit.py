"""``lfitx audit``."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._cli.binning import Binning
from lfitx._text import figure

if TYPE_CHECKING:
    from lfitx._audit import Audit


def run(
    table: options.TablePath,
    *,
    target: Annotated[str, Option(metavar="COL", help="The column of decisions or scores.")],
    protected: Annotated[list[str], Option(metavar="COL", help="Compare its groups. Repeatable.")],
    favorable: Annotated[
        list[str] | None, Option(metavar="VALUE", help="The good outcome.")
    ] = None,
    out: options.OutFolder,
    baseline: Annotated[str | None, Option(metavar="COL", help="An unbiased outcome.")] = None,
    weight: options.Weight = None,
    ignore: options.Ignore = None,
    binning: Binning,
    reading: options.Reading,
) -> None:
    """Audit a table of decisions for bias, and write a report.

    Example: lfitx audit loans.csv --target approved --favorable yes --protected sex --out out
    """
    from lfitx._audit import audit

    options.check_folder(out)
    frame = reading.read(table)
    unused = [target, baseline, weight, *protected, *(ignore or ())]
    result = audit(
        frame,
        target,
        protected=protected,
        favorable=favorable or None,
        weight=weight,
        baseline=baseline,
        ignore=ignore,
        **binning.options(frame, unused),
    )
    result.save(out)
    show_audit(result)


def show_audit(audit: "Audit") -> None:
    """Print an audit's summary."""
    report = audit.to_dict()
    for name, found in report["protected"].items():
        terminal.table(
            [name, "rows", "rate", "ratio"],
            [
                (g["group"], g["rows"], figure(g["favorable_rate"]), figure(g["impact_ratio"]))
                for g in found["groups"]
            ],
        )
    keys = [key for key in ("freq", "np", "weighted_np", "aip", "weighted_aip") if key in report]
    terminal.table(
        ["attribute", *keys], [(a, *(figure(report[k][a]) for k in keys)) for a in report["np"]]
    )
