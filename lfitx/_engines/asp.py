"""Solve the encodings in asp/ with clingo: the only code that imports it.

Python supplies facts, as integers, and never rules. clingo's integers wrap silently at 32 bits,
so callers keep every number and every sum below 2**31. Grounding cannot be interrupted, so they
also bound the instance first.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lfitx._engines.sources import source_folder
from lfitx._errors import EngineError

Fact = tuple[str, *tuple[int, ...]]
"""A predicate's name and its integer arguments."""

_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Solution:
    """The shown atoms of the last answer set, if any, and whether the search ran to its end.

    A finished search proves that an optimization's answer is the best, or that there is none.
    """

    atoms: list[Fact] | None
    finished: bool


def solve(
    encodings: Sequence[str],
    facts: Iterable[Fact],
    *,
    arguments: Sequence[str] = (),
    timeout: float | None = None,
    on_model: Callable[[Any], bool | None] | None = None,
) -> Solution:
    """Ground asp/``encoding``.lp for each of ``encodings`` with the facts, and solve.

    ``on_model``, if given, gets each ``clingo.Model`` in place of ``atoms`` being kept, and stops
    the search by returning False.
    """
    import clingo

    deadline = None if timeout is None else time.monotonic() + timeout
    last: list[Sequence[clingo.Symbol]] = []

    def keep(model: clingo.Model) -> None:
        last[:] = [model.symbols(shown=True)]

    try:
        control = clingo.Control(["--warn=none", *arguments])
        for name in encodings:
            control.load(str(source_folder("asp") / f"{name}.lp"))
        control.add("".join(map(_fact_text, facts)))
        control.ground([("base", [])])
        # A blocking solve would hold Ctrl-C until it ends, and then end Python. Leaving the
        # handle's block cancels the search.
        with control.solve(on_model=on_model or keep, async_=True) as handle:
            while not handle.wait(_POLL_SECONDS):
                if deadline is not None and time.monotonic() >= deadline:
                    handle.cancel()
            result = handle.get()
    except RuntimeError as error:
        raise EngineError(f"clingo failed on {', '.join(encodings)}: {error}") from error
    atoms: list[Fact] | None = None
    if last:
        atoms = sorted((atom.name, *(a.number for a in atom.arguments)) for atom in last[0])
    return Solution(atoms, bool(result.exhausted))


def _fact_text(fact: Fact) -> str:
    name, *numbers = fact
    if any(not -(2**31) < int(number) < 2**31 for number in numbers):
        raise EngineError(f"The fact {fact} does not fit clingo's 32-bit integers.")
    return f"{name}({','.join(map(str, numbers))})." if numbers else f"{name}."
