"""The python engine's mirror of prolog/lfit/compact_margins.pl and prolog/lfit/planes.pl."""

from collections.abc import Iterable, Sequence
from itertools import dropwhile, zip_longest

from lfitx._engines.rule_search import total

_FULL = 4095
_REACH = 96
_LONGEST_STEP = 64
_GRADIENT = [_FULL * 10**x // (10**x + 11**x) for x in range(_REACH + 1)]
_GRADIENT += [_FULL - gradient for gradient in reversed(_GRADIENT[1:])]
_LOSS = [sum(_GRADIENT[2 * margin + 1 : _REACH : 2]) for margin in range(_REACH // 2 + 1)]


def spread(groups: Iterable[tuple[int, int]]) -> list[int]:
    """Give the planes in which the members of each set have its number."""
    planes: list[int] = []
    for number, members in groups:
        planes += [0] * (number.bit_length() - len(planes))
        for digit in range(number.bit_length()):
            if number >> digit & 1:
                planes[digit] |= members
    return planes[::-1]


def product(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """Multiply each row's two numbers."""
    planes: list[int] = []
    for mask in first:
        planes = _added([0, *planes], [plane & mask for plane in reversed(second)])
    return list(dropwhile(lambda plane: not plane, reversed(planes)))


def by_row(planes: Sequence[int], pairs: int, width: int) -> list[int]:
    """Add up, for each row, the values of those of its pairs that are in a set."""
    sums: list[int] = []
    for offset in range(0, pairs.bit_length(), width):
        rows = pairs >> offset & (1 << width) - 1
        sums = _added(sums, [plane >> offset & rows for plane in reversed(planes)])
    return sums[::-1]


class Margins:
    """The set of pairs at each margin."""

    def __init__(self, everything: int, weights: list[int], unit: int) -> None:
        self.everything, self.weights, self.unit = everything, weights, unit
        self.levels = {0: everything}

    def weighted_gradients(self) -> tuple[list[int], float]:
        """Give the planes of weight times gradient, and the worth of their lowest digit."""
        gradients = spread(
            (_gradient(2 * margin), members) for margin, members in self.levels.items()
        )
        planes = product(self.weights, gradients)
        mean = total(planes, self.everything) // self.everything.bit_count()
        dropped = max(mean.bit_length() - 6, 0)
        return planes[: len(planes) - dropped], 2**dropped / (2048 * self.unit)

    def line_search(self, up: int, down: int, vote: int | None) -> int:
        """Raise ``up`` and lower ``down`` by the best number of points, and give that number."""
        rising, falling = self._histogram(up), self._histogram(down)
        prior = self.unit * (1 if vote is None else max(48 * 256 // (256 + vote * vote), 1))
        rising.append((vote or 0, prior))
        falling.append((-(vote or 0), prior))
        low, high = -_LONGEST_STEP if vote is None else -vote, _LONGEST_STEP
        while low < high:
            middle = max(min((low + high) >> 1, 2 * max(low, 0)), 2 * min(high, 0) - 1)
            half = 2 * middle + 1
            if _slope(rising, half) > _slope(falling, -half):
                low = middle + 1
            else:
                high = middle
        self.move(up, down, low)
        return low

    def move(self, up: int, down: int, points: int) -> None:
        """Raise ``up`` and lower ``down``."""
        if points:
            levels: dict[int, int] = {}
            moves = ((points, up), (-points, down), (0, self.everything ^ up ^ down))
            for margin, members in self.levels.items():
                for step, movers in moves:
                    if moved := members & movers:
                        levels[margin + step] = levels.get(margin + step, 0) | moved
            self.levels = levels

    def loss(self) -> int:
        """Give the logistic loss of all the pairs."""
        return sum(
            weight * (_LOSS[min(abs(margin), _REACH // 2)] + _FULL * max(-margin, 0))
            for margin, weight in self._histogram(self.everything)
        )

    def optimism(self, conditions: int) -> int:
        """Give the loss that a search for so many conditions hides."""
        row, doubt = 4 * _FULL * self.unit, _slope(self._histogram(self.everything), 0)
        return 26 * conditions * row * doubt // (doubt + 200 * row)

    def _histogram(self, chosen: int) -> list[tuple[int, int]]:
        return [
            (margin, 4 * total(self.weights, members))
            for margin, level in self.levels.items()
            if (members := level & chosen)
        ]


def _gradient(halves: int) -> int:
    return _GRADIENT[max(min(halves, _REACH), -_REACH)]


def _slope(histogram: list[tuple[int, int]], halves: int) -> int:
    return sum(weight * _gradient(2 * margin + halves) for margin, weight in histogram)


def _added(first: list[int], second: list[int]) -> list[int]:
    planes, carry = [], 0
    for a, b in zip_longest(first, second, fillvalue=0):
        planes.append(a ^ b ^ carry)
        carry = a & b | carry & (a ^ b)
    return [*planes, carry] if carry else planes
