"""How high the search for a bias rule scores when no group fares unlike elsewhere."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import betabinom

from lfitx._core.cells import Codes
from lfitx._core.progress import track
from lfitx._engines.bias import PENALTIES, BiasTask, mirror
from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL

_FIRST_BATCH = 24  # Enough to dismiss most scores.
_BATCH = 180  # The searches of one batch share much of their work.
_LEAST_HOPE = 4  # Over the number of resamples. That is 2% by default, and less for more of them.


class NullScores:
    """A resample flips the signs of people's residuals at random, and repeats every search.

    It keeps the best score of all, so all groups and attributes share one level. Resamples are
    drawn only as they are needed.
    """

    def __init__(self, population: Population, tasks: Sequence[tuple[BiasTask, Codes]]) -> None:
        self._tasks, self._scores = tasks, list[float]()
        self._seeds = (
            population.random("bias rules")
            .integers(2**63, size=population.settings.redraws)
            .tolist()
        )
        bodies = sum(
            math.comb(len(task.vocabulary.meets), length)
            for task, _ in tasks
            for length in range(1, len(PENALTIES) + 1)
        )
        # By Hoeffding's bound, a resample passes this score with a chance of under 1 in `redraws`.
        bound = math.sqrt(2 * math.log(2 * max(bodies, 1) * (len(self._seeds) + 1)))
        self._beyond = bound if population.people is None else math.inf

    def p_value(self, score: float) -> float | None:
        """Give a score's p-value, or None as soon as that will hardly be within the level.

        Giving up early is known as stochastic curtailment. It can only lower the false alarms.
        """
        count = len(self._seeds)
        if score >= self._beyond:
            return 1 / (count + 1)
        allowed = math.floor(LEVEL * (count + 1) + 1e-9) - 1
        with track("Confirming bias rules", count) as advance:
            advance(len(self._scores))
            while (hits := self._reaching(score)) <= allowed:
                if (drawn := len(self._scores)) == count:
                    return (1 + hits) / (count + 1)
                hope = betabinom.cdf(allowed - hits, count - drawn, 1 + hits, 1 + drawn - hits)
                if drawn and hope < _LEAST_HOPE / (count + 1):
                    break
                advance(
                    self._draw(_BATCH if hope > 0.5 else min(max(drawn // 2, _FIRST_BATCH), _BATCH))
                )
        return None

    def threshold(self, score: float) -> float:
        """Give the score that a confirmed one had to pass, or 0 if it was beyond all doubt."""
        return 0.0 if score >= self._beyond else float(np.quantile(self._scores, 1 - LEVEL))

    def _reaching(self, score: float) -> int:
        return sum(x >= score for x in self._scores)

    def _draw(self, size: int) -> int:
        seeds = self._seeds[len(self._scores) :][:size]
        rngs = [*map(np.random.default_rng, seeds)]
        scores = [
            _resampled_scores(task, np.array([_flips(people, rng) for rng in rngs]))
            for task, people in self._tasks
        ]
        self._scores += np.max(scores, axis=0).tolist()
        return len(seeds)


def _flips(people: Codes, rng: np.random.Generator) -> NDArray[np.int8]:
    return (2 * rng.integers(2, size=people.max() + 1).astype(np.int8) - 1)[people]


def _resampled_scores(task: BiasTask, signs: NDArray[np.int8]) -> list[float]:
    return [score for score, _ in mirror(task, signs * task.statistics[:, 0])]
