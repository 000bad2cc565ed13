"""What PRIDE, GULA and the compact algorithm have in common: their options and two steps."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

from lfitx._core.checks import check_choice, check_count, check_seconds
from lfitx._core.errors import InputError
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._engines.names import ENGINES
from lfitx._learn.fitting import schema_for
from lfitx._program import Program


@dataclass(frozen=True, kw_only=True)
class Learner(ABC):
    """An algorithm with its checked options, which :func:`lfitx.learn` describes."""

    algorithm: ClassVar[str]
    default_seconds: ClassVar[float | None] = None

    conflicts: str = "all"
    credit: str = "all"
    max_rules: int | None = None
    max_body: int | None = None
    min_support: int = 0
    monotone: Any = None
    favorable: Any = None
    heads: Any = None
    smallest: bool = False
    engine: str = "auto"
    time_limit: float | str | None = "auto"
    rule_limit: int | str | None = "auto"
    partial: bool = False
    random_state: int | None = 0

    def __post_init__(self) -> None:
        check_choice("conflicts", self.conflicts, ("all", "majority"))
        check_choice("credit", self.credit, ("all", "first"))
        check_choice("engine", self.engine, ENGINES)
        object.__setattr__(self, "min_support", check_count("min_support", self.min_support, 0))
        for name in ("max_rules", "max_body", "rule_limit"):
            value = getattr(self, name)
            if value is not None and (name, value) != ("rule_limit", "auto"):
                object.__setattr__(self, name, check_count(name, value, 1))
        if self.time_limit != "auto":
            check_seconds(self.time_limit)
        if self.max_rules is not None and self.algorithm != "compact":
            raise InputError(
                "max_rules is the size of a compact program, so it needs algorithm 'compact'. "
                "To stop an exact one at a number of rules, use rule_limit."
            )
        if (self.monotone or self.favorable is not None) and self.algorithm != "compact":
            raise InputError(
                "monotone and favorable need algorithm 'compact'. An exact program must follow "
                "its table, whether or not that is monotone."
            )
        if self.smallest and self.algorithm != "gula":
            raise InputError("smallest picks from all minimal rules, so it needs algorithm 'gula'.")

    @property
    def seconds(self) -> float | None:
        """The time limit, if there is one."""
        return self.default_seconds if self.time_limit == "auto" else check_seconds(self.time_limit)

    def schema(self, table: Table, discretizer: Any, bins: Any, supervisor: object) -> Schema:
        """Fit the attributes that this algorithm writes its rules in."""
        return schema_for(table, discretizer, bins, supervisor, self.random_state)

    @abstractmethod
    def learn(self, table: Table, schema: Schema) -> Program:
        """Learn the rules of each of the schema's targets."""
