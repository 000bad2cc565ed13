"""The sets of states that a system settles in."""

import math
import time
from collections.abc import Iterable
from functools import partial

import numpy as np

from lfitx._core.cells import Value
from lfitx._core.checks import check_choice, check_count, check_seconds
from lfitx._core.delays import unrolled
from lfitx._core.errors import listing, warn
from lfitx._core.model import Model
from lfitx._core.network import variables
from lfitx.dynamics._orbits import Orbits
from lfitx.dynamics._state_graph import MOST_STATES, Space, State, attractors_within
from lfitx.dynamics._updates import UPDATES, given_values

_SHORT = 6
"""Cycles up to this length are listed before the search for longer ones, which may not end."""


class Attractors(list[list[dict[str, Value]]]):
    """A list of attractors, each a list of states, that says whether any may be missing.

    Attributes
    ----------
    complete : bool
        Whether it is proved to hold every attractor that was asked for.
    complete_up_to : int or None
        In a partial answer, every attractor of at most this many states is still there.
    """

    complete_up_to: int | None = None

    @property
    def complete(self) -> bool:
        return self.complete_up_to is None

    def __repr__(self) -> str:
        return super().__repr__() + ("" if self.complete else "  # PARTIAL")


def attractors(
    program: Model,
    update: str = "synchronous",
    *,
    max_length: int | None = None,
    limit: int = 10_000,
    time_limit: float | None = 60.0,
) -> Attractors:
    """List the attractors: the smallest sets of states that the system never leaves.

    A fixed point is an attractor of one state. The smallest attractors come first, and a cycle is
    in the order of its steps. An answer that may lack some comes with a warning, and its
    ``complete`` is False. With a delay, a state also holds the earlier values that the rules need.

    Parameters
    ----------
    program : Program
        Learned from transitions, or read from a .bnet file.
    update : {"synchronous", "asynchronous"}
        As in :func:`next_states`.
    max_length : int, optional
        List only the attractors of at most this many states. 1 gives the fixed points.
    limit : int
        The most attractors to list.
    time_limit : float or None
        The seconds after which the search stops, and gives what it has.

    Examples
    --------
    >>> import pandas as pd, lfitx
    >>> attractors(lfitx.dynamics.learn(pd.DataFrame({"p": [0, 1], "p_next": [1, 0]})))
    [[{'p': 0}, {'p': 1}]]
    """
    check_choice("update", update, UPDATES)
    program, memory = unrolled(program)
    longest = math.inf if max_length is None else check_count("max_length", max_length, 1)
    deadline = time.monotonic() + (check_seconds(time_limit) or math.inf)
    census = _Census(program, memory, update, longest, check_count("limit", limit, 1), deadline)
    reached = census.run()
    found = sorted(census.found.values(), key=lambda states: (len(states), states[0]))
    _warn_of_silence(program, found)
    features = program.schema.features
    result = Attractors(
        [{f.name: f.labels[code] for f, code in zip(features, x, strict=True)} for x in states]
        for states in found
    )
    if reached < longest:
        result.complete_up_to = int(reached)
        warn(f"The list of attractors is PARTIAL. {census.obstacle()} {_assurance(int(reached))}")
    return result


class _Census:
    """Collects attractors, each under its lowest state."""

    def __init__(
        self,
        program: Model,
        memory: set[str],
        update: str,
        longest: float,
        limit: int,
        deadline: float,
    ) -> None:
        self._program, self._update, self._longest = program, update, longest
        self._within = partial(attractors_within, program, update=update, memory=memory)
        self._limit, self._deadline = limit, deadline
        self._is_full = False
        self.found: dict[State, list[State]] = {}

    def run(self) -> float:
        """Search, and give the number of states up to which no attractor is missing."""
        everything = [range(feature.size) for feature in self._program.schema.features]
        if self._longest > 1:
            listed = self._within(everything)
            if listed is not None:
                return next((len(x) - 1 for x in listed if not self._take(x)), math.inf)
        orbits = Orbits(self._program, self._deadline)
        if not orbits.cycles(1, self._take):
            return 0
        if self._longest == 1:
            return 1
        if self._update == "asynchronous" or not orbits.never_forks():
            self._search_traps(orbits)
            return 1
        short = int(min(self._longest, _SHORT))
        for length in range(2, short + 1):
            if not orbits.cycles(length, self._take):
                return length - 1
        if self._longest == math.inf:
            listed_lengths = {len(cycle) for cycle in self.found.values()}
            return math.inf if orbits.other_cycles(listed_lengths, self._take) else short
        lengths = range(short + 1, int(self._longest) + 1)
        return next((n - 1 for n in lengths if not orbits.cycles(n, self._take)), self._longest)

    def obstacle(self) -> str:
        """Say why the search was not complete."""
        if self._is_full:
            return f"There are more than {self._limit:,}: raise limit."
        if time.monotonic() >= self._deadline:
            return "The search ran out of time: raise time_limit, or set max_length."
        return (
            f"The system is too large to list its states (the limit is {MOST_STATES:,}) or to "
            "search them all. Ask for the fixed points alone with max_length=1."
        )

    def _search_traps(self, orbits: Orbits) -> None:
        """Each minimal trap space holds an attractor, though some attractors lie in none."""
        spaces: list[Space] = []

        def keep(space: Space) -> bool:
            if 1 < math.prod(map(len, space)) <= MOST_STATES:
                spaces.append(space)
            return len(spaces) <= self._limit

        orbits.traps(keep)
        for space in list(spaces):
            if self._is_full or time.monotonic() >= self._deadline:
                return
            all(map(self._take, self._within(space) or ()))

    def _take(self, states: list[State]) -> bool:
        first = states.index(min(states))
        if len(states) <= self._longest and states[first] not in self.found:
            self._is_full = len(self.found) == self._limit
            if not self._is_full:
                self.found[states[first]] = states[first:] + states[:first]
        return not self._is_full


def _assurance(reached: int) -> str:
    if reached > 1:
        return f"It holds every attractor of up to {reached:,} states."
    return "It holds every fixed point." if reached else "Even fixed points may be missing."


def _warn_of_silence(program: Model, found: Iterable[list[State]]) -> None:
    if states := [state for each in found for state in each]:
        given = given_values(program, np.array(states, dtype=np.int32))
        pairs = zip(variables(program), given, strict=True)
        if silent := [feature.name for (feature, _), flags in pairs if not flags.any(axis=1).all()]:
            warn(
                f"In some states of these attractors, no rule gives the next value of "
                f"{listing(silent)}. It is taken to stay as it is, which may be wrong."
            )
