"""Decide which outcomes are favorable."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Flags, Floats, Value
from lfitx._core.condition import number_text, value_text
from lfitx._core.errors import InputError, listing
from lfitx._core.table import Column
from lfitx._population.meanings import as_values, means_nothing, undecided_values

_COMPARISON = re.compile(r"\s*([<>]=?)(.+)", re.DOTALL)
_WORDS = {">": "above", ">=": "at least", "<": "below", "<=": "at most"}


@dataclass(frozen=True)
class Favorable:
    """Either some ``values``, or the numbers that compare by ``op`` with ``threshold``.

    If that is the ``median``, the amounts themselves are what counts. ``better`` then says which
    way is good, and is None if nobody has said.

    The ``undecided`` values, such as "pending", are no outcome at all.
    """

    values: tuple[Value, ...] = ()
    op: str | None = None
    threshold: float = 0.0
    median: bool = False
    undecided: tuple[Value, ...] = ()
    better: Literal["higher", "lower"] | None = None

    def __str__(self) -> str:
        if self.op is None:
            return " or ".join(map(value_text, self.values))
        return f"{_WORDS[self.op]} {number_text(self.threshold)}" + " (the median)" * self.median

    @property
    def lower_is_better(self) -> bool:
        """Whether the low numbers are the good ones, as with a risk score."""
        return self.op in ("<", "<=")

    def to_dict(self) -> dict[str, Any]:
        """Give the form that report.json stores."""
        if self.op is None:
            return {"text": str(self), "values": list(self.values)}
        return {
            "text": str(self),
            "op": self.op,
            "threshold": self.threshold,
            "better": self.better,
        }

    def read(self, outcomes: pd.Series) -> tuple[Flags, Flags]:
        """Tell which rows are favorable, and which have an outcome at all."""
        if self.op is None:
            codes, values = cells.categories(outcomes)
            chosen = [code for code in cells.locate(self.values, values) if code is not None]
            favored = np.isin(codes, chosen)
            blank = [means_nothing(value) or value in self.undecided for value in values]
            return favored, favored | ~np.array(blank)[codes]
        numbers = cells.numbers(outcomes)
        compare = {">": np.greater, ">=": np.greater_equal, "<": np.less, "<=": np.less_equal}
        return compare[self.op](numbers, self.threshold), ~np.isnan(numbers)

    def cut(self, numbers: Floats) -> float:
        """Give a cut that parts these numbers as the threshold does. Bins close on the right."""
        if self.op in (">", "<="):
            return self.threshold
        below = numbers[numbers < self.threshold]
        return float(below.max() if len(below) else np.nextafter(self.threshold, -np.inf))

    def codes(self, head: Attribute) -> Flags:
        """Tell which of a target's codes are favorable. No bin may straddle the threshold."""
        if isinstance(head, Intervals) and self.op is not None:
            inside = [*head.cuts, np.finfo(np.float64).max, *[np.nan] * head.missing]
            return self.read(pd.Series(inside))[0]
        return self.read(pd.Series(head.labels, dtype=object))[0]


def is_score(outcomes: pd.Series) -> bool:
    """Tell whether a column has too many numbers for each to be a class."""
    return Column.of(outcomes).is_score


def find_favorable(
    outcomes: Column,
    wanted: object,
    units: NDArray[np.int64],
    possible: Sequence[Value] = (),
    option: str = "favorable",
) -> Favorable:
    """Read the ``favorable`` option. ``possible`` lists outcomes that a model never gave."""
    present = [value for value in outcomes.values if value is not None]
    numeric, score = outcomes.numeric, outcomes.is_score
    if wanted is None:
        if numeric and len(present) > 2:
            return _above_median(outcomes.numbers, units)
        raise InputError(
            f"Say which outcome is the good one with favorable= (--favorable). "
            f"{outcomes.name!r} holds {listing(present)}."
        )
    asked = as_values(wanted)
    if numeric and len(asked) == 1:
        if (word := str(asked[0]).strip().lower()) == "higher":
            return replace(_above_median(outcomes.numbers, units), better="higher")
        if word == "lower":
            mirrored = _above_median(-outcomes.numbers, units)
            op = "<" if mirrored.op == ">" else "<="
            return Favorable(op=op, threshold=0 - mirrored.threshold, median=True, better="lower")
        match = _COMPARISON.fullmatch(str(asked[0]))
        threshold = cells.parse_number(match[2] if match else str(asked[0]))
        if threshold is not None and (match or score):
            return Favorable(op=match[1] if match else ">", threshold=float(threshold))
    if score:
        raise InputError(
            f"{outcomes.name!r} is a numeric score, so {option} must be 'higher', 'lower' or a "
            f"threshold such as '>0.5' or '<=3', got {wanted!r}."
        )
    known = list(dict.fromkeys([*present, *possible]))
    codes = cells.locate(asked, known)
    if not asked or None in codes:
        absent = [value for value, code in zip(asked, codes, strict=True) if code is None]
        raise InputError(
            f"The {option} value {listing(absent) or '[]'} is not an outcome of "
            f"{outcomes.name!r}, which holds {listing(known)}."
        )
    good = tuple(known[code] for code in sorted({c for c in codes if c is not None}))
    return Favorable(good, undecided=undecided_values(outcomes, good))


def _above_median(numbers: Floats, units: NDArray[np.int64]) -> Favorable:
    order = np.argsort(numbers)[: np.count_nonzero(~np.isnan(numbers))]
    running = np.cumsum(units[order])
    median = float(numbers[order[np.searchsorted(2 * running, running[-1])]])
    # When most rows share the top score, none lies above the median.
    return Favorable(op=">" if median < numbers[order[-1]] else ">=", threshold=median, median=True)
