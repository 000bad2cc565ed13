"""What a chart shows. The page draws it as light SVG, and :mod:`lfitx.plots` with matplotlib."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from lfitx._core.records import record

MOST_LINES = 20
BLUE, PALE, RED, GREY = "#4580bf", "#a9c6e6", "#c2392e", "#c4ccd6"
_CURVES = (RED, BLUE, "#2f7d4f", "#8a5a00")


class Mark(NamedTuple):
    """A value, or None where it is undefined, with a whisker from ``low`` to ``high``."""

    value: float | None
    low: float | None = None
    high: float | None = None
    flagged: bool = False


@record
class Chart:
    """A line for each of ``names``, on which each series has one mark.

    The axis covers ``span``, and with ``clipped`` no more. ``line`` is where a dashed line stands.
    Series that are ``faint`` are drawn in grey.
    """

    style: Literal["dots", "bars", "curves"]
    label: str
    names: Sequence[str]
    series: Mapping[str, Sequence[Mark]]
    span: tuple[float, float] = (0, 0)
    clipped: bool = False
    line: float | None = None
    faint: Sequence[str] = ()

    def color(self, series: str, mark: Mark | None = None) -> str:
        """Give the color of a series, or of one of its marks."""
        if series in self.faint:
            return GREY
        place = [name for name in self.series if name not in self.faint].index(series)
        if self.style == "curves":
            return _CURVES[place % len(_CURVES)]
        return RED if mark and mark.flagged else PALE if place < len(self.series) - 1 else BLUE

    @property
    def empty(self) -> bool:
        """Whether there is nothing to see: no mark, or only marks at zero with no whisker."""
        return not any(x for marks in self.series.values() for mark in marks for x in mark[:3])

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The lowest and the highest value on the axis."""
        if self.clipped:
            return self.span
        values = [
            x for marks in self.series.values() for m in marks for x in m[:3] if x is not None
        ]
        low, high = min([*self.span, *values]), max([*self.span, *values])
        margin = 0.04 * (high - low) or 1
        return low - margin * bool(low or self.style != "bars"), high + margin

    @property
    def ticks(self) -> list[float]:
        """Up to six round values along the axis, or three long ones, which a phone has room for."""
        low, high = self.ends
        most = 6 if 0.5 < max(-low, high) < 500 else 3
        power = 10 ** math.floor(math.log10((high - low) / 5))
        step = next(power * x for x in (1, 2, 5, 10, 20) if power * x * most > high - low)
        return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]

    def at(self, value: float) -> float:
        """Give a value's place on the axis, from 0 to 100."""
        low, high = self.ends
        return round(min(max(100 * (value - low) / (high - low), 0), 100), 1)
