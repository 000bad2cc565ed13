"""Means, medians and quartiles of a numeric outcome."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu
from workflows.audit.helpers import asked, inquiry_into

from lfitx._audit.effects.controls import regressions
from lfitx._audit.questions.amounts.compute import amount_gaps, group_amounts, with_log_gaps
from lfitx._audit.questions.amounts.record import Amounts

PAY = pd.DataFrame({"sex": list("ffmfmfmm"), "pay": [10, 20, 30, 40, 50, 60, 70, 130]})


def described(frame, **options):
    inquiry = inquiry_into(frame, "pay", **{"min_group": 2, "reference": "m", **options})
    case = inquiry.population
    groups, own = case.groups["sex"], regressions(inquiry).get("sex")
    lines = group_amounts(groups, case.amounts, case.sample)
    return lines, with_log_gaps(groups, own, amount_gaps(groups, lines, case.amounts, case.sample))


def quarters(line):
    return [line.lowest_quarter, line.second_quarter, line.third_quarter, line.highest_quarter]


def test_the_gaps_are_shares_of_the_references_mean_and_median():
    (women, men), (gap,) = described(PAY)
    assert (gap.group, gap.mean, gap.median, men.mean, men.median) == ("f", 32.5, 30, 70, 60)
    assert (gap.mean_gap, gap.median_gap) == pytest.approx((32.5 / 70 - 1, -0.5))
    assert quarters(women) == [1, 0.5, 0.5, 0]


def test_equal_amounts_are_shared_among_the_quarters_that_they_span():
    (women, _), _ = described(PAY.assign(pay=[10, 20, 20, 20, 20, 20, 20, 30]))
    assert quarters(women) == pytest.approx([0.75, 0.5, 0.5, 0.25])


def test_a_weight_counts_as_that_many_rows():
    weights = np.array([1, 3, 2, 1, 1, 2, 4, 1])
    weighted, _ = described(PAY, weight=weights)
    repeated, _ = described(PAY.loc[PAY.index.repeat(weights)].reset_index(drop=True))
    for ours, theirs in zip(weighted, repeated, strict=True):
        assert [ours.mean, ours.median, *quarters(ours)] == pytest.approx(
            [theirs.mean, theirs.median, *quarters(theirs)]
        )


def test_a_share_of_an_amount_below_zero_is_undefined():
    (gap,) = described(PAY.assign(pay=PAY["pay"] - 100), controls=())[1]
    assert (gap.mean, gap.mean_gap, gap.median_gap, gap.log_gap) == (-67.5, None, None, None)


def test_hide_below_keeps_a_few_peoples_pay_out():
    report = asked("groups amounts", PAY.assign(sex=list("ffmfmxmm")), "pay", hide_below=2)
    lines = report.of(Amounts, "sex").quartiles
    assert [line.group for line in lines] == ["f", "m"]


def test_copies_of_a_person_narrow_nothing():
    (once,) = described(PAY)[1]
    (thrice,) = described(
        pd.concat([PAY.assign(who=PAY.index)] * 3, ignore_index=True), person="who"
    )[1]
    assert thrice.p_value == pytest.approx(once.p_value)


def test_a_small_groups_gap_gets_mann_and_whitneys_test():
    pay = [10, 20, 20, 40, 50, 60, 70, 130]
    peer = mannwhitneyu([10, 20, 40, 60], [20, 50, 70, 130], method="asymptotic")
    assert described(PAY.assign(pay=pay))[1][0].p_value == pytest.approx(peer.pvalue)
