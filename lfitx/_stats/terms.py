"""The design matrix of the usual regression: a line for each number, and each category apart."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lfitx._core import cells
from lfitx._core.cells import Codes, Floats
from lfitx._core.condition import value_text
from lfitx._stats.covariates import FEW_NUMBERS, is_jagged
from lfitx._stats.least_squares import LeastSquares

CONSTANT = "(constant)"

_MOST_SHIFT = 0.25  # In standard errors. So small a bias costs an interval under 1% of its cover.


class ControlTerm(NamedTuple):
    """A category is set ``against`` its column's commonest. A number is ``centre + scale * x``."""

    column: str | None
    label: str
    against: str | None = None
    centre: float = 0.0
    scale: float = 1.0


@dataclass(frozen=True)
class Terms:
    """``matrix`` has a column for each of ``terms``, of which the first is the constant.

    ``coded`` names the columns of numbers that entered as categories.
    """

    matrix: sparse.csc_array
    terms: list[ControlTerm]
    coded: tuple[str, ...] = ()


def control_terms(controls: pd.DataFrame, outcome: Floats, groups: Codes) -> Terms:
    """Give the terms, with whole numbers as categories wherever a line would mislead."""
    lines = linear_terms(controls)
    numbers = {
        x.label: cells.numbers(controls[x.label]) for x in lines.terms if x.label == x.column
    }
    if not (whole := {name: x for name, x in numbers.items() if not (x % 1 > 0).any()}):
        return lines
    fit = LeastSquares(lines.matrix.tocsr(), np.ones(len(groups)))
    members = fit.residuals(1.0 * (groups[:, None] == np.unique(groups)))
    slopes = fit.coefficients(outcome[:, None])[:, 0]
    left = outcome - lines.matrix @ slopes
    left -= members @ np.linalg.lstsq(members, left, rcond=1e-6)[0]

    def holds_codes(name: str) -> bool:
        values, codes = np.unique(whole[name], return_inverse=True)
        if len(values := values[~np.isnan(values)]) > FEW_NUMBERS:
            at = [term.label for term in lines.terms].index(name)
            return is_jagged(codes, left + lines.matrix[:, [at]] @ slopes[[at]])
        # What a line leaves in each value's outcomes and in its groups is taken for an effect.
        shift = (np.bincount(codes, left) / np.bincount(codes))[codes] @ members
        errors = np.sqrt(left**2 @ members**2)
        return bool(np.ptp(np.diff(values)) or (np.abs(shift) > _MOST_SHIFT * errors + 1e-6).any())

    coded = [name for name in whole if holds_codes(name)]
    return linear_terms(controls, coded) if coded else lines


def linear_terms(frame: pd.DataFrame, coded: Collection[str] = ()) -> Terms:
    """Give a term for each number and each category. Numbers in ``coded`` are categories.

    Numbers are standardized. A missing one is put at the mean, and has a term of its own.
    """
    blocks = [(sparse.csc_array(np.ones((len(frame), 1))), [ControlTerm(None, CONSTANT)])]
    for name in frame:
        blocks += _blocks(frame[name], name in coded)
    matrix = sparse.hstack([block for block, _ in blocks], format="csc")
    return Terms(matrix, [term for _, own in blocks for term in own], tuple(coded))


def indicators(codes: Codes) -> sparse.csc_array:
    """Give a column for each code."""
    shape = len(codes), int(codes.max(initial=-1)) + 1
    return sparse.csc_array((np.ones(len(codes)), (np.arange(len(codes)), codes)), shape=shape)


def _blocks(column: pd.Series, coded: bool) -> Iterator[tuple[sparse.csc_array, list[ControlTerm]]]:
    name, (codes, values) = str(column.name), cells.categories(column)
    if not coded and cells.is_numeric(column) and len({*values} - {None}) > 2:
        numbers = cells.numbers(column)
        centre, scale = float(np.nanmean(numbers)), float(np.nanstd(numbers)) or 1.0
        line = np.nan_to_num((numbers - centre) / scale)
        yield sparse.csc_array(line[:, None]), [ControlTerm(name, name, None, centre, scale)]
        if (missing := np.isnan(numbers)).any():
            term = ControlTerm(name, f"{name} = {value_text(None)}", "the mean")
            yield sparse.csc_array(1.0 * missing[:, None]), [term]
    elif len(used := np.unique(codes)) > 1:
        base = int(np.bincount(codes).argmax())
        others, against = used[used != base], value_text(values[base])
        terms = [
            ControlTerm(name, f"{name} = {value_text(values[code])}", against) for code in others
        ]
        yield indicators(codes)[:, others], terms
