"""The python engine's mirror of prolog/lfit/rule_search.pl, which explains each step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import sub
from typing import NamedTuple, Protocol

from lfitx._core.bitsets import intersection
from lfitx._engines.terms import Bits, Term

Sums = list[int]
_Cache = list[list[tuple[Sums, Sums]]]


class Splits(NamedTuple):
    """One attribute. A split is a condition, its opposite or None, and the rows that meet it."""

    ordered: bool
    splits: Sequence[tuple[int | None, int | None, int]]

    def without(self, barred: Collection[int]) -> "Splits":
        """Take some conditions out of use."""
        splits = [
            (None if yes in barred else yes, None if no in barred else no, rows)
            for yes, no, rows in self.splits
        ]
        return Splits(self.ordered, splits)

    def term(self) -> Term:
        """Give the form that the Prolog search takes."""
        none = Term("none")
        splits = [
            Term("split", none if yes is None else yes, none if no is None else no, Bits(rows))
            for yes, no, rows in self.splits
        ]
        return Term("ordered" if self.ordered else "nominal", splits)


class Objective(Protocol):
    """The four hooks. ``threshold`` gives None for a body that may not grow."""

    def score(self, sums: Sums) -> float: ...
    def threshold(self, length: int, score: float) -> float | None: ...
    def admits(self, cover: int) -> bool: ...
    def may_exceed(self, inside: Sums, outside: Sums, sums: Sums, threshold: float) -> bool: ...


class _Test(NamedTuple):
    attribute: int
    condition: int
    rows: int


class ScoredBody(NamedTuple):
    """A body, with the rows that it matches."""

    score: float
    tests: list[_Test]
    cover: int
    cache: _Cache

    @property
    def conditions(self) -> list[int]:
        """In the order in which they were added."""
        return [test.condition for test in self.tests]

    @property
    def attributes(self) -> set[int]:
        """The positions of those that it tests."""
        return {test.attribute for test in self.tests}


def total(planes: Sequence[int], members: int) -> int:
    """Add up a set's values, given as planes with the highest digit first."""
    result = 0
    for plane in planes:
        result = 2 * result + (plane & members).bit_count()
    return result


@dataclass(frozen=True)
class RuleSearch:
    """Grows the bodies that an objective scores highest."""

    attributes: Sequence[Splits]
    rows: int
    measures: Sequence[Sequence[int]]
    objective: Objective
    max_body: int
    start: float
    penalties: Sequence[float]

    def best_body(self) -> ScoredBody:
        """Grow a body from each of two first attributes, prune both and give the better."""
        empty = self._empty_body()
        grown = self._grow(empty, None)
        tries = [grown, self._grow(empty, grown.tests[0].attribute) if grown.tests else empty]
        return max(map(self._prune, tries), key=lambda body: body.score)

    def _empty_body(self) -> ScoredBody:
        measures, sums = self._narrowed(self.rows)
        cache = [[_parted(measures, sums, s[2]) for s in each.splits] for each in self.attributes]
        return ScoredBody(self.start, [], self.rows, cache)

    def _narrowed(self, cover: int) -> tuple[list[list[int]], Sums]:
        measures = [[plane & cover for plane in planes] for planes in self.measures]
        return measures, [total(planes, cover) for planes in measures]

    def _grow(self, body: ScoredBody, skipped: int | None) -> ScoredBody:
        objective, (measures, sums), best = self.objective, self._narrowed(body.cover), body
        threshold = objective.threshold(len(body.tests), body.score)
        incurred = self._penalty(body.tests)
        if threshold is None or not objective.may_exceed(sums, sums, sums, threshold + incurred):
            return body
        used = body.attributes
        cache = [list(measurements) for measurements in body.cache]
        for index, (ordered, splits) in enumerate(self.attributes):
            if index == skipped or not (ordered if index in used else len(used) < self.max_body):
                continue
            measurements, penalty = cache[index], incurred + self.penalties[index]
            for place, (yes, no, rows) in enumerate(splits):
                inside, outside = measurements[place]
                if not objective.may_exceed(inside, outside, sums, threshold + penalty):
                    continue
                inside, outside = measurements[place] = _parted(measures, sums, rows)
                if sums in (inside, outside):
                    continue
                for condition, part in (yes, inside), (no, outside):
                    if condition is None or (score := objective.score(part) - penalty) <= threshold:
                        continue
                    test = _Test(index, condition, self.rows & (rows if part is inside else ~rows))
                    if objective.admits(cover := body.cover & test.rows):
                        best, threshold = (
                            ScoredBody(score, [*body.tests, test], cover, cache),
                            score,
                        )
        return body if best is body else self._grow(best, None)

    def _penalty(self, tests: list[_Test]) -> float:
        return sum(self.penalties[test.attribute] for test in tests)

    def _prune(self, body: ScoredBody) -> ScoredBody:
        for test in body.tests[:-1]:
            tests = [other for other in body.tests if other is not test]
            cover = intersection((other.rows for other in tests), self.rows)
            score = self.objective.score([total(planes, cover) for planes in self.measures])
            score -= self._penalty(tests)
            threshold = self.objective.threshold(len(tests), score)
            if threshold is not None and threshold >= body.score and self.objective.admits(cover):
                body = ScoredBody(score, tests, cover, body.cache)
        return body


def _parted(measures: list[list[int]], sums: Sums, rows: int) -> tuple[Sums, Sums]:
    inside = [total(planes, rows) for planes in measures]
    return inside, list(map(sub, sums, inside))
