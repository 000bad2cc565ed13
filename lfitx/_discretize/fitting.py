"""Turn the ``discretizer`` and ``bins`` options into a fitted schema."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lfitx._core.attributes import Attribute
from lfitx._core.cells import Codes
from lfitx._core.checks import check_count
from lfitx._core.errors import InputError
from lfitx._core.limits import check_categories
from lfitx._core.names import find_column
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._discretize.columns import Training, fit_categories, fit_column, fit_numbers
from lfitx._discretize.foreign import fit_foreign
from lfitx._discretize.options import Bins, by_column, check_bins, check_method, rest_of

TARGET_BINS = 4

_log = logging.getLogger(__name__)


def fit_schema(
    table: Table,
    discretizer: Any = "auto",
    bins: Any = None,
    *,
    supervisor: str | None = None,
    random_state: int | None = 0,
) -> Schema:
    """Fit attributes to a table's features and to its targets.

    A bare ``discretizer`` or ``bins`` applies to the numeric features. A mapping applies to the
    columns that it names, targets included. ``supervisor`` is the target that guides the cuts.

    A transformer with a method ``_fit_attributes(training, columns)`` gets all of its columns at
    once, and may group them or leave some out.
    """
    methods: dict[str, Any] = {}
    counts: dict[str, Bins] = {}
    if isinstance(discretizer, Mapping):
        methods = by_column("discretizer", discretizer, table.frame.columns)
        discretizer = rest_of(discretizer) or "auto"
    if isinstance(bins, Mapping):
        named = by_column("bins", bins, table.frame.columns)
        counts = {name: check_bins(name, value) for name, value in named.items()}
        bins = rest_of(bins)
    if bins is not None:
        bins = check_count("bins, unless it maps columns to numbers or cuts,", bins)
    for method in (discretizer, *methods.values()):
        check_method(method)
    choices = {name: (methods.get(name, "auto"), counts.get(name)) for name in table.targets}
    training = with_targets(Training(table, random_state=random_state), choices, supervisor)
    if training.classes is None and "caim" in (discretizer, *methods.values()):
        _log.info("CAIM follows one target and there are several, so k-means makes the cuts.")

    fitted: list[Attribute] = []
    shared: dict[int, tuple[Any, list[str]]] = {}
    for name in table.features:
        method, count = methods.get(name, discretizer), counts.get(name)
        if count is not None or (isinstance(method, str) and _asks_for_cuts(methods.get(name))):
            fitted.append(_fit_named(training, name, method, bins if count is None else count))
        elif isinstance(method, str):
            fitted.append(fit_column(training, name, method, bins))
        else:
            shared.setdefault(id(method), (method, []))[1].append(name)
    if bins is not None and not isinstance(discretizer, str):
        raise _bins_for_transformer(discretizer)
    others = tuple(fitted)
    for transformer, names in shared.values():
        fitted += _fit_transformer(replace(training, others=others), names, transformer)
    check_categories({one.name: one.size for one in [*fitted, *training.targets]})
    return Schema(in_column_order(fitted, table.features), training.targets)


def with_targets(
    training: Training, choices: Mapping[str, tuple[Any, Bins]], supervisor: str | None = None
) -> Training:
    """Fit each target by its method and bins, and code the one that guides the cuts."""
    if supervisor is None and len(choices) == 1:
        (supervisor,) = choices
    if supervisor is not None:
        supervisor = find_column(supervisor, choices, "target")
    fitted = {name: _fit_target(training, name, *choice) for name, choice in choices.items()}
    return replace(
        training,
        targets=tuple(target for target, _ in fitted.values()),
        classes=None if supervisor is None else fitted[supervisor][1],
    )


def in_column_order(attributes: list[Attribute], columns: Sequence[str]) -> tuple[Attribute, ...]:
    """Put each attribute in the place of its first column."""
    place = {name: index for index, name in enumerate(columns)}
    return tuple(sorted(attributes, key=lambda one: min(place[name] for name in one.columns)))


def _asks_for_cuts(method: Any) -> bool:
    return method not in (None, "auto", "none")


def _fit_named(training: Training, name: str, method: Any, bins: Bins) -> Attribute:
    """Cut a column that the user asked for by name, so that text in it is an error."""
    if isinstance(bins, int) and not isinstance(method, str):
        raise _bins_for_transformer(method)
    if isinstance(bins, int) and method == "none":
        raise InputError(
            f"bins asks for {bins} bins of {name!r}, but its discretizer is 'none'. "
            "Choose another discretizer, or give the cuts themselves."
        )
    return fit_numbers(training, name, method if isinstance(method, str) else "auto", bins)


def _fit_transformer(training: Training, names: list[str], transformer: Any) -> list[Attribute]:
    if hasattr(transformer, "_fit_attributes"):
        return list(transformer._fit_attributes(training, names))
    return [fit_foreign(training, name, transformer) for name in names]


def _fit_target(training: Training, name: str, method: Any, bins: Bins) -> tuple[Attribute, Codes]:
    column = training.table[name]
    if method == "caim":
        raise InputError(
            f"CAIM needs classes to follow, so it cannot cut the target {name!r}. "
            "Use 'hash', 'uniform' or 'quantile' for it."
        )
    if bins is None and (method == "none" or (method == "auto" and not column.is_score)):
        return fit_categories(column), column.codes
    if bins is None and not isinstance(method, str):
        fitted = _fit_transformer(training, [name], method)
        if [attribute.name for attribute in fitted] != [name]:
            raise InputError(f"{type(method).__name__} does not keep the target {name!r} as it is.")
        (target,) = fitted
    else:
        method = "hash" if method == "auto" else method
        target = _fit_named(training, name, method, TARGET_BINS if bins is None else bins)
    return target, target.encode(training.table.frame)


def _bins_for_transformer(transformer: Any) -> InputError:
    return InputError(
        f"A number in bins does not reach {type(transformer).__name__}. "
        "Set the number of bins on the transformer itself."
    )
