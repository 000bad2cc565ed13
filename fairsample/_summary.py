"""Put the result of a search into words."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from fairsample._grid import AXES

FOUR_FIFTHS = 0.8


def failure_notes(results: pd.DataFrame) -> list[str]:
    """Report the points whose fit failed, and refuse a search that has nothing to choose from."""
    if not (results["status"] == "ok").any():
        reasons = results["reason"].value_counts().head(3)
        found = "; ".join(f"{reason} ({count:,} times)" for reason, count in reasons.items())
        raise ValueError(f"No point gave a model with a defined MCC and DI: {found}.")
    failed = results[results["status"] == "failed"]
    if failed.empty:
        return []
    return [
        f"The fit failed at {len(failed):,} points, which were skipped. "
        f"The first error was {failed['reason'].iloc[0]}"
    ]


def nearest_note(row: pd.Series, min_ratio: float | None) -> str:
    """Say that no point meets ``min_ratio``."""
    return (
        f"No point reaches min_ratio={min_ratio:g}. The nearest, with a ratio of "
        f"{row['ratio']:.3f}, is {describe_point(row)}."
    )


def final_notes(final: pd.Series, options: Mapping[str, Any]) -> list[str]:
    """Say where the winner falls short on the final split, and which options are left to try."""
    goal = max(FOUR_FIFTHS, options["min_ratio"] or 0)
    if round(final["ratio"], 12) >= goal:
        return []
    if final["reason"]:
        note = f"On the final split the winner's ratio is undefined: {final['reason']}."
    else:
        note = f"On the final split the winner's ratio is {final['ratio']:.3f}, under {goal:g}."
    untried = {
        'size="largest"': options["size"] != "largest",
        "tune_threshold=True": not options["tune_threshold"],
        "gamma_max=1.5 (which reverses the advantage in the sample)": options["gamma_max"] <= 1,
    }
    if any(untried.values()):
        note += f" Options that may help: {', '.join(name for name in untried if untried[name])}."
    return [note]


def describe_point(row: pd.Series) -> str:
    """Name a point, with its threshold if it has one."""
    text = ", ".join(f"{axis}={row[axis]:g}" for axis in AXES)
    return text if pd.isna(row["threshold"]) else f"{text}, threshold={row['threshold']:.4g}"


def tally_points(results: pd.DataFrame) -> str:
    """Count the points tried, and those that could not be scored."""
    status = results.drop_duplicates(list(AXES))["status"]
    skipped = [
        f"{(status == kind).sum():,} {kind}" for kind in ("infeasible", "failed", "undefined")
    ]
    return f"Tried {len(status):,} points: {', '.join(skipped)}."


def score_table(search: Any) -> list[list[str]]:
    """Give a line for each final score: its name, the baseline's and the balanced model's."""
    scores, label = search.test_scores_, repr(search.di_label_)
    names = {
        "mcc": "MCC",
        "di": f"DI, counting {label}",
        "ratio": "Ratio, min(DI, 1/DI)",
        "privileged_rate": f"Privileged rate of {label}",
        "unprivileged_rate": f"Unprivileged rate of {label}",
        "missing_rate": f"Rate of {label}, group missing",
        "di_favorable": "DI of the favorable label",
        "di_unfavorable": "DI of the unfavorable label",
    }
    if not scores.loc["balanced", "missing_rows"]:
        del names["missing_rate"]
    return [
        [title, *(_interval(model, name) for _, model in scores.iterrows())]
        for name, title in names.items()
    ]


def result_lines(search: Any) -> list[str]:
    """Lay out the winner and the final scores as plain text."""
    winner = search.results_.loc[search.best_index_]
    rows = [["", *search.test_scores_.index], *score_table(search)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    reasons = search.test_scores_["reason"]
    return [
        tally_points(search.results_),
        f"Winner: {describe_point(winner)}, fitted on {winner['size']:,} of "
        f"{len(search.splits_['train']):,} training rows.",
        f"Where it was chosen: MCC {winner['mcc']:.3f}, DI {winner['di']:.3f}.",
        f"On the final {len(search.splits_['test']):,} rows, which the search never saw "
        "(95% intervals):",
        *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
        *(f"Undefined for {name}: {why}." for name, why in reasons.items() if why),
    ]


def _interval(scores: pd.Series, name: str) -> str:
    if pd.isna(scores[name]):
        return "undefined"
    return f"{scores[name]:.3f} ({scores[f'{name}_low']:.3f} to {scores[f'{name}_high']:.3f})"
