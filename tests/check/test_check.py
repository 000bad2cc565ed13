"""``lfitx.check`` finds the rows that pandas finds."""

import operator
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx import InputError, LfitxWarning

SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
SIGNS |= {"=": operator.eq, "!=": operator.ne}
VETERANS = pd.DataFrame({"veteran": ["yes"] * 100 + ["no"] * 200})
VETERANS["approved"] = ["yes"] * 10 + ["no"] * 290


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def policy(text):
    Path("policy.txt").write_text(text, encoding="utf-8")
    return "policy.txt"


@pytest.mark.parametrize("seed", range(25))
def test_the_exceptions_are_those_that_pandas_finds(seed):
    rng, pick = np.random.default_rng(seed), random.Random(seed)
    frame = pd.DataFrame(
        {
            "job": rng.choice(["cook", "clerk", "pilot", None], 200),
            "age": rng.integers(16, 22, 200),
            "debt": np.where(rng.random(200) < 0.1, np.nan, rng.integers(0, 6, 200) / 10),
            "ok": rng.choice(["yes", "no", None], 200, p=[0.5, 0.45, 0.05]),
        },
        index=rng.permutation(200),
    )

    def random_rule():
        tests = [
            ("job", pick.choice(["=", "!="]), pick.choice(["cook", "clerk"])),
            ("age", pick.choice(list(SIGNS)), pick.randrange(17, 21)),
            ("debt", pick.choice(list(SIGNS)), pick.randrange(1, 5) / 10),
            ("ok", pick.choice(["=", "!="]), pick.choice(["yes", "no"])),
        ]
        return pick.sample(tests, pick.randint(1, 3))

    def meets(name, sign, value):
        return SIGNS[sign](frame[name], value).to_numpy()

    rules = [random_rule() for _ in range(3)]
    texts = [[" ".join(map(str, test)) for test in tests] for tests in rules]
    found = lfitx.check(policy("".join(f"{h} :- {', '.join(b)}.\n" for h, *b in texts)), frame)

    expected, covered = set(), np.zeros(200, dtype=bool)
    for (head, *body), (stated, *tests) in zip(rules, texts, strict=True):
        matched = np.all([meets(*test) for test in body] or [[True] * 200], axis=0)
        covered |= matched
        for row in np.flatnonzero(matched & ~meets(*head)):
            rule = f"{stated} if {' and '.join(tests) or 'always'}"
            expected.add((row + 1, rule, str(frame[head[0]].iloc[row])))
    listed = found.exceptions
    assert set(zip(listed["row"], listed["rule"], map(str, listed["got"]), strict=True)) == expected
    assert listed["row"].is_monotonic_increasing
    assert (found.ok, found.uncovered) == (not expected, (~covered).sum())
    assert found.table("rules")["exceptions"].sum() == len(expected)


def test_each_row_is_held_to_the_rule_although_its_state_has_both_outcomes():
    found = lfitx.check(policy("approved(yes) :- veteran(yes)."), VETERANS)
    assert not found
    assert found.exceptions["row"].tolist() == list(range(11, 101))
    assert found.exceptions.iloc[0].tolist() == [11, "approved = yes if veteran = yes", "yes", "no"]
    assert (found.rows, found.uncovered, found.contradicted) == (300, 200, 0)


def test_a_program_is_a_policy_however_it_was_read():
    path = policy("Approved(yes) :- veteran != No.")
    assert len(lfitx.check(path, VETERANS).exceptions) == 90
    assert len(lfitx.check(lfitx.read_rules(path, VETERANS), VETERANS).exceptions) == 90
    with pytest.warns(LfitxWarning):
        alone = lfitx.read_rules(path)  # It knows no veteran but "No".
    assert len(lfitx.check(alone, VETERANS).exceptions) == 90


def test_a_learned_program_holds_new_rows_to_its_rules():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(60, 2)) + np.repeat([[0], [9]], 30, axis=0)).add_prefix(
        "x"
    )
    frame["y"] = ["low"] * 30 + ["high"] * 30
    grouped = lfitx.BiometricHashDiscretizer(n_clusters=2, groups=[["x0", "x1"]])
    for discretizer in ("caim", grouped):
        lfitx.learn(frame, "y", discretizer=discretizer, engine="python").save("model.json")
        assert lfitx.check("model.json", frame).ok
        changed = frame.assign(y=["high", *frame["y"][1:]])
        assert lfitx.check("model.json", changed).exceptions["row"].tolist() == [1]


def test_rules_that_contradict_each_other_are_counted():
    frame = pd.DataFrame({"a": [1, 1, 0], "b": [1, 0, 1], "ok": ["yes", "yes", "no"]})
    found = lfitx.check(policy("ok(yes) :- a(1). ok(no) :- b(1). ok(no) :- b = 1."), frame)
    assert (found.exceptions["row"].tolist(), found.contradicted) == ([1], 1)
    assert "contradict each other in 1 of the rows" in str(found)


def test_a_rule_that_matches_nothing_says_so():
    with pytest.warns(LfitxWarning, match="name 'yse' for 'veteran'"):
        found = lfitx.check(policy("approved(yes) :- veteran(yse)."), VETERANS)
    assert "It matches no row." in str(found)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("approved(yes) :- vetran(yes).", {}, "no column 'vetran'. Did you mean 'veteran'"),
        ("aproved(yes) :- veteran(yes).", {}, "Line 1: There is no column 'aproved'"),
        ("approved(yes) :- veteran > 0.", {}, "'veteran' must hold numbers"),
        ("approved(yes) :- veteran(yes), veteran(no).", {}, "no row can meet both"),
        ("% nothing", {}, "holds no rule"),
        ("approved(yes).", {"favorable": "yes"}, "are for comparing groups"),
        ("approved(yes).", {"target": "veteran"}, "no outcome of the policy 'veteran'"),
        ("approved(yes). veteran(no).", {"protected": "veteran"}, "name one of them with target="),
    ],
)
def test_mistakes_are_named(text, options, message):
    with pytest.raises(InputError, match=message):
        lfitx.check(policy(text), VETERANS, **options)


@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
def test_what_is_no_policy_or_no_table_is_refused():
    compact = lfitx.learn(VETERANS, "approved", algorithm="compact", engine="python")
    with pytest.raises(InputError, match="only add points"):
        lfitx.check(compact, VETERANS)
    with pytest.raises(InputError, match="path of a rule file or a Program, got DataFrame"):
        lfitx.check(VETERANS, policy("approved(yes)."))
    with pytest.raises(InputError, match="no rows"):
        lfitx.check("policy.txt", VETERANS[:0])


def test_the_command_lists_the_rows_and_exits_1(cli):
    table = VETERANS.assign(approved=VETERANS["approved"].mask(VETERANS.index == 49, "=1+1\x1b"))
    table.to_csv("t.csv", index=False)
    done = cli("check", policy("approved(yes) :- veteran(yes)."), "t.csv", "--out", "found.csv")
    assert done.code == 1
    assert "90 of 300 rows break the policy" in done.out
    assert "No rule covers 200" in done.out
    assert "Rows 11-100." in done.out
    assert "\x1b" not in done.out
    written = pd.read_csv("found.csv")
    assert (len(written), written["got"][39][:2]) == (90, "'=")
    assert cli("check", policy("approved(no) :- veteran(no)."), "t.csv").code == 0
    assert cli("check", "policy.txt", "t.csv", "--out", "policy.txt").code == 2
