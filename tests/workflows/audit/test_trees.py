"""The nuisance models' trees, against brute force and against scikit-learn's."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error

from lfitx._stats import trees
from lfitx._stats.trees import Bins, BoostedTrees, bins_of


def binned(raw, categorical):
    codes = [np.zeros(len(raw), dtype=np.uint8)]
    for cells, nominal in zip(raw.T, categorical, strict=True):
        values, inverse, counts = np.unique(cells, return_inverse=True, return_counts=True)
        codes.append(inverse if nominal else bins_of(values, counts, raw.shape[1])[inverse])
    return Bins.of(codes, [False, *categorical])


def table(size, rows=6000):
    """Give sharp and joint effects of two numbers, one with gaps, and of twelve categories."""
    rng = np.random.default_rng(size)
    x, y, kind = *rng.normal(size=(2, rows)), rng.integers(12, size=rows)
    y[rng.random(rows) < 0.1] = np.nan
    score = 2.5 * ((x > 0.3) & (kind % 3 == 0)) - 1.5 * np.isnan(y) + (y > 1) + 0.5 * x
    if size == 0:
        target = score + rng.normal(size=rows)
    elif size == 2:
        target = (rng.random(rows) < expit(score)).astype(np.int32)
    else:
        chances = softmax(np.column_stack([score, -score, kind == 4, -2 + 0 * x]), axis=1)
        target = (rng.random((rows, 1)) > chances.cumsum(axis=1)).sum(axis=1).astype(np.int32)
    raw = np.column_stack([x, y, kind])
    return raw, binned(raw, [False, False, True]), target


@pytest.mark.parametrize("size", [0, 2, 4])
def test_they_predict_new_rows_about_as_well_as_scikit_learns_slower_learner(size):
    (raw, bins, target), (rows, new) = table(size), np.split(np.arange(6000), 2)
    said = BoostedTrees.fit(bins, [(rows, target[rows])], size).predict(0, new)
    kind = HistGradientBoostingClassifier if size else HistGradientBoostingRegressor
    peer = kind(categorical_features=[2], max_leaf_nodes=8, max_iter=60)
    peer.fit(raw[rows], target[rows])
    theirs = peer.predict_proba(raw[new]) if size else peer.predict(raw[new])
    loss = log_loss if size else mean_squared_error
    assert loss(target[new], said) < 1.05 * loss(target[new], theirs)


@pytest.mark.parametrize("size", [0, 2, 4])
def test_a_model_is_the_same_whatever_is_grown_beside_it(size):
    (_, bins, target), rows, others = table(size, 1500), np.arange(600), np.arange(600, 1500)
    own = rows, target[rows]
    alone = BoostedTrees.fit(bins, [own], size).predict(0, others)
    assert np.ptp(alone[:, 0]) > 0.3
    for theirs in (target[others], target[others][::-1]):
        together = BoostedTrees.fit(bins, [(others, theirs), own], size)
        np.testing.assert_allclose(together.predict(1, others), alone)


@pytest.mark.parametrize("seed", range(10))
def test_the_first_split_is_the_best_of_all_cuts_and_all_sets_of_categories(seed):
    rng, rows = np.random.default_rng(seed), np.arange(2100)
    number, kind = rng.integers(9, size=2100), rng.permutation(rows % 6)
    target = rng.normal(size=9).cumsum()[number] / 2 + rng.normal(size=6)[kind]
    bins = binned(np.column_stack([number, kind]).astype(float), [False, True])
    root = BoostedTrees.fit(bins, [(rows, target)], 0).rounds[0].levels[0]
    errors, grown = target - target.mean(), rows % 7 != 6

    def gain(right):
        sides = (right & grown, ~right & grown)
        return sum(errors[x].sum() ** 2 / (x.sum() + trees._RIDGE) for x in sides)

    sets = [np.array(flags)[kind] for flags in product([False, True], repeat=6)]
    best = max(map(gain, [*sets, *(number > cut for cut in range(9))]))
    assert gain(root.right[0, bins.codes[:, root.columns[0]]]) == pytest.approx(best)


def test_noise_a_few_rows_and_an_absent_class_give_about_the_shares():
    _, bins, _ = table(2)
    target, rows = np.random.default_rng(0).integers(2, size=6000), np.arange(6000)
    found = BoostedTrees.fit(bins, [(rows, target), (rows[:4], np.array([0, 1, 1, 0]))], 3)
    assert np.abs(found.predict(0, rows) - [0.5, 0.5, 0]).mean() < 0.02
    np.testing.assert_allclose(found.predict(1, rows[:1]), [[5 / 11, 5 / 11, 1 / 11]])


def test_bins_keep_the_order_resolve_a_tail_and_set_the_missing_value_apart():
    numbers, counts = np.append(np.arange(1000.0), np.nan), np.array([50_000] + [1] * 1000)
    bins = bins_of(numbers[::-1], counts[::-1], 1)[::-1].astype(int)
    assert set(np.diff(bins)) == {0, 1}
    assert (bins[0] < bins[1], bins[-2] < bins[-1], bins[-1] > 150) == (True, True, True)
    assert bins_of(numbers, counts, 1000).max() <= 16
