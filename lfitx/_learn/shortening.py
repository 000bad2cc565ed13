"""Choose the size of a compact twin.

A model's decisions have no noise, so more rules always stand out from it. They are kept only if
they bring the twin's answers noticeably closer to the model's.
"""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from lfitx._core.errors import gathered_warnings
from lfitx._core.table import Table
from lfitx._learn.compact import Compact
from lfitx._program import Program

_SIZES = (2, 4, 7, 12)
_CONDITION_COST = 0.002
"""A condition must put right this share of the rows that the commonest decision gets wrong."""

_MOST_GROWTH = 3
"""The errors may grow by this factor at most, so a twin that is all but exact stays so."""


def shortened(
    program: Program, training: pd.DataFrame, weight: Any, options: Mapping[str, Any]
) -> Program:
    """Give the program, or one with fewer rules that agrees nearly as well with its rows."""
    schema, (summary,) = program.schema, program.summaries
    table = Table.of(
        schema.rows(training), weight, features=schema.columns, targets=program.targets
    )
    learner = Compact(**{f.name: options[f.name] for f in fields(Compact) if f.name in options})
    baseline = 1 - max(summary.totals) / sum(summary.totals)

    def errors(candidate: Program) -> float:
        assert candidate.origin.fidelity is not None
        return 1 - candidate.origin.fidelity[summary.name].training

    def cost(candidate: Program) -> float:
        conditions = sum(len(rule.body) for rule in candidate.rules)
        return errors(candidate) + conditions * _CONDITION_COST * baseline

    candidates = [program]
    with gathered_warnings():  # The longest program has given those that matter.
        for size in (size for size in _SIZES if size < len(program.rules)):
            short = replace(learner, max_rules=size).learn(table, schema)
            if errors(short) <= _MOST_GROWTH * errors(program):
                candidates.append(short)
            if errors(short) <= errors(program):
                break
    return replace(program, rules=min(candidates, key=cost).rules)
