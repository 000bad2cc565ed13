"""Learning from transitions recovers the system that made them."""

import runpy
from pathlib import Path

import pandas as pd
import pytest
from dynamics.networks import one_at_a_time, random_network, true_signs

import lfitx
from lfitx import InputError, LfitxWarning, LimitError, dynamics

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")

LEARNERS = [
    ("pride", "python"),
    ("gula", "asp"),
    pytest.param("pride", "prolog", marks=pytest.mark.prolog),
    pytest.param("gula", "prolog", marks=pytest.mark.prolog),
]


@pytest.mark.parametrize(("algorithm", "engine"), LEARNERS)
@pytest.mark.parametrize(("names", "levels"), [("abcde", 2), ("abc", 3)])
@pytest.mark.parametrize("seed", range(5))
def test_all_transitions_of_a_random_network_recover_it(seed, names, levels, algorithm, engine):
    states, step = random_network(seed, names, levels)
    before, after = pd.DataFrame(states), pd.DataFrame(map(step, states))
    program = dynamics.learn(before, after, algorithm=algorithm, engine=engine)
    for state in states:
        assert dynamics.next_states(program, state) == [step(state)]
        later = dynamics.next_states(program, state, update="asynchronous")
        assert later == one_at_a_time(state, step)
    graph = dynamics.influence_graph(program)
    assert list(graph) == list(names)
    assert {(a, b): sign for a, b, sign in graph.edges(data="sign")} == true_signs(
        states, step, levels
    )
    assert program.verify(before.join(after.add_suffix("_next"))).ok


@pytest.mark.parametrize(("algorithm", "engine"), LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_asynchronous_transitions_are_reproduced(seed, algorithm, engine):
    states, step = random_network(seed, "abcd")
    series = [pd.DataFrame([s, after]) for s in states for after in one_at_a_time(s, step)]
    program = dynamics.learn(dynamics.transitions(series), algorithm=algorithm, engine=engine)
    for state in states:
        later = dynamics.next_states(program, state, update="asynchronous")
        assert later == one_at_a_time(state, step)


def test_a_state_with_two_futures_has_both_and_gives_no_sign():
    table = pd.DataFrame({"p": [0, 0, 1], "q": [0, 0, 0], "p_next": [0, 1, 1], "q_next": [0, 1, 0]})
    with pytest.warns(LfitxWarning, match="contradict.*2 of 3 transitions.*noise.*delay=2"):
        program = dynamics.learn(table)
    both = [{"p": p, "q": q} for p in (0, 1) for q in (0, 1)]
    assert dynamics.next_states(program, {"p": 0, "q": 0}) == both
    assert dynamics.influence_graph(program).edges["p", "q"] == {"rules": 1}


def test_many_levels_are_kept_as_they_are_with_no_notes():
    program = dynamics.learn(dynamics.transitions(pd.DataFrame({"count": range(40), "flag": 1})))
    assert dynamics.next_states(program, {"count": 17, "flag": 1}) == [{"count": 18, "flag": 1}]
    with pytest.warns(LfitxWarning, match="No rule gives the next value of 'count'"):
        assert dynamics.next_states(program, {"count": 39, "flag": 1}) == [{"count": 39, "flag": 1}]


def test_inputs_and_labels_survive_saving(tmp_path):
    before = pd.DataFrame({"switch": [True, False] * 2, "lamp": ["off", "off", "on", "on"]})
    dynamics.learn(before, pd.DataFrame({"lamp": ["on", "off"] * 2})).save(tmp_path / "model.json")
    program = lfitx.load(tmp_path)
    assert dynamics.next_states(program, before.iloc[0]) == [{"switch": True, "lamp": "on"}]
    assert list(dynamics.influence_graph(program).edges(data="sign")) == [("switch", "lamp", None)]


def test_ordered_labels_give_signs():
    level = pd.CategoricalDtype(["low", "high"], ordered=True)
    series = pd.DataFrame({"g": ["low", "high", "low"]}, dtype=level)
    graph = dynamics.influence_graph(dynamics.learn(dynamics.transitions(series)))
    assert graph.edges["g", "g"]["sign"] == -1


def test_rules_that_match_no_transition_draw_no_edge():
    table = pd.DataFrame({"a": [0, 1, 0, 1], "b": [0, 0, 1, 1], "c": [0, 1, 1, 2]})
    program = dynamics.learn(table, table[["a"]], algorithm="gula", engine="asp")
    supported = [rule for rule in program.rules if rule.support]
    assert len(supported) < len(program.rules)
    counted = sum(count for *_, count in dynamics.influence_graph(program).edges(data="rules"))
    assert counted == sum(len(rule.body) for rule in supported)


def test_series_are_ordered_and_never_joined_end_to_start():
    frame = pd.DataFrame({"run": list("babab"), "t": ["10", "9", "9", "10", "11"], "x": range(5)})
    expected = {"x": [1, 2, 0], "x_next": [3, 0, 4]}
    assert dynamics.transitions(frame, by="run", time="t").to_dict("list") == expected
    apart = [frame.iloc[rows][["x"]] for rows in ([1, 3], [4], [2, 0, 4])]
    assert dynamics.transitions(apart).to_dict("list") == expected


@pytest.mark.parametrize("convert", [list, pd.to_datetime])
def test_dates_order_a_series_and_a_gap_is_reported(convert):
    frame = pd.DataFrame({"t": convert(["2024-03-01", "2024-01-01", "2024-02-01", "2024-06-01"])})
    assert dynamics.transitions(frame[:3].assign(x=[2, 0, 1]), time="t")["x"].tolist() == [0, 1]
    with pytest.warns(LfitxWarning, match="uneven"):
        assert len(dynamics.transitions(frame.assign(x=1), time="t")) == 2


@pytest.mark.parametrize(
    ("values", "message"), [([0, None, 1], "empty cells"), ([n / 7 for n in range(20)], "measure")]
)
def test_doubtful_values_are_reported(values, message):
    with pytest.warns(LfitxWarning, match=message):
        dynamics.learn(dynamics.transitions(pd.DataFrame({"x": values})))


def test_too_many_next_states_are_refused():
    before = pd.DataFrame(0, index=[0, 1], columns=range(20))
    with pytest.warns(LfitxWarning, match="contradict"):
        program = dynamics.learn(before, before.add([0, 1], axis="index"))
    with pytest.raises(LimitError, match="1,048,576 synchronous next states"):
        dynamics.next_states(program, before.iloc[0])


X = pd.DataFrame({"x": [0, 1, 0]})


def blinker():
    return dynamics.learn(dynamics.transitions(X))


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: dynamics.learn(X), "call transitions"),
        (lambda: dynamics.learn(X, X[:2]), "3 states and 2 next states"),
        (lambda: dynamics.learn(X, X[::-1]), "index of the next states differs"),
        (lambda: dynamics.learn(X, X.assign(z=1)), "have 'z', which the states lack"),
        (lambda: dynamics.learn(X[:0], X[:0]), "no transitions"),
        (lambda: dynamics.learn(X.assign(x_next=1, z_next=1)), "'z_next' is named as a next"),
        (lambda: dynamics.learn(X.assign(x_next=1, x_next_next=1)), "both a variable and"),
        (lambda: dynamics.learn(X, X, algorithm="foil"), "algorithm must be"),
        (lambda: dynamics.transitions(X[:1]), "needs two steps"),
        (lambda: dynamics.transitions([]), "needs two steps"),
        (lambda: dynamics.transitions("series.csv"), "read_table"),
        (lambda: dynamics.transitions([X, X.assign(z=1)]), "Some lack 'z'"),
        (lambda: dynamics.transitions(X.assign(x_next=1)), "'x_next' is needed"),
        (lambda: dynamics.transitions(X.assign(t=1), time="t"), "same 't'"),
        (lambda: dynamics.transitions(X.assign(t=["t1", "t2", "t10"]), time="t"), "or dates"),
        (lambda: dynamics.transitions(X.assign(t=["1", "n/a", "3"]), time="t"), "empty cells"),
        (lambda: dynamics.transitions(X.assign(r=[1, None, 1]), by="r"), "empty cells"),
        (lambda: dynamics.next_states(blinker(), {}), "lacks a value for 'x'"),
        (lambda: dynamics.next_states(blinker(), {"x": 2}), "never seen with the value 2"),
        (lambda: dynamics.next_states(blinker(), {"x": 1}, update="both"), "update must be"),
        (
            lambda: dynamics.influence_graph(lfitx.learn(X.assign(y=[0, 1, 1]), "y")),
            "does not describe transitions",
        ),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_the_gene_network_example_finds_its_feedback_loop(capsys):
    runpy.run_path(Path(__file__).parents[2] / "examples" / "gene_network.py", run_name="__main__")
    printed = capsys.readouterr().out
    for edge in ("sensor activates response", "response activates brake", "brake represses sensor"):
        assert edge in printed
