"""Fitted attributes: each maps raw cells to integer codes, and codes to readable conditions."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells, float32
from lfitx._core.cells import Codes, Value
from lfitx._core.condition import Condition, interval_text
from lfitx._core.errors import InputError
from lfitx._core.table import Table

UNSEEN = -1
"""The code of a value that the attribute was not fitted on. It meets no condition."""


@dataclass(frozen=True)
class Attribute(ABC):
    """A discrete variable with the codes 0 to ``size - 1``. The missing value, if any, is last."""

    name: str

    @property
    def columns(self) -> tuple[str, ...]:
        """The raw columns that it is computed from."""
        return (self.name,)

    @property
    @abstractmethod
    def labels(self) -> tuple[Value, ...]:
        """What each code stands for. None is the missing value."""

    @property
    def size(self) -> int:
        """The number of codes."""
        return len(self.labels)

    @property
    def ranked(self) -> range | None:
        """The codes in rising order, without the missing value. None if they have no order."""
        return None

    @abstractmethod
    def encode(self, frame: pd.DataFrame) -> Codes:
        """Give each row's code, or ``UNSEEN``."""

    def codes_in(self, table: Table) -> Codes:
        """Encode a table, without reading again the cells that it has read."""
        return self.encode(table.frame)

    def condition(self, code: int) -> Condition:
        """Give the condition that this code alone meets."""
        return Condition(self.name, "=", self.labels[code])

    def head_codes(self) -> dict[Condition, int]:
        """Give the code of each condition that can be a rule's head."""
        return {self.condition(code): code for code in range(self.size)}

    def accepted(self, condition: Condition) -> tuple[int, ...]:
        """Give the codes that meet a condition. ``!= v`` accepts every other fitted code."""
        code = None if condition.op == "in" else self._code_of.get(condition.value)
        if code is None:
            raise InputError(f"The condition {condition} does not fit attribute {self.name!r}.")
        if condition.op == "=":
            return (code,)
        return tuple(other for other in range(self.size) if other != code)

    def describe(self, condition: Condition) -> str:
        """Write a condition in the units of the raw table."""
        return str(condition)

    @cached_property
    def _code_of(self) -> dict[Value, int]:
        return {label: code for code, label in enumerate(self.labels)}


@dataclass(frozen=True)
class Categories(Attribute):
    """A column whose values stand for themselves.

    ``ordered`` says that the order of ``values`` is a ranking, as in an ordered pandas
    categorical. Numbers are ranked without it. With it they are counts or ratings, and a number
    that is not among them goes with the nearest.
    """

    values: tuple[Value, ...]
    ordered: bool = False

    @property
    def labels(self) -> tuple[Value, ...]:
        return self.values

    @property
    def ranked(self) -> range | None:
        ordered = self.ordered or not any(isinstance(value, str) for value in self.values)
        return range(self.size - (None in self.values)) if ordered else None

    @cached_property
    def cuts(self) -> tuple[float, ...]:
        """For ordered numbers, the midpoints between them, which go with the lower. Else empty."""
        ranked: list[Any] = [value for value in self.values if value is not None]
        if not self.ordered or not all(type(x) in (int, float) and abs(x) < 2**52 for x in ranked):
            return ()
        return tuple((a + b) / 2 for a, b in pairwise(ranked)) if ranked == sorted(ranked) else ()

    @cached_property
    def missing_words(self) -> frozenset[str]:
        """The text, in lower case, that means a missing value. Among words, NA may be a name."""
        has_words = any(isinstance(value, str) for value in self.values)
        return cells.MISSING_TEXT if has_words else cells.MISSING_NUMBER_TEXT

    @cached_property
    def widened(self) -> dict[float, float]:
        """Each widened float32 that stands for one of the values, with that value."""
        pairs = float32.widened(self.values).items()
        return {w: short for w, short in pairs if short in self._code_of and w not in self._code_of}

    def find(self, found: Sequence[Value]) -> list[int | None]:
        """Give the code of each value that training saw, however it is spelled, or else None."""

        def other_reading(value: Value) -> int | None:
            if isinstance(value, str) and value.strip().lower() in self.missing_words:
                return self._code_of.get(None)
            number = cells.parse_number(value) if isinstance(value, str) else value
            return self._code_of[self.widened[number]] if number in self.widened else None

        pairs = zip(found, cells.locate(found, self.values), strict=True)
        return [other_reading(value) if code is None else code for value, code in pairs]

    def locate(self, found: Sequence[Value]) -> list[int | None]:
        """Give the code of each value, or None for one that meets no condition."""
        codes = self.find(found)
        for at, value in enumerate(found if self.cuts else ()):
            number = cells.parse_number(value) if isinstance(value, str) else value
            if codes[at] is None and number is not None:
                codes[at] = bisect_left(self.cuts, number)
        return codes

    def encode(self, frame: pd.DataFrame) -> Codes:
        return self._recoded(*cells.categories(cells.column(frame, self.name)))

    def codes_in(self, table: Table) -> Codes:
        return self._recoded(table[self.name].codes, table[self.name].values)

    def _recoded(self, codes: Codes, found: Sequence[Value]) -> Codes:
        table = [UNSEEN if code is None else code for code in self.locate(found)]
        return np.array(table, dtype=np.int32)[codes]


@dataclass(frozen=True)
class Intervals(Attribute):
    """A numeric column cut into ``len(cuts) + 1`` bins, each closed on the right.

    The outer bins are open. ``missing`` adds a last code for empty cells. ``typical`` holds one
    training value from inside each bin, and ``gray`` each bin's Gray code under hashing.
    """

    cuts: tuple[float, ...]
    missing: bool = False
    typical: tuple[float, ...] = ()
    gray: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not np.isfinite(self.cuts).all() or any(a >= b for a, b in pairwise(self.cuts)):
            raise InputError(
                f"The cuts of {self.name!r} must be finite and increasing, got {list(self.cuts)}."
            )

    @cached_property
    def edges(self) -> tuple[float | None, ...]:
        """The cuts, with None for the two open ends."""
        return (None, *self.cuts, None)

    @cached_property
    def labels(self) -> tuple[Value, ...]:
        bins = tuple(interval_text(low, high) for low, high in pairwise(self.edges))
        return (*bins, None) if self.missing else bins

    @property
    def ranked(self) -> range:
        return range(len(self.cuts) + 1)

    @cached_property
    def widened(self) -> dict[float, float]:
        """Each widened float32 that has crossed a cut, with the decimal that it stands for."""
        return {
            wide: short
            for wide, short in float32.widened(self.cuts).items()
            if wide not in self.cuts
            and bisect_left(self.cuts, wide) != bisect_left(self.cuts, short)
        }

    def numbers(self, series: pd.Series) -> cells.Floats:
        """Read a column as the numbers that are set against the cuts."""
        values = cells.numbers(series)
        if (crossed := np.isin(values, list(self.widened))).any():
            values = values.copy()
            values[crossed] = [self.widened[x] for x in values[crossed]]
        return values

    def encode(self, frame: pd.DataFrame) -> Codes:
        values = self.numbers(cells.column(frame, self.name))
        codes = np.searchsorted(np.array(self.cuts, dtype=np.float64), values).astype(np.int32)
        codes[np.isnan(values)] = len(self.cuts) + 1 if self.missing else UNSEEN
        return codes

    def condition(self, code: int) -> Condition:
        if code > len(self.cuts):
            return Condition(self.name, "=", None)
        return Condition(self.name, "in", low=self.edges[code], high=self.edges[code + 1])

    def accepted(self, condition: Condition) -> tuple[int, ...]:
        if condition.op != "in" and condition.value is None:
            return super().accepted(condition)
        if condition.op == "in" and {condition.low, condition.high} <= set(self.edges):
            first = 0 if condition.low is None else self.cuts.index(condition.low) + 1
            last = len(self.cuts) if condition.high is None else self.cuts.index(condition.high)
            if first <= last:
                return tuple(range(first, last + 1))
        raise InputError(f"The condition {condition} does not fit the cuts of {self.name!r}.")
