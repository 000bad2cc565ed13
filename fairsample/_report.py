"""The result of a search as one frozen value, and the sentences that derive from it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from fairsample._grid import AXES
from fairsample._guided import LESS_FAIR
from fairsample._partitions import Partitions
from fairsample._ratios import Integers

FOUR_FIFTHS = 0.8

_MOST_GROUP_LINES = 100
_GOAL_WORDS = {
    "selection": "among all their rows",
    "opportunity": "among their rows whose true label is favorable",
    "odds": "among their rows of each true label",
}


@dataclass(frozen=True, eq=False)
class SearchPlan:
    """What a search settles before any fit: the splits' rows, the groups and the warnings."""

    splits: Mapping[str, Integers]
    groups: tuple[Any, ...]
    privileged: tuple[Any, ...]
    notes: tuple[str, ...]

    @classmethod
    def from_rows(cls, rows: Partitions, splits: Mapping[str, Integers]) -> Self:
        names = tuple(rows.groups.names)
        return cls(splits, names, tuple(names[code] for code in rows.privileged), rows.notes)


@dataclass(frozen=True)
class BoundedScore:
    """A score with its 95% interval. All three are NaN where it is undefined."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        text = f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"
        return "undefined" if pd.isna(self.value) else text


@dataclass(frozen=True)
class FinalScores:
    """One model's scores on the final split, by name, and the reason if some are undefined."""

    estimates: Mapping[str, BoundedScore]
    reason: str

    @classmethod
    def from_row(cls, row: pd.Series) -> Self:
        names = [name for name in row.index if f"{name}_low" in row]
        estimates = {
            name: BoundedScore(*row[[name, f"{name}_low", f"{name}_high"]]) for name in names
        }
        return cls(estimates, row["reason"])

    @property
    def passes(self) -> bool:
        return round(self.estimates["ratio"].value, 12) >= FOUR_FIFTHS

    @property
    def verdict(self) -> str:
        """Say where the ratio and its interval lie against four fifths."""
        ratio, side = self.estimates["ratio"], "at least 0.8" if self.passes else "under 0.8"
        if pd.isna(ratio.value):
            return f"undefined: {self.reason}"
        if ratio.low < FOUR_FIFTHS <= ratio.high:
            return f"{side}, but its interval lies on both sides of 0.8"
        return f"{side}, as is its whole interval"


@dataclass(frozen=True)
class GroupLine:
    """A group on the final split: each model's rate, and its true and false positive rates."""

    name: Any
    rows: int
    compared: bool
    rates: Mapping[str, BoundedScore]
    error_rates: Mapping[str, tuple[float, float]]

    @classmethod
    def from_row(cls, name: Any, row: pd.Series) -> Self:
        rates, error_rates = {}, {}
        for model, prefix in {"baseline": "baseline_", "balanced": ""}.items():
            rates[model] = BoundedScore(
                *(row[f"{prefix}rate{end}"] for end in ("", "_low", "_high"))
            )
            true, false = (row[f"{prefix}{kind}_positive_rate"] for kind in ("true", "false"))
            error_rates[model] = true, false
        return cls(name, row["rows"], row["compared"], rates, error_rates)

    @property
    def title(self) -> str:
        if self.name is None:
            return "(group missing)"
        return f"{self.name!r}" + ("" if self.compared else " (too small to score)")


@dataclass(frozen=True)
class SampleLine:
    """A group's favorable and unfavorable rows: in the training split, and in the sample."""

    name: Any
    available: tuple[int, ...]
    taken: tuple[int, ...]

    @property
    def shares(self) -> list[float]:
        """Give the favorable share of the available rows, and that of the taken ones."""
        return [
            good / (good + bad) if good + bad else np.nan
            for good, bad in (self.available, self.taken)
        ]


@dataclass(frozen=True)
class BalanceReport:
    """The winner, the convex front, the points tried by status, and both models' final scores.

    ``titles`` words each score worth showing, and ``rows`` counts each split and final group.
    """

    goal: str
    label: Any
    winner: Mapping[str, Any]
    sample: tuple[SampleLine, ...]
    convex: tuple[Mapping[str, Any], ...]
    statuses: Mapping[str, int]
    models: Mapping[str, FinalScores]
    groups: tuple[GroupLine, ...]
    titles: Mapping[str, str]
    rows: Mapping[str, int]
    notes: tuple[str, ...]

    @classmethod
    def from_search(cls, search: Any) -> Self:
        scores, results = search.test_scores_, search.results_
        rows = scores.loc["balanced"].filter(like="_rows").astype(int).to_dict()
        points = results.drop_duplicates(list(AXES)) if "alpha" in results else results
        # A search that an earlier version pickled has no groups or counts until it is refitted.
        groups = getattr(search, "group_scores_", pd.DataFrame())
        available = getattr(search, "_available", {})
        front = search.pareto_front_.query("convex").reset_index(names="point")
        return cls(
            goal=search._searched.get("goal", "selection"),
            label=search.di_label_,
            winner={"point": search.best_index_, **results.loc[search.best_index_].to_dict()},
            sample=tuple(
                SampleLine(name, counts, search._taken.get(name, (0, 0)))
                for name, counts in available.items()
            ),
            convex=tuple(front.to_dict("records")),
            statuses=points["status"].value_counts().to_dict(),
            models={name: FinalScores.from_row(row) for name, row in scores.iterrows()},
            groups=tuple(GroupLine.from_row(name, row) for name, row in groups.iterrows()),
            titles=_titles(scores, repr(search.di_label_)),
            rows=rows | {name: len(split) for name, split in search.splits_.items()},
            notes=search.notes_,
        )

    def to_dict(self) -> dict[str, Any]:
        """Give the report as JSON would hold it. An undefined figure is None."""
        return _plain(asdict(self))

    @property
    def aim(self) -> str:
        where = _GOAL_WORDS[self.goal]
        return f"The goal is that the groups get {self.label!r} equally often {where}."

    @property
    def reverses(self) -> bool:
        """Tell whether the sample ranks the data's best-off group below its worst-off one."""
        if "gamma" in self.winner:
            return bool(self.winner["gamma"] > 1)
        lines = [line for line in self.sample if line.name is not None and min(line.taken)]
        lines.sort(key=lambda line: line.shares[0])
        return lines[-1].shares[1] < lines[0].shares[1] - 0.01

    @property
    def sampled(self) -> str:
        size, train = self.winner["size"], self.rows["train"]
        if any(t > a for s in self.sample for t, a in zip(s.taken, s.available, strict=True)):
            return f"{size:,} rows drawn from the {train:,} training rows, some more than once"
        return f"{size:,} of {train:,} training rows"

    @property
    def point(self) -> str:
        return describe_point(pd.Series(self.winner, name=self.winner["point"]))

    @property
    def tried(self) -> str:
        kinds = ("infeasible", "failed", "undefined")
        skipped = ", ".join(f"{self.statuses.get(kind, 0):,} {kind}" for kind in kinds)
        if LESS_FAIR in self.statuses:
            skipped += f", {self.statuses[LESS_FAIR]:,} less fair than the rows as they are"
        return f"Tried {sum(self.statuses.values()):,} points: {skipped}."

    def lines(self) -> list[str]:
        """Lay out the winner and the final scores as plain text."""
        table = [["", *self.models]] + [
            [title, *(str(model.estimates[name]) for model in self.models.values())]
            for name, title in self.titles.items()
        ]
        undefined = {name: model.reason for name, model in self.models.items() if model.reason}
        return [
            self.aim,
            self.tried,
            f"Winner: {self.point}, fitted on {self.sampled}.",
            f"Where it was chosen: MCC {self.winner['mcc']:.3f}, ratio {self.winner['ratio']:.3f}.",
            f"On the final {self.rows['test']:,} rows, which the search never saw (95% intervals):",
            *_aligned(table),
            *(f"Undefined for {name}: {reason}." for name, reason in undefined.items()),
            *self._group_lines(),
        ]

    def _group_lines(self) -> list[str]:
        if not self.groups:
            return []
        table = [[f"Rate of {self.label!r} by group", "rows", *self.models]]
        errors = self.goal != "selection"
        table[0] += ["true positive rate", "false positive rate"] * errors
        for group in self.groups[:_MOST_GROUP_LINES]:
            changes = zip(*group.error_rates.values(), strict=True)
            line = [group.title, f"{group.rows:,}", *map(str, group.rates.values())]
            moves = [f"{old:.3f} -> {new:.3f}".replace("nan", "undefined") for old, new in changes]
            table.append(line + moves * errors)
        rest = len(self.groups) - _MOST_GROUP_LINES
        return ["", *_aligned(table), *([f"and {rest:,} more groups"] if rest > 0 else [])]


def describe_point(row: pd.Series) -> str:
    """Name a point of the grid with its threshold, or a guided one by its row of ``results_``."""
    if "alpha" not in row:
        return f"point {row.name}"
    text = ", ".join(f"{axis}={row[axis]:g}" for axis in AXES)
    return text if pd.isna(row["threshold"]) else f"{text}, threshold={row['threshold']:.4g}"


def _titles(scores: pd.DataFrame, label: str) -> dict[str, str]:
    if "gap" in scores:
        return {
            "mcc": "MCC",
            "ratio": f"Ratio for {label}, lowest rate over highest",
            "gap": "Gap, highest rate minus lowest",
            **({"other_ratio": "Ratio for the other label"} if "other_ratio" in scores else {}),
        }
    any_missing = scores.loc["balanced", "missing_rows"]
    return {
        "mcc": "MCC",
        "di": f"DI, counting {label}",
        "ratio": "Ratio, min(DI, 1/DI)",
        "privileged_rate": f"Privileged rate of {label}",
        "unprivileged_rate": f"Unprivileged rate of {label}",
        **({"missing_rate": f"Rate of {label}, group missing"} if any_missing else {}),
        "di_favorable": "DI of the favorable label",
        "di_unfavorable": "DI of the unfavorable label",
    }


def _aligned(table: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if pd.isna(value):
        return None
    return value if isinstance(value, str | int | float) else str(value)
