"""Giving up on a bias rule early confirms nothing more, and loses almost nothing."""

from types import SimpleNamespace

import numpy as np
import pytest

from lfitx._audit.questions.where.resamples import NullScores


class Uniform(NullScores):
    """Each resample's score is a uniform number, so a score of 1 - p has the true p-value p."""

    def __init__(self, count, seed):
        self.all = np.random.default_rng(seed).random(count)
        settings = SimpleNamespace(redraws=count)
        rng = np.random.default_rng(0)
        super().__init__(SimpleNamespace(random=lambda _: rng, settings=settings, people=None), [])

    def _draw(self, size):
        drawn = self.all[len(self._scores) :][:size].tolist()
        self._scores += drawn
        return len(drawn)


@pytest.mark.parametrize("count", [19, 39, 199, 999])
def test_a_p_value_is_that_of_all_the_resamples_and_few_are_lost(count):
    confirmed, lost = 0, 0
    for seed, p in enumerate(np.linspace(0, 0.1, 300)):
        null = Uniform(count, seed)
        whole = (1 + (null.all >= 1 - p).sum()) / (count + 1)
        found = null.p_value(1 - p)
        assert found in ((whole, None) if whole <= 0.05 else (None,))
        confirmed, lost = confirmed + (whole <= 0.05), lost + (whole <= 0.05 and found is None)
    assert confirmed > 100
    assert lost <= 0.03 * confirmed


def test_a_hopeless_score_takes_few_resamples():
    nulls = [Uniform(199, seed) for seed in range(100)]
    assert {null.p_value(0.85) for null in nulls} == {None}
    assert np.mean([len(null._scores) for null in nulls]) < 50  # Ten hits would take 67 or more.
