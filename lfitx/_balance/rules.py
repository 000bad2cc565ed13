"""Explain a new balance by the rules that mimic the model before it and after it."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lfitx import stats
from lfitx._balance.search import Balancing
from lfitx._core.errors import LfitxWarning
from lfitx._learn.learn import learn
from lfitx._program import Program

MOST_ROWS = 10_000


@dataclass(frozen=True)
class Twin:
    """A model's twin, and the share of the final split on which the two agree.

    ``commonest`` is the share that always giving the model's commonest label would reach.
    """

    program: Program
    fidelity: float
    commonest: float


@dataclass(frozen=True)
class RuleChange:
    """The twins by model name, why any is absent, and the rows that they were learned from."""

    twins: dict[str, Twin]
    absent: dict[str, str]
    rows: int

    def increments(self) -> pd.DataFrame | None:
        """Give AIP with the baseline model as the suspect, or None without both twins."""
        if self.absent:
            return None
        return stats.absolute_increment(
            self.twins["baseline"].program, self.twins["balanced"].program
        )


def compare_rules(balancing: Balancing) -> RuleChange:
    """Learn a twin of each model from the same rows, with the bins of the first."""
    search, table = balancing.search, balancing.table
    target = table.targets[0]
    # The twins see the protected column even if the models do not: it then stands for its proxies.
    columns = list(dict.fromkeys([*table.features, *balancing.protected]))
    generator = np.random.default_rng(search.random_state)
    train, test = (
        np.sort(generator.permutation(search.splits_[name])[:MOST_ROWS])
        for name in ("train", "test")
    )
    twins: dict[str, Twin] = {}
    absent: dict[str, str] = {}
    bins: Program | str = "auto"
    models = {"baseline": search.baseline_estimator_, "balanced": search.best_estimator_}
    for name, model in models.items():
        if model is None:
            absent[name] = "its fit failed"
            continue
        decisions = table.frame[columns].iloc[train]
        decisions[target] = model.predict(balancing.matrix[train])
        if decisions[target].nunique() < 2:
            absent[name] = "it gives every row the same label"
            continue
        expected = pd.Series(model.predict(balancing.matrix[test]))
        # Advice on the user's table was given before the search. Here it would be about a model.
        with warnings.catch_warnings(action="ignore", category=LfitxWarning):
            bins = program = learn(decisions, target, keep=columns, discretizer=bins)
            agrees = program.predict(table.frame.iloc[test]).to_numpy() == expected.to_numpy()
        twins[name] = Twin(program, agrees.mean(), expected.value_counts(normalize=True).max())
    return RuleChange(twins, absent, len(train))
