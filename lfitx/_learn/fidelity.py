"""Measure how often a program gives the outcome that a table holds."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._model import Model
from lfitx._model.matching import Matcher
from lfitx._model.model import tally, winners


def agreement(model: Model, frame: pd.DataFrame, target: str) -> NDArray[np.bool_]:
    """Flag the rows whose outcome, or its bin, is the one that the rules vote for."""
    attribute = model._schema.target(target)
    matcher = Matcher(model._schema, model._schema.encode(frame))
    predicted = winners(model, attribute, tally(model, attribute, matcher))
    return predicted[matcher.states.of_row] == attribute.encode(frame)


def share(flags: NDArray[np.bool_], units: NDArray[np.int64]) -> float:
    """Give the flagged rows' share of the weight."""
    return int(units[flags].sum()) / int(units.sum())
