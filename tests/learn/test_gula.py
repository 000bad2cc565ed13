import itertools

import numpy as np
import pandas as pd
import pytest
from oracle import all_minimal_rules, faults, random_table, rule_set

import lfitx

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


@pytest.fixture(params=["asp", pytest.param("prolog", marks=pytest.mark.prolog)])
def engine(request):
    return request.param


def table(seed):
    return random_table(seed).drop(columns="w")


def noise(rows, columns):
    cells = np.random.default_rng(0).integers(3, size=(rows, columns + 1))
    return pd.DataFrame(cells, columns=[*(f"c{i}" for i in range(columns)), "y"]).astype(str)


def covered(frame, value, body):
    rows = frame["y"].to_numpy() == value
    for name, cell in body:
        rows &= frame[name].isna().to_numpy() if cell is None else frame[name].to_numpy() == cell
    return set(np.flatnonzero(rows))


@pytest.mark.parametrize("seed", range(30))
def test_gula_equals_brute_force_and_holds_every_pride_rule(seed, engine):
    frame = table(seed)
    program = lfitx.learn(frame, "y", algorithm="gula", engine=engine)
    assert rule_set(program) == all_minimal_rules(frame, "y")
    assert len(program.rules) == len(rule_set(program))
    assert rule_set(lfitx.learn(frame, "y")) <= rule_set(program)


@pytest.mark.parametrize("seed", range(12))
def test_restrictions_select_from_all_the_rules(seed, engine):
    frame = table(seed).assign(left_out="x")
    frame.loc[::2, "left_out"] = "y"
    longest, least = 1 + seed % 3, seed % 4
    options = {"max_body": longest, "min_support": least, "heads": "q", "ignore": "left_out"}
    program = lfitx.learn(frame, "y", algorithm="gula", engine=engine, **options)
    assert rule_set(program) == {
        (value, body)
        for value, body in all_minimal_rules(table(seed), "y")
        if value == "q" and len(body) <= longest and len(covered(frame, value, body)) >= least
    }
    explained = set().union(*(covered(frame, *rule) for rule in rule_set(program)))
    assert program.kind == ("exact" if explained == covered(frame, "q", ()) else "partial")


@pytest.mark.prolog
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("smallest", [False, True])
def test_both_engines_give_the_identical_program(seed, smallest):
    frame = random_table(seed, numeric=True, targets=("y", "z"))
    options = {"algorithm": "gula", "weight": "w", "smallest": smallest}
    options["conflicts"] = ["all", "majority"][seed % 2]
    prolog, asp = (lfitx.learn(frame, ["y", "z"], engine=e, **options) for e in ("prolog", "asp"))
    assert prolog == asp
    assert faults(asp, frame, "w") == set()


@pytest.mark.parametrize("seed", range(15))
def test_the_smallest_program_equals_brute_force(seed):
    frame = table(seed).head(14)
    program = lfitx.learn(frame, "y", algorithm="gula", smallest=True)
    assert program.details["optimal"] is True
    assert faults(program, frame) == set()
    for value in set(frame["y"]):
        rules = [(b, covered(frame, v, b)) for v, b in all_minimal_rules(frame, "y") if v == value]
        rules, wanted = [rule for rule in rules if rule[1]], covered(frame, value, ())
        for size in itertools.count(1):
            costs = [
                (size, sum(len(body) for body, _ in chosen))
                for chosen in itertools.combinations(rules, size)
                if set().union(*(rows for _, rows in chosen)) == wanted
            ]
            if costs:
                break
        kept = [body for head, body in rule_set(program) if head == value]
        assert (len(kept), sum(map(len, kept))) == min(costs)


def test_out_of_time_the_smallest_program_is_still_complete_and_says_it_is_unproved():
    frame = noise(300, 9)
    with pytest.warns(lfitx.LfitxWarning, match="not proved optimal"):
        program = lfitx.learn(frame, "y", algorithm="gula", smallest=True, heads="0", time_limit=5)
    assert (program.kind, program.details["optimal"]) == ("exact", False)
    assert "unproved" in program.export("prolog")
    explained = set().union(*(covered(frame, *rule) for rule in rule_set(program)))
    assert explained == covered(frame, "0", ())


def test_tic_tac_toe_has_5111_rules_and_eight_winning_lines(data, engine):
    frame = lfitx.read_table(data / "tic-tac-toe.data", [*"123456789", "y"])
    assert len(lfitx.learn(frame, "y", algorithm="gula", engine=engine).rules) == 5111
    options = {"algorithm": "gula", "engine": engine, "smallest": True, "heads": "positive"}
    program = lfitx.learn(frame, "y", **options)
    lines = ["123", "456", "789", "147", "258", "369", "159", "357"]
    assert rule_set(program) == {("positive", frozenset((s, "x") for s in line)) for line in lines}
    assert program.details["optimal"] is True
    assert program.predict(frame).equals(frame["y"])  # No line, so the other outcome.


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"time_limit": 0.3}, "time limit of 0.3 s"), ({"rule_limit": 50}, "rule limit of 50")],
)
def test_a_limit_names_itself_and_partial_output_needs_asking(limit, message, engine):
    frame = noise(200, 25)
    with pytest.raises(lfitx.LimitError, match=f"{message}.*'pride'.*partial=True"):
        lfitx.learn(frame, "y", algorithm="gula", engine=engine, **limit)
    with pytest.warns(lfitx.LfitxWarning, match=message):
        program = lfitx.learn(frame, "y", algorithm="gula", engine=engine, partial=True, **limit)
    assert program.kind == "partial"
    assert "PARTIAL" in program.export("prolog")
    if "rule_limit" in limit:
        assert len(program.rules) == 50
        assert faults(program, frame) == {"incomplete"}


def test_a_rule_limit_that_is_just_enough_is_not_passed(engine):
    count = len(all_minimal_rules(table(5), "y"))
    options = {"algorithm": "gula", "engine": engine}
    assert lfitx.learn(table(5), "y", rule_limit=count, **options).kind == "exact"
    with pytest.raises(lfitx.LimitError):
        lfitx.learn(table(5), "y", rule_limit=count - 1, **options)


def test_too_large_an_instance_is_refused_before_grounding():
    with pytest.raises(lfitx.LimitError, match=r"would ground .* limit of 1,000,000"):
        lfitx.learn(noise(60_000, 30), "y", algorithm="gula", engine="asp")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"algorithm": "gula", "engine": "python"}, "python engine does not run GULA"),
        ({"engine": "asp"}, "asp engine does not run PRIDE"),
        ({"heads": "s"}, "'p', 'q'.*got 's'"),
        ({"smallest": True}, "needs algorithm 'gula'"),
        ({"max_rules": 5}, "rule_limit"),
        ({"max_body": 0}, "max_body must be a whole number of at least 1"),
        ({"time_limit": -1}, "time_limit must be"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.learn(table(5), "y", **options)


def test_heads_share_a_rule_limit(engine):
    options = {"algorithm": "gula", "engine": engine, "rule_limit": 30, "partial": True}
    heads = [rule.head.value for rule in lfitx.learn(noise(100, 8), "y", **options).rules]
    assert heads == ["0"] * 10 + ["1"] * 10 + ["2"] * 10


def test_an_incomplete_program_is_never_called_the_smallest():
    program = lfitx.learn(noise(50, 5), "y", algorithm="gula", smallest=True, max_body=1)
    assert (program.kind, program.details["optimal"]) == ("partial", False)
    assert "smallest" not in str(program)


def test_chosen_heads_warn_that_they_win_every_conflict():
    with pytest.warns(lfitx.LfitxWarning, match="however rare they are"):
        lfitx.learn(noise(50, 2), "y", heads="0")


def test_clingo_is_silent_when_there_is_nothing_to_choose(capfd):
    frame = pd.DataFrame({"a": "x", "y": ["p", "q"]})
    assert len(lfitx.learn(frame, "y", algorithm="gula", engine="asp").rules) == 2
    assert capfd.readouterr() == ("", "")
