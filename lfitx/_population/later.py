"""Find the columns that are outcomes themselves. Holding one equal hides a bias, or invents one.

A column that settles the outcome may be its cause, as a job title is of pay, or its consequence, as
a status is of a decision. The name decides where it can. Otherwise only a true copy is taken for an
outcome, and a near copy is left in doubt.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from lfitx._core.cells import Flags
from lfitx._core.names import name_words
from lfitx._core.table import Column, Table
from lfitx._population import headers
from lfitx._population.binning import fine_bins
from lfitx._population.headers import says
from lfitx._population.meanings import means_nothing
from lfitx._stats.association import strength

# How well a column must tell the outcome, from 0 to 1.
_COPY = 0.98
_NEAR_COPY = 0.9
_ALIKE = 0.7
_RELATED = 0.4

_SAME_RANKS = 0.999
_FEWEST_FILLED = 20
_STRAY_SHARE = 0.02
_DOUBT = ""


@dataclass(frozen=True)
class LaterOutcomes:
    """The columns that are outcomes, each with the reason, and those that may be."""

    reasons: dict[str, str] = field(default_factory=dict)
    doubted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Target:
    """The audited outcome: the rows that are favored, and those that have an outcome at all."""

    table: Table
    favored: Flags
    known: Flags

    @property
    def column(self) -> Column:
        """The outcomes as they came."""
        return self.table[self.table.targets[0]]

    def told_by(self, column: Column) -> float:
        """Rate from 0 to 1 how well a column alone tells who is favored."""
        codes, weights = fine_bins(column)[1], self.table.weights.units[self.known]
        favored = self.favored[self.known].astype(np.int32)
        return strength(codes[self.known], favored, weights / weights.mean())


def find_later_outcomes(
    target: Target, names: Iterable[str], protected: Iterable[str]
) -> LaterOutcomes:
    """Judge the named columns."""
    table = target.table
    # A proxy that tells no more of the outcome than its attribute does is only a proxy.
    least = max(target.told_by(table[name]) for name in protected)
    judge = _beside_amount if _is_amount(target.column) else _beside_decision
    columns = [table[name] for name in names if len(table[name].values) > 1]
    found = {column.name: judge(column, target, least) for column in columns}
    for event in (column for column in columns if _is_aftermath(column.name)):
        found[event.name] = "it records what happened later"
        sides = [event.codes == code for code in range(2)] if len(event.values) == 2 else []
        for column in columns:
            if not found[column.name] and any(_only_in(_filled(column), x, ~x) for x in sides):
                found[column.name] = f"it is filled in for one value of {event.name!r} only"
    reasons = {name: reason for name, reason in found.items() if reason}
    return LaterOutcomes(reasons, tuple(name for name in found if found[name] == _DOUBT))


def _is_amount(target: Column) -> bool:
    """A score from 1 to 10 is an amount too, but codes for five kinds of decision are not."""
    return target.is_score or (target.numeric and len(target.values) > 2 and _is_score(target))


def _is_score(column: Column) -> bool:
    return says(column.name, headers.SCORE)


def _is_aftermath(name: str) -> bool:
    return says(name, headers.AFTERMATH) and not says(name, headers.HISTORY, headers.MEASURE)


def _beside_decision(column: Column, target: Target, least: float) -> str | None:
    """Give the reason why a column is an outcome, or ``_DOUBT``, or None if it is none."""
    name, good, bad = column.name, target.favored, target.known & ~target.favored
    for side, rows, others in (("favorable", good, bad), ("unfavorable", bad, good)):
        if _only_in(_filled(column), rows, others):
            return f"it is filled in only where the outcome is {side}"
    if says(name, headers.HISTORY):
        return None
    tells, repeats = target.told_by(column), f"it repeats {target.column.name!r}"
    if tells >= _RELATED and says(name, headers.DECISION):
        return repeats
    if says(name, headers.MERIT):  # No true merit agrees with every decision.
        return _DOUBT if tells >= _COPY and len(column.values) <= 3 else None
    worded = not column.is_score and sum(map(_is_decision_word, column.values[:20])) >= 2
    if tells >= _RELATED and (worded or says(name, headers.RESULT)):
        return repeats
    if says(name, headers.STATUS) and (tells >= _NEAR_COPY or _one_value_in(column, bad, good)):
        return repeats
    shared = " ".join(set(name_words(name)) & set(name_words(target.column.name)))
    if tells >= _RELATED and says(shared, headers.SCORE):  # As a score does for its band.
        return _namesake(target.column)
    if tells <= least or says(name, headers.JOB, headers.MEASURE):
        return None
    if column.numeric and len(column.values) > 3:
        # A line through a measurement is how a fair rule decides. A 0 for all the refused is not.
        if _one_value_in(column, bad, good) and not column.numbers[bad.argmax()]:
            return "it is 0 wherever the outcome is unfavorable"
        return _DOUBT if tells >= _NEAR_COPY else None
    return repeats if tells >= _COPY else _DOUBT if tells >= _NEAR_COPY else None


def _beside_amount(column: Column, target: Target, least: float) -> str | None:
    """Judge a column beside pay or a score. A category that sets pay, as a job does, is a cause."""
    name, amounts = column.name, target.column
    is_pay, repeats = says(amounts.name, headers.PAY, headers.BASE), f"it repeats {amounts.name!r}"
    if is_pay and _holds_pay(column):
        # A bonus is often set from the base pay, which then is a reason for it.
        is_base = not says(name, headers.EXTRA_PAY, headers.TOTAL)
        is_extra = says(amounts.name, headers.EXTRA_PAY) and not says(amounts.name, headers.BASE)
        return None if is_base and is_extra else "it is another amount of pay"
    if says(name, headers.MERIT):
        return None
    if _is_score(amounts) and not column.is_score and _bins_of(column, amounts):
        return repeats if says(name, headers.SCORE, headers.BANDS) else _DOUBT
    if says(name, headers.JOB) or (is_pay and not column.numeric):
        return None
    own, wanted = name_words(name), name_words(amounts.name)
    tells = target.told_by(column)
    if says(name, headers.DECISION) and not says(name, headers.HISTORY) and tells >= _ALIKE:
        return repeats
    if wanted and wanted[-1] in own and tells >= _RELATED:  # As blind_score does for score.
        akin = len(set(own) & set(wanted)) > 1 or tells >= _ALIKE
        return _namesake(amounts) if akin else _DOUBT
    if not column.is_score or tells <= max(least, _ALIKE):
        return None
    if abs(_rank_correlation(column, amounts)) >= _SAME_RANKS:
        return repeats
    return _DOUBT if tells >= _NEAR_COPY and not _is_score(column) else None


def _holds_pay(column: Column) -> bool:
    """Tell "Overtime Pay" and "Total" from "Overtime Hours", "Pay Grade" and "Total Sales"."""
    name = column.name
    if not column.is_score or says(name, headers.JOB, headers.TIME_SPANS):
        return False
    general = (headers.BASE, headers.TOTAL, "rate|rt|amount")
    words = name_words(name)
    return says(name, headers.PAY) or (bool(words) and all(says(x, *general) for x in words))


def _namesake(target: Column) -> str:
    return f"it is much like {target.name!r}, in its name and in its values"


def _is_decision_word(value: object) -> bool:
    return isinstance(value, str) and says(value, headers.DECISION)


def _filled(column: Column) -> Flags:
    if column.numeric:
        return ~np.isnan(column.numbers)
    return ~np.array([*map(means_nothing, column.values)])[column.codes]


def _only_in(filled: Flags, rows: Flags, others: Flags) -> bool:
    """Tell whether the other rows are all but empty, where chance would have filled many."""
    expected = filled[rows].mean() * others.sum()
    return bool(expected >= _FEWEST_FILLED and filled[others].sum() <= _STRAY_SHARE * expected)


def _one_value_in(column: Column, rows: Flags, others: Flags) -> bool:
    """Tell whether some rows all hold one code, as for "not applicable", and most others do not."""
    unusual = column.codes != np.bincount(column.codes[rows]).argmax()
    return bool(unusual[others].mean() >= 0.5) and _only_in(unusual, others, rows)


def _bins_of(column: Column, amounts: Column) -> bool:
    """Tell whether each value stands for a range of the amounts, as "high" does for 8 to 10."""
    rows = ~np.isnan(amounts.numbers) & _filled(column)
    by_value = pd.Series(amounts.numbers[rows]).groupby(column.codes[rows])
    ranges = by_value.agg(["min", "max"]).sort_values("min")
    apart = ranges["min"].to_numpy()[1:] > ranges["max"].to_numpy()[:-1]
    return 0 < len(apart) < rows.sum() / _FEWEST_FILLED and bool(apart.all())


def _rank_correlation(first: Column, second: Column) -> float:
    numbers = pd.DataFrame({0: first.numbers, 1: second.numbers})
    return float(numbers.corr("spearman", min_periods=len(numbers) // 2).to_numpy()[0, 1])
