"""Gather what a plan of raises needs, so that a review can make any plan without the table."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._audit.inquiry import Inquiry
from lfitx._audit.naming import label, people
from lfitx._core.table import Column
from lfitx._pages.wording import group_text
from lfitx._population import headers
from lfitx._population.headers import says
from lfitx._review.people import Listing, row_numbers
from lfitx._review.plan import PayGap, Payroll


def payroll_of(inquiry: Inquiry, listings: list[Listing], ids: NDArray[Any]) -> Payroll:
    """Keep the people of each group whose adjusted gap is below zero."""
    population, report = inquiry.population, inquiry.report
    pay, known = population.amounts, population.known
    assert pay is not None
    behind = [(x, x.regression) for x in listings if x.regression and x.regression.gap < 0]
    rows = np.unique(np.concatenate([np.zeros(0, np.intp), *(x.listed for x, _ in behind)]))
    gaps = []
    for listing, regression in behind:
        harm = listing.harm
        expected = listing.figures["expected"][listing.listed].reindex(rows).to_numpy()
        shortfalls = np.log(expected / pay[rows]) if regression.logs else expected - pay[rows]
        group = population.groups[harm.attribute].labels[harm.group]
        figures = regression.gap, np.nan_to_num(shortfalls), regression.influence[rows]
        gaps.append(PayGap(harm.attribute, group, people(report, harm.attribute, group), *figures))
    jobs = _jobs(inquiry)
    return Payroll(
        people=pd.DataFrame(
            {"row": row_numbers(population)[rows], "id": ids[rows], "pay": pay[rows]}
        ).infer_objects(),
        jobs=jobs.iloc[rows].reset_index(drop=True),
        totals=pd.Series(pay[known]).groupby(jobs.to_numpy()[known]).sum(),
        job=None if jobs.name is None else str(jobs.name),
        logs=any(regression.logs for _, regression in behind),
        gaps=tuple(gaps),
    )


def _jobs(inquiry: Inquiry) -> pd.Series:
    """Give each row's job: its stratum, or else its category in the column that tells pay best."""
    population = inquiry.population
    if (strata := population.strata) is not None:
        labels = np.array([label(inquiry.report, strata.names, each) for each in strata.labels])
        return pd.Series(labels[strata.codes], name=" & ".join(strata.names))
    held = population.held_columns(next(iter(population.groups)))
    options = [x for x in held if not x.is_score and x.name not in population.groups]
    if not options:
        return pd.Series(["everyone"] * len(population.frame))
    assert population.amounts is not None
    ranks = pd.Series(population.amounts).rank()

    def unexplained(column: Column) -> float:
        left = ranks - ranks.groupby(column.codes).transform("mean")
        return float((left**2).sum()) / max(ranks.count() - len(column.values), 1e-9)

    best = min(options, key=lambda x: (not says(x.name, headers.JOB), unexplained(x)))
    return pd.Series(np.array([*map(group_text, best.values)])[best.codes], name=best.name)
