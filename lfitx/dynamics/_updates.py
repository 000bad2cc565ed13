"""The states that may follow a state."""

import math
from collections.abc import Iterator, Mapping
from itertools import compress, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.bitsets import positions
from lfitx._core.cells import Codes, Value
from lfitx._core.checks import check_choice
from lfitx._core.delays import unrolled
from lfitx._core.errors import InputError, LimitError, listing, warn
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, ballot
from lfitx._core.network import updates_by_vote, variables

UPDATES = ("synchronous", "asynchronous")
MOST_STATES = 100_000


def next_states(
    program: Model, state: Mapping[Any, Any] | pd.Series, *, update: str = "synchronous"
) -> list[dict[str, Value]]:
    """List the states that may follow a state.

    A variable may take any value for which a rule matches. If none does, it keeps its value, with
    a warning. Inputs keep theirs. In a compact program, the vote gives each next value.

    Parameters
    ----------
    program : Program
        Learned from transitions.
    state : dict or Series
        A value for each variable and input. With a delay it also holds earlier values, such as
        ``x[t-1]``, as far back as the rules test that variable.
    update : {"synchronous", "asynchronous"}
        Every variable takes one of its next values at once, or exactly one variable changes. A
        state in which none can change is followed by itself. Under both, each earlier value
        moves one step into the past.
    """
    check_choice("update", update, UPDATES)
    program, memory = unrolled(program)
    pairs = variables(program)
    codes = _codes(program, state)
    now = {f.name: f.labels[code] for f, code in zip(program.schema.features, codes, strict=True)}
    given = given_values(program, np.array([codes], dtype=np.int32))
    choices = {
        feature.name: _values(feature, target, flags[0])
        for (feature, target), flags in zip(pairs, given, strict=True)
    }
    if silent := [name for name, values in choices.items() if not values]:
        warn(f"No rule gives the next value of {listing(silent)} here, so it stays as it is.")
        choices |= {name: [now[name]] for name in silent}
    if update == "asynchronous":
        now |= {name: choices[name][0] for name in memory}
        changes = [(name, x) for name, values in choices.items() for x in values if x != now[name]]
        return [now | {name: value} for name, value in changes] or [now]
    count = math.prod(map(len, choices.values()))
    if count > MOST_STATES:
        raise LimitError(
            f"This state has {count:,} synchronous next states, which passes the limit of "
            f"{MOST_STATES:,}. Learn from more transitions, or use update='asynchronous'."
        )
    return [now | dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def given_values(program: Model, codes: Codes) -> Iterator[NDArray[np.bool_]]:
    """For each target, flag the codes that the rules give it in each line of ``codes``."""
    matcher = Matcher(program.schema, codes)
    for target in program.schema.targets:
        vote = ballot(program, target.name)
        flags = np.zeros((len(matcher.states), target.size), dtype=bool)
        if updates_by_vote(program):
            flags[np.arange(len(flags)), vote.winners(vote.tally(matcher))] = True
        else:
            for rule, code in vote.rules:
                if cover := matcher.cover(rule):
                    flags[positions(cover), code] = True
        yield flags[matcher.states.of_row]


def _codes(program: Model, state: object) -> list[int]:
    if not isinstance(state, Mapping | pd.Series):
        raise InputError(f"state must map each variable to its value, got {type(state).__name__}.")
    given = {str(name): cells.plain(value) for name, value in state.items()}
    absent = [name for name in program.features if name not in given]
    if absent:
        raise InputError(f"The state lacks a value for {listing(absent)}.")
    codes = []
    for feature in program.schema.features:
        (code,) = cells.locate([given[feature.name]], feature.labels)
        if code is None:
            raise InputError(
                f"{feature.name!r} was never seen with the value {given[feature.name]!r}. "
                f"Its values are {listing(feature.labels)}."
            )
        codes.append(code)
    return codes


def _values(feature: Attribute, target: Attribute, flags: NDArray[np.bool_]) -> list[Value]:
    """Give a variable's next values, spelled as its present ones are."""
    values = list(compress(target.labels, flags))
    located = zip(values, cells.locate(values, feature.labels), strict=True)
    return [value if code is None else feature.labels[code] for value, code in located]
