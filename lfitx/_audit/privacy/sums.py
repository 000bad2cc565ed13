"""Publish sums over sets of rows for as long as no sum over a few people follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

_PRIME = 2**61 - 1  # Arithmetic modulo a prime is exact, and its numbers never grow.

Combination = dict[int, int]
"""A coefficient for each of some cells."""


class PublishedSums:
    """All that follows from the sums so far by adding, subtracting and scaling.

    The rows fall into cells, and ``people`` names those of each cell: all of them, or at least
    ``fewest``. The sums are kept in reduced row echelon form, with the largest cell as each
    pivot. A cell whose sum follows from them then stands as a line of its own, so that is never
    missed. A few people who are spread over several cells are seen if they make up one line.
    """

    def __init__(self, people: Sequence[set[int]], fewest: int) -> None:
        self._people, self._fewest = people, fewest
        self._lines: dict[int, Combination] = {}
        self._holding: dict[int, set[int]] = defaultdict(set)

    def publish(self, cells: Sequence[int], *, anyway: bool = False) -> bool:
        """Add the sum over some cells, unless it is of a few people or would give theirs away.

        With ``anyway`` only the first counts.
        """
        if self._too_few(cells):
            return False
        new = dict.fromkeys(cells, 1)
        for pivot in self._lines.keys() & cells:
            new = _less(new, self._lines[pivot], pivot)
        if not new:
            return True
        pivot = max(new, key=lambda cell: (len(self._people[cell]), cell))
        inverse = pow(new[pivot], -1, _PRIME)
        new = {cell: x * inverse % _PRIME for cell, x in new.items()}
        changed = {at: _less(self._lines[at], new, pivot) for at in self._holding[pivot]}
        changed[pivot] = new
        if not anyway and any(map(self._too_few, changed.values())):
            return False
        self._lines |= changed
        for at, line in changed.items():
            for cell in new:
                (self._holding[cell].add if cell in line else self._holding[cell].discard)(at)
        return True

    def _too_few(self, cells: Iterable[int]) -> bool:
        people: set[int] = set()
        for cell in cells:
            people |= self._people[cell]
            if len(people) >= self._fewest:
                return False
        return True


def _less(line: Combination, other: Combination, pivot: int) -> Combination:
    """Subtract as much of another line as clears that one's pivot."""
    times, rest = line[pivot], line.copy()
    for cell, x in other.items():
        if left := (rest.pop(cell, 0) - times * x) % _PRIME:
            rest[cell] = left
    return rest
