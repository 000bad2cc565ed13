"""Turn the ``discretizer`` and ``bins`` options into a fitted schema."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from lfitx._discretize.columns import (
    FEW_VALUES,
    Training,
    fit_categories,
    fit_column,
    fit_numbers,
)
from lfitx._discretize.options import METHODS, Bins, by_column, check_bins, check_count
from lfitx._discretize.tally import Integers
from lfitx._errors import InputError, check_choice, unknown
from lfitx._schema import Attribute, Schema, cells

TARGET_BINS = 4

_log = logging.getLogger(__name__)


def fit_schema(
    frame: pd.DataFrame,
    *,
    features: Sequence[str],
    targets: Sequence[str],
    weights: Integers | None,
    discretizer: Any = "auto",
    bins: Any = None,
    supervisor: str | None = None,
    random_state: int | None = 0,
) -> Schema:
    """Fit an attribute to each feature and each target.

    A bare ``discretizer`` or ``bins`` applies to the numeric features. A mapping applies to the
    columns that it names, targets included. ``supervisor`` is the target that guides the cuts.
    """
    methods, counts = {}, {}
    if isinstance(discretizer, Mapping):
        methods, discretizer = by_column("discretizer", discretizer, frame.columns), "auto"
    if isinstance(bins, Mapping):
        named = by_column("bins", bins, frame.columns)
        counts, bins = {name: check_bins(name, value) for name, value in named.items()}, None
    elif bins is not None:
        bins = check_count("bins, unless it maps columns to numbers or cuts,", bins)
    for method in (discretizer, *methods.values()):
        check_choice("discretizer", method, METHODS)
    if supervisor is None and len(targets) == 1:
        supervisor = targets[0]
    if supervisor is not None and supervisor not in targets:
        raise unknown("target", supervisor, targets)

    training = Training(frame, weights, random_state=random_state)
    heads = tuple(
        _fit_target(training, name, methods.get(name, "auto"), counts.get(name)) for name in targets
    )
    training = replace(training, targets=heads)
    if supervisor is not None:
        training = replace(training, classes=heads[list(targets).index(supervisor)].encode(frame))
    elif "caim" in (discretizer, *methods.values()):
        _log.info("CAIM follows one target and there are several, so k-means makes the cuts.")

    def fit(name: str) -> Attribute:
        method = methods.get(name, discretizer)
        if counts.get(name) is not None:
            return _fit_named(training, name, method, counts[name])
        if methods.get(name, "auto") not in ("auto", "none"):
            return _fit_named(training, name, method, bins)
        return fit_column(training, name, method, bins)

    return Schema(tuple(fit(name) for name in features), heads)


def _fit_named(training: Training, name: str, method: str, bins: Bins) -> Attribute:
    """Cut a column that the user asked for by name, so that text in it is an error."""
    if method == "none" and isinstance(bins, int):
        raise InputError(
            f"bins asks for {bins} bins of {name!r}, but its discretizer is 'none'. "
            "Choose another discretizer, or give the cuts themselves."
        )
    return fit_numbers(training, name, method, bins)


def _fit_target(training: Training, name: str, method: str, bins: Bins) -> Attribute:
    series = training.frame[name]
    if method == "caim":
        raise InputError(
            f"CAIM needs classes to follow, so it cannot cut the target {name!r}. "
            "Use 'hash', 'uniform' or 'quantile' for it."
        )
    if bins is None and (
        method == "none"
        or (method == "auto" and (not cells.is_numeric(series) or series.nunique() <= FEW_VALUES))
    ):
        return fit_categories(series)
    method = "hash" if method == "auto" else method
    return _fit_named(training, name, method, TARGET_BINS if bins is None else bins)
