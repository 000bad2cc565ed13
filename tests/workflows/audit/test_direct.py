import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from workflows.audit.helpers import applicants, asked, counted, direct, population_of

import lfitx
from lfitx._audit.effects.fit import fit_attribute
from lfitx._audit.questions.direct.compute import holm
from lfitx._audit.questions.direct.record import DirectEffect
from lfitx._core.table import Column
from lfitx._stats.corners import corner_codes, sharpest_cuts
from lfitx._stats.design import build_design
from lfitx._stats.interactions import find_interactions
from lfitx._stats.samples import thinned

LINKS = {
    "discrete": lambda x, y: np.round(x),
    "continuous": lambda x, y: x,
    "nonlinear": lambda x, y: np.sin(2 * x) + x * y,
    "weighted": lambda x, y: x,
}


def confounded(link, seed, penalty=0.0, rows=800):
    """Men have more of a merit, so women score lower even with no penalty."""
    rng = np.random.default_rng(seed)
    x, y, z = rng.normal(size=(3, rows))
    merit = LINKS[link](x, y)
    male = rng.random(rows) < expit(1.2 * merit)
    score = 0.3 + 0.4 * expit(merit) + 0.08 * z + rng.normal(0, 0.03, rows)
    frame = pd.DataFrame({"x": merit if link == "discrete" else x, "y": y, "z": z})
    weight = rng.lognormal(0.7 * male, 0.5) if link == "weighted" else None
    score = score * (1 - penalty * ~male)
    return frame.assign(gender=np.where(male, "male", "female"), score=score), weight


def test_a_merit_that_differs_by_group_is_rarely_taken_for_a_direct_effect():
    """A rate of 15% would fail this nine times in ten, and one of 30% always."""
    verdicts = []
    for seed, link in enumerate([*LINKS] * 20):
        frame, weight = confounded(link, seed, rows=300)
        if seed % 8 >= 4:  # Decide by lot, at the chance that the score gives.
            frame["score"] = np.random.default_rng([seed, 1]).random(300) < frame["score"]
        options = {
            "weight": weight,
            "random_state": seed,
            "favorable": True if seed % 8 >= 4 else None,
        }
        verdicts.append(direct(frame, **options)["verdict"])
    assert verdicts.count("none found") >= 73


def test_the_cross_fitted_statistic_of_a_fair_table_is_about_standard_normal():
    """False alarms in 30% of tables would need a mean square of 3.5 or more."""
    squares = []
    for seed, link in enumerate([*LINKS, "continuous", "nonlinear"]):
        frame, weight = confounded(link, seed, rows=3200)
        scores = frame.groupby("gender")["score"].mean()
        assert scores["male"] - scores["female"] > 0.04
        model = fit_attribute(population_of(frame, "score", ("gender",), weight=weight), "gender")
        assert (model.residuals.inflation == 1).all()
        squares += [model.test.z[model.residuals.measures.main, 0, 0] ** 2]
    assert np.mean(squares) < 2


@pytest.mark.parametrize("link", LINKS)
def test_a_penalty_of_a_tenth_is_found(link):
    frame, weight = confounded(link, 20, penalty=0.1)
    found = direct(frame, weight=weight)
    assert (found["verdict"], found["p_value"]) == ("direct", 1 / 200)
    assert (found["favored"], found["disfavored"]) == (["male"], ["female"])


@pytest.mark.parametrize(
    ("columns", "expected"), [([], []), ([0, 2], [(1, 3)]), ([0, 1, 3], [(1, 2, 4)])]
)
def test_columns_that_act_only_together_are_found(columns, expected):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1500, 4)), columns=list("abcd"))
    hits = rng.random(1500) < expit(frame.iloc[:, columns].prod(axis="columns").to_numpy())
    errors = np.column_stack([hits.mean() - hits, hits - hits.mean()])
    everyone = np.zeros(1500, dtype=np.int32)
    design, _ = build_design(
        [Column.of(frame[x]) for x in frame], np.arange(1500), everyone, 1.0 * hits
    )
    assert find_interactions(design, errors) == expected


@pytest.mark.parametrize(("effect", "accusations"), [(0, {0, 1}), (1.5, {4})])
def test_sharp_edges_that_group_and_outcome_share_pass_for_no_effect(effect, accusations):
    """Models without corners accuse three of the four fair tables."""
    verdicts = []
    for rng in map(np.random.default_rng, range(4)):
        frame = pd.DataFrame(rng.normal(size=(6000, 3)), columns=list("abc"))
        side = np.sign((frame - [0.3, -0.2, 0]).prod(axis="columns"))
        male = rng.random(6000) < expit(2 * side)
        score = rng.random(6000) < expit(3 * side + effect * male)
        verdicts.append(direct(frame.assign(gender=male, score=score), favorable=True)["verdict"])
    assert verdicts.count("direct") in accusations


@pytest.mark.parametrize("seed", range(5))
def test_the_cuts_of_an_either_or_are_found_to_the_row(seed):
    rng = np.random.default_rng(seed)
    columns, true = [*rng.normal(size=(2, 500))], rng.uniform(-1, 1, 2)
    columns[1][:40] = np.nan
    corners = corner_codes(columns, true)
    errors = np.array([1.0, -1, -1, 1])[corners, None]
    assert (corner_codes(columns, sharpest_cuts([(columns, errors)])) == corners).all()


def test_the_interval_holds_a_planted_effect():
    rng = np.random.default_rng(0)
    x, male = rng.random(2000), rng.random(2000)
    male = male < 0.2 + 0.6 * x
    score = rng.random(2000) < 0.1 + 0.6 * x + 0.2 * male
    found = direct(pd.DataFrame({"x": x, "gender": male, "score": score}), favorable=True)
    low, high = found["effects"][1]["interval"]
    assert 0.1 < low < 0.2 < high < 0.3


def test_three_groups_name_who_gains_and_who_loses():
    frame, scores = applicants(600)
    found = direct(frame.assign(score=scores["ethnicity_biased_score"]), "ethnicity")
    assert (found["favored"][0], found["disfavored"]) == ("A", ["C"])


def test_effects_that_cancel_over_the_table_are_found_where_they_act():
    frame, scores = applicants(1000)
    frame["branch"] = np.random.default_rng(0).choice(["east", "west"], len(frame))
    hit = (frame["gender"] == "male") == (frame["branch"] == "east")
    found = direct(frame.assign(score=scores["blind_score"] * (1 - 0.2 * hit)))
    assert found["verdict"] == "direct"
    assert (found["within"], *found["favored"]) in (
        ("branch = east", "female"),
        ("branch = west", "male"),
    )


def test_an_outcome_that_follows_a_proxy_shows_the_gap_and_the_proxy_but_no_direct_effect():
    frame, _ = applicants(600, proxy=0.7)
    frame["hired"] = (frame["club"] == "south") & (frame["education"] > 0)
    result = lfitx.audit(frame, "hired", protected="gender", favorable=True)
    entry = result.to_dict()["protected"]["gender"]
    assert entry["groups"][0]["interval_below"]
    assert entry["proxies"][0]["attribute"] == "club"
    assert entry["direct"]["verdict"] == "none found"
    for words in ("Outcomes differ by gender", "No direct effect", "proxy for gender is club"):
        assert words in str(result)


def test_a_column_that_gives_the_group_away_leaves_not_enough_data():
    frame, _ = confounded("continuous", 0, penalty=0.1, rows=400)
    found = direct(frame.assign(team=frame["gender"].map({"male": "first", "female": "second"})))
    assert (found["verdict"], found["p_value"]) == ("not enough data", None)
    assert "either of two groups" in found["reason"]


@pytest.mark.parametrize(
    ("groups", "reason"),
    [({"f": (2, 3), "m": (50, 50)}, "two groups"), ({"f": (2, 98), "m": (5, 95)}, "rarer outcome")],
)
def test_a_few_rows_are_not_enough_data(groups, reason):
    frame = counted(**groups).rename(columns={"hired": "score"})
    assert reason in direct(frame, "sex", favorable="yes")["reason"]


def test_a_group_too_small_to_test_is_named():
    frame = counted(f=(20, 80), m=(50, 50), x=(1, 2)).rename(columns={"hired": "score"})
    found = direct(frame, "sex", favorable="yes")
    assert (found["verdict"], found["untested"], found["rows"]) == ("direct", ["x"], 200)


def test_weights_computed_from_the_group_do_not_blind_the_test():
    frame, _ = confounded("continuous", 0, penalty=0.15, rows=400)
    found = direct(frame, weight=1 + (frame["gender"] == "male"))
    assert (found["verdict"], found["weighted"]) == ("direct", False)


def test_the_models_see_no_outcome_column(hiring):
    case = population_of(
        hiring.assign(due=hiring["fair"]), "score", ("gender",), baseline="fair", truth="due"
    )
    seen = {condition.attribute for condition in fit_attribute(case, "gender").slices}
    assert seen == {"ethnicity", "suitability", "education", "experience", "club"}


def test_thinning_keeps_a_small_group_whole_and_the_first_rows_of_a_large_one():
    classes = np.array([1, 1, 0, 1, 1, 1, 2, 1, 2, 2, 2, 2])
    assert thinned(classes, 7).tolist() == [0, 1, 2, 3, 6, 8, 9]


def test_a_penalty_on_the_lowest_third_of_a_score_is_found_and_placed():
    rng = np.random.default_rng(0)
    merit, female = rng.normal(size=1200), rng.random(1200) < 0.5
    score = 50 + 10 * merit + 4 * rng.normal(size=1200)
    # The best-scoring women gain what the worst lose, so the mean and the median show nothing.
    score += 8 * female * (1.0 * (score > 60) - (score < 40))
    found = direct(pd.DataFrame({"merit": merit, "gender": female, "score": score - 50}))
    assert found["verdict"] == "direct"
    assert found["measure"].startswith(("lowest", "highest")) or found["within"]


def test_where_less_is_better_the_group_with_more_is_disfavored():
    frame, _ = confounded("continuous", 1, penalty=0.1)
    found = direct(frame, favorable="<=0.5")
    assert (found["favored"], found["disfavored"]) == (["female"], ["male"])


def test_copies_of_each_person_leave_the_interval_as_wide_as_it_was():
    frame, _ = confounded("continuous", 2, rows=400)
    frame["score"] = np.random.default_rng(0).random(400) < frame["score"]
    once = direct(frame, favorable=True)["effects"][0]["interval"]
    copies = pd.concat([frame.assign(who=np.arange(400))] * 4, ignore_index=True)
    fourfold = direct(copies, favorable=True, person="who")["effects"][0]["interval"]
    assert np.ptp(fourfold) == pytest.approx(np.ptp(once), rel=0.15)


def test_holm_corrects_in_steps(report):
    assert holm([0.04, 0.005, 0.03, 0.9]) == [0.09, 0.02, 0.09, 0.9]
    gender = report["protected"]["gender"]["direct"]
    assert (gender["uncorrected_p_value"], gender["p_value"]) == (0.005, 0.01)


def payroll(seed, rows=400, titles=90):
    """Pay follows the title alone, and women hold more of the worse paid ones."""
    rng = np.random.default_rng(seed)
    title = (titles * rng.random(rows) ** 1.5).astype(int)
    level = rng.normal(size=titles)[title]
    gender = np.where(rng.random(rows) < expit(level), "male", "female")
    pay = 50_000 * np.exp(0.2 * level + rng.normal(0, 0.1, rows))
    return pd.DataFrame({"gender": gender, "title": [f"t{x}" for x in title], "score": pay})


def adjusted(frame, seed=0):
    population = population_of(frame, "score", ("gender",), reference="male", random_state=seed)
    (comparison,) = fit_attribute(population, "gender").comparisons.values()
    return comparison.effect()


def test_the_seed_does_not_move_the_gap_of_a_small_payroll():
    gaps = [adjusted(payroll(0), seed) for seed in range(4)]
    assert np.ptp([gap.value for gap in gaps]) < 0.05 * gaps[0].error


def test_the_errors_of_a_payroll_with_many_titles_match_how_its_gap_varies():
    gaps = [adjusted(payroll(seed, 240, 60)) for seed in range(40)]
    z = np.array([gap.value / gap.error for gap in gaps])
    assert abs(z.mean()) < 0.4
    assert 0.7 < z.std() < 1.2


@pytest.mark.parametrize("seed", [7, 16])
def test_no_effect_is_found_in_a_tail_that_nobody_in_the_slice_is_in(seed):
    """Long service all but rules out low pay, and in low grades it all but tells the gender."""
    rng = np.random.default_rng(seed)
    years = rng.exponential(8, 1200).clip(0, 35)
    grade = np.clip(np.round(years / 3 + rng.normal(1.5, 2, 1200)), 0, 11)
    female = rng.random(1200) < np.where((years > 9) & (grade < 4), 0.95, 0.5)
    pay = 50_000 * 1.06**grade * 1.012**years * rng.lognormal(0, 0.03, 1200)
    frame = pd.DataFrame({"gender": female, "grade": grade, "years": years, "score": pay})
    model = fit_attribute(population_of(frame, "score", ("gender",)), "gender")
    line = 1 + next(k for k, x in enumerate(model.slices) if x.attribute == "years" and not x.high)
    assert pay[years > model.slices[line - 1].low].min() > np.quantile(pay, 0.1)
    assert not model.test.z[model.residuals.measures.names.index("lowest tenth"), line].any()
    assert np.abs(model.test.z).max() < 3.5


def test_the_smallest_of_many_groups_is_tested():
    rng = np.random.default_rng(0)
    nation = np.repeat([f"n{x:02}" for x in range(25)], [60] * 24 + [40])
    merit = rng.normal(size=len(nation))
    score = (merit + rng.logistic(size=len(nation)) > -0.5) & (nation != "n24")
    frame = pd.DataFrame({"nation": nation, "merit": merit, "score": score})
    found = direct(frame, "nation", favorable=True)
    assert (found["verdict"], found["disfavored"][0], found["untested"]) == ("direct", "n24", [])


def test_a_column_with_three_filled_cells_stops_no_tree():
    frame, _ = confounded("continuous", 0, penalty=0.1, rows=1500)
    frame["bonus"] = [100.0, 250.0, 400.0] + [np.nan] * 1497
    assert direct(frame)["verdict"] == "direct"


def test_a_slice_of_dates_is_named_by_a_date():
    rng = np.random.default_rng(0)
    days, female = rng.permutation(900), rng.random(900) < 0.5
    score = np.where(days < 300, -2, 1) * (female - 0.5) + rng.normal(size=900)
    hired = pd.Timestamp("2004-01-01") + pd.to_timedelta(days, "D")
    found = direct(pd.DataFrame({"gender": female, "hired": hired, "score": score}))
    assert found["within"] == "hired before 2004-10-27"  # That is 300 days on.


def test_bostons_race_gap_stands_beside_two_more_attributes(data):
    controls = ("pirat", "hirat", "lvrat", "chist", "mhist", "phist", "insurance", "unemp")
    roles = pd.read_csv(data / "boston_hmda.csv"), "deny", ("afam", "single", "selfemp")
    report = asked("direct", *roles, favorable="no", controls=controls)
    found = report.of(DirectEffect, "afam").direct
    assert (found.verdict, found.disfavored) == ("direct", ("yes",))
    assert found.p_value < 0.02


def test_a_sharp_interaction_that_group_and_outcome_share_is_no_effect_in_a_small_table():
    rng = np.random.default_rng(0)
    x, y, noise = rng.normal(size=(3, 700))
    gender = np.where(rng.random(700) < expit(1.5 * np.sign(x * y)), "male", "female")
    frame = pd.DataFrame({"x": x, "y": y, "gender": gender, "score": np.sign(x * y) + noise / 2})
    gap = adjusted(frame)
    assert gap.low < 0 < gap.high
