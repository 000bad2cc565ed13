import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chi2_contingency
from workflows.audit.helpers import asked, counted, population_of, rates

import lfitx
from lfitx._audit.questions.groups.compute import outcome_rates
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.questions.groups.sentences import findings
from lfitx._audit.questions.proxies.compute import rank_proxies
from lfitx._population.columns import fine_columns
from lfitx._stats.shares import ratio, wilson


def test_a_ratio_is_a_rate_over_the_best_rate():
    found = rates(counted(f=(20, 80), m=(50, 50), x=(36, 64)))
    assert [found[g]["favorable_rate"] for g in "fmx"] == pytest.approx([0.2, 0.5, 0.36])
    assert [found[g]["impact_ratio"] for g in "fmx"] == pytest.approx([0.4, 1, 0.72])
    assert [found[g]["flagged"] for g in "fmx"] == [True, False, True]
    assert [found[g]["interval_below"] for g in "fmx"] == [True, False, False]
    known = binomtest(20, 100).proportion_ci(method="wilson")
    assert found["f"]["rate_interval"] == pytest.approx([known.low, known.high])


def test_a_gap_that_many_small_groups_would_show_by_chance_is_called_so():
    sizes = {"a": (9, 21), "b": (20, 10), "c": (15, 15), "d": (14, 16), "e": (16, 14)}
    report = asked("groups", counted(**sizes))
    entry = report.of(Rates, "sex")
    expected = chi2_contingency(list(sizes.values())).pvalue
    assert entry.equal_rates_p_value == pytest.approx(expected, abs=1e-6)
    assert entry.groups[0].interval_below
    (finding,) = findings(report)
    assert (finding.severity, "once the several tests" in finding.headline) == ("unsure", True)


def test_exactly_four_fifths_is_not_flagged():
    assert rates(counted(f=(28, 72), m=(35, 65)))["f"]["flagged"] is False


@pytest.mark.parametrize(
    ("top", "bottom", "rows"), [(0.2, 0.5, 60), (0.05, 0.1, 400), (0.9, 0.95, 80)]
)
def test_a_ratios_interval_holds_the_true_ratio_95_times_in_100(top, bottom, rows):
    draws = np.random.default_rng(0).binomial(rows, [top, bottom], (2000, 2)) / rows
    found = [ratio(wilson(a, rows), wilson(b, rows)) for a, b in draws]
    assert 0.93 < np.mean([r.low <= top / bottom <= r.high for r in found]) < 0.98


def test_a_group_with_no_favorable_row_is_flagged_with_an_interval():
    line = rates(counted(f=(0, 50), m=(25, 25)))["f"]
    assert (line["favorable_rate"], line["impact_ratio"], line["flagged"]) == (0, 0, True)
    assert line["ratio_interval"][0] == 0 < line["ratio_interval"][1] < 0.2


def test_a_group_of_one_is_shown_but_never_judged_nor_the_reference():
    frame = counted(f=(20, 80), m=(50, 50), x=(1, 0))
    found = rates(frame)
    assert (found["x"]["rows"], found["x"]["not_judged"], found["x"]["flagged"]) == (
        1,
        "too small",
        None,
    )
    assert found["m"]["is_reference"]
    with pytest.raises(lfitx.InputError, match="'x' has 1 rows"):
        rates(frame, reference="x")


def test_the_user_may_name_the_reference():
    assert rates(counted(f=(20, 80), m=(50, 50)), reference="f")["m"]["impact_ratio"] == 2.5


def test_a_zero_denominator_is_undefined_with_its_reason():
    line = rates(counted(f=(0, 50), m=(25, 25)), reference="f")["m"]
    assert (line["impact_ratio"], line["flagged"]) == (None, None)
    assert line["undefined"] == "the reference group has no favorable outcome"


def test_rows_without_a_protected_value_are_a_group():
    frame = counted(f=(20, 80), m=(50, 50), x=(4, 36))
    frame.loc[frame["sex"] == "x", "sex"] = [None, "?", "", np.nan] * 10
    assert (rates(frame)[None]["rows"], rates(frame)[None]["favorable_rate"]) == (40, 0.1)


def test_a_missing_outcome_is_not_a_refusal():
    frame = counted(f=(20, 80), m=(50, 50))
    frame.loc[20:79, "hired"] = None
    with pytest.warns(lfitx.LfitxWarning, match="missing in 60 rows"):
        line = rates(frame)["f"]
    assert (line["rows"], line["rows_without_outcome"], line["favorable_rate"]) == (100, 60, 0.5)


def test_weights_change_rates_as_repeated_rows_do_but_add_no_people():
    frame = counted(f=(20, 80), m=(50, 50))
    weights = np.random.default_rng(0).integers(4, size=len(frame))
    weighted, repeated = rates(frame, weight=weights), rates(frame.loc[frame.index.repeat(weights)])
    assert weighted["f"]["impact_ratio"] == pytest.approx(repeated["f"]["impact_ratio"])
    assert weighted["f"]["rows"] == np.count_nonzero(weights[:100])
    assert np.ptp(weighted["f"]["ratio_interval"]) > np.ptp(repeated["f"]["ratio_interval"])
    assert rates(frame, weight=np.full(200, 1e6)) == rates(frame)


@pytest.mark.parametrize("labels", [(1, 0), (1.0, 0.0), ("1", "0"), (1, 2), (True, False)])
@pytest.mark.parametrize("favorable", [1, "1", 1.0])
def test_favorable_is_found_however_it_is_spelled(labels, favorable):
    frame = counted(f=(20, 80), m=(50, 50))
    frame["hired"] = frame["hired"].map(dict(zip(("yes", "no"), labels, strict=True)))
    assert rates(frame, favorable=favorable)["f"]["favorable_rate"] == 0.2


@pytest.mark.parametrize(
    ("favorable", "low_half", "high_half"),
    [(None, 0, 1), (24, 0.5, 1), (">=25", 0.5, 1), ("<=24", 0.5, 0), ("<75", 1, 0.5)],
)
def test_a_score_is_favorable_past_a_threshold(favorable, low_half, high_half):
    frame = pd.DataFrame({"sex": np.repeat(["f", "m"], 50), "score": np.arange(100)})
    found = rates(frame, target="score", favorable=favorable)
    assert [found[g]["favorable_rate"] for g in "fm"] == [low_half, high_half]


def test_a_numeric_attribute_is_cut_at_its_quartiles_or_where_the_user_says():
    frame = counted(f=(100, 100)).assign(age=np.arange(200) % 40 + 20)[["age", "hired"]]
    assert [line["rows"] for line in rates(frame, protected=("age",)).values()] == [50] * 4
    found = rates(frame, protected=("age",), bins={"age": [39]}, reference=45)
    assert {group: line["is_reference"] for group, line in found.items()} == {
        "(-inf, 39]": False,
        "(39, inf)": True,
    }


def test_intersections_and_errors_match_pandas(hiring, report):
    threshold = report["favorable"]["threshold"]
    frame = hiring.assign(given=hiring["score"] > threshold, due=hiring["fair"] > threshold)
    (crossed,) = report["intersections"]
    expected = frame.groupby(["gender", "ethnicity"])["given"].mean().to_dict()
    found = {tuple(line["group"]): line["favorable_rate"] for line in crossed["groups"]}
    assert found == pytest.approx(expected)
    for line in report["protected"]["gender"]["errors"]:
        rows = frame[frame["gender"] == line["group"]]
        assert line["error_rate"]["rate"] == pytest.approx((rows["given"] != rows["due"]).mean())
        assert line["false_negative_rate"]["rate"] == pytest.approx(
            1 - rows["given"][rows["due"]].mean()
        )
        assert line["false_positive_rate"]["rate"] == pytest.approx(
            rows["given"][~rows["due"]].mean()
        )


@pytest.mark.parametrize(("weight", "known"), [(None, 0.3580), ("fnlwgt", 0.3597)])
def test_adult_gives_the_known_ratios_and_proxy(data, weight, known):
    frame = lfitx.datasets.load_adult(data / "adult")
    case = population_of(frame, "income", favorable=">50K", weight=weight)
    women = outcome_rates(case.groups["sex"], case.outcomes).groups[0]
    assert (women.rows, round(women.impact_ratio, 4)) == (10_771, known)
    first = rank_proxies(case, fine_columns(case), case.groups["sex"])[0]
    assert first.attribute == "relationship"
    assert list(vars(first.example).values()) == ["relationship = Husband", "Male", 13_192, 13_193]
