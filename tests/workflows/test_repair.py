import json
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef

import lfitx
from lfitx._core.splits import assign_folds

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def applicants(rows=3000, seed=0, groups=("f", "m"), noise=1):
    """Skill is alike in all groups. Years of service are not, and both count."""
    rng = np.random.default_rng(seed)
    group = rng.integers(len(groups), size=rows)
    skill = rng.integers(8, size=rows)
    years = rng.binomial(6, 0.38 + 0.2 * group / (len(groups) - 1))
    hired = skill + years + rng.normal(0, noise, rows) > 6.5
    return pd.DataFrame(
        {"sex": np.array([*groups])[group], "skill": skill, "years": years, "y": hired}
    )


def repair(frame, **options):
    usual = {"protected": "sex", "favorable": True, "max_rules": 8, "engine": "python"}
    return lfitx.repair(frame, "y", **usual | options)


def ratio(program, frame):
    rates = program.predict(frame).astype(float).groupby(frame["sex"]).mean()
    return rates.min() / rates.max()


def set_aside(frame):
    cells = 2 * pd.factorize(frame["sex"], sort=True)[0] + frame["y"].to_numpy()
    return assign_folds(cells, 5, 0) == 0


@pytest.fixture(scope="module")
def found():
    return repair(applicants(), min_ratio=0.85)


def test_the_ratio_holds_on_fresh_rows_at_a_small_price(found):
    fresh = applicants(20_000, seed=1)
    assert (found.met, found.excluded) == (True, ())
    assert ratio(found.baseline, fresh) < 0.75 < 0.85 < ratio(found.program, fresh)
    assert matthews_corrcoef(fresh["y"], found.program.predict(fresh).astype(bool)) > 0.6
    assert len(found.program.rules) <= 8
    assert "sex" not in (*found.program.features, *found.baseline.features)
    assert found.program.find_unequal_treatment("sex") is None


def test_the_figures_are_those_of_predict_on_each_part(found):
    frame, report = applicants(), found.to_dict()
    test, search = frame[set_aside(frame)], frame[~set_aside(frame)]
    assert report["search_ratio"] == pytest.approx(ratio(found.program, search))
    for name, program in (("repaired", found.program), ("baseline", found.baseline)):
        said, figures = program.predict(test).astype(bool), report[name]
        assert figures["ratio"]["value"] == pytest.approx(ratio(program, test))
        assert figures["mcc"]["value"] == pytest.approx(matthews_corrcoef(test["y"], said))
        assert figures["accuracy"]["value"] == pytest.approx((said == test["y"]).mean())
        rates = [line["rate"]["value"] for line in figures["groups"]]
        assert rates == pytest.approx(said.groupby(test["sex"]).mean().tolist())
    assert found.front["chosen"].sum() == 1


def test_the_test_rows_take_no_part_in_any_choice(found):
    frame = applicants()
    held = set_aside(frame)
    frame.loc[held, ["skill", "years"]] = frame.loc[held, ["years", "skill"]].to_numpy() + 20
    other = repair(frame, min_ratio=0.85)
    assert (other.program, other.baseline) == (found.program, found.baseline)
    assert other.report.repaired != found.report.repaired


@pytest.mark.prolog
def test_prolog_and_the_mirror_agree(found):
    other = repair(applicants(), min_ratio=0.85, engine="prolog")
    assert (other.program, other.report) == (found.program, found.report)


@pytest.mark.parametrize(
    ("goal", "outcomes", "wanted"), [("opportunity", [True], 0.95), ("odds", [True, False], 0.9)]
)
def test_a_goal_evens_out_its_own_rates(goal, outcomes, wanted):
    frame, fresh = applicants(6000, noise=3), applicants(40_000, seed=1, noise=3)
    fixed = repair(frame, goal=goal, min_ratio=wanted)

    def lowest(program, rows):
        return min(ratio(program, rows[rows["y"] == outcome]) for outcome in outcomes)

    assert fixed.excluded == ()
    assert fixed.report.search_ratio == pytest.approx(
        lowest(fixed.program, frame[~set_aside(frame)])
    )
    assert lowest(fixed.baseline, fresh) < wanted <= lowest(fixed.program, fresh)


def test_every_one_of_several_groups_is_covered():
    fixed = repair(applicants(6000, groups="abcd"), min_ratio=0.85)
    fresh = applicants(40_000, seed=1, groups="abcd")
    assert fixed.excluded == ()
    assert ratio(fixed.baseline, fresh) < 0.8 < 0.85 < ratio(fixed.program, fresh)


def test_a_repair_can_be_monotone():
    fixed = repair(applicants(), min_ratio=0.95, monotone={"years": "up", "skill": "up"})
    assert fixed.program.find_non_monotone("years", True) is None
    assert fixed.program.find_non_monotone("skill", True) is None
    assert ratio(fixed.program, applicants(20_000, seed=1)) > 0.9


def test_a_clear_direction_is_kept_unless_the_user_frees_it():
    frame = applicants(1500)
    frame["y"] &= (frame["sex"] == "m") | (frame.index % 2 == 0)
    frame["skill"] = (frame["skill"] + (frame["sex"] == "m") * (frame.index % 3)).clip(0, 7)
    kept = repair(frame, min_ratio=0.95, max_rules=6)
    assert kept.program.details["monotone"] == {"skill": "up", "years": "up"}
    assert kept.program.find_non_monotone("years", True) is None
    assert "A higher value never costs the good outcome in: skill, years." in str(kept)
    freed = repair(frame, min_ratio=0.95, max_rules=6, monotone={"YEARS": "any"})
    assert freed.program.details["monotone"] == {"skill": "up"}
    assert freed.program.find_non_monotone("years", True) is not None


def test_a_direction_is_one_that_holds_with_the_other_columns_equal():
    rng = np.random.default_rng(0)
    income, age, noise = rng.normal(size=(3, 1500)).round(1)
    debt = (income + rng.normal(0, 0.5, 1500)).round(1)
    y = 3 * income - debt - (age - 0.4) ** 2 + rng.logistic(size=1500) > -1
    frame = pd.DataFrame({"income": income, "debt": debt, "age": age, "noise": noise, "y": y})
    assert frame["debt"].corr(frame["y"]) > 0.3
    fixed = repair(frame.assign(sex=frame.index % 2), max_rules=2, min_ratio=0.1)
    assert fixed.report.monotone == {"income": "up", "debt": "down"}


@pytest.mark.parametrize("seed", range(2))
def test_a_repair_is_no_worse_than_another_cutoff_of_its_baseline(seed):
    """One column is all there is, so only a cut-off far out can meet the ratio."""
    rng = np.random.default_rng(seed)
    group = rng.integers(2, size=2000)
    skill = rng.normal(0.45 * group).round(1)
    y = 2 * skill - 0.45 + rng.logistic(size=2000) > 0
    frame = pd.DataFrame({"sex": np.array(["f", "m"])[group], "skill": skill, "y": y})
    fixed, search = repair(frame, min_ratio=0.85), frame[~set_aside(frame)]
    scores = fixed.baseline.decision_function(search)
    rates = {cut: (scores > cut).groupby(search["sex"]).mean() for cut in np.unique(scores)[:-1]}
    meeting = [cut for cut, each in rates.items() if each.min() >= 0.85 * each.max()]
    best = max(matthews_corrcoef(search["y"], scores > cut) for cut in meeting)
    said = fixed.program.predict(search).astype(bool)
    assert ratio(fixed.program, search) >= 0.85
    assert matthews_corrcoef(search["y"], said) >= best - 0.015
    assert ("nearly everyone" in str(fixed)) == (said.mean() > 1 - search["y"].mean() / 4)


def test_the_page_states_its_goal_and_its_table_and_shows_in_a_notebook(tmp_path):
    loans = lfitx.datasets.make_loans(600)
    options = {"protected": "sex", "favorable": "yes", "max_rules": 3, "goal": "opportunity"}
    shown = lfitx.repair(loans, "approved", engine="python", **options)._repr_html_()
    assert shown.startswith("<iframe")
    for words in ("data is synthetic", "a ratio of at least 0.8", "that really had it"):
        assert words in shown


def test_a_rare_value_that_gives_a_group_away_is_left_out_or_named():
    frame = applicants()
    frame["leave"] = np.where((frame["sex"] == "f") & (frame.index % 4 == 0), "maternity", "none")
    strict, lax = (repair(frame, min_ratio=0.9, proxies=way) for way in ("exclude", "allow"))
    assert (strict.excluded, lax.excluded) == (("leave",), ())
    assert "leave" not in strict.program.features
    assert "100.0% of the rows with leave = maternity have sex = f" in str(strict)
    assert "The rules read leave, which gives a group away" in str(lax)


def test_an_impossible_ratio_gives_the_nearest_and_never_one_answer_for_all():
    frame = applicants().assign(years=lambda rows: rows["years"] > 2).drop(columns="skill")
    with pytest.warns(lfitx.LfitxWarning, match="No program that was tried reaches"):
        fixed = repair(frame, min_ratio=0.95)
    assert (fixed.met, fixed.report.verdict) == (False, "missed")
    assert fixed.program.predict(frame).nunique() == 2


def test_copies_of_a_person_do_not_narrow_the_intervals():
    frame = applicants(800).assign(who=lambda rows: rows.index)
    once, often = repair(frame, person="who"), repair(pd.concat([frame] * 5), person="who")
    assert often.report.test_rows == 5 * once.report.test_rows
    widths = [np.ptp(each.report.baseline.accuracy.interval) for each in (once, often)]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)


def test_weights_count_in_the_ratio():
    frame = applicants()
    weights = np.where(frame["skill"] < 4, 4, 1) * (frame.index % 10 > 0)
    fixed = repair(frame, weight=weights)
    rows = frame.assign(w=weights)[weights > 0]
    search = rows[~set_aside(rows)]
    assert fixed.report.search_ratio == pytest.approx(
        ratio(fixed.program, search.loc[search.index.repeat(search["w"])])
    )


def test_small_and_unstated_groups_are_shown_but_not_judged():
    frame = applicants()
    frame.loc[:19, "sex"], frame.loc[20:119, "sex"], frame.loc[120:219, "sex"] = (
        "x",
        None,
        "Unknown",
    )
    with pytest.warns(lfitx.LfitxWarning, match="does not protect 'sex = x'"):
        lines = repair(frame).report.repaired.groups
    assert len(lines) == 5
    assert [line.group for line in lines if line.judged] == ["sex = f", "sex = m"]


def test_numbers_that_are_codes_for_groups_are_not_pooled():
    frame = applicants(1200).assign(race=lambda rows: rows.index % 12)
    lines = repair(frame, protected="race", min_ratio=0.1).report.repaired.groups
    assert [line.group for line in lines] == [f"race = {code}" for code in range(12)]


def test_a_score_becomes_two_outcomes():
    frame = applicants().assign(y=lambda rows: rows["skill"] + rows["years"] + 0.5)
    fixed = repair(frame, favorable="<6")
    assert set(fixed.program.predict(frame)) == {"below 6", "other"}
    assert ((fixed.baseline.predict(frame) == "below 6") == (frame["y"] < 6)).mean() > 0.85


def test_repaired_points_do_not_pass_for_probabilities(found, tmp_path):
    found.save(tmp_path)
    program, rows = lfitx.load(tmp_path / "model.json"), applicants(5)
    assert "odds" in str(found.baseline)
    assert "odds" not in str(program)
    assert program.why(rows.iloc[0]).probability is None
    with pytest.warns(lfitx.LfitxWarning, match="not the chances"):
        program.predict_proba(rows)


def test_the_command_writes_what_the_function_gives(found, cli, tmp_path):
    groups = ("<b>f\x1b[2J", "m")
    applicants(groups=groups).to_csv(tmp_path / "rows.csv", index=False)
    flags = [
        "--target",
        "y",
        "--protected",
        "SEX",
        "--favorable",
        "true",
        "--max-rules",
        "8",
        "--engine",
        "python",
    ]
    result = cli("repair", tmp_path / "rows.csv", *flags, "--min-ratio", 0.85, "--out", tmp_path)
    assert result.code == 0
    assert "The program meets the ratio of 0.85" in result.out
    assert lfitx.load(tmp_path / "model.json").rules == found.program.rules
    assert lfitx.load(tmp_path / "baseline.json").rules == found.baseline.rules
    assert json.loads((tmp_path / "repair.json").read_text())["front"] == found.to_dict()["front"]
    page = (tmp_path / "report.html").read_text()
    assert "&lt;b&gt;f" in page
    assert "rows.csv" in page
    assert "synthetic" not in page
    assert not re.search("<b>f|\x1b", page)
    assert "\x1b" not in result.out
    for change in found.report.changes:
        assert change.rule.replace("<", "&lt;").replace(">", "&gt;") in page
    missed = cli("repair", tmp_path / "rows.csv", *flags, "--min-ratio", 1, "--out", tmp_path / "b")
    assert missed.code == 1
    assert (tmp_path / "b" / "report.html").exists()


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"min_ratio": 80}, "above 0 and at most 1"),
        ({}, {"goal": "parity"}, "goal"),
        ({}, {"protected": "y"}, "'y'"),
        ({}, {"protected": []}, "at least one column"),
        ({}, {"protected": "gender"}, "'gender'"),
        ({}, {"favorable": None}, "which outcome is the good one"),
        ({}, {"monotone": {"skill": "flat"}}, "'any'"),
        ({}, {"monotone": {"salary": "up"}}, "'salary'"),
        ({"sex": "f"}, {}, "only one group"),
        ({"y": lambda rows: rows.index < 5}, {}, "in 5 of 400 rows"),
        ({"y": True}, {}, "only one class"),
        ({"skill": 1, "years": 1}, {}, "everyone the same answer"),
        (
            {"skill": lambda rows: rows["sex"], "y": lambda rows: rows["sex"] == "m"},
            {"ignore": "years"},
            "gave the group away",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, options, message):
    with pytest.raises(lfitx.InputError, match=message):
        repair(applicants(400).assign(**changes), **options)
