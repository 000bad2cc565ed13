"""Attractors equal brute force, whether states are listed or clingo searches for them."""

import warnings
from functools import cache

import pandas as pd
import pytest
from dynamics.networks import as_sets, one_at_a_time, random_network, true_attractors

import lfitx
from lfitx import InputError, LfitxWarning, dynamics
from lfitx._learn.bnet_file import bnet_program
from lfitx.dynamics import _state_graph

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")
UPDATES = ["synchronous", "asynchronous"]
SYSTEMS = [(seed, "abcdefghij", 2) for seed in range(6)] + [(seed, "abcde", 3) for seed in range(2)]


@cache
def learned(seed, names, levels):
    states, step = random_network(seed, names, levels)
    program = dynamics.learn(pd.DataFrame(states), pd.DataFrame(map(step, states)), engine="python")
    truth = {
        "synchronous": true_attractors(states, lambda state: [step(state)]),
        "asynchronous": true_attractors(states, lambda state: one_at_a_time(state, step)),
    }
    return program, step, truth


def ring(size, last="!"):
    return bnet_program("\n".join(f"x{i}, {last * (i == 0)}x{(i - 1) % size}" for i in range(size)))


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize("system", SYSTEMS)
def test_attractors_equal_brute_force(system, update):
    program, _, truth = learned(*system)
    found = dynamics.attractors(program, update)
    assert found.complete
    assert as_sets(found) == truth[update]
    fixed = dynamics.attractors(program, update, max_length=1)
    assert fixed.complete
    assert as_sets(fixed) == {part for part in truth[update] if len(part) == 1}


@pytest.mark.parametrize("system", SYSTEMS)
def test_clingo_finds_the_same_synchronous_cycles_in_the_order_of_their_steps(system, monkeypatch):
    program, step, _ = learned(*system)
    listed = dynamics.attractors(program)
    monkeypatch.setattr(_state_graph, "MOST_STATES", 0)
    searched = dynamics.attractors(program)
    assert searched.complete
    assert searched == listed
    assert all([step(state) for state in cycle] == cycle[1:] + cycle[:1] for cycle in searched)
    assert dynamics.attractors(program, max_length=8) == [x for x in listed if len(x) <= 8]


@pytest.mark.parametrize("system", SYSTEMS)
def test_trap_spaces_give_true_asynchronous_attractors_marked_as_partial(system, monkeypatch):
    program, _, truth = learned(*system)
    monkeypatch.setattr(_state_graph, "MOST_STATES", system[2] ** len(system[1]) - 1)
    with pytest.warns(LfitxWarning, match="PARTIAL.*every fixed point"):
        found = dynamics.attractors(program, "asynchronous")
    assert (found.complete, found.complete_up_to) == (False, 1)
    assert {x for x in truth["asynchronous"] if len(x) == 1} <= as_sets(found)
    assert as_sets(found) <= truth["asynchronous"]


@pytest.mark.parametrize("update", UPDATES)
@pytest.mark.parametrize("seed", range(6))
def test_rules_that_overlap_or_are_silent_move_as_in_next_states(seed, update):
    states, step = random_network(seed, "abcde")
    before = pd.DataFrame(states).sample(14, random_state=seed, ignore_index=True)
    after = pd.DataFrame(map(step, before.to_dict("records"))).drop(columns="e")  # e is an input.
    program = dynamics.learn(before, after, engine="python")
    with warnings.catch_warnings(action="ignore", category=LfitxWarning):
        truth = true_attractors(states, lambda x: dynamics.next_states(program, x, update=update))
        assert as_sets(dynamics.attractors(program, update)) == truth
        fixed = dynamics.attractors(program, update, max_length=1)
    assert as_sets(fixed) == {part for part in truth if len(part) == 1}


def test_a_fixed_point_that_rests_on_no_rule_gets_a_warning():
    table = pd.DataFrame({"p": [0, 1], "p_next": [1, 2]})
    with pytest.warns(LfitxWarning, match="no rule gives the next value of 'p'"):
        assert dynamics.attractors(dynamics.learn(table)) == [[{"p": 2}]]


def test_a_hundred_variables_need_no_list_of_states():
    # A ring of five with one negation has three cycles of 10 states and one of 2.
    lines = ["x0, !x4", *(f"x{i}, x{i - 1}" for i in range(1, 5))]
    program = bnet_program("\n".join(lines + [f"y{i}, x{i % 5} & x0" for i in range(95)]))
    found = dynamics.attractors(program)
    assert found.complete
    assert [len(cycle) for cycle in found] == [2, 10, 10, 10]
    fixed = dynamics.attractors(ring(100, last=""), "asynchronous", max_length=1)
    assert [set(state.values()) for (state,) in fixed] == [{0}, {1}]


def test_an_asynchronous_cycle_of_a_large_network_is_found_in_its_trap_space():
    program = bnet_program("a, !b\nb, a\n" + "".join(f"y{i}, 1\n" for i in range(98)))
    with pytest.warns(LfitxWarning, match="PARTIAL"):
        (cycle,) = dynamics.attractors(program, "asynchronous")
    assert [(state["a"], state["b"]) for state in cycle] == [(0, 0), (1, 0), (1, 1), (0, 1)]


def test_a_large_system_with_several_next_states_is_never_called_complete():
    table = pd.DataFrame({f"x{i}": [0, 0, 1] for i in range(20)})
    after = table.assign(x0=[0, 1, 0]).mul([1] + [0] * 19)
    with pytest.warns(LfitxWarning, match="contradict"):
        program = dynamics.learn(table, after, engine="python")
    with pytest.warns(LfitxWarning, match="PARTIAL"):
        found = dynamics.attractors(program)
    assert found.complete_up_to == 1


@pytest.mark.parametrize("size", [4, 30])
def test_a_limit_marks_the_answer_as_partial(size):
    program = bnet_program("".join(f"x{i}, x{i}\n" for i in range(size)))
    with pytest.warns(LfitxWarning, match="PARTIAL. There are more than 5: raise limit"):
        found = dynamics.attractors(program, limit=5)
    assert (len(found), found.complete, found.complete_up_to) == (5, False, 0)
    assert repr(found).endswith("PARTIAL")
    assert dynamics.attractors(ring(size, last=""), max_length=1, limit=2).complete


def test_a_time_limit_marks_the_answer_as_partial():
    with pytest.warns(LfitxWarning, match="PARTIAL. The search ran out of time"):
        assert not dynamics.attractors(ring(101), time_limit=0.2).complete


def test_attractors_refuse_what_is_no_system():
    with pytest.raises(InputError, match="update must be one of"):
        dynamics.attractors(ring(2), "sync")
    with pytest.raises(InputError, match="max_length must be"):
        dynamics.attractors(ring(2), max_length=0)
    table = pd.DataFrame({"p": ["a", "b"], "p_next": ["b", "c"]})
    with pytest.raises(InputError, match="can be 'c', which is no value of 'p'"):
        dynamics.attractors(lfitx.learn(table, "p_next", keep="p"))
