"""Solve the encodings in asp/ with clingo: the only code that imports it.

Python supplies facts, of integers and of our own constants, and never rules.
clingo's integers wrap silently at 32 bits, so callers keep every number and every sum below 2**31.
Grounding cannot be interrupted, so they also bound the instance first.
"""

import math
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from lfitx._core.errors import EngineError
from lfitx._core.sources import source_folder

Fact = tuple[str, *tuple[int, ...]]
"""A predicate's name and its integer arguments."""

SUBSET_MINIMAL = ("0", "--heuristic=Domain", "--enum-mode=domRec")
"""The arguments that list the answers which are minimal in the atoms of ``#heuristic``."""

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
    facts: Iterable[tuple[str, *tuple[int | str, ...]]],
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

    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    control = clingo.Control(["--warn=none", *arguments], logger=lambda code, text: None)
    text = "".join(map(_fact_text, facts))
    last: list[Sequence[clingo.Symbol]] = []
    stopped = threading.Event()

    def found(model: clingo.Model) -> bool:
        if on_model is None:
            last[:] = [model.symbols(shown=True)]
        elif not stopped.is_set() and on_model(model) is False:
            stopped.set()
        return not stopped.is_set()

    def work() -> bool:
        for name in encodings:
            control.load(str(source_folder("asp") / f"{name}.lp"))
        control.add(text)
        control.ground([("base", [])])
        return not stopped.is_set() and bool(control.solve(on_model=found).exhausted)

    # On this thread, clingo would hold Ctrl-C until it ends and then end Python. On another,
    # solving is interrupted at once, and grounding, which cannot be, runs out unwatched.
    pool = ThreadPoolExecutor(1, thread_name_prefix="lfitx-clingo")
    job = pool.submit(work)
    try:
        while not wait([job], _POLL_SECONDS).done and time.monotonic() < deadline:
            pass
        finished = job.done() and job.result()
    except RuntimeError as error:
        raise EngineError(f"clingo failed on {', '.join(encodings)}: {error}") from error
    finally:
        stopped.set()
        if not job.done():
            control.interrupt()
            wait([job], _POLL_SECONDS)
        pool.shutdown(wait=False)
    atoms: list[Fact] | None = None
    if last:
        atoms = sorted((atom.name, *(a.number for a in atom.arguments)) for atom in last[0])
    return Solution(atoms, finished)


def _fact_text(fact: tuple[str, *tuple[int | str, ...]]) -> str:
    name, *numbers = fact
    if any(not -(2**31) < int(number) < 2**31 for number in numbers if not isinstance(number, str)):
        raise EngineError(f"The fact {fact} does not fit clingo's 32-bit integers.")
    return f"{name}({','.join(map(str, numbers))})." if numbers else f"{name}."
