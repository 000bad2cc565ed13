"""Ways to score a grouping. Each gives a ``score``, higher for better, and may add figures."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lfitx import stats
from lfitx._core.attributes import Attribute
from lfitx._core.errors import InputError
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._discretize.tally import lowest_terms
from lfitx._learn.exact import Pride
from lfitx._program import Program
from lfitx._tuning.holdout import accuracy

FITNESSES = ("accuracy", "np", "variance")
COLUMN_COST = 0.005
"""The accuracy that each use of a column must earn, so that luck seldom keeps noise in."""

Figures = dict[str, float]


@dataclass(frozen=True)
class Testbed:
    """What every grouping of ``columns`` is tried on. ``others`` are the features beside them."""

    columns: tuple[str, ...]
    training: Table
    test: Table
    others: tuple[Attribute, ...]
    targets: tuple[Attribute, ...]

    def learn(self, groups: Sequence[Attribute]) -> Program:
        """Run PRIDE on the training rows."""
        return Pride().learn(self.training, Schema((*groups, *self.others), self.targets))


def held_out_accuracy(testbed: Testbed, groups: Sequence[Attribute]) -> Figures:
    """Score by accuracy, less a small cost for each column in each group."""
    program = testbed.learn(groups)
    right = accuracy(program, testbed.test)
    uses = sum(len(group.columns) for group in groups)
    return {"score": right - COLUMN_COST * uses, "accuracy": right, "rules": len(program.rules)}


def shares(program: Program) -> Figures:
    """Give each attribute's NP."""
    return dict(stats.normalized_percentage(program)["counted"])


def np_preservation(before: Figures, testbed: Testbed, groups: Sequence[Attribute]) -> Figures:
    """Score by the share of NP that stays where the basic form put it (``before``).

    A group should get the sum of its members' NP. A column in several groups splits its NP among
    them, and one in no group loses it. The basic form, and a program with one attribute, would
    pass whatever the data, so they get no score.
    """
    program = testbed.learn(groups)
    after = shares(program)
    uses = Counter(name for group in groups for name in group.columns)
    expected = {other.name: before[other.name] for other in testbed.others} | {
        group.name: math.fsum(before[name] / uses[name] for name in group.columns)
        for group in groups
    }
    kept = math.fsum(np.minimum(after[name], share) for name, share in expected.items())
    lone = sum(feature.size > 1 for feature in program.schema.features) == 1
    trivial = lone or after.keys() == before.keys()
    return {"score": math.nan if trivial else kept, "rules": len(program.rules)}


def variance_kept(testbed: Testbed, groups: Sequence[Attribute]) -> Figures:
    """Score by the held-out variance that the codes explain, averaged over the columns.

    A column in several groups counts by the best of them, and one in no group counts 0.
    """
    explained = dict.fromkeys(testbed.columns, 0.0)
    for group in groups:
        for name in group.columns:
            explained[name] = max(explained[name], _explained(testbed, group, name))
    bits = math.fsum(math.log2(group.size - (None in group.labels) or 1) for group in groups)
    return {"score": math.fsum(explained.values()) / len(explained), "bits": bits}


def _explained(testbed: Testbed, group: Attribute, name: str) -> float:
    def read(table: Table) -> tuple[Any, Any, Any]:
        values = table[name].numbers
        rows = ~np.isnan(values)
        weights = lowest_terms(table.weights.units[rows]).astype(np.float64)
        return values[rows], group.encode(table.frame)[rows], weights

    values, codes, weights = read(testbed.training)
    if not len(values):
        return 0.0
    overall = np.average(values, weights=weights)
    # The extra last entry serves UNSEEN, which tells nothing and so stands for the overall mean.
    totals = np.bincount(codes, weights, group.size + 1)
    shifts = np.bincount(codes, weights * (values - overall), group.size + 1) / totals.clip(1)
    values, codes, weights = read(testbed.test)
    spread = weights @ (values - overall) ** 2
    return float(1 - weights @ (values - overall - shifts[codes]) ** 2 / spread) if spread else 0.0


def users_own(
    function: Callable[..., Any], testbed: Testbed, groups: Sequence[Attribute]
) -> Figures:
    """Score by ``function(groups, codes, y, sample_weight)``."""
    frame = testbed.training.frame

    def coded(attributes: Sequence[Attribute]) -> pd.DataFrame:
        return pd.DataFrame({one.name: one.encode(frame) for one in attributes}, index=frame.index)

    y = coded(testbed.targets).squeeze("columns") if testbed.targets else None
    weights = lowest_terms(testbed.training.weights.units)
    members = [list(group.columns) for group in groups]
    score = function(members, coded([*groups, *testbed.others]), y, weights / weights.mean())
    try:
        return {"score": float(score)}
    except (TypeError, ValueError):
        raise InputError(f"fitness must return a number, got {score!r}.") from None
