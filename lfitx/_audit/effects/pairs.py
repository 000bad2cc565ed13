"""Set each group against its reference with all else equal."""

from dataclasses import dataclass

import numpy as np

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._audit.effects.fit import GIVEN_AWAY, PartiallyLinear, fitted
from lfitx._audit.effects.flips import flip_comparison, flip_tests
from lfitx._audit.inquiry import Inquiry, shared
from lfitx._core.cells import Floats
from lfitx._population.columns import Columns
from lfitx._population.groups import Groups
from lfitx._population.population import Population
from lfitx._stats.association import strength


@dataclass(frozen=True)
class PairedGroup:
    """One group of an attribute. ``proxies`` rates how well each column tells it.

    ``comparison`` is None if too few of its people can be compared with the reference's.
    """

    attribute: str
    group: int
    comparison: GroupComparison | None
    proxies: dict[str, float]


@shared
def paired_groups(inquiry: Inquiry) -> list[PairedGroup]:
    """Give a pair for each compared group of each attribute."""
    population, flipped, pairs = inquiry.population, flip_tests(inquiry), []
    for name, fit in fitted(inquiry).items():
        groups, answers = population.groups[name], {}
        # A model that never flips may still read the group from a copy, as the fit shows.
        own = flipped.get(name)
        if own and own.flips.repeatable and (own.flips.changed_outcomes or fit != GIVEN_AWAY):
            answers = own.answers
        for code in groups.compared if groups.reference is not None else ():
            model = None if isinstance(fit, str) else fit
            comparison = _comparison(population, name, code, model, answers)
            proxies = _pair_strengths(population, inquiry.columns, groups, code)
            pairs.append(PairedGroup(name, code, comparison, proxies))
    return pairs


def _comparison(
    population: Population,
    name: str,
    code: int,
    model: PartiallyLinear | None,
    answers: dict[int, Floats],
) -> GroupComparison | None:
    """Set a group against the reference: by a model's answers, or else by the residuals."""
    reference = population.groups[name].reference
    if code in answers and reference in answers:
        return flip_comparison(population, name, code, (answers[code], answers[reference]))
    found = model.comparisons.get(code) if model else None
    return found if found and found.comparable else None


def _pair_strengths(
    population: Population, columns: Columns, groups: Groups, code: int
) -> dict[str, float]:
    """Rate how well each column tells one group from the reference."""
    rows = (groups.codes == code) | (groups.codes == groups.reference)
    members, weights = (groups.codes[rows] == code).astype(np.int32), population.weights[rows]
    return {name: strength(codes[rows], members, weights) for name, (_, codes) in columns.items()}
