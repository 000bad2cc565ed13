"""The options of ``audit``, checked in one place."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core.checks import check_count, check_jobs, check_seed, names_of
from lfitx._core.errors import InputError
from lfitx._core.model import Model
from lfitx._core.names import find_column, find_columns, matches
from lfitx._learn.exact import Pride
from lfitx._population.labels import Labels

_ROLES = {
    "target": "the target",
    "protected": "protected",
    "baseline": "the baseline",
    "truth": "the truth",
    "weight": "the weight",
    "count": "the count",
    "person": "the person",
    "stages": "a stage",
    "components": "a component",
    "by": "the strata",
    "controls": "a control",
    "ignore": "ignored",
}
_MAY_SHARE = {("baseline", "truth"), ("protected", "controls"), ("by", "controls")} | {
    (role, "ignore") for role in _ROLES if role not in ("protected", "by", "controls")
}

MOST_REDRAWS = 100_000


@dataclass(frozen=True, kw_only=True)
class Settings:
    """See :func:`lfitx.audit` for their meaning. Column names are text here."""

    target: str | None
    protected: tuple[str, ...]
    favorable: Any = None
    weight: Any = None
    baseline: str | None = None
    truth: str | None = None
    truth_favorable: Any = None
    reference: Any = None
    by: tuple[str, ...] = ()
    controls: tuple[str, ...] | None = None
    stages: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    count: str | None = None
    person: str | None = None
    unknown: Any = ()
    labels: Labels = field(default_factory=dict)
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    discretizer: Any = "auto"
    bins: Any = None
    credit: str = "all"
    check_rules: bool = False
    min_group: int = 30
    min_share: float = 0
    hide_below: int = 5
    redraws: int = 199
    engine: str = "auto"
    n_jobs: int | None = None
    random_state: int = 0

    def __post_init__(self) -> None:
        if not self.protected:
            raise InputError("protected must name at least one column.")
        for name, least in (("min_group", 2), ("hide_below", 0), ("redraws", 19)):
            object.__setattr__(self, name, check_count(name, getattr(self, name), least))
        object.__setattr__(self, "random_state", check_seed(self.random_state))
        check_jobs(self.n_jobs)
        share: object = self.min_share
        if not (isinstance(share, Real) and 0 <= float(share) < 0.5):
            raise InputError(
                "min_share (--min-share) is a share of the rows, from 0 to under 0.5, such as "
                f"0.02 for 2%. Got {share!r}."
            )
        if self.count is not None and self.person is not None:
            raise InputError(
                "Give count (--count) or person (--person), not both: a row that stands for "
                "several people has no one person's id."
            )
        if self.redraws > MOST_REDRAWS:
            raise InputError(f"redraws can be at most {MOST_REDRAWS:,}, got {self.redraws:,}.")
        needed = 20 * len(self.protected) - 1
        if self.redraws < needed:
            raise InputError(
                f"With {len(self.protected)} protected attributes, {self.redraws} redraws could "
                f"never show a direct effect at the 5% level. Set redraws to {needed} or more."
            )
        self.learner()

    def learner(self) -> Pride:
        """Give the learner of the audited program."""
        return Pride(credit=self.credit, engine=self.engine, random_state=self.random_state)

    def columns(self, option: str) -> tuple[str, ...]:
        """Give the columns that an option names. Weights given as numbers name none."""
        value = getattr(self, option)
        return () if option == "weight" and np.ndim(value) else names_of(value)

    def bins_given(self, name: str) -> bool:
        """Tell whether the user said how to cut a column."""
        options = (self.bins, self.discretizer)
        named = [key for option in options if isinstance(option, Mapping) for key in option]
        return isinstance(self.discretizer, Model) or any(matches(names_of(named), [name]).values())

    def spelled(self, columns: Iterable[str], *, decided: bool) -> "Settings":
        """Spell each name as the table does, and refuse together all those that it lacks.

        Where a model has ``decided``, the target need not be in the table.
        """
        known, options = list(columns), [*_ROLES, "keep"]
        if decided and not any(matches(self.columns("target"), known).values()):
            options.remove("target")
        find_columns([name for option in options for name in self.columns(option)], known)
        changes: dict[str, Any] = {}
        for option in filter(self.columns, options):
            names = find_columns(self.columns(option), known)
            changes[option] = names if isinstance(getattr(self, option), tuple) else names[0]
        attribute = partial(find_column, columns=changes["protected"], what="protected attribute")
        for option in ("reference", "unknown"):
            if isinstance(given := getattr(self, option), Mapping):
                changes[option] = {
                    name if name is None else attribute(name): value
                    for name, value in given.items()
                }
        grouping = [*changes["protected"], *changes.get("by", ())]
        changes["labels"] = {
            find_column(name, grouping, what="protected attribute or column of by"): names
            for name, names in self.labels.items()
        }
        return replace(self, **changes)

    def check_roles(self) -> None:
        """Refuse a column that is given two roles."""
        for first, second in combinations(_ROLES, 2):
            shared = [name for name in self.columns(first) if name in self.columns(second)]
            if shared and (first, second) not in _MAY_SHARE:
                raise InputError(
                    f"Column {shared[0]!r} cannot be both {_ROLES[first]} and {_ROLES[second]}."
                )


def column_names(role: str, names: Any) -> tuple[str, ...]:
    """Read an option that takes the names of columns, and refuse their cells in place of them."""
    cells = isinstance(names, pd.Series) and (names.name is not None or not names.is_unique)
    if cells or isinstance(names, Mapping) or hasattr(names, "columns"):
        raise InputError(
            f"{role} takes the names of columns, not their values, but got a "
            f"{type(names).__name__}. Add the values to the table, and name that column."
        )
    return names_of(names)


def one_column(role: str, name: Any) -> str | None:
    """Read an option that takes the name of one column, or None."""
    if np.ndim(name) and np.shape(name) != (1,):
        raise InputError(f"{role} must be the name of one column of the table.")
    return next(iter(column_names(role, name)), None)
