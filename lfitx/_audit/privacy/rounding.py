"""Round the numbers that are one person's own, such as a median, or that lie between two."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Floats
from lfitx._core.condition import Condition
from lfitx._core.model import Model, describe
from lfitx._core.rule import Rule
from lfitx._population.population import Population

_DIGITS, _ALL_DIGITS = 3, 17


class Crowd:
    """The numbers that the people have in one column. A person counts once for each."""

    def __init__(self, population: Population, numbers: Floats, rows: np.ndarray | slice) -> None:
        numbers, people = numbers[rows], population.people
        if people is not None:
            numbers = np.unique(np.column_stack([numbers, people[rows]]), axis=0)[:, 0]
        self._sorted = np.sort(numbers[~np.isnan(numbers)])
        self._fewest = population.settings.hide_below

    def rounded(self, number: float, digits: int = _DIGITS) -> float:
        """Round to three digits, or to more if that would pass a crowd. A common number stays."""
        tries = (_to_digits(number, x) for x in range(digits, _ALL_DIGITS))
        return next((x for x in tries if self._passed(number, x) < self._fewest), number)

    def cut(self, cut: float, digits: int = _DIGITS) -> float:
        """Round a cut. Midway between a lone number and the next, even a rough one would tell."""
        at = int(np.searchsorted(self._sorted, cut, side="right"))
        if all(self._passed(x, x) >= self._fewest for x in self._sorted[max(at - 1, 0) : at + 1]):
            return cut
        tries = (_to_digits(cut, x) for x in range(digits - 2, digits))
        return next((x for x in tries if not self._passed(cut, x)), self.rounded(cut, digits))

    def _passed(self, start: float, end: float) -> int:
        low, high = sorted((start, end))
        return int(self._sorted.searchsorted(high, "right") - self._sorted.searchsorted(low))


class ShownCuts:
    """Writes conditions with their cuts rounded, unless the user chose them."""

    def __init__(self, population: Population, attributes: Iterable[Attribute]) -> None:
        settings, favorable = population.settings, population.favorable
        self._cuts: dict[tuple[str, float | None], float] = {}
        self._shown: dict[Condition, Condition] = {}
        for each in attributes if settings.hide_below else ():
            name = each.name
            own = name in population.frame and population.table[name].numeric
            if isinstance(each, Intervals) and own and name not in population.groups:
                crowd = Crowd(population, population.table[name].numbers, slice(None))
                tries = ([crowd.cut(x, n) for x in each.cuts] for n in range(_DIGITS, _ALL_DIGITS))
                cuts = next((x for x in tries if all(a < b for a, b in pairwise(x))), each.cuts)
                self._cuts |= {(name, x): y for x, y in zip(each.cuts, cuts, strict=True)}
        chosen = settings.bins.items() if isinstance(settings.bins, dict) else ()
        for name, given in chosen:
            for cut in given if np.ndim(given) else ():
                self._cuts.pop((name, cut), None)
        if not favorable.median:
            self._cuts.pop((population.target, favorable.threshold), None)

    def condition(self, test: Condition) -> Condition:
        """Give a condition as it is shown."""
        if (shown := self._shown.get(test)) is None:  # Thousands of rules share a few conditions.
            low, high = (self._cuts.get((test.attribute, x), x) for x in (test.low, test.high))
            shown = self._shown[test] = replace(test, low=low, high=high)
        return shown

    def attribute(self, own: Attribute) -> Attribute:
        """Give an attribute whose labels are those to show."""
        if not isinstance(own, Intervals):
            return own
        return replace(own, cuts=tuple(self._cuts.get((own.name, x), x) for x in own.cuts))

    def rule(self, program: Model, rule: Rule) -> str:
        """Write a rule."""
        body = tuple(map(self.condition, rule.body))
        return describe(program, replace(rule, head=self.condition(rule.head), body=body))


def within_error(number: float, error: float) -> float:
    """Round an estimate to the first digit of its error, which is all that it is good for."""
    return round(number, -math.floor(math.log10(error))) if 0 < error < math.inf else number


def _to_digits(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
