"""Run the compact learner on the prolog or the python engine."""

import time
from collections.abc import Sequence

from lfitx._core.progress import track
from lfitx._engines import swipl
from lfitx._engines.compact_mirror import Booster, CompactTask, Voted
from lfitx._engines.terms import Bits, Term


def compact(task: CompactTask, engine: str, deadline: float | None) -> list[Voted]:
    """Give the rules, or raise TimeoutError once ``time.monotonic()`` passes the deadline."""
    rows = max(task.classes).bit_length()
    with track("Learning rules", rows * task.max_rules) as advance:
        if engine == "prolog":
            timeout = None if deadline is None else deadline - time.monotonic()
            arguments = (*_terms(task), swipl.REPORT)
            return swipl.call("compact", "compact", *arguments, advance=advance, timeout=timeout)

        def report(steps: int) -> None:
            advance(steps)
            if deadline is not None and time.monotonic() > deadline:
                raise TimeoutError

        return Booster(task).learn(report)


def parity(task: CompactTask, gains: Sequence[int], engine: str) -> list[Voted]:
    """Give the rules that select (head 0) and refuse (head 1), where each class has a gain."""
    if engine == "prolog":
        table, limits, options = _terms(task)
        return swipl.call("parity", "parity", table, gains, limits, options)
    return Booster(task.costed(gains)).learn(lambda _: None)


def _terms(task: CompactTask) -> tuple[Term, Term, list[Term]]:
    sets = [list(map(Bits, part)) for part in (task.classes, task.weights, task.counts)]
    barred = [Term("barred", head, own) for head, own in enumerate(task.barred) if own]
    return (
        Term("table", [each.term() for each in task.attributes], *sets),
        Term("limits", task.max_rules, task.max_body, task.min_support),
        [Term("unit", task.unit), *barred],
    )
