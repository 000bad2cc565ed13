"""How much of a rule statistic is chance. Each answer takes many programs, learned in parallel."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from lfitx import stats
from lfitx._audit.effects.fit import PartiallyLinear
from lfitx._audit.questions.rules.relearn import Coded, frequencies
from lfitx._audit.questions.rules.statistics import FORMS, both_forms
from lfitx._core.cells import Codes, Floats
from lfitx._core.parallel import run_tasks
from lfitx._core.schema import Schema
from lfitx._population.population import Population
from lfitx._program import Program
from lfitx._stats.shares import LEVEL

NOISE_ROWS = 5_000
CHANCE_ROWS = 2_000
REDRAWS = 19
SWAPS = 10
SWEEP_ROWS = 30_000
SWEEP_STEPS = 15


def coded(
    population: Population, schema: Schema, rows: NDArray[np.intp] | slice = slice(None)
) -> Coded:
    """Encode the audited rows, or some of them."""
    first = population.settings.credit == "first"
    codes = schema.encode(population.frame.iloc[rows])
    return Coded(schema.features, codes, population.table.weights.units[rows], first)


def redraw(propensities: Floats, rng: np.random.Generator) -> Codes:
    """Draw a group for each row."""
    passed = rng.random((len(propensities), 1)) > propensities.cumsum(axis=1)[:, :-1]
    return passed.sum(axis=1, dtype=np.int32)


def chance_share(
    population: Population, schema: Schema, name: str, scores: PartiallyLinear
) -> dict[str, Any]:
    """Give an attribute's weighted NP, and its range when the attribute is redrawn.

    A redrawn attribute has no effect, so that range is what an innocent one takes.
    """
    rows, rng = scores.rows[:CHANCE_ROWS], population.random(f"relearning {name}")
    table, outcomes = (
        coded(population, schema, rows),
        schema.targets[0].encode(population.frame.iloc[rows]),
    )
    column, fit = schema.features.index(schema.attribute(name)), scores.residuals
    draws = [redraw(fit.propensities[:CHANCE_ROWS], rng) for _ in range(REDRAWS)]
    tasks = [
        (frequencies, (table.with_column(column, scores.groups[classes]), outcomes))
        for classes in (fit.classes[:CHANCE_ROWS], *draws)
    ]
    label = f"Relearning with {name} redrawn"
    found = np.array(run_tasks(label, tasks, population.settings.n_jobs, if_long=True))
    real, *redrawn = (found[:, column, 1] / np.maximum(found[:, :, 1].sum(axis=1), 1)).tolist()
    return {
        "rows": len(rows),
        "redraws": REDRAWS,
        "weighted_np": real,
        "range": [min(redrawn), max(redrawn)],
    }


def compare_with_baseline(population: Population, program: Program) -> dict[str, Any]:
    """Give AIP, its noise band and the sweep."""
    (head,) = program.schema.targets
    fair = replace(head, name=str(population.settings.baseline))
    table = replace(population.table, targets=(fair.name,))
    other = population.settings.learner().learn(table, Schema(program.schema.features, (fair,)))
    outcomes = np.array([head.codes_in(population.table), fair.codes_in(population.table)])
    rows = coded(population, program.schema)
    usage = stats.frequency(other)["weighted"].sort_index()
    order = usage.sort_values(ascending=False, kind="stable").index.tolist()
    return {
        **both_forms("aip", stats.absolute_increment(program, other)),
        **both_forms("baseline_freq", stats.frequency(other)),
        "aip_noise": _band(population, rows, outcomes),
        "sweep": _sweep(population, rows, outcomes, order),
    }


def _band(population: Population, table: Coded, outcomes: Any) -> dict[str, Any]:
    """Swap the two outcomes in a random half of the rows, which leaves only noise between them.

    The band is wide enough to hold every attribute's AIP at once in 95% of such tables.
    """
    rows, rng = population.shuffled("swaps")[:NOISE_ROWS], population.random("swaps")
    table = table.take(rows)
    sides = rng.integers(2, size=(SWAPS, len(rows)))
    tasks = [
        (frequencies, (table, outcomes[side ^ flip, rows])) for side in sides for flip in (0, 1)
    ]
    found = np.array(run_tasks("Measuring AIP's noise", tasks, population.settings.n_jobs))
    # AIP is 1 less a ratio, whose logarithm has symmetric noise. One mean rule keeps that finite.
    totals = found.sum(axis=(0, 1)) + 1
    logs = np.log(found + totals / totals[0])
    spread = np.sqrt(((logs[::2] - logs[1::2]) ** 2).mean(axis=0))
    reach = stdtrit(SWAPS, 1 - LEVEL / 2 / len(table.features)) * spread
    reach[~found.any(axis=0)] = np.nan
    ends = {"low": 1 - np.exp(reach), "high": 1 - np.exp(-reach)}
    band = {"rows": len(rows), "swaps": SWAPS}
    for key, values in ends.items():
        band |= both_forms(key, _by_feature(table, values.round(6)))
    return band


def _sweep(population: Population, table: Coded, outcomes: Any, order: list[str]) -> dict[str, Any]:
    """Start from the protected attributes, and add the others in the given order."""
    rows = population.shuffled("sweep")[:SWEEP_ROWS]
    table = table.take(rows)
    position = {feature.name: index for index, feature in enumerate(table.features)}
    added = [name for name in order if name not in population.groups][:SWEEP_STEPS]
    steps = [
        table.select([position[name] for name in (*population.groups, *added[:count])])
        for count in range(len(added) + 1)
    ]
    tasks = [(frequencies, (step, codes[rows])) for step in steps for codes in outcomes]
    found = run_tasks("Adding one input at a time", tasks, population.settings.n_jobs)
    pairs = zip([None, *added], steps, found[::2], found[1::2], strict=True)
    return {
        "rows": len(rows),
        "steps": [
            {"added": name, **both_forms("aip", _by_feature(step, _aip(audited, baseline)))}
            for name, step, audited, baseline in pairs
        ],
    }


def _aip(audited: Floats, baseline: Floats) -> Floats:
    return (audited - baseline) / np.where(audited > 0, audited, np.nan)


def _by_feature(table: Coded, values: Floats) -> pd.DataFrame:
    return pd.DataFrame(values, index=[feature.name for feature in table.features], columns=FORMS)
