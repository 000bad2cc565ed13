"""Run a balance search on a raw table, and word its messages for the command line."""

import logging
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairsample import BalanceSearch
from lfitx._balance.encoding import encode
from lfitx._balance.models import CLASSIFIERS
from lfitx._core import cells, progress
from lfitx._core.checks import check_choice
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.names import find_column, find_columns
from lfitx._core.source import TableSource, source_of
from lfitx._core.table import Table
from lfitx._learn.roles import check_outcomes, prepare

_logger = logging.getLogger(__name__)

_FLAGS = {
    'strategy="guided"': "--strategy guided",
    'size="largest"': "--size largest",
    "out privileged": "out --privileged",
    "n_draws": "--draws",
    "random_state": "--seed",
}
_OPTIONS = re.compile(r"\b(tune_threshold|gamma_max|min_ratio|di_label|fine_step)\b(=True|=)?")


@dataclass(frozen=True)
class Balancing:
    """A finished search, with the raw table and the matrix that its models read.

    ``point`` is the one that the user chose in the winner's place, if any.
    """

    table: Table
    protected: tuple[str, ...]
    roles: str
    model: str
    matrix: Any
    search: BalanceSearch
    source: TableSource
    point: int | None


def balance(
    frame: pd.DataFrame,
    *,
    target: str,
    protected: Sequence[str],
    privileged: Sequence[str] = (),
    favorable: str,
    model: str,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    point: int | None = None,
    random_state: int,
    **options: Any,
) -> Balancing:
    """Search, and fit the winner or ``point``. ``options`` are those of ``BalanceSearch``."""
    check_choice("--model", model, list(CLASSIFIERS))
    target, protected = find_column(target, frame.columns), find_columns(protected, frame.columns)
    if target in protected:
        raise InputError(f"Column {target!r} cannot be both the target and protected.")
    source = source_of(frame)
    table = prepare(frame, target, ignore=ignore, keep=keep)
    y = _labels(table.frame[target])
    groups = {name: cells.column(table.frame, name) for name in protected}
    classifier = CLASSIFIERS[model]
    search = BalanceSearch(
        classifier.estimator,
        privileged=list(privileged) or None,
        favorable=favorable,
        random_state=random_state,
        progress=progress.track,
        **options,
    )
    with _own_errors():
        plan = search.plan(y, sensitive_features=groups)
    # Every group is listed, so that a stray value does not go unseen.
    others = listing(group for group in plan.groups if group not in plan.privileged)
    roles = f"Groups: {others}."
    if privileged:
        roles = f"Privileged: {listing(plan.privileged)}. Unprivileged: {others}."
    _logger.info(roles)
    check_outcomes(table)
    for note in plan.notes:
        warn(note)
    features = table.frame[list(table.features)]
    matrix = encode(features, plan.splits["train"], allow_sparse=classifier.likes_sparse)
    with _own_errors(), warnings.catch_warnings():
        # The search's warnings name Python options. They are given below, with flags instead.
        warnings.filterwarnings("ignore", category=UserWarning, module=re.escape(__name__))
        search.fit(matrix, y, sensitive_features=groups)
        if point is not None:
            search.refit(matrix, y, sensitive_features=groups, point=point)
    for note in search.notes_[len(plan.notes) :]:
        warn(with_flags(note))
    return Balancing(table, tuple(groups), roles, classifier.title, matrix, search, source, point)


def with_flags(message: str) -> str:
    """Spell fairsample's options as the command line does."""
    message = re.sub("|".join(_FLAGS), lambda match: _FLAGS[match[0]], message)
    return _OPTIONS.sub(lambda m: "--" + m[1].replace("_", "-") + " " * (m[2] == "="), message)


def _labels(column: pd.Series) -> pd.Series:
    """Give labels that scikit-learn takes for classes, which fractions are not."""
    codes, values = cells.categories(column)
    labels = [str(value) if isinstance(value, float) else value for value in values]
    return pd.Series(labels, dtype=object).take(codes).set_axis(column.index)


@contextmanager
def _own_errors() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise InputError(with_flags(str(error))) from error
