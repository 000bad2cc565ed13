"""What each protected attribute does to the outcome: whether, where, and through which columns."""

from dataclasses import dataclass, replace

import numpy as np

from lfitx._core.cells import Floats
from lfitx._population.columns import Columns
from lfitx._population.decider import Decider
from lfitx._population.population import Population
from lfitx._stats.shares import Z_95
from lfitx._workflows.audit.bias_rules import PairedGroup, bias_rules
from lfitx._workflows.audit.comparison import GroupComparison, against_reference
from lfitx._workflows.audit.direct import direct_effects
from lfitx._workflows.audit.flips import flip_comparison, flip_tests, settle
from lfitx._workflows.audit.groundwork import Groundwork
from lfitx._workflows.audit.proxies import pair_strengths
from lfitx._workflows.audit.scores import Scores, fit_scores
from lfitx._workflows.findings.proxies import PROXY_STRENGTH
from lfitx._workflows.report.effects import BiasRule, Gap, Part
from lfitx._workflows.report.groups import Direct, Flips


@dataclass(frozen=True)
class Effects:
    """``scores`` is None if the data were not enough, and ``where`` if no group was searched."""

    scores: Scores | None
    direct: Direct
    flips: Flips | None
    gaps: tuple[Gap, ...]
    where: tuple[BiasRule, ...] | None = None


def find_effects(
    population: Population, decider: Decider | None, columns: Columns, begun: dict[str, Groundwork]
) -> dict[str, Effects]:
    """Fit each attribute's models once, and draw every finding from them.

    ``begun`` is emptied, which frees each attribute's groundwork when it has been used.
    """
    flipped = flip_tests(population, decider) if decider else {}
    fitted = {
        name: fit_scores(population, name, begun.pop(name, None)) for name in population.groups
    }
    effects, pairs = {}, []
    for name, direct in direct_effects(population, fitted).items():
        scores = found if isinstance(found := fitted[name], Scores) else None
        groups, flips, answers, gaps = population.groups[name], None, {}, []
        if flipped:
            direct, flips = settle(direct, flipped[name].flips), flipped[name].flips
            # A model that never flips may still read the group from a copy, as the scores show.
            if flips.repeatable and (flips.changed_outcomes or direct.basis == "flip test"):
                answers = flipped[name].answers
        for code in groups.compared if groups.reference is not None else ():
            proxies = pair_strengths(population, columns, groups, code)
            if comparison := _comparison(population, name, code, scores, answers):
                pairs.append(PairedGroup(name, code, comparison, proxies))
            gaps.append(_gap(population, name, code, comparison, scores, proxies))
        effects[name] = Effects(scores, direct, flips, tuple(gaps))
    for name, rules in bias_rules(population, pairs).items():
        effects[name] = replace(effects[name], where=tuple(rules))
    return effects


def _comparison(
    population: Population, name: str, code: int, scores: Scores | None, answers: dict[int, Floats]
) -> GroupComparison | None:
    """Set a group against the reference: by a model's answers, or else by the scores."""
    reference = population.groups[name].reference
    if code in answers and reference in answers:
        return flip_comparison(population, name, code, (answers[code], answers[reference]))
    if scores is None or code not in scores.parts:
        return None
    places = scores.groups.tolist()
    found = against_reference(
        scores.surprises, scores.rows, (places.index(code), places.index(reference))
    )
    return found if found.comparable else None


def _gap(
    population: Population,
    name: str,
    code: int,
    comparison: GroupComparison | None,
    scores: Scores | None,
    proxies: dict[str, float],
) -> Gap:
    groups = population.groups[name]
    assert groups.reference is not None
    outcomes = population.favored if population.amounts is None else population.amounts
    ours, theirs = (
        float(np.average(outcomes[rows], weights=population.weights[rows]))
        for rows in (population.known & (groups.codes == x) for x in (code, groups.reference))
    )
    direct = low = high = None
    parts = []
    if comparison is not None:
        direct, _, low, high = map(comparison.rounded, comparison.effect())
        # Where the columns give the group away, its effect could be put down to any of them.
        found = scores.parts.get(code, {}) if scores else {}
        for column in sorted(found.keys() & set(population.frame.columns)):
            value, error = found[column]
            ends = [comparison.rounded(value + sign * Z_95 * error) for sign in (0, -1, 1)]
            proxy = proxies.get(column, 0) >= PROXY_STRENGTH
            parts.append(
                Part(attribute=column, effect=ends[0], low=ends[1], high=ends[2], proxy=proxy)
            )
    return Gap(
        group=groups.labels[code],
        reference=groups.labels[groups.reference],
        gap=ours - theirs,
        direct=direct,
        low=low,
        high=high,
        combined=ours - theirs - (direct or 0) - sum(part.effect for part in parts),
        parts=tuple(sorted(parts, key=lambda part: -abs(part.effect))),
        unit="share" if population.amounts is None else "amount",
    )
