"""The ``audit`` function."""

import json
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import pandas as pd

from lfitx import stats
from lfitx._audit.binning import fit_features, fit_head
from lfitx._audit.case import open_case
from lfitx._audit.groups import intersections
from lfitx._audit.rates import outcome_rates
from lfitx._audit.result import Audit
from lfitx._audit.settings import Settings
from lfitx._audit.statistics import both_forms, rule_statistics
from lfitx._learn.exact import learn_exact
from lfitx._learn.learn import Columns
from lfitx._learn.table import names_of
from lfitx._schema import Schema, cells


def audit(
    frame: pd.DataFrame,
    target: Hashable = None,
    *,
    protected: Columns,
    favorable: Any = None,
    weight: Any = None,
    baseline: Hashable = None,
    reference: Any = None,
    ignore: Columns = (),
    keep: Columns = (),
    discretizer: Any = "auto",
    bins: Any = None,
    credit: str = "all",
    min_group: int = 30,
    engine: str = "auto",
    n_jobs: int | None = None,
    random_state: int = 0,
) -> Audit:
    """Audit a table of decisions for bias."""
    settings = Settings(
        target=str(target),
        protected=names_of(protected),
        favorable=favorable,
        weight=weight,
        baseline=None if baseline is None else str(baseline),
        truth=None,
        reference=reference,
        ignore=names_of(ignore),
        keep=names_of(keep),
        discretizer=discretizer,
        bins=bins,
        credit=credit,
        min_group=min_group,
        hide_below=0,
        redraws=199,
        engine=engine,
        n_jobs=n_jobs,
        random_state=random_state,
    )
    case = open_case(cells.as_frame(frame), settings)
    head = fit_head(case.table, settings, case.favorable)
    schema = fit_features(case.table, settings, case.attributes, head)
    program = learn_exact(case.table, schema, settings.learning())
    rows = (case.favored, case.known, case.weights, min_group)
    report = {
        "format": 1,
        "target": case.target,
        "favorable": case.favorable.to_dict(),
        "rows": len(case.frame),
        "protected": {name: outcome_rates(groups, *rows) for name, groups in case.groups.items()},
        "intersections": [
            {"attributes": groups.names, **outcome_rates(groups, *rows)}
            for groups in intersections(list(case.groups.values()))
        ],
        **rule_statistics(program, head, case.favorable.codes(head)),
    }
    if settings.baseline is not None:
        fair = Schema(schema.features, (replace(head, name=settings.baseline),))
        other = learn_exact(case.table, fair, settings.learning())
        report |= both_forms("aip", stats.absolute_increment(program, other))
    return Audit(program, json.dumps(report, allow_nan=False))
