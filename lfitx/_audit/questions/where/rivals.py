"""Settle the columns and cuts of a confirmed rule, and name the bodies that fit as well.

The search cuts each column at a few round numbers, which can cost the true column its lead over
a correlated one. So columns are compared at their best fine cuts, and rounded only afterwards.
Two bodies' squared z-scores differ by about twice their log likelihood ratio.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lfitx._audit.questions.where.vocabulary import Conditions, roundness
from lfitx._core.cells import Floats
from lfitx._engines.bias import BiasTask

_RIVAL_DEFICIT = 7.35  # The 95% limit of the likelihood ratio for a threshold (Hansen, 2000).
_ROUNDING_DEFICIT = 2.0  # What Akaike's criterion would charge for a cut's further digit.
_LEAST_SHARED = 0.5  # A body that shares fewer of its rows is another finding, and no rival.
_MOST_RIVALS = 5
_MOST_SWAPS = 3


@dataclass(frozen=True)
class Neighborhood:
    """The bodies near a confirmed one, whose effect differs from the rest's in the same way.

    ``task`` is in the vocabulary of ``conditions``.
    """

    task: BiasTask
    conditions: Conditions
    confirmed: list[int]

    def best(self) -> list[int]:
        """Move the cuts, and swap columns, for as long as the fit improves. Then round the cuts."""
        body = self._with_best_cuts(self.confirmed)
        for _ in range(_MOST_SWAPS):
            if (better := max([body, *self._swaps(body)], key=self._fit)) is body:
                break
            body = better
        return self._rounded(body)

    def rivals(self) -> list[list[int]]:
        """Give the bodies with one other column that the data cannot rule out, best first."""
        body = self._with_best_cuts(self.confirmed)
        least = self._fit(body) - _RIVAL_DEFICIT
        close = [other for other in self._swaps(body) if self._fit(other) >= least]
        return [*map(self._rounded, sorted(close, key=self._fit, reverse=True)[:_MOST_RIVALS])]

    @cached_property
    def _sign(self) -> float:
        return float(np.sign(self.task.z(self.confirmed)))

    def _fit(self, body: list[int]) -> float:
        # Rounding lets the first of two bodies with the same rows win on every machine.
        return round(max(self._sign * self.task.z(body), 0) ** 2, 6)

    def _fits_beside(self, rest: list[int]) -> Floats:
        return (np.maximum(self._sign * self.task.z_of_extensions(rest), 0) ** 2).round(6)

    def _swaps(self, body: list[int]) -> list[list[int]]:
        """Put each other column, at its best, in the place of each of a body's columns."""
        owners, inside = self.task.vocabulary.attribute, self.task.cover(body)
        used, found = dict.fromkeys(owners[body].tolist()), []
        least = max(self._fit(body) - 3 * _RIVAL_DEFICIT, 0)  # Better cuts cannot make up more.
        for column in used:
            rest = [number for number in body if owners[number] != column]
            fits, is_range = self._fits_beside(rest), len(body) - len(rest) > 1
            for owner in sorted({*owners.tolist()} - {*used}):
                other = [*rest, int(np.argmax(fits * (owners == owner)))]
                if owners[other[-1]] != owner or not fits[other[-1]]:
                    continue
                if is_range and self.task.vocabulary.ordered[owner]:
                    ends = self._fits_beside(other) * (owners == owner)
                    other += [int(ends.argmax())] * int(ends.max() > self._fit(other) + 1)
                if self._fit(other) <= least:
                    continue
                rows = self.task.cover(other := self._with_best_cuts(other))
                if (rows & inside).sum() >= _LEAST_SHARED * min(rows.sum(), inside.sum()):
                    found.append(other)
        return found

    def _with_best_cuts(self, body: list[int]) -> list[int]:
        body = [*body]
        for place in range(len(body)):
            cuts, fits = self._cuts(body, place)
            if max(fits) > fits[cuts.index(body[place])]:
                body[place] = cuts[int(np.argmax(fits))]
        return body

    def _rounded(self, body: list[int]) -> list[int]:
        """Give each threshold the roundest number that fits about as well, as a policy would."""
        body = [*body]
        for place in range(len(body)):
            cuts, fits = self._cuts(body, place)
            fair = [
                x for x in zip(cuts, fits, strict=True) if x[1] >= max(fits) - _ROUNDING_DEFICIT
            ]
            tests = self.conditions.tests
            body[place] = max(fair, key=lambda x: (roundness(tests[x[0]][1]), x[1]))[0]
        return body

    def _cuts(self, body: list[int], place: int) -> tuple[list[int], list[float]]:
        """Give the thresholds that one condition can move to, and the body's fit with each."""
        cuts = self.conditions.same_side(body[place])
        if len(cuts) == 1:
            return cuts, [0.0]
        return cuts, self._fits_beside([*body[:place], *body[place + 1 :]])[cuts].tolist()
