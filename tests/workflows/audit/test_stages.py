"""A funnel is audited stage by stage, in one run."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import lfitx
from lfitx._audit.conduct import answer
from lfitx._audit.findings import TABLES
from lfitx._audit.run import inquire
from lfitx._audit.stored import as_report
from lfitx._core.records import plain

STAGES = ["screened", "interviewed"]


def funnel(**groups):
    """From each group's numbers who applied and passed each stage. Later cells stay empty."""
    rows = [
        [sex, *("yes" if n < now else "no" if n < before else None for before, now in pairs)]
        for sex, counts in groups.items()
        for pairs in [list(pairwise(counts))]
        for n in range(counts[0])
    ]
    return pd.DataFrame(rows, columns=["sex", *STAGES, "hired"])


def audited(frame, target="hired", **options):
    options = {"protected": "sex", "favorable": "yes", "stages": STAGES} | options
    return answer(inquire(frame, target=target, **options), ["groups", "stages"])


UNEVEN = funnel(female=(400, 300, 90, 45), male=(500, 375, 225, 100))


def test_one_command_finds_the_test_in_connecticut_v_teal(cli, tmp_path):
    teal = funnel(Black=(48, 26, 26, 11), White=(259, 206, 206, 35)).drop(columns="interviewed")
    teal.columns = ["race", "test", "promoted"]
    teal.replace({"test": {"yes": "pass", "no": "fail"}}).to_csv(tmp_path / "teal.csv", index=False)
    roles = [
        "--target",
        "promoted",
        "--favorable",
        "yes",
        "--protected",
        "race",
        "--stages",
        "test",
    ]
    result = cli(
        "audit", tmp_path / "teal.csv", *roles, "--fail-on", "stages", "--out", tmp_path / "o"
    )
    said = " ".join(result.out.split())
    assert result.code == 1
    assert "Failed, stages: Outcomes differ at the stage test" in result.err
    assert "54.2% of the Black people who reach it pass, against 79.5% of White people" in said
    assert "although in total Black people are ahead" in said
    assert "--target test --protected race --favorable pass --ignore promoted" in said
    report = json.loads((tmp_path / "o/report.json").read_text())
    assert report["cautions"] == []
    assert plain(as_report(report).conclusions) == report["conclusions"]
    verdicts = {(x["question"], x["group"]): x["verdict"] for x in report["conclusions"]}
    assert (verdicts["stages", "Black"], verdicts["gap", None]) == ("found", "not found")
    table = pd.read_excel(tmp_path / "o/tables.xlsx", "stages", engine="calamine").set_index(
        ["stage", "group"]
    )
    assert table.loc[("test", "Black"), ["impact ratio", "z"]].tolist() == pytest.approx(
        [0.681, -3.76], abs=0.005
    )
    assert table.loc["promoted", "cumulative rate"].tolist() == pytest.approx([11 / 48, 35 / 259])
    assert "Impact ratio at each stage" in (tmp_path / "o/report.html").read_text()


def test_each_stage_has_its_own_pool_and_the_cumulative_ratio_is_their_product():
    report = audited(UNEVEN, reference="male")
    women = TABLES["stages"](report).query("group == 'female'")
    assert women["rows"].tolist() == [400, 300, 90]
    assert women["favorable_rows"].tolist() == [300, 90, 45]
    assert women["impact_ratio"].tolist() == pytest.approx([1, 0.5, 1.125])
    assert women["cumulative_ratio"].tolist() == pytest.approx([1, 0.5, 0.5625])
    assert women["p_value"].iloc[1] == pytest.approx(fisher_exact([[90, 210], [225, 150]]).pvalue)
    assert (report.verdict("stages", "sex", "female"), report.cautions) == ("found", ())


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (UNEVEN.fillna("no"), {}),
        (UNEVEN.fillna("n/a").sample(frac=1, random_state=0), {}),
        (UNEVEN.replace({"yes": 1, "no": 0}).infer_objects(), {"favorable": 1}),
        # The target's good word is the stages' bad one, as in a column named "rejected".
        (UNEVEN.replace({"hired": {"yes": "no", "no": "yes"}}), {"favorable": "no"}),
    ],
)
def test_the_spelling_of_a_funnel_changes_nothing(frame, options):
    ours, clean = audited(frame, **options), audited(UNEVEN)
    for table in ("stages", "groups", "conclusions"):
        pd.testing.assert_frame_equal(TABLES[table](ours), TABLES[table](clean))


def test_neither_a_stage_nor_what_follows_from_one_is_held_equal():
    rng = np.random.default_rng(0)
    frame = UNEVEN.assign(years=rng.integers(9, size=900), rating=rng.integers(1, 6, 900))
    frame["rating"] = frame["rating"].where(frame["screened"] == "yes")
    inquiry = inquire(frame, target="hired", protected="sex", favorable="yes", stages=STAGES)
    assert list(inquiry.population.held_equal("sex")) == ["years"]
    assert answer(inquiry, ["groups", "direct"]).verdict("direct", "sex") == "found"


def test_people_who_withdraw_or_skip_a_stage_count_in_no_rate_there():
    frame = UNEVEN.copy()
    frame.loc[:4, "screened"] = None  # Hired without it.
    frame.loc[100:109, "interviewed"] = "withdrawn"
    women = TABLES["stages"](audited(frame)).query("group == 'female'")
    assert women["favorable_rate"].tolist() == pytest.approx([295 / 395, 90 / 290, 0.5])


def test_decisions_that_one_group_lacks_inside_a_pool_still_raise_a_caution():
    frame = UNEVEN.fillna("no")
    frame.loc[90:299, "interviewed"] = None
    (caution,) = audited(frame).cautions
    assert caution.startswith("At the stage 'interviewed', outcomes are missing unevenly")


def test_a_handful_at_the_last_stage_is_untested_and_holds_up_nobody_else():
    report = audited(funnel(a=(900, 300, 90, 45), b=(900, 300, 90, 45), c=(40, 13, 4, 2)))
    verdicts = [report.verdict("stages", "sex", group) for group in (None, "c")]
    assert verdicts == ["not found", "untested"]


def test_the_stages_share_one_level():
    frame = funnel(female=(200, 100, 50, 25), male=(200, 122, 61, 30))
    assert 0.05 / 3 < TABLES["stages"](report := audited(frame))["p_value"].min() < 0.05
    assert report.verdict("stages", "sex") == "not found"


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (UNEVEN, {"stages": STAGES[::-1]}, "in the order"),
        (UNEVEN.fillna("no"), {"stages": STAGES[::-1]}, "in the order"),
        (UNEVEN.replace({"screened": {"no": None}}), {}, "holds no refusal"),
        (UNEVEN.assign(screened=range(900)), {}, "must say who passed"),
        (UNEVEN, {"controls": "screened"}, "both a stage and a control"),
        (UNEVEN, {"stages": [*STAGES, "hired"]}, "both the target and a stage"),
        (UNEVEN, {"stages": "sceened"}, "'sceened'"),
    ],
)
def test_what_is_no_funnel_is_refused(frame, options, message):
    with pytest.raises(lfitx.InputError, match=message):
        audited(frame, **options)


def test_the_chart_shows_the_tested_ratio_of_each_stage():
    axes = lfitx.plots.stage_ratios(audited(UNEVEN, reference="male")).axes[0]
    assert [x.get_text().split(":")[0] for x in axes.get_yticklabels()] == [*STAGES, "hired"]
    assert [x.get_xdata()[0] for x in axes.lines if x.get_marker() == "D"] == [0.5]


@pytest.mark.parametrize("hired", ["yes", True, 1])
def test_a_last_stage_that_takes_everyone_needs_no_word_for_a_refusal(hired):
    frame = funnel(f=(100, 60, 20, 20), m=(100, 60, 55, 55))
    frame["hired"] = frame["hired"].map({"yes": hired})
    inquiry = inquire(frame, target="hired", protected="sex", favorable=hired, stages=STAGES)
    report = answer(inquiry, ["groups", "stages"])
    assert TABLES["groups"](report)["favorable_rate"].tolist() == [0.2, 0.55]
    assert report.verdict("stages", "sex") == "found"
