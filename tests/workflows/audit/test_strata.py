"""Strata, against statsmodels, SciPy and the published figures for Berkeley."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.contingency_tables import StratifiedTable
from workflows.audit.helpers import counted, population_of

import lfitx
from lfitx._audit.questions.strata.compute import compare_strata


def jobs(*tables):
    parts = (counted(f=f, m=m).assign(job=f"j{at}") for at, (f, m) in enumerate(tables))
    return pd.concat(parts, ignore_index=True)


def strata(frame, **options):
    case = population_of(frame, **{"by": ("job",), "reference": "m", **options})
    return compare_strata(case, case.groups["sex"])


TABLES = [((26, 54), (55, 35)), ((12, 60), (20, 41)), ((70, 22), (64, 30))]


def test_the_pooled_figures_are_those_of_statsmodels():
    (found,) = strata(jobs(*TABLES)).pooled
    peer = StratifiedTable([np.array(table) for table in TABLES])
    expected = [peer.oddsratio_pooled, *peer.oddsratio_pooled_confint()]
    assert [found.odds_ratio, found.low, found.high] == pytest.approx(expected)
    assert found.p_value == pytest.approx(peer.test_null_odds().pvalue)
    assert found.uniform_p_value == pytest.approx(peer.test_equal_odds().pvalue)
    assert found.shortfall == pytest.approx(80 * 81 / 170 + 72 * 32 / 133 + 92 * 134 / 186 - 108)


def test_each_stratum_has_its_own_table_and_an_exact_test():
    found = strata(jobs(*TABLES, ((1, 6), (5, 2))), reference=None).tables
    assert [[x.group for x in t.groups if x.is_reference] for t in found] == [
        ["m"],
        ["m"],
        ["f"],
        [],
    ]
    assert found[0].groups[0].impact_ratio == pytest.approx((26 / 80) / (55 / 90))
    assert found[3].gaps[0].p_value == pytest.approx(fisher_exact([[1, 6], [5, 2]]).pvalue)
    assert [t.gaps[0].confirmed for t in found] == [True, False, False, False]


def test_with_few_people_the_pooled_test_is_exact():
    tables = [((0, 3), (2, 1)), ((1, 3), (2, 1))]
    (found,) = strata(jobs(*tables), min_group=2).pooled
    # Every way to hand each job's offers to its people, of whom the women come first.
    totals = [
        sum(x < 3 for x in first) + sum(x < 4 for x in second)
        for first in itertools.combinations(range(6), 2)
        for second in itertools.combinations(range(7), 3)
    ]
    chances = np.bincount(totals) / len(totals)
    assert found.p_value == pytest.approx(chances[chances <= chances[1] + 1e-12].sum())


def test_strata_that_hold_one_group_or_one_outcome_change_nothing():
    (plain,) = strata(jobs(*TABLES)).pooled
    (more,) = strata(jobs(*TABLES, ((9, 4), (0, 0)), ((0, 7), (0, 12)), ((1, 0), (0, 0)))).pooled
    for key in ("odds_ratio", "low", "p_value", "uniform_p_value", "shortfall"):
        assert getattr(more, key) == pytest.approx(getattr(plain, key))


@pytest.mark.parametrize(
    ("tables", "reason"),
    [
        ([((20, 20), (0, 0)), ((0, 0), (30, 10))], "no stratum holds both"),
        ([((20, 0), (20, 0)), ((0, 20), (0, 20))], "everyone has the same outcome"),
        ([((0, 20), (10, 10)), ((0, 20), (5, 15))], "zero or infinite"),
    ],
)
@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
def test_an_odds_ratio_that_does_not_exist_has_a_reason(tables, reason):
    (found,) = strata(jobs(*tables)).pooled
    assert (found.odds_ratio, found.low, found.uniform_p_value) == (None, None, None)
    assert reason in found.reason
    assert found.confirmed == ("infinite" in reason)


def test_copies_of_people_and_the_scale_of_weights_add_no_evidence():
    once = jobs(*TABLES)
    thrice = pd.concat([once.assign(who=once.index)] * 3, ignore_index=True)
    (expected,) = strata(once).pooled
    for found in (strata(thrice, person="who"), strata(once, weight=np.full(len(once), 9.0))):
        for key in ("odds_ratio", "low", "high", "p_value", "uniform_p_value"):
            assert getattr(found.pooled[0], key) == pytest.approx(getattr(expected, key))


def test_numbered_jobs_are_strata_and_measurements_need_cuts():
    frame = jobs(*TABLES)
    numbered = frame.assign(job=frame.index % 15, site=frame.index % 2)
    assert strata(numbered, by=("job", "site")).tables[3].stratum == (1, 1)
    measured = frame.assign(job=frame.index / 7)
    with pytest.raises(lfitx.InputError, match="Say where to cut them"):
        strata(measured)
    assert [t.rows for t in strata(measured, bins={"job": [10.0]}).tables] == [71, 418]


def test_a_stratum_that_may_fail_by_chance_names_the_group_behind():
    frame = jobs(((35, 15), (195, 105)), ((45, 255), (5, 45)))
    options = {"protected": "sex", "by": "job", "favorable": "yes", "n_jobs": 1}
    headlines = [x.headline for x in lfitx.audit(frame, "hired", **options).findings]
    assert any("four fifths for men where job = j1, but" in x for x in headlines)
