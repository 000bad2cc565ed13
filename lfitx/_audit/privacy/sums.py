"""Publish sums over sets of rows for as long as no sum over a few people follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

_PRIME = 2**61 - 1  # Arithmetic modulo a prime is exact, and its numbers never grow.
_MOST_TRIES = 2_000

Combination = dict[int, int]
"""A coefficient for each of some cells."""


class PublishedSums:
    """All that follows from the sums so far by adding, subtracting and scaling.

    The rows fall into cells, and ``people`` names those of each cell: all of them, or at least
    ``fewest``. Nothing that follows rests on fewer people than that, whichever cells they are in.
    The sums are kept in reduced row echelon form, with the largest cell as each pivot.
    """

    def __init__(self, people: Sequence[set[int]], fewest: int) -> None:
        self._people, self._fewest = people, fewest
        self._small = {cell for cell, own in enumerate(people) if len(own) < fewest}
        self._lines: dict[int, Combination] = {}
        self._holding: dict[int, set[int]] = defaultdict(set)
        self._tries = 0

    def are_few(self, cells: Iterable[int]) -> bool:
        """Tell whether some cells hold too few people together."""
        return len(set().union(*(self._people[cell] for cell in cells))) < self._fewest

    def publish(self, cells: Sequence[int]) -> bool:
        """Add the sum over some cells, unless it is of a few people or would give theirs away."""
        if self.are_few(cells):
            return False
        new = dict.fromkeys(cells, 1)
        for pivot in self._lines.keys() & cells:
            new = _less(new, self._lines[pivot], pivot)
        if not new:
            return True
        self._tries = 0
        if self._a_few_make_up(new, {}, set(), set()):
            return False
        pivot = max(new, key=lambda cell: (len(self._people[cell]), cell))
        new = _scaled(new, pivot)
        changed = {at: _less(self._lines[at], new, pivot) for at in self._holding[pivot]}
        changed[pivot] = new
        self._lines |= changed
        for at, line in changed.items():
            for cell in new:
                (self._holding[cell].add if cell in line else self._holding[cell].discard)(at)
        return True

    def _a_few_make_up(
        self, rest: Combination, taken: dict[int, Combination], people: set[int], tried: set[int]
    ) -> bool:
        """Search for cells of a few people that, with the published sums, make up a new sum.

        ``rest`` is what the cells ``taken`` so far leave of it. Each of its terms has to be
        cleared by some further cell, so to try all that can clear one term misses nothing.
        A search that runs too long counts as a find, which errs on the side of hiding.
        """
        self._tries += 1
        if not rest or self._tries > _MOST_TRIES:
            return True
        term = min(rest, key=lambda x: len(self._holders(x)))
        tried = tried.copy()
        for cell in sorted(set().union(*map(self._holders, [term, *taken])) - tried):
            if len(more := people | self._people[cell]) >= self._fewest:
                continue
            own = _less({cell: 1}, self._lines[cell], cell) if cell in self._lines else {cell: 1}
            for pivot, line in taken.items():
                own = _less(own, line, pivot) if pivot in own else own
            if term in own:
                tried.add(cell)
                own = _scaled(own, term)
                if self._a_few_make_up(_less(rest, own, term), taken | {term: own}, more, tried):
                    return True
        return False

    def _holders(self, term: int) -> set[int]:
        """Give the small cells that hold a term, once the published sums are taken off them."""
        return self._small & (self._holding[term] | {term})


def _scaled(line: Combination, pivot: int) -> Combination:
    inverse = pow(line[pivot], -1, _PRIME)
    return {cell: x * inverse % _PRIME for cell, x in line.items()}


def _less(line: Combination, other: Combination, pivot: int) -> Combination:
    """Subtract as much of another line as clears that one's pivot."""
    times, rest = line[pivot], line.copy()
    for cell, x in other.items():
        if left := (rest.pop(cell, 0) - times * x) % _PRIME:
            rest[cell] = left
    return rest
