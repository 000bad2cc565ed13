"""The warnings of a search."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from fairsample._checks import listing
from fairsample._final import FinalTables
from fairsample._report import FOUR_FIFTHS, BoundedScore, describe_point
from fairsample._scores import FEWEST_TO_SCORE

UNSAMPLED = "No sample did better than the rows as they are, so the balanced model is the baseline."


def idle_option_notes(strategy: str, grid_options: Sequence[str]) -> list[str]:
    """Name the grid's options that were set for a guided search."""
    if strategy != "guided" or not grid_options:
        return []
    return [f"A guided search ignores the grid's options: {', '.join(grid_options)}."]


def failure_notes(results: pd.DataFrame, baseline_failure: str) -> list[str]:
    """Report the fits that failed, and refuse a search that has nothing to choose from."""
    if not (results["status"] == "ok").any():
        reasons = results["reason"].value_counts().head(3)
        found = "; ".join(f"{reason} ({count:,} times)" for reason, count in reasons.items())
        raise ValueError(f"No point gave a model with a defined MCC and DI: {found}.")
    failed = results[results["status"] == "failed"]
    notes = []
    if not failed.empty:
        notes.append(
            f"The fit failed at {len(failed):,} points, which were skipped. "
            f"The first error was {failed['reason'].iloc[0]}"
        )
    if baseline_failure:
        notes.append(f"The unsampled baseline failed with {baseline_failure}")
    return notes


def nearest_note(row: pd.Series, min_ratio: float | None) -> str:
    """Say that no point meets ``min_ratio``."""
    return (
        f"No point reaches min_ratio={min_ratio:g}. The nearest, with a ratio of "
        f"{row['ratio']:.3f}, is {describe_point(row)}."
    )


def final_notes(final: FinalTables, options: Mapping[str, Any]) -> list[str]:
    """Say where the winner falls short on the final split, and which groups it cannot judge."""
    goal = max(FOUR_FIFTHS, options["min_ratio"] or 0)
    notes = _shortfall_notes(final.scores.iloc[1], goal, options)
    if down := final.levelled_down:
        notes.append(
            f"The balanced model levels down. It gives the favorable label to "
            f"{down.after:.1%} of the worst-off group, {down.group!r}, where the baseline gives it "
            f"to {down.before:.1%}, and at least one group clearly gets it less often. So even if "
            "the ratio rose, the worst-off gained nothing."
        )
    if final.unpooled and groups_disagree(BoundedScore(*final.unpooled), goal):
        ratio = BoundedScore(*final.unpooled)
        notes.append(
            "Pooling hides a gap. Among the groups themselves, the winner's lowest rate over its "
            f"highest is {ratio}. Leave out privileged to balance each group."
        )
    groups = final.groups
    small = [name for name in groups.index[~groups["compared"]] if name is not None]
    if small:
        kind = {"selection": "", "opportunity": " truly favorable", "odds": ""}[options["goal"]]
        each = " of each true label" if options["goal"] == "odds" else ""
        notes.append(
            f"Too small to score: {listing(small, most=100)}. A rate is compared with the other "
            f"groups' only if the final split has {FEWEST_TO_SCORE}{kind} rows{each} for it. "
            "The rates are still shown."
        )
    return notes


def groups_disagree(ratio: BoundedScore, goal: float = FOUR_FIFTHS) -> bool:
    """Tell whether a ratio misses the goal, and is further from 1 than chance would put it."""
    return round(ratio.value, 12) < goal and ratio.high < 1


def _shortfall_notes(final: pd.Series, goal: float, options: Mapping[str, Any]) -> list[str]:
    if round(final["ratio"], 12) >= goal:
        return []
    if final["reason"]:
        note = f"On the final split the winner's ratio is undefined: {final['reason']}."
    else:
        note = f"On the final split the winner's ratio is {final['ratio']:.3f}, under {goal:g}."
    if final["ratio_high"] >= goal:
        note += f" Its interval reaches {final['ratio_high']:.3f}, so that may be chance."
    untried = {
        'strategy="guided"': True,
        'size="largest"': options["size"] != "largest",
        "tune_threshold=True": not options["tune_threshold"],
        "gamma_max=1.5 (which reverses the advantage in the sample)": options["gamma_max"] <= 1,
    }
    if options["strategy"] == "grid":
        note += f" Options that may help: {', '.join(name for name in untried if untried[name])}."
    return [note]
