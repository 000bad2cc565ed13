"""Proofs made from the clingo export alone, against brute force."""

import subprocess
import sys
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from io_tests.export.cases import build, quietly
from io_tests.export.test_other_exports import answer_sets, as_binned

import lfitx

ROOT = Path(__file__).parents[3]
VALUES = {"sex": ["f", "m"], "job": ["a", "b", "c", None], "income": [5.0, 15.0, 25.0]}
EVERY = pd.DataFrame(product(*VALUES.values()), columns=list(VALUES))


def learned(seed):
    rng = np.random.default_rng(seed)
    score = EVERY.income / 10 + (EVERY.sex == "m") * (seed % 2) + (EVERY.job == "a")
    table = EVERY.assign(grade=(score + rng.normal(size=len(EVERY)) * (seed % 3 == 0) > 2) * 1)
    options = {"algorithm": "compact", "max_rules": 3} if seed > 3 else {}
    return quietly(
        lfitx.learn, pd.concat([table] * 5), "grade", bins={"income": [10, 20]}, **options
    )


@pytest.mark.parametrize("seed", range(7))
def test_every_state_and_every_counterexample_is_found(seed):
    program = learned(seed)
    text, grades = program.export("asp"), program.predict(EVERY).to_numpy().reshape(2, 4, 3)
    bins = ["(-inf, 10]", "(10, 20]", "(20, inf)"]
    found = [
        {atom[2]: atom[3] for atom in atoms if atom[0] != "outcome"}
        for atoms in answer_sets(text, "any_state(x).")
    ]
    assert sorted(map(repr, (sorted(state.items()) for state in found))) == sorted(
        repr([("grade", grade), ("income", income), ("job", job), ("sex", sex)])
        for (sex, job, income), grade in zip(
            product("fm", VALUES["job"], bins), grades.ravel().tolist(), strict=True
        )
    )
    unequal = 'same_but(x,y,"sex"). :- predict(x,T,V), predict(y,T,V).'
    assert len(answer_sets(text, unequal)) == 2 * (grades[0] != grades[1]).sum()
    falls = """same_but(x,y,"income").
        :- level(x,"income",A), level(y,"income",B), B != A + 1.
        :- level(x,"grade",A), level(y,"grade",B), B >= A."""
    drops = sum((grades[..., b] < grades[..., a]).sum() for a, b in pairwise(range(3)))
    assert len(answer_sets(text, falls)) == drops


def test_the_seeds_give_both_proofs_and_counterexamples():
    grades = [learned(seed).predict(EVERY).to_numpy().reshape(2, 4, 3) for seed in range(4)]
    assert {bool((g[0] != g[1]).any()) for g in grades} == {True, False}
    assert {bool((np.diff(g) < 0).any()) for g in grades} == {True, False}


def test_a_value_that_no_rule_names_is_searched_too():
    table = pd.DataFrame({"job": list("abc"), "ok": ["yes", "no", "no"]})
    text = lfitx.learn(table, "ok", heads="yes", keep="job").export("asp")
    refused = answer_sets(text, 'any_state(x). :- predict(x,"ok","yes").')
    assert sorted(a[3] for atoms in refused for a in atoms if a[0] == "value") == ["b", "c"]
    assert len(answer_sets(text, 'any_state(x). unseen(x,"job").')) == 4


def test_the_domains_of_awkward_programs_are_whole(case):
    (shown,) = answer_sets(case.program.export("asp"), "#show domain/2.")
    for feature in case.program.schema.features:
        assert {atom[2] for atom in shown if atom[1] == feature.name} == set(
            map(as_binned, feature.labels)
        )


def test_a_given_value_is_kept_and_a_misspelling_proves_nothing():
    text = learned(2).export("asp")
    assert len(answer_sets(text, 'any_state(x). value(x,"sex","f").')) == 12
    unequal = 'same_but(x,y,"{}"). :- predict(x,T,V), predict(y,T,V).'
    assert answer_sets(text, unequal.format("sex")) == []
    assert ("unknown_column", "Sex") in answer_sets(text, unequal.format("Sex"))[0]
    stray = answer_sets(text, 'any_state(x). value(x,"sex","F").')
    assert ("unknown_value", "x", "sex", "F") in stray[0]


def test_a_joined_hash_may_have_a_combination_that_training_never_saw():
    program = build("joined hash").program
    (joined,) = (f for f in program.schema.features if hasattr(f, "parts"))
    states = answer_sets(program.export("asp"), "any_state(x).")
    assert any(not [a for a in atoms if a[2] == joined.name] for atoms in states)


def test_the_example_proves_a_property_in_plain_clingo(tmp_path):
    def verdict(program):
        (tmp_path / "program.lp").write_text(program.export("asp"))
        files = [tmp_path / "program.lp", ROOT / "examples" / "equal_treatment.lp"]
        result = subprocess.run(
            [sys.executable, "-m", "clingo", *files, "-V0"], capture_output=True, text=True
        )
        assert result.stderr == ""
        return result.stdout.split()[-1]

    assert (verdict(learned(2)), verdict(learned(1))) == ("UNSATISFIABLE", "SATISFIABLE")


@pytest.mark.parametrize(
    ("young", "broken"),
    [
        ('in_range(x,"age",#inf,24).', True),
        ('in_range(x,"age",#inf,20).', False),
        ('in_range(x,"age",41,#sup).', False),
        ('in_range(x,"Age",#inf,20).', True),
        ('any_state(x). young :- value(x,"age",A), A < 25. :- not young.', True),
        ('any_state(x). young :- value(x,"age",A), 22 < A, A < 25. :- not young.', True),
        ('any_state(x). young :- value(x,"age",A), A < 21. :- not young.', False),
    ],
)
def test_a_claim_about_numbers_is_not_proved_by_matching_no_bin(young, broken):
    table = pd.DataFrame({"age": [18, 30, 50], "ok": ["no", "yes", "no"]})
    text = lfitx.learn(table, "ok", bins={"age": [20.5, 40]}, keep="age").export("asp")
    answers = answer_sets(text, young + ':- predict(x,"ok","no").')
    values = [[atom[3] for atom in atoms if "value" in atom[0]] for atoms in answers]
    assert values == [["(20.5, 40]"]] * broken
