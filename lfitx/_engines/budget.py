"""The time and the rules that a search may still use."""

import math
import time
from dataclasses import dataclass, field
from typing import Literal

Limit = Literal["time", "rules"]

LIMIT_OF_STATUS: tuple[Limit | None, ...] = (None, "time", "rules")
"""What the status in a reply from prolog/lfit/jobs.pl means."""

_ENDLESS = 10**15


@dataclass
class Budget:
    """Searches draw on it, and set ``passed`` when a limit cuts them short."""

    seconds: float | None = None
    rules: int | None = None
    passed: Limit | None = None
    started: float = field(default_factory=time.monotonic)

    @property
    def seconds_left(self) -> float:
        """Infinite without a time limit."""
        if self.seconds is None:
            return math.inf
        return max(self.started + self.seconds - time.monotonic(), 0.0)

    @property
    def rules_left(self) -> int:
        """Very large without a rule limit."""
        return _ENDLESS if self.rules is None else min(self.rules, _ENDLESS)


def microseconds(seconds: float) -> int:
    """Give a time as Prolog takes it."""
    return int(min(seconds * 1e6, _ENDLESS))
