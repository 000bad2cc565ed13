"""Draw the Pareto front."""

from typing import Any

import pandas as pd

_BLUE, _ORANGE, _GREY = "#0b6fa4", "#d55e00", "#b4bac1"
_NEAR = 0.04


def plot_front(
    results: pd.DataFrame, front: pd.DataFrame, winner: int, by_gap: bool, ax: Any
) -> Any:
    """Plot the points by their two losses, and frame the view on the front."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(layout="constrained")[1]
    losses = ["mcc_loss", "di_loss"]
    chosen = results.loc[[winner], losses]
    shown = pd.concat([front[losses], chosen])
    low, high = shown.min(), shown.max()
    margin = (high - low).clip(lower=0.05)
    low, high = low - 0.06 * margin, high + 0.4 * margin
    scored = results[losses].dropna().drop_duplicates()
    inside = scored[(scored <= high).all(axis=1)]
    beyond = (
        f" ({len(scored) - len(inside):,} more lie outside)" if len(inside) < len(scored) else ""
    )

    # Thousands of dots would swell a vector file, so they are drawn as one picture.
    ax.plot(*inside.T.to_numpy(), ".", ms=3, c=_GREY, rasterized=True, label=f"Tried{beyond}")
    convex, hollow = front.loc[front["convex"], losses], front.loc[~front["convex"], losses]
    if len(hollow):
        ax.plot(*hollow.T.to_numpy(), "o", ms=5, c=_BLUE, mfc="white", label="Pareto front")
    ax.plot(*convex.T.to_numpy(), "o-", ms=5, c=_BLUE, label="Convex part of the front")
    ax.plot(*chosen.T.to_numpy(), "*", ms=16, c=_ORANGE, mec="white", label="Winner")
    _number(ax, pd.concat([chosen, convex]), high - low)
    ax.set_xlim(low["mcc_loss"], high["mcc_loss"])
    ax.set_ylim(low["di_loss"], high["di_loss"])
    ax.set_xlabel("Performance loss, |1 − MCC|")
    ax.set_ylabel("Fairness loss, " + ("widest gap" if by_gap else "|1 − DI|"))
    ax.set_title("Held-out scores; lower left is better", fontsize="medium")
    ax.legend(loc="upper right", fontsize="small")
    return ax


def _number(ax: Any, points: pd.DataFrame, spans: pd.Series) -> None:
    """Write each point's number beside it. Points too near to tell apart share one label."""
    left = points[~points.index.duplicated()]
    while len(left):
        near = ((left - left.iloc[0]).abs() <= _NEAR * spans).all(axis=1)
        label = ", ".join(map(str, left.index[near]))
        ax.annotate(label, left.iloc[0], (7, 5), textcoords="offset points", fontsize="small")
        left = left[~near]
