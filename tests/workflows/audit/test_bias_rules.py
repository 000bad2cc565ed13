import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from workflows.audit.helpers import asked

import lfitx
from lfitx._audit.questions.where.record import BiasRules
from lfitx._audit.questions.where.vocabulary import round_cuts

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def effects(frame, *target, **options):
    return asked("where", frame, *target, **options).of(BiasRules, "sex")


def applicants(rows=4000, seed=0):
    """Women have less of a merit. Give the table, and each row's fair chance of being hired."""
    rng = np.random.default_rng(seed)
    merit = rng.normal(size=rows).round(2)
    frame = pd.DataFrame(
        {
            "sex": np.where(rng.random(rows) < expit(-0.7 * merit), "f", "m"),
            "merit": merit,
            "age": rng.integers(20, 70, rows),
            "job": rng.choice(["clerk", "driver", "nurse"], rows),
        }
    )
    return frame, 0.45 + 0.25 * expit(2 * merit)


def rules(frame, chance, seed=0, **options):
    drawn = np.random.default_rng(1 + 1000 * seed).random(len(frame)) < chance
    hired = frame.assign(hired=np.where(drawn, "yes", "no"))
    return effects(hired, **{"reference": "m", "redraws": 39, **options}).where


def bodies(found):
    return [" and ".join(map(str, rule.body)) for rule in found]


def test_a_planted_subgroup_is_named_with_its_size_and_effect():
    frame, chance = applicants()
    inside = (frame["age"] > 50) & (frame["job"] == "nurse")
    (rule,) = rules(frame, chance - 0.4 * inside * (frame["sex"] == "f"))
    assert bodies([rule]) == ["age > 50 and job = nurse"]
    assert (rule.group, rule.reference, rule.rows, rule.reveals) == ("f", "m", inside.sum(), ())
    assert rule.low < -0.4 < rule.high < -0.25
    assert rule.elsewhere_low < 0 < rule.elsewhere_high


@pytest.mark.parametrize("kind", ["none", "points", "odds"])
def test_an_effect_that_is_the_same_everywhere_gives_no_rule(kind):
    """False rules in 30% of tables would fail this nine times in ten, for each kind."""

    def alarm(seed):
        frame, chance = applicants(700, seed)
        female = frame["sex"] == "f"
        steep = expit(3 * frame["merit"] - 2 * female)
        chances = {"none": chance, "points": chance - 0.2 * female, "odds": steep}
        return bool(rules(frame, chances[kind], seed, engine="python", redraws=19))

    assert sum(map(alarm, range(2, 22))) <= 3


def test_a_pocket_of_women_where_everyone_fares_badly_is_no_bias():
    frame, chance = applicants(6000)
    inside = (frame["age"] > 50) & (frame["job"] == "nurse")
    frame.loc[inside & (np.arange(6000) % 2 == 0), "sex"] = "f"
    assert rules(frame, chance - 0.4 * inside) == ()


@pytest.mark.parametrize("jobs", [2, 3])
def test_opposite_effects_in_two_jobs_are_both_reported(jobs):
    frame, chance = applicants(6000)
    frame = frame if jobs == 3 else frame.replace({"job": {"clerk": "driver"}})
    tilt = frame["job"].map({"nurse": 0.25, "driver": -0.25, "clerk": 0})
    found = rules(frame, chance + tilt * (frame["sex"] == "f"))
    by_body = dict(zip(bodies(found), found, strict=True))
    assert by_body.keys() == {"job = nurse", "job = driver"}
    assert by_body["job = nurse"].effect == pytest.approx(0.25, abs=0.07)
    assert by_body["job = driver"].effect == pytest.approx(-0.25, abs=0.07)


def test_each_group_is_set_against_the_reference_alone():
    frame, chance = applicants(6000)
    frame.loc[::3, "sex"] = "x"
    hit = (frame["sex"] == "x") & (frame["job"] == "clerk")
    (rule,) = rules(frame, chance - 0.35 * hit)
    assert (rule.group, *bodies([rule])) == ("x", "job = clerk")
    assert rule.rows == ((frame["sex"] != "f") & (frame["job"] == "clerk")).sum()
    assert rule.low < -0.35 < rule.high


def test_a_rule_about_pay_is_in_its_units_and_an_even_cut_gives_none():
    frame, _ = applicants(3000)
    noise = np.random.default_rng(2).normal(0, 0.1, 3000)
    pay, female = 40_000 * np.exp(0.4 * frame["merit"] + noise), frame["sex"] == "f"
    options = {"reference": "m", "redraws": 39}
    assert effects(frame.assign(pay=pay * (1 - 0.12 * female)), "pay", **options).where == ()
    docked = pay - 5000 * female * (frame["job"] == "driver")
    (rule,) = effects(frame.assign(pay=docked), "pay", **options).where
    assert (*bodies([rule]), rule.unit) == ("job = driver", "amount")
    assert rule.effect == pytest.approx(-5000, rel=0.15)
    assert rule.elsewhere_low < 0 < rule.elsewhere_high


def test_ten_copies_of_a_fair_table_give_no_rule():
    frame, chance = applicants(500)
    frame["hired"] = np.where(np.random.default_rng(1).random(500) < chance, "yes", "no")
    copies = pd.concat([frame.assign(who=np.arange(500))] * 10, ignore_index=True)
    assert effects(copies, person="who", redraws=39).where == ()


def test_a_models_rule_is_what_its_flips_change_and_a_telling_condition_is_marked():
    frame, _ = applicants(2000)
    frame["title"] = np.where(frame["age"] > 45, frame["sex"].map({"f": "Mrs", "m": "Mr"}), "none")

    def by_job(rows):
        return ~((rows["sex"] == "f") & (rows["job"] == "driver") & (rows["age"] <= 40))

    def by_title(rows):
        return ~((rows["sex"] == "f") & (rows["title"] == "Mrs"))

    options = {"protected": "sex", "favorable": True, "redraws": 19}
    found = lfitx.audit(frame, model=by_job, **options).table("where")
    inside = (frame["job"] == "driver") & (frame["age"] <= 40)
    assert found[["rows", "effect", "elsewhere"]].to_numpy().tolist() == [[inside.sum(), -1, 0]]
    (rule,) = lfitx.audit(frame, model=by_title, **options).to_dict()["protected"]["sex"]["where"]
    assert (rule["body"][0]["value"], rule["reveals"]) == ("Mrs", ["title"])


def test_a_rule_on_too_few_rows_to_show_is_not_made():
    frame, chance = applicants()
    inside = (frame["age"] > 50) & (frame["job"] == "nurse")
    found = rules(frame, chance - 0.45 * inside * (frame["sex"] == "f"), hide_below=1000)
    assert min(rule.rows for rule in found) >= 1000 > inside.sum()


def test_cuts_are_round_numbers_and_reach_into_a_column_of_mostly_zeros():
    assert set(round_cuts(np.arange(1, 1001.0))) >= {100, 250, 500, 750, 900}
    assert round_cuts(np.array([3, 1, np.nan, 2, 2])) == (1, 2)
    gains = np.append(np.zeros(9500), np.arange(1, 501) * 20.0)
    assert round_cuts(gains)[0] == 0
    assert len(round_cuts(gains)) >= 8


def test_a_cut_that_is_not_round_is_found_and_beats_a_correlated_column():
    frame, _ = applicants(1000)
    frame["tenure"] = frame["age"] - 20 + np.random.default_rng(3).integers(-3, 4, 1000)
    cut = min({*range(41, 50)} - {*round_cuts(frame["age"].to_numpy(float))})

    def model(rows):
        return ~((rows["sex"] == "f") & (rows["age"] > cut))

    options = {"protected": "sex", "favorable": True, "redraws": 19, "engine": "python"}
    (rule,) = lfitx.audit(frame, model=model, **options).to_dict()["protected"]["sex"]["where"]
    assert rule["body"] == [{"attribute": "age", "op": "in", "low": cut, "high": None}]
    assert rule["rivals"] == []


def test_a_column_that_the_data_cannot_tell_from_the_rules_is_its_rival():
    frame, chance = applicants()
    frame["born"] = 2020 - frame["age"]
    inside = (frame["age"] > 50) & (frame["job"] == "nurse")
    (rule,) = rules(frame, chance - 0.4 * inside * (frame["sex"] == "f"))
    ages, years = sorted((rule.body, *rule.rivals), key=lambda body: body[0].attribute)
    assert [*map(str, ages)] == ["age > 50", "job = nurse"]
    assert (years[0].attribute, years[1]) == ("born", ages[1])
    assert years[0].high == pytest.approx(1969, abs=1)


def test_the_finding_and_the_table_name_the_rivals():
    frame, _ = applicants(400)
    frame["born"] = 2020 - frame["age"]

    def model(rows):
        return ~((rows["sex"] == "f") & (rows["age"] > 50))

    options = {"protected": "sex", "favorable": True, "redraws": 19, "engine": "python"}
    result = lfitx.audit(frame, model=model, **options)
    assert result.table("where")[["body", "rivals"]].to_numpy().tolist() == [
        ["age > 50", "born <= 1969"]
    ]
    assert "fit about as well with born in place of age" in str(result)
