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
