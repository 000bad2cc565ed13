"""Time series as labs record them: with missed samples, several keys and delayed effects."""

import random
from itertools import product

import numpy as np
import pandas as pd
import pytest
from dynamics.networks import as_sets, true_attractors, true_signs

import lfitx
from lfitx import InputError, LfitxWarning, dynamics
from lfitx.dynamics import _state_graph

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")


def pairs(times, **options):
    table = dynamics.transitions(pd.DataFrame({"t": times, "x": times}), time="t", **options)
    return list(zip(table["x"], table["x_next"], strict=True))


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([0, 30, 90, 120], [(0, 30), (90, 120)]),
        ([0, 1, 3, 5], [(0, 1)]),
        ([0, 28, 61, 90, 152, 179], [(0, 28), (28, 61), (61, 90), (152, 179)]),
        ([0, 1, *range(30, 210, 30)], [(1, 30), *((t, t + 30) for t in range(30, 180, 30))]),
    ],
)
def test_only_rows_one_step_apart_are_paired(times, expected):
    with pytest.warns(LfitxWarning, match="uneven.*left out.*step="):
        assert pairs(times) == expected


@pytest.mark.parametrize("seed", range(10))
def test_late_and_lost_samples_never_give_a_false_step(seed):
    rng = np.random.default_rng(seed)
    kept = np.flatnonzero(rng.random(200) > 0.4)
    frame = pd.DataFrame({"t": 30 * kept + rng.uniform(-4, 4, len(kept)), "x": kept})
    with pytest.warns(LfitxWarning, match="uneven"):
        table = dynamics.transitions(frame.sample(frac=1, random_state=seed), time="t")
    assert table["x"].tolist() == [x for x in kept if x + 1 in kept]
    assert (table["x_next"] == table["x"] + 1).all()


def test_the_step_is_shared_by_all_series_and_can_be_given():
    dense, sparse = (pd.DataFrame({"t": t, "x": t}) for t in ([0, 1, 2], [10, 12]))
    with pytest.warns(LfitxWarning, match="One step is 1,"):
        assert dynamics.transitions([dense, sparse], time="t")["x"].tolist() == [0, 1]
    with pytest.warns(LfitxWarning, match="In 2 it is shorter"):
        assert pairs([0, 5, 10, 40], step=30) == [(10, 40)]
    times = ["2024-03-01 09:00", "2024-03-01 09:05", "2024-03-01 10:05"]
    with pytest.warns(LfitxWarning, match="One step is 1:00:00"):
        assert pairs(times, step=pd.Timedelta(hours=1)) == [tuple(times[1:])]


def test_a_row_with_no_measurement_is_a_missed_time_point():
    frame = pd.DataFrame({"a": [0, 1, None, 3, 4], "b": ["p", "q", "", "s", "t"]})
    with pytest.warns(LfitxWarning, match="empty in 1 of 5 rows"):
        assert dynamics.transitions(frame)["b_next"].tolist() == ["q", "t"]


def test_several_columns_tell_series_apart():
    frame = pd.DataFrame(product("wm", (1, 2), (0, 30)), columns=["strain", "dish", "t"])
    table = dynamics.transitions(frame.assign(x=range(8)), by=["strain", "dish"], time="t")
    assert table.to_dict("list") == {"x": [4, 6, 0, 2], "x_next": [5, 7, 1, 3]}


def test_no_earlier_value_comes_from_across_a_gap():
    times = [0, 1, 2, 4, 5, 6, 7]
    with pytest.warns(LfitxWarning, match="uneven"):
        table = dynamics.transitions(pd.DataFrame({"t": times, "x": times}), time="t", delay=2)
    assert table.to_dict("list") == {"x": [1, 5, 6], "x[t-1]": [0, 4, 5], "x_next": [2, 6, 7]}


NAMES = "abc"


def column(name, lag):
    return f"{name}[t-{lag}]" if lag else name


def delayed_network(seed, delay):
    """Give every history, the next values after one, and a short series for each history."""
    rng = random.Random(seed)
    columns = [column(name, lag) for lag in range(delay) for name in NAMES]
    inputs = {name: rng.sample(columns, rng.randint(1, 3)) for name in NAMES}
    truth = {name: [rng.randrange(2) for _ in range(8)] for name in NAMES}

    def step(state):
        return {x: truth[x][sum(state[c] << i for i, c in enumerate(inputs[x]))] for x in NAMES}

    states = [dict(zip(columns, row, strict=True)) for row in product((0, 1), repeat=len(columns))]
    rows = []
    for run, state in enumerate(states):
        past = [{x: state[column(x, lag)] for x in NAMES} for lag in reversed(range(delay))]
        rows += [{"run": run, **row} for row in (*past, step(state))]
    return states, step, pd.DataFrame(rows)


@pytest.mark.parametrize("algorithm", ["pride", "gula", "compact"])
@pytest.mark.parametrize(("seed", "delay"), [(0, 2), (1, 2), (2, 3), (3, 3), (4, 3), (5, 3)])
def test_a_network_with_delays_is_recovered_exactly(seed, delay, algorithm, monkeypatch):
    states, step, series = delayed_network(seed, delay)
    table = dynamics.transitions(series, by="run", delay=delay)
    engine = "asp" if algorithm == "gula" else "python"
    program = dynamics.learn(table, algorithm=algorithm, engine=engine)
    assert program.predict(pd.DataFrame(states)).to_numpy().tolist() == [
        list(step(state).values()) for state in states
    ]

    edges = {}
    signs = true_signs(states, lambda state: dict.fromkeys(state, 0) | step(state), 2)
    for lag, source, name in product(range(delay), NAMES, NAMES):
        if (column(source, lag), name) in signs:
            edges.setdefault((source, name), {})[lag + 1] = signs[column(source, lag), name]
    graph = dynamics.influence_graph(program)
    assert list(graph) == list(NAMES)
    assert {(x, y): (data["delays"], data["sign"]) for x, y, data in graph.edges(data=True)} == {
        edge: (tuple(own), own[min(own)] if len(set(own.values())) == 1 else 0)
        for edge, own in edges.items()
    }

    depth = {
        x: max((max(own) for (y, _), own in edges.items() if y == x), default=1) for x in NAMES
    }
    needed = [column(x, lag) for x in NAMES for lag in range(depth[x])]

    def following(state, update):
        older = {column(x, n + 1): state[column(x, n)] for x in NAMES for n in range(depth[x] - 1)}
        after = step(states[0] | state)
        if update == "synchronous":
            return [older | after]
        moves = [{x: after[x]} for x in NAMES if after[x] != state[x]]
        return [state | older | move for move in moves or [{}]]

    short = [dict(zip(needed, row, strict=True)) for row in product((0, 1), repeat=len(needed))]
    for update in ("asynchronous", "synchronous"):
        found = dynamics.attractors(program, update)
        assert found.complete
        assert as_sets(found) == true_attractors(short, lambda x, u=update: following(x, u))
        for state in short[::7]:
            assert dynamics.next_states(program, state, update=update) == following(state, update)
    monkeypatch.setattr(_state_graph, "MOST_STATES", 0)
    assert dynamics.attractors(program) == found


def test_a_delay_explains_what_looked_like_contradictions(tmp_path):
    series = pd.DataFrame({"x": [0, 0, 1, 1] * 10})
    with pytest.warns(LfitxWarning, match="contradict each other.*noise.*delay=2"):
        dynamics.learn(dynamics.transitions(series))
    with pytest.warns(LfitxWarning) as caught:
        dynamics.learn(dynamics.transitions(series), algorithm="compact", engine="python")
    assert "contradict the rules for 'x'" in str(caught[-1].message)
    dynamics.learn(dynamics.transitions(series, delay=2)).save(tmp_path / "model.json")
    program = lfitx.load(tmp_path)
    assert [[state["x"] for state in x] for x in dynamics.attractors(program)] == [[0, 1, 1, 0]]
    with pytest.raises(InputError, match="earlier values of 'x'"):
        program.export("bnet")
    with pytest.raises(InputError, match=r"lacks a value for 'x\[t-1\]'"):
        dynamics.next_states(program, {"x": 0})


def test_a_delay_that_no_rule_needs_leaves_no_trace():
    series = [pd.DataFrame({"x": [old, new, 1 - new]}) for old, new in product((0, 1), repeat=2)]
    program = dynamics.learn(dynamics.transitions(series, delay=2))
    assert dynamics.attractors(program) == [[{"x": 0}, {"x": 1}]]
    assert program.export("bnet").splitlines()[:-1] == ["targets, factors", "x, !x"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"delay": 0}, "delay must be a whole number"),
        ({"delay": 3}, "needs 4 steps in a row"),
        ({"delay": 10**9}, "steps in a row"),
        ({"delay": 2}, r"'x\[t-1\]' is needed for an earlier value"),
        ({"step": 1}, "name the column of times"),
        ({"time": "x", "step": pd.Timedelta(days=1)}, "step must be above zero and a number"),
        ({"by": ["x", "dish"]}, "no column 'dish'"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        dynamics.transitions(pd.DataFrame({"x": [0, 1, 2], "x[t-1]": 0}), **options)
