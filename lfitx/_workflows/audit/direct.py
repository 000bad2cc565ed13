"""Does the attribute matter when all else is equal? A test by redraws."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from statsmodels.stats.multitest import multipletests

from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL, Z_95
from lfitx._workflows.audit.comparison import against_rest
from lfitx._workflows.audit.scores import Scores
from lfitx._workflows.report.groups import Direct, Effect


def direct_effects(population: Population, fitted: dict[str, Scores | str]) -> dict[str, Direct]:
    """Give each attribute's verdict, after Holm's correction across those that were tested."""
    found = {name: _test(population, name, scores) for name, scores in fitted.items()}
    tested = {name: x.p_value for name, x in found.items() if x.p_value is not None}
    for name, p_value in zip(tested, holm(list(tested.values())), strict=True):
        found[name] = replace(found[name], p_value=p_value)
        if p_value > LEVEL:
            found[name] = replace(
                found[name],
                verdict="none found",
                favored=(),
                disfavored=(),
                within=None,
                measure=None,
            )
    return found


def holm(p_values: Sequence[float]) -> list[float]:
    """Correct p-values for their number."""
    # The library collects garbage on every call, which can take longer than a small audit's test.
    corrected = multipletests(p_values, method="holm")[1] if len(p_values) > 1 else p_values
    return np.round(corrected, 12).tolist()


def _test(population: Population, name: str, scores: Scores | str) -> Direct:
    if isinstance(scores, str):
        return Direct(
            verdict="not enough data", basis="randomization test", p_value=None, reason=scores
        )
    contrast, measures = scores.contrast, scores.surprises.measures
    redrawn = contrast.redraws(population.settings.redraws, population.random(f"redraws {name}"))
    largest = np.abs(contrast.z).max(axis=2)  # By measure and line.
    ratings = np.column_stack([contrast.rating(z, line) for line, z in enumerate(largest.T)])
    p_values = (1 + (redrawn <= ratings[..., None] + 1e-9).sum(axis=2)) / (1 + len(redrawn))

    # Say it as plainly as the data allow: of all rows before a slice, and of the rate or the mean
    # before a tail. These must pass whatever Holm's correction turns out to be.
    enough = max(p_values.min(), LEVEL / len(population.groups))
    lines = slice(0, 1) if p_values[:, 0].min() <= max(enough, LEVEL) else slice(None)
    plain = [m for m in {0, measures.main} if p_values[m, lines].min() <= enough]
    measure = min(plain, default=int(ratings[:, lines].min(axis=1).argmin()))
    line = int(ratings[measure, lines].argmin())

    everyone = population.groups[name].labels
    labels, z = [everyone[code] for code in scores.groups], contrast.z[measure, line]
    (testable,) = contrast.testable[0].nonzero()
    return Direct(
        verdict="direct",
        basis="randomization test",
        p_value=float(p_values.min()),
        uncorrected_p_value=float(p_values.min()),
        redraws=len(redrawn),
        rows=len(scores.rows),
        weighted=scores.weighted,
        favored=tuple(labels[i] for i in np.argsort(-z) if z[i] > min(Z_95, 0.999 * z.max()) >= 0),
        disfavored=tuple(
            labels[i] for i in np.argsort(z) if z[i] < max(-Z_95, 0.999 * z.min()) <= 0
        ),
        within=str(scores.slices[line - 1]) if line else None,
        measure=measures.names[measure],
        effects=tuple(_effect(scores, place, labels[place]) for place in testable),
        untested=tuple(x for code, x in enumerate(everyone) if code not in scores.groups[testable]),
    )


def _effect(scores: Scores, place: int, label: str) -> Effect:
    comparison = against_rest(scores.surprises, scores.rows, place)
    value, _, low, high = map(comparison.rounded, comparison.effect())
    overlap = comparison.rounded(min(scores.contrast.overlap[0, place], 1))
    return Effect(group=label, effect=value, interval=(low, high), overlap=overlap)
