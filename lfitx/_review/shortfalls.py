"""What each person would be expected to get in the reference group, by the usual regression."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from lfitx._audit.effects.controls import controlled
from lfitx._audit.effects.fit import fitted
from lfitx._audit.inquiry import Inquiry
from lfitx._core.cells import Floats
from lfitx._core.errors import LimitError
from lfitx._review.harm import Harm, better
from lfitx._stats.least_squares import LeastSquares
from lfitx._stats.terms import control_terms

_MOST_TERMS = 5_000
_BLOCK_ROWS = 2_000


@dataclass(frozen=True)
class Expectation:
    """The regression of the amount, or with ``logs`` of its logarithm, read for one group.

    ``gap`` is the group's coefficient against the reference. It is a weighted sum of the amounts,
    and ``influence`` holds each row's weight in it. ``amounts`` has ``expected``, ``expected_low``
    and ``expected_high`` for the rows of both groups, by position.
    """

    logs: bool
    gap: float
    influence: Floats
    amounts: pd.DataFrame


def expectations(inquiry: Inquiry, harms: Sequence[Harm]) -> list[Expectation]:
    """Give each harm's expected amounts, free of the gaps by the other attributes too."""
    population, found = inquiry.population, [_expectation(inquiry, harm) for harm in harms]

    def lifted(harm: Harm, own: Expectation) -> Expectation:
        lift, held = np.zeros(len(population.frame)), population.held_equal(harm.attribute)
        for other, theirs in zip(harms, found, strict=True):
            if other.attribute != harm.attribute and better(population) * theirs.gap < 0:
                members = population.groups[other.attribute].codes == other.group
                # A regression that lacks an attribute expects everyone to bear its mean gap.
                share = np.average(members, weights=population.weights)
                lift -= theirs.gap * (members if other.attribute in held else share)
        lift = lift[own.amounts.index, None]
        return replace(own, amounts=own.amounts * np.exp(lift) if own.logs else own.amounts + lift)

    return list(map(lifted, harms, found))


def _expectation(inquiry: Inquiry, harm: Harm) -> Expectation:
    """Read the audit's regression on the columns that it held equal, person by person."""
    population, name = inquiry.population, harm.attribute
    model = controlled(population, name, harm.reference, fitted(inquiry)[name])
    (rows,), values, codes = population.known.nonzero(), model.outcome, model.groups
    logs, weights = model.scale == "logarithm", model.sample.weights / model.sample.weights.mean()
    indicators = sparse.eye_array(len(population.groups[name]), format="csr")
    # Each group has a term of its own here, in place of the constant.
    terms = control_terms(model.controls, values, codes).matrix[:, 1:].tocsr()
    if terms.shape[1] > _MOST_TERMS:
        raise LimitError(
            f"The columns that are held equal make {terms.shape[1]:,} terms, over the limit of "
            f"{_MOST_TERMS:,} for expected amounts. Name fewer with controls= (--controls)."
        )
    design = sparse.hstack([indicators[codes], terms], format="csr")
    inverse = LeastSquares(design, weights).solve(np.eye(design.shape[1]))
    centre = np.average(values, weights=weights)  # So that the solver's tiny ridge costs nothing.
    coefficients = inverse @ (design.T @ (weights * (values - centre)))
    influence = np.zeros(len(population.frame))
    influence[rows] = weights * (design @ (inverse[harm.group] - inverse[harm.reference]))

    freedom = max(len(rows) - weights @ _leverages(design, inverse), 1)
    variance = weights @ (values - centre - design @ coefficients) ** 2 / freedom
    pair = np.isin(codes, [harm.group, harm.reference])
    as_reference = indicators[np.full(pair.sum(), harm.reference)]
    moved = sparse.hstack([as_reference, terms[pair]], format="csr")
    middle = centre + moved @ coefficients
    reach = stdtrit(freedom, 0.975) * np.sqrt(variance * (1 + _leverages(moved, inverse)))
    ends = {"expected": middle, "expected_low": middle - reach, "expected_high": middle + reach}
    amounts = pd.DataFrame({k: np.exp(x) if logs else x for k, x in ends.items()}, index=rows[pair])
    gap = float(coefficients[harm.group] - coefficients[harm.reference])
    return Expectation(logs, gap, influence, amounts)


def _leverages(design: sparse.csr_array, inverse: Floats) -> Floats:
    blocks = (design[at : at + _BLOCK_ROWS] for at in range(0, design.shape[0], _BLOCK_ROWS))
    return np.concatenate([block.multiply(block @ inverse).sum(axis=1) for block in blocks])
