"""Measure how often a program gives the outcome that a table holds."""

import numpy as np
from numpy.typing import NDArray

from lfitx._model import Model
from lfitx._model.matching import Matcher
from lfitx._model.model import tally, winners
from lfitx._schema.cells import Codes


def predicted_codes(model: Model, target: str, codes: Codes) -> NDArray[np.intp]:
    """Give the code that the rules vote for on each line of encoded features."""
    attribute = model._schema.target(target)
    matcher = Matcher(model._schema, codes)
    return winners(model, attribute, tally(model, attribute, matcher))[matcher.states.of_row]


def share(flags: NDArray[np.bool_], units: NDArray[np.int64]) -> float:
    """Give the flagged rows' share of the weight."""
    return int(units[flags].sum()) / int(units.sum())
