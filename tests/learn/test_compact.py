import itertools
import json

import numpy as np
import pandas as pd
import pytest
from oracle import random_table

import lfitx
from lfitx._engines import compact_mirror

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def compact(frame, target="y", **options):
    return lfitx.learn(frame, target, **{"algorithm": "compact", "engine": "python", **options})


def planted(rows=1500, noise=0.1, seed=0):
    """Give a table whose outcome is flipped in some rows, and the true outcome."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 80, rows),
            "job": rng.choice(list("abcde"), rows),
            "noise": rng.normal(size=rows).round(2),
        }
    )
    truth = frame["age"].between(31, 57) & (frame["job"] != "c")
    return frame.assign(y=truth ^ (rng.random(rows) < noise)), truth


def meets(frame, condition):
    column = frame[condition.attribute]
    if condition.op == "in":
        low = -np.inf if condition.low is None else condition.low
        return column.astype(float).between(
            low, np.inf if condition.high is None else condition.high, "right"
        )
    equal = column.isna() if condition.value is None else column == condition.value
    return equal if condition.op == "=" else ~equal


def test_a_noisy_range_and_negation_are_recovered(engine):
    frame, truth = planted()
    program = compact(frame, max_rules=2, engine=engine)
    assert [str(rule) for rule in program.rules] == [
        "y = False if always",
        "y = True if 30.5 < age <= 57.5 and job != c",
    ]
    assert program.predict(frame).equals(truth.rename("y"))


def test_spare_rules_are_not_spent_on_fitting_the_noise():
    program = compact(planted()[0], max_rules=20)
    fresh, truth = planted(seed=1)
    assert (program.predict(fresh) == truth).mean() > 0.98


def conditions(program):
    return [condition.attribute for rule in program.rules for condition in rule.body]


def idle(seed, rows=400):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 8)).round(1)).add_prefix("x")
    return frame.assign(job=rng.choice(list("abcd"), rows)), rng


@pytest.mark.parametrize("kind", ["two outcomes", "five outcomes", "survey weights", "few rows"])
def test_noise_gets_no_rule(kind):
    fooled = 0
    for seed in range(10):
        frame, rng = idle(seed, 30 if kind == "few rows" else 400)
        frame["y"] = rng.choice(list("pqrst" if kind == "five outcomes" else "ppq"), len(frame))
        weight = rng.integers(500, 3000, len(frame)) if kind == "survey weights" else None
        fooled += bool(conditions(compact(frame, weight=weight)))
    assert fooled <= 1


def test_conditions_fall_on_the_columns_that_matter():
    found = []
    for seed in range(5):
        frame, rng = idle(seed, 1000)
        found += conditions(compact(frame.assign(y=frame.x0 - frame.x1 > rng.logistic(size=1000))))
    assert np.isin(found, ["x0", "x1"]).mean() > 0.8


def test_a_vote_is_shrunk_the_more_the_fewer_rows_are_behind_it():
    def vote(copies):
        rare = [("rare", True)] * 9 + [("rare", False)]
        rows = rare * copies + [("usual", True), ("usual", False)] * 999
        return compact(pd.DataFrame(rows, columns=["x", "y"])).decision_function(
            pd.DataFrame({"x": ["rare"]})
        )[0]

    assert (
        0 < vote(3) < 0.7 * np.log(9) < vote(10) < 0.95 * np.log(9) < vote(100) < 1.05 * np.log(9)
    )


def weak(seed, rows, outcomes=2):
    """Give a table in which each of ten columns tells a little, and as many fresh rows again."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(2 * rows, 10)).round(1)
    scores = values @ rng.normal(0, 0.25, (10, outcomes)) + rng.gumbel(size=(2 * rows, outcomes))
    frame = pd.DataFrame(values).add_prefix("x").assign(y=np.array([*"pqrst"])[scores.argmax(1)])
    return frame[:rows], frame[rows:]


@pytest.mark.parametrize("outcomes", [2, 4])
def test_weak_rules_are_as_often_right_on_fresh_rows_as_they_state(outcomes):
    excess = []
    for seed in range(5):
        train, fresh = weak(seed, 1000, outcomes)
        chances = compact(train).predict_proba(fresh)
        excess.append(chances.max(axis=1).mean() - (chances.idxmax(axis=1) == fresh["y"]).mean())
    assert abs(np.mean(excess)) < 0.02


@pytest.mark.prolog
@pytest.mark.parametrize(("outcomes", "rules"), [(2, 20), (3, 20), (5, 12)])
def test_both_engines_scale_weak_votes_alike(outcomes, rules):
    train, _ = weak(0, 1000, outcomes)
    programs = [compact(train, engine=name, max_rules=rules) for name in ("prolog", "python")]
    assert programs[0].to_dict() == programs[1].to_dict()


def test_the_counts_of_a_cross_tabulation_are_evidence_like_its_rows():
    cells = list(itertools.product("ab", "uv", [0, 1]))
    counts = pd.DataFrame(cells, columns=["x", "z", "y"]).assign(
        n=[580, 421, 603, 400, 450, 551, 430, 571]
    )
    rows = counts.loc[counts.index.repeat(counts["n"])].drop(columns="n")
    assert conditions(compact(counts, weight="n", ignore="z")) == conditions(compact(rows)) == ["x"]


@pytest.mark.prolog
@pytest.mark.parametrize("seed", range(30))
def test_both_engines_give_the_identical_program(seed):
    frame = random_table(seed, numeric=True, targets=("y", "z")[: 1 + seed % 2])
    if seed % 5 == 0:
        frame["w"] = frame["w"] ** 7 / 3
    elif seed % 2:
        frame["w"] += 7  # Enough copies for a small table to get many rules.
    options = {"weight": "w", "max_rules": 2 + seed, "min_support": seed % 4}
    targets = [name for name in "yz" if name in frame]
    programs = [compact(frame, targets, engine=name, **options) for name in ("prolog", "python")]
    assert programs[0].to_dict() == programs[1].to_dict()


@pytest.mark.parametrize("seed", range(8))
def test_the_search_skips_no_condition_that_it_would_have_chosen(seed, monkeypatch):
    frame = planted(rows=400, seed=seed)[0]
    target = "job" if seed % 2 else "y"
    bounded = compact(frame, target, max_rules=3 + 2 * seed)
    monkeypatch.setattr(compact_mirror._Boosting, "may_exceed", lambda *_: True)
    assert bounded == compact(frame, target, max_rules=3 + 2 * seed)


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_is_what_the_raw_rows_give(seed):
    frame = random_table(seed, numeric=True)
    most = 1 + seed
    program = compact(frame, weight="w", max_rules=most, max_body=2, min_support=3)
    assert len(program.rules) <= most
    for rule in program.rules:
        matched = frame[
            np.all([[True] * len(frame), *(meets(frame, c) for c in rule.body)], axis=0)
        ]
        right = matched[matched["y"] == rule.head.value]
        assert (rule.support, rule.weight) == (len(right), right["w"].sum())
        assert rule.confidence == pytest.approx(right["w"].sum() / matched["w"].sum())
        assert len({c.attribute for c in rule.body}) == len(rule.body) <= 2
        assert rule.vote > 0
        assert rule.support >= 3 or not rule.body
        base = np.average(frame["y"] == rule.head.value, weights=frame["w"])
        assert rule.confidence >= base - 1e-9
    agreeing = np.average(program.predict(frame) == frame["y"], weights=frame["w"])
    assert program.details["fidelity"]["y"]["training"] == pytest.approx(agreeing)


@pytest.mark.parametrize("seed", range(6))
def test_order_repetition_and_the_scale_of_weights_do_not_matter(seed):
    frame = random_table(seed, numeric=True)
    program = compact(frame, weight="w")
    shuffled = frame.sample(frac=1, random_state=1).iloc[:, ::-1]
    assert compact(shuffled, weight="w").rules == program.rules
    repeated = frame.loc[frame.index.repeat(frame["w"])].drop(columns="w")
    scaled = compact(frame.assign(w=frame["w"] / 8), weight="w")
    for other in (compact(repeated), scaled):
        assert [(str(r), r.vote) for r in other.rules] == [(str(r), r.vote) for r in program.rules]


@pytest.mark.parametrize("table", list(itertools.product([0, 1], repeat=4))[1:-1])
def test_every_function_of_two_switches_is_learned_from_its_truth_table(table):
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": table})
    assert tuple(compact(frame).predict(frame)) == table


def test_a_missing_number_is_a_condition_of_its_own_and_in_no_range():
    frame = pd.DataFrame({"x": [*range(0, 900, 7), *[None] * 40]})
    frame["y"] = np.select([frame["x"].isna(), frame["x"] > 500], ["blank", "high"], "low")
    assert compact(frame).predict(frame).tolist() == frame["y"].tolist()


def test_a_column_that_is_mostly_zeros_keeps_its_thresholds():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"gain": rng.integers(1, 9000, 3000) * (rng.random(3000) < 0.08)})
    frame["y"] = frame["gain"] > 7000
    assert compact(frame).details["fidelity"]["y"]["training"] == 1


def test_many_classes_share_the_rules():
    frame = pd.DataFrame({"x": np.arange(600) % 200 / 10})
    frame["y"] = pd.Categorical((frame["x"] // 2).astype(int))
    program = compact(frame, max_rules=12)
    assert len(program.rules) <= 12
    assert program.details["fidelity"]["y"]["training"] == 1


def test_several_targets_share_max_rules_and_a_numeric_one_is_binned():
    frame = lfitx.datasets.make_hiring(400).drop(columns="ethnicity_biased_score")
    program = compact(frame, ["gender_biased_score", "blind_score"], max_rules=9)
    heads = [rule.head for rule in program.rules]
    assert [sum(h.attribute == name for h in heads) for name in program.targets] == [4, 5]
    assert {head.op for head in heads} == {"in"}
    assert set(program.details["fidelity"]) == set(program.targets)


def test_the_users_bins_are_kept():
    frame, _ = planted()
    program = compact(frame, bins={"age": [25, 50]})
    shared = compact(frame, discretizer=program)
    bounds = {
        b for r in shared.rules for c in r.body if c.attribute == "age" for b in (c.low, c.high)
    }
    assert bounds - {None} == {25, 50}
    assert shared.rules == program.rules


def test_first_credit_changes_supports_and_not_votes():
    frame = planted()[0]
    each, first = compact(frame), compact(frame, credit="first")
    assert [rule.vote for rule in first.rules] == [rule.vote for rule in each.rules]
    assert sum(r.support for r in first.rules) < sum(r.support for r in each.rules)


def test_it_is_labelled_approximate_with_its_fidelity_everywhere(tmp_path, cli):
    planted()[0].to_csv(tmp_path / "t.csv", index=False)
    shown = cli("learn", tmp_path / "t.csv", "--target=y", "--algorithm=compact", "--out", tmp_path)
    program = lfitx.load(tmp_path)
    assert json.loads((tmp_path / "model.json").read_text())["kind"] == "approximate"
    for text in (shown.out, str(program), (tmp_path / "program.pl").read_text()):
        assert "APPROXIMATE" in text
        assert f"{program.details['fidelity']['y']['training']:.1%}" in text


def test_a_program_that_never_leaves_its_default_warns():
    frame = pd.DataFrame({"a": ["p", "q"] * 50, "y": [0] * 90 + [1] * 10})
    with pytest.warns(lfitx.LfitxWarning, match="predicts y = 0 for every training row.*noise"):
        compact(frame)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"heads": True}, "heads does not apply"),
        ({"conflicts": "majority"}, "conflicts does not apply"),
        ({"rule_limit": 5}, "rule_limit does not apply"),
        ({"partial": True}, "partial does not apply"),
        ({"engine": "asp"}, "asp engine does not run the compact"),
        ({"target": ["y", "job"], "max_rules": 1}, "all 2 targets"),
        ({"target": "age", "bins": {"age": [500]}}, "same 'age'"),
    ],
)
def test_options_that_it_cannot_honour_are_refused(options, message):
    with pytest.raises(lfitx.InputError, match=message):
        compact(planted(100)[0], **options)


def test_the_time_limit_stops_it(engine):
    with pytest.raises(lfitx.LimitError, match="time limit"):
        compact(planted(100)[0], time_limit=1e-9, engine=engine)


def test_twenty_rules_reach_85_percent_on_adult(data):
    train, test = (lfitx.datasets.load_adult(data, split=split) for split in ("train", "test"))
    program = compact(train, "income", ignore="fnlwgt", max_rules=20, engine="auto")
    assert len(program.rules) <= 20
    assert (program.predict(test) == test["income"]).mean() >= 0.85
