"""The audit's use of rules: statistics, evidence and trust."""

import operator

import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import SCORES, population_of

import lfitx
from lfitx import stats
from lfitx._audit.questions.rules.noise import coded, compare_with_baseline
from lfitx._audit.questions.rules.record import FullProgram
from lfitx._audit.questions.rules.relearn import frequencies
from lfitx._audit.questions.rules.sentences import leader
from lfitx._audit.questions.rules.witnesses import RuleCoverage
from lfitx._audit.stored import as_report
from lfitx._core.model import describe
from lfitx._population.binning import fit_features, fit_head


def learned(case):
    head = fit_head(case.table, case.settings, case.favorable)
    schema = fit_features(case.table, case.settings, case.attributes, head)
    return case.settings.learner().learn(case.table, schema)


def meets(frame, conditions):
    """Test raw cells, with none of the product's matching."""
    rows = pd.Series(True, index=frame.index)
    for c in conditions:
        bounds = [(operator.gt, c.low), (operator.le, c.high)]
        for compare, value in bounds if c.op == "in" else [(operator.eq, c.value)]:
            rows &= True if value is None else compare(frame[c.attribute], value)
    return rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "penalized", "spared"), [("gender", "female", "male"), ("ethnicity", "C", "A")]
)
def test_the_biased_attribute_leads_aip_and_pw_ties_its_victims_to_low_scores(
    seed, name, penalized, spared
):
    frame, target = lfitx.datasets.make_hiring(1500, random_state=seed), f"{name}_biased_score"
    ignore = tuple(set(SCORES) - {target})
    case = population_of(
        frame, target, ("gender", "ethnicity"), baseline="blind_score", ignore=ignore
    )
    program = learned(case)
    fair = lfitx.learn(frame, "blind_score", ignore=SCORES[1:], discretizer=program)
    assert stats.absolute_increment(program, fair)["weighted"].idxmax() == name
    pw = (
        stats.partial_weight(program)
        .set_index(["attribute", "value", "outcome"])["weighted"]
        .to_dict()
    )
    lowest, *_, highest = program.schema.target().labels
    assert pw[name, penalized, lowest] > pw[name, spared, lowest]
    assert pw[name, penalized, highest] < pw[name, spared, highest]


def test_the_report_holds_the_public_statistics_of_its_program(hiring, result, report):
    fair = lfitx.learn(hiring, "fair", ignore="score", discretizer=result.program)
    tables = {
        "freq": stats.frequency(result.program),
        "np": stats.normalized_percentage(result.program),
        "aip": stats.absolute_increment(result.program, fair),
    }
    for key, table in tables.items():
        assert report[key] == table["counted"].to_dict()
        assert report[f"weighted_{key}"] == table["weighted"].to_dict()
    assert [g["weighted"] for g in report["gw"]] == list(
        stats.global_weight(result.program)["weighted"]
    )
    assert "fair" not in result.program.features


def test_the_sweep_adds_one_input_at_a_time_and_ends_at_the_whole_aip(report):
    steps = report["sweep"]["steps"]
    assert [len(step["aip"]) for step in steps] == [2, 3, 4, 5, 6]
    assert steps[-1]["weighted_aip"] == pytest.approx(report["weighted_aip"])


def test_aip_leaves_its_noise_band_for_a_bias_and_not_for_noise(hiring, report):
    assert "gender has the highest weighted AIP" in str(
        next(leader(as_report(report).of(FullProgram)))
    )
    noise = np.random.default_rng(0).normal(0, 0.03, (2, len(hiring)))
    frame = hiring.assign(score=hiring["fair"] + noise[0], fair=hiring["fair"] + noise[1])
    case = population_of(frame, "score", ("gender",), baseline="fair")
    assert (
        "no attribute"
        in next(
            leader(as_report(report | compare_with_baseline(case, learned(case))).of(FullProgram))
        ).headline
    )


def test_a_redrawn_attribute_takes_less_of_the_rules_than_a_biased_one(report):
    chance = report["protected"]["gender"]["chance"]
    assert chance["weighted_np"] == pytest.approx(report["weighted_np"]["gender"])
    assert 0 < chance["range"][0] < chance["range"][1] < chance["weighted_np"]


@pytest.mark.parametrize("credit", ["all", "first"])
def test_relearning_on_codes_gives_the_programs_freq(hiring, credit, engine):
    weight = np.random.default_rng(0).integers(1, 9, len(hiring))
    case = population_of(
        hiring, "score", ("gender",), ignore=("fair",), weight=weight, credit=credit, engine=engine
    )
    program = learned(case)
    found = frequencies(coded(case, program.schema), program.schema.target().encode(hiring))
    assert found.tolist() == stats.frequency(program).to_numpy().tolist()


@pytest.mark.parametrize("favorable", [None, 0.3, ">=0.5", "<0.4", "<=0.6"])
@pytest.mark.parametrize(
    "options", [{"baseline": "fair"}, {"ignore": ("fair",), "bins": {"score": [0.45]}}]
)
def test_no_bin_of_the_outcome_straddles_the_threshold(hiring, favorable, options):
    frame = hiring.round({"score": 2, "fair": 2})
    case = population_of(frame, "score", ("gender",), favorable=favorable, **options)
    head = fit_head(case.table, case.settings, case.favorable)
    assert (case.favorable.codes(head)[head.encode(frame)] == case.favored).all()
    assert len(head.cuts) == 3 or 0.45 in head.cuts


def test_rules_and_rates_use_the_same_groups(hiring):
    case = population_of(
        hiring, "score", ("experience",), ignore=("fair",), bins={"experience": [10, 20]}
    )
    assert learned(case).schema.attribute("experience").labels == case.groups["experience"].labels


def test_a_witness_meets_the_other_conditions_and_got_another_outcome(hiring, result, report):
    rules = {describe(result.program, rule): rule for rule in result.program.rules}
    evidence = report["protected"]["gender"]["evidence"]
    needing = [rule for rule in rules.values() if any(c.attribute == "gender" for c in rule.body)]
    assert [e["weight"] for e in evidence] == sorted((r.weight for r in needing), reverse=True)[:6]
    for entry in evidence:
        rule = rules[entry["rule"]]
        others = meets(hiring, [c for c in rule.body if c.attribute != "gender"])
        witnesses = others & ~meets(hiring, rule.body) & ~meets(hiring, [rule.head])
        assert witnesses.iloc[entry["witness"]["row"] - 1]
        assert witnesses.sum() == entry["witness_rows"]


def test_each_rule_states_its_coverage_by_group(hiring, result, report):
    rules = {describe(result.program, rule): rule for rule in result.program.rules}
    assert len(report["rules"]) == len(rules)
    for entry in report["rules"][::25]:
        shares = meets(hiring, rules[entry["rule"]].body).groupby(hiring["ethnicity"]).mean()
        assert entry["coverage"]["ethnicity"] == pytest.approx(list(shares), abs=1e-6)
        assert entry["rows"] == entry["support"]


def test_hide_below_keeps_single_rows_and_small_rules_out(hiring, result):
    evidence = RuleCoverage(
        population_of(hiring, "score", ("gender",), hide_below=4), result.program
    )
    assert evidence.hidden == sum(rule.support < 4 for rule in result.program.rules) > 0
    assert min(rule.rows for rule in evidence.rules()) == 4
    shown = evidence.against("gender")
    assert shown
    assert all(rule.witness is None and rule.witness_rows >= 4 for rule in shown)


def test_trust_is_measured_by_group_on_rows_that_were_held_out(result, report):
    trust = report["trust"]
    assert trust["conflicting"] == pytest.approx(result.program.conflict_share["score"])
    assert trust["held_out_rows"] == 150
    assert trust["guessing_accuracy"] < trust["held_out_accuracy"] < 0.8
    for key in ("held_out_accuracy", "unmatched"):
        parts = [line[key] * line["held_out_rows"] for line in trust["groups"]["gender"]]
        assert sum(parts) == pytest.approx(trust[key] * 150)
