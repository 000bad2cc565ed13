"""The options of ``learn`` that shape the rules, checked in one place."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from lfitx._engines.choice import ENGINES
from lfitx._errors import InputError, check_choice

ALGORITHMS = ("pride", "gula", "compact")
GULA_SECONDS = 60.0
GULA_RULES = 500_000


@dataclass(frozen=True, kw_only=True)
class Options:
    """See :func:`lfitx.learn` for their meaning."""

    algorithm: str = "pride"
    conflicts: str = "all"
    credit: str = "all"
    max_rules: int | None = None
    max_body: int | None = None
    min_support: int = 0
    heads: Any = None
    smallest: bool = False
    engine: str = "auto"
    time_limit: float | str | None = "auto"
    rule_limit: int | str | None = "auto"
    partial: bool = False
    random_state: int | None = 0

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, ALGORITHMS)
        check_choice("conflicts", self.conflicts, ("all", "majority"))
        check_choice("credit", self.credit, ("all", "first"))
        check_choice("engine", self.engine, ENGINES)
        for name, least in (
            ("max_rules", 1),
            ("max_body", 1),
            ("min_support", 0),
            ("rule_limit", 1),
        ):
            value = getattr(self, name)
            if (value is None and least) or (name == "rule_limit" and value == "auto"):
                continue
            if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
                raise InputError(f"{name} must be a whole number from {least} up, got {value!r}.")
            object.__setattr__(self, name, int(value))
        limit = self.time_limit
        if limit not in (None, "auto") and not (isinstance(limit, Real) and float(limit) > 0):
            raise InputError(f"time_limit must be a number of seconds above 0, got {limit!r}.")
        if self.max_rules is not None and self.algorithm != "compact":
            raise InputError(
                "max_rules is the size of a compact program, so it needs algorithm 'compact'. "
                "To stop an exact one at a number of rules, use rule_limit."
            )
        if self.smallest and self.algorithm != "gula":
            raise InputError("smallest picks from all minimal rules, so it needs algorithm 'gula'.")

    @property
    def seconds(self) -> float | None:
        """The time limit, if there is one. Only GULA, which is exponential, has a default."""
        if self.time_limit == "auto":
            return GULA_SECONDS if self.algorithm == "gula" else None
        if self.time_limit is None or float(self.time_limit) > 10**7:
            return None
        return float(self.time_limit)

    @property
    def most_rules(self) -> int | None:
        """The limit on the number of rules, if there is one."""
        if self.rule_limit == "auto":
            return GULA_RULES if self.algorithm == "gula" else None
        return None if self.rule_limit is None else int(self.rule_limit)
