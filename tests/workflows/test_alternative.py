import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx._core.splits import assign_folds
from lfitx._population.settings import Settings
from lfitx._repair.paired import Paired, estimate
from lfitx._repair.population import population_of

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def loans(rows=3000, seed=0, proxy=2.0, gap=0.0):
    """The lender marks down the east, which says nothing about repayment."""
    rng = np.random.default_rng(seed)
    group = rng.random(rows) < 0.4
    income = rng.normal(-gap * group).round(2)
    east = rng.random(rows) < np.where(group, 0.7, 0.3)
    return pd.DataFrame(
        {
            "group": np.where(group, "b", "a"),
            "income": income,
            "zone": np.where(east, "east", "west"),
            "repaid": np.where(2 * income + rng.logistic(size=rows) > 0, "yes", "no"),
            "approved": np.where(2 * income - proxy * east > -proxy / 2, "yes", "no"),
        }
    )


def seek(frame, **options):
    usual = {"protected": "group", "favorable": "yes", "against": "approved", "max_rules": 6}
    return lfitx.repair(frame, "repaid", engine="python", **usual | options)


def figures(decisions, rows):
    good = decisions == "yes"
    rates = good.groupby(rows["group"]).mean()
    return np.array([rates.min() / rates.max(), (decisions == rows["repaid"]).mean(), good.mean()])


def set_aside(frame):
    return (
        assign_folds((2 * (frame["group"] == "b") + (frame["repaid"] == "yes")).values, 3, 0) == 0
    )


@pytest.fixture(scope="module")
def found():
    return seek(loans())


def test_a_needless_proxy_has_an_alternative_that_holds_on_fresh_rows(found):
    fresh = loans(40_000, seed=1)
    old, new = figures(fresh["approved"], fresh), figures(found.program.predict(fresh), fresh)
    assert found.to_dict()["against"]["verdict"] == "found"
    assert old[0] < 0.8 < 0.9 < new[0]
    assert new[1] > old[1]
    assert new[2] == pytest.approx(old[2], abs=0.025)
    assert not {"approved", "group"} & {*found.program.features, *found.baseline.features}
    assert len(found.program.rules) <= 6


def test_both_are_scored_on_the_same_rows_and_the_volume_is_held(found):
    frame, against = loans(), found.to_dict()["against"]
    test, search = frame[set_aside(frame)], frame[~set_aside(frame)]
    said, names = found.program.predict(test), ("ratio", "accuracy", "volume")
    old, new = figures(test["approved"], test), figures(said, test)
    assert [against[name]["value"] for name in names] == pytest.approx(old)
    assert [against["changes"][name]["value"] for name in names] == pytest.approx(new - old)
    moved = pd.crosstab(test["group"], [test["approved"], said])
    assert [(x["gain"], x["lose"], x["behind"]) for x in against["groups"]] == [
        (moved.loc[g, ("no", "yes")], moved.loc[g, ("yes", "no")], g == "b") for g in "ab"
    ]
    (chosen,) = found.candidates.query("chosen").itertuples()
    assert [chosen.ratio, chosen.accuracy, chosen.volume] == pytest.approx(new)
    volume = (search["approved"] == "yes").mean()
    assert list(found.candidates["search_volume"]) == pytest.approx(
        [volume] * len(found.candidates), abs=0.01
    )


def test_the_test_rows_do_not_choose_the_candidate(found):
    frame = loans()
    frame.loc[set_aside(frame), "income"] *= -1
    other = seek(frame)
    assert other.program == found.program
    assert "accuracy" in other.report.against.because


@pytest.mark.parametrize("gap", [0, 0.6])
def test_none_is_claimed_against_the_best_possible_decisions(gap):
    with pytest.warns(lfitx.LfitxWarning, match="No less discriminatory alternative"):
        result = seek(loans(proxy=0, gap=gap).drop(columns="zone"))
    assert result.report.against.because == ("ratio",)
    assert "this search only" in str(result)


def test_a_volume_that_no_program_can_hold_is_no_alternative():
    frame = loans().drop(columns="zone").assign(income=lambda rows: rows["income"] > -0.7)
    assert "volume" in seek(frame).report.against.because


def test_paired_intervals_match_a_bootstrap_of_people():
    frame = loans(400).assign(who=range(400), w=lambda rows: 1 + rows.index % 3)
    new = (frame["income"] > 0).to_numpy()
    settings = Settings(
        target="repaid",
        protected=("group",),
        favorable="yes",
        weight="w",
        person="who",
        ignore=("approved",),
    )
    thrice = pd.concat([frame] * 3, ignore_index=True)
    paired = Paired.of(
        population_of(thrice, settings, "selection", "approved", None), np.tile(new, 3)
    )
    weights = np.random.default_rng(0).poisson(size=(4000, 400)) * frame["w"].to_numpy()
    old, truth, b = (
        frame[x].to_numpy() == y
        for x, y in (("approved", "yes"), ("repaid", "yes"), ("group", "b"))
    )

    def ratio(said):
        rates = [weights @ (said & members) / (weights @ members) for members in (b, ~b)]
        return np.minimum(*rates) / np.maximum(*rates)

    accuracy = weights @ (1 * (new == truth) - (old == truth)) / weights.sum(axis=1)
    for ours, theirs in ((paired.ratio, ratio(new) - ratio(old)), (paired.accuracy, accuracy)):
        expected = np.quantile(theirs, [0.025, 0.975])
        assert estimate(ours).interval == pytest.approx(expected, abs=0.07 * np.ptp(expected))


def test_a_gain_for_the_lowest_group_may_not_come_from_another_that_is_behind():
    frame = loans(6000)
    frame.loc[(frame["group"] == "a") & (frame.index % 2 == 0), "group"] = "c"
    weaker = loans(6000, seed=3, proxy=0)
    own = frame["group"] == "c"
    frame.loc[own, "income"] = weaker["income"] - 0.8
    frame.loc[own, "repaid"] = np.where(frame.loc[own, "income"] > 0, "yes", "no")
    frame.loc[own, "approved"] = np.where(weaker.loc[own, "income"] > 0.1, "yes", "no")
    against = seek(frame.drop(columns="zone"), max_rules=3).report.against
    assert [(x.behind, x.change.high < 0) for x in against.groups][2] == (True, True)
    assert "another group" in against.because


@pytest.mark.parametrize(
    ("good", "bad", "options"),
    [("granted", "refused", {}), ("no", "yes", {}), (0.9, 0.1, {"against_favorable": ">0.5"})],
)
def test_the_decisions_may_be_in_words_of_their_own(found, good, bad, options):
    frame = loans()
    frame["approved"] = frame["approved"].map({"yes": good, "no": bad})
    other = seek(frame, **options).report.against
    assert replace(other, favorable="yes") == found.report.against


def test_the_command_writes_the_candidates_and_fails_when_none_is_found(found, cli, tmp_path):
    def run(frame, *more):
        frame.to_csv(tmp_path / "rows.csv", index=False)
        flags = "--target=repaid --protected=group --favorable=yes --max-rules=6 --engine=python"
        return cli("repair", tmp_path / "rows.csv", *flags.split(), *more, "--out", tmp_path / "o")

    assert run(loans(), "--against=APPROVED").code == 0
    stored = json.loads((tmp_path / "o" / "repair.json").read_text())
    assert stored["against"] == found.to_dict()["against"]
    assert len(pd.read_csv(tmp_path / "o" / "candidates.csv")) == len(found.candidates)
    page = (tmp_path / "o" / "report.html").read_text()
    assert "loses at most 1 point of accuracy" in page
    assert "Who gains and who loses" in page
    assert run(loans(600, proxy=0), "--against=approved").code == 1


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"against": "repaid"}, "right by definition"),
        ({}, {"against": "group"}, "cannot be in protected"),
        ({}, {"against": "decision"}, "'decision'"),
        ({}, {"against": None, "against_favorable": "yes"}, "Name their column"),
        ({}, {"tolerance": 1}, "0.01 for one point"),
        ({"approved": "yes"}, {}, "Every decision"),
        ({"approved": lambda rows: rows.index % 2}, {}, "unclear which decision"),
        ({"approved": lambda rows: rows["income"] / 7}, {}, "is a score"),
        (
            {"repaid": lambda rows: rows["repaid"].where(rows["approved"] == "yes")},
            {},
            "known for 100% .* and for 0%",
        ),
    ],
)
def test_bad_input_is_refused_with_its_cause(changes, options, message):
    with pytest.raises(lfitx.InputError, match=message):
        seek(loans(400).assign(**changes), **options)
