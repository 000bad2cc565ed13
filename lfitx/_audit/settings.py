"""The options of ``audit``, checked in one place."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from lfitx._discretize.options import check_count, check_seed
from lfitx._errors import InputError
from lfitx._learn.options import Options


@dataclass(frozen=True, kw_only=True)
class Settings:
    """See :func:`lfitx.audit` for their meaning. Column names are text here."""

    target: str | None
    protected: tuple[str, ...]
    favorable: Any
    weight: Any
    baseline: str | None
    truth: str | None
    reference: Any
    ignore: tuple[str, ...]
    keep: tuple[str, ...]
    discretizer: Any
    bins: Any
    credit: str
    min_group: int
    hide_below: int
    redraws: int
    engine: str
    n_jobs: int | None
    random_state: int

    def __post_init__(self) -> None:
        if not self.protected:
            raise InputError("protected must name at least one column.")
        for name, least in (("min_group", 2), ("hide_below", 0), ("redraws", 19)):
            object.__setattr__(self, name, check_count(name, getattr(self, name), least))
        object.__setattr__(self, "random_state", check_seed(self.random_state))
        if self.n_jobs is not None and (not isinstance(self.n_jobs, Integral) or self.n_jobs == 0):
            raise InputError(f"n_jobs must be None, 1 or more, or -1, got {self.n_jobs!r}.")
        needed = 20 * len(self.protected) - 1
        if self.redraws < needed:
            raise InputError(
                f"With {len(self.protected)} protected attributes, {self.redraws} redraws could "
                f"never show a direct effect at the 5% level. Set redraws to {needed} or more."
            )
        self.learning()

    def learning(self) -> Options:
        """Give the options for learning the audited program."""
        return Options(credit=self.credit, engine=self.engine, random_state=self.random_state)
