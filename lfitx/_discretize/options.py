"""Check the ``discretizer`` and ``bins`` options."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from lfitx._errors import InputError, unknown

METHODS = ("auto", "caim", "hash", "uniform", "quantile", "none")

Bins = int | tuple[float, ...] | None
"""A number of bins, the cuts themselves, or None to leave it to the method."""


def by_column(parameter: str, option: Mapping[Any, Any], columns: Iterable[str]) -> dict[str, Any]:
    """Key a mapping by column names as text, and refuse names that the table lacks."""
    known = list(columns)
    named = {str(name): value for name, value in option.items()}
    for name in named:
        if name not in known:
            raise InputError(f"In {parameter}: {unknown('column', name, known)}")
    return named


def check_count(parameter: str, value: object, least: int = 2) -> int:
    """Refuse anything but a whole number of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{parameter} must be a whole number of at least {least}, got {value!r}.")
    return int(value)


def check_bins(column: str, value: object) -> Bins:
    """Read one column's entry in ``bins``."""
    if value is None:
        return None
    if not isinstance(value, list | tuple | range | np.ndarray | pd.Series | pd.Index):
        return check_count(f"bins for {column!r}, unless it is a list of cuts,", value)
    cuts = list(value)
    if not all(
        isinstance(cut, Real) and not isinstance(cut, bool) and math.isfinite(cut) for cut in cuts
    ) or any(a >= b for a, b in pairwise(cuts)):
        raise InputError(
            f"The cuts of {column!r} must be finite numbers in increasing order, got {cuts!r}. "
            "The outer bins are open, so give only the inner cuts."
        )
    return tuple(float(cut) + 0.0 for cut in cuts)
