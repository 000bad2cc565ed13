from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from lfitx._audit.questions.where.vocabulary import find_conditions
from lfitx._core.table import Column
from lfitx._engines import bias
from lfitx._engines.bias import BiasTask, bias_body, mirror


def random_task(seed, rows=300):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": rng.integers(5, size=rows),
            "b": np.where(rng.random(rows) < 0.2, np.nan, rng.integers(4, size=rows)),
            "c": rng.choice(["x", "y", "z", "rare", None], rows, p=[0.4, 0.3, 0.15, 0.01, 0.14]),
            "d": rng.random(rows) < 0.5,
        }
    )
    frame["same as d"] = frame["d"]
    inside = ((frame["a"] > 1) & (frame["c"] != "x") & (frame["d"] | (seed % 2 == 0))).to_numpy()
    residual = rng.integers(-9, 10, rows) + seed % 3 * 5 * inside
    statistics = np.column_stack([residual, residual**2, *rng.integers(1, 40, (2, rows))]).astype(
        float
    )
    conditions = find_conditions([Column.of(frame[name]) for name in frame], 10)
    task = BiasTask(
        conditions.vocabulary, conditions.values, statistics, 20, 150, 200 * (seed % 4 - 1)
    )
    return frame, conditions, task


@pytest.mark.prolog
@pytest.mark.parametrize("seed", range(18))
def test_prolog_and_the_mirror_find_the_same_body(seed):
    *_, task = random_task(seed)
    assert bias_body(task, "prolog") == bias_body(task, "python") != []


@pytest.mark.parametrize("seed", range(3))
def test_a_beam_with_room_for_all_finds_what_brute_force_does(seed, monkeypatch):
    monkeypatch.setattr(bias, "WIDTH", 1000)
    monkeypatch.setattr(bias, "PENALTIES", (0, 30))
    frame, conditions, task = random_task(seed)
    residual, spread, nominal, weight = task.statistics.T

    def meets(test):
        column = frame[test.attribute]
        if test.op == "in":
            return (column <= test.high if test.low is None else column > test.low).to_numpy()
        equal = column.isna() if test.value is None else column == test.value
        return (equal if test.op == "=" else ~equal).to_numpy()

    def net(tests):
        inside = np.logical_and.reduce([meets(test) for test in tests])
        if inside.sum() < 20 or min(weight[inside].sum(), weight[~inside].sum()) < 150:
            return 0
        share = weight[inside].sum() / weight.sum()
        ours, theirs = (max(spread[x].sum(), nominal[x].sum()) for x in (inside, ~inside))
        total = (1 - share) * residual[inside].sum() - share * residual[~inside].sum()
        deviation = np.sqrt((1 - share) ** 2 * ours + share**2 * theirs + 1)
        common = (task.overall - residual.sum()) / weight.sum()
        here, there = (common + residual[x].sum() / weight[x].sum() for x in (inside, ~inside))
        return abs(total) / deviation - 0.3 * (len(tests) - 1) - 0.5 * (abs(here) < abs(there))

    tests = [test for _, test in conditions.tests]
    allowed = [
        (first, second)
        for first, second in combinations(tests, 2)
        if first.attribute != second.attribute or first.attribute in "ab"
    ]
    ((score, _),) = mirror(task, residual[None])
    assert score == pytest.approx(max(map(net, [*zip(tests), *allowed])))


@pytest.mark.prolog
@pytest.mark.parametrize("most_scores", [1, 10**6])
def test_searches_side_by_side_each_find_what_prolog_finds_alone(most_scores, monkeypatch):
    monkeypatch.setattr(bias, "_MOST_SCORES", most_scores)
    *_, task = random_task(1)
    excesses = np.random.default_rng(0).choice([-1, 1], (12, 300)) * task.statistics[:, 0]
    excesses[5] = 0  # This search ends at once, and the others go on.
    alone = [bias_body(task.with_residuals(residual), "prolog") for residual in excesses]
    assert [body for _, body in mirror(task, excesses)] == alone
    assert len({*map(tuple, alone)}) > 8


def test_no_body_is_given_when_none_has_enough_weight(engine):
    *_, task = random_task(0)
    heavy = BiasTask(task.vocabulary, task.values, task.statistics, 20, 10**6)
    assert bias_body(heavy, engine) == []
