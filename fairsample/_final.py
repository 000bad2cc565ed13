"""What the final split says of both models: as the search sees the groups, and group by group."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binom

from fairsample._intervals import rate_interval, ratio_interval, with_intervals
from fairsample._partitions import Partitions
from fairsample._ratios import Floats, Integers
from fairsample._scores import Parity, by_group, divide
from fairsample._split_data import SplitData

_FALSE_ALARMS = 0.025


class LevelledDown(NamedTuple):
    """The group that the baseline favors least, and each model's rate of favoring it."""

    group: Any
    before: float
    after: float


def levels_down(rows: Integers, favored: Integers, gained: Integers, lost: Integers) -> bool:
    """Tell whether the worst-off group gains nothing, while some group clearly loses.

    The arguments count by group: all rows, those that the baseline favors, and those that gain or
    lose the favorable label. A loss is clear by a sign test, whose level the groups share.
    """
    worst = np.argmin(favored / rows)
    chances = binom.cdf(gained, gained + lost, 0.5)
    return bool(gained[worst] <= lost[worst] and chances.min() < _FALSE_ALARMS / len(rows))


@dataclass(frozen=True, eq=False)
class FinalTables:
    """``test_scores_`` and ``group_scores_``.

    Where a side pools several groups, ``unpooled`` is the winner's ratio among all groups, with
    its interval.
    """

    scores: pd.DataFrame
    groups: pd.DataFrame
    unpooled: tuple[float, float, float] | None
    levelled_down: LevelledDown | None


def score_final_split(
    data: SplitData, parity: Parity, models: Mapping[str, Any], failure: str
) -> FinalTables:
    """Score the "baseline" and the "balanced" model. ``failure`` says why a model is None."""
    rows, final = data.rows, data.splits["test"]
    decisions = {name: data.final_decisions(m) for name, m in models.items() if m is not None}
    scores = {
        name: with_intervals(rows.count(final[favored]), rows.count(final), parity)
        for name, favored in decisions.items()
    }
    lines = [scores.get(name, {"reason": failure}) for name in models]
    scorer = _GroupScorer(rows, final, parity)
    hides_groups = rows.table.pooled and len(rows.groups.members) > 2
    return FinalTables(
        pd.DataFrame(lines, index=list(models), columns=list(scores["balanced"])),
        scorer.table(decisions),
        scorer.ratio(decisions["balanced"]) if hides_groups else None,
        scorer.levelled_down(**decisions) if "baseline" in decisions else None,
    )


class _GroupScorer:
    """Counts the final split by the data's own groups. Rates count the label that DI counts."""

    def __init__(self, rows: Partitions, final: Integers, searched: Parity) -> None:
        self._names = [*rows.groups.names, None]
        self._cells = 2 * (rows.groups.codes[final] % len(self._names)) + rows.cells[final] % 2
        self._totals = self._count(np.ones(len(final), dtype=bool))
        self._parity = Parity.among(
            self._totals, searched.goal, counts_favorable=searched.counts_favorable, pooled=False
        )

    def table(self, decisions: Mapping[str, NDArray[np.bool_]]) -> pd.DataFrame:
        """Give a line for each group, and one named None for rows whose group is missing."""
        rows = by_group(self._totals)
        columns: dict[str, Floats] = {}
        positive = 0 if self._parity.counts_favorable else 1
        for model, prefix in {"balanced": "", "baseline": "baseline_"}.items():
            counted: NDArray[Any] = self._totals * np.nan
            if model in decisions:
                counted = self._count(decisions[model] == self._parity.counts_favorable)
            low, high = rate_interval(by_group(counted), rows)
            by_label = divide(counted, self._totals).reshape(-1, 2)
            columns |= {
                f"{prefix}rate": divide(by_group(counted), rows),
                f"{prefix}rate_low": low,
                f"{prefix}rate_high": high,
                f"{prefix}true_positive_rate": by_label[:, positive],
                f"{prefix}false_positive_rate": by_label[:, 1 - positive],
            }
        compared = np.append(self._parity.compared.all(axis=0), False)
        index = pd.Index(self._names, dtype=object, name="group")
        table = pd.DataFrame({"rows": rows, **columns, "compared": compared}, index=index)
        return table if rows[-1] else table.iloc[:-1]

    def ratio(self, decisions: NDArray[np.bool_]) -> tuple[float, float, float]:
        """Give the lowest rate over the highest among the groups, and its interval."""
        favored = self._count(decisions)
        ratio = float(self._parity.measure(favored, self._totals)["ratio"])
        low, high = ratio_interval(favored, self._totals, self._parity)
        return ratio, min(low, ratio), max(high, ratio)

    def levelled_down(
        self, baseline: NDArray[np.bool_], balanced: NDArray[np.bool_]
    ) -> LevelledDown | None:
        """Compare the models on the favorable label, whichever label DI counts."""
        groups = np.flatnonzero(self._parity.compared.any(axis=0))
        marks = (np.ones_like(baseline), baseline, balanced & ~baseline, baseline & ~balanced)
        rows, favored, gained, lost = (by_group(self._count(each))[groups] for each in marks)
        if not levels_down(rows, favored, gained, lost):
            return None
        before, after = favored / rows, (favored + gained - lost) / rows
        worst = before.argmin()
        return LevelledDown(self._names[groups[worst]], before[worst], after[worst])

    def _count(self, marked: NDArray[np.bool_]) -> Integers:
        return np.bincount(self._cells[marked], minlength=2 * len(self._names))
