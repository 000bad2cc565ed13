"""Sort a policy's exceptions into those in a person's favor and those against."""

import math
from collections import defaultdict
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from lfitx._check.matching import Matches
from lfitx._core import cells
from lfitx._core.bitsets import bitset
from lfitx._core.condition import Condition
from lfitx._population.outcome import Favorable
from lfitx._written.policy import accepts, condition_text

Direction = Literal["against", "in favor"]


class Overrides(NamedTuple):
    """One kind of exception: the rows on which it could be made, and those on which it was.

    ``required`` says what the policy demands of those rows. The direction is None if nobody has
    said which outcome is the good one.
    """

    direction: Direction | None
    required: str
    possible: int
    made: int


def by_demand(matches: Matches) -> list[Overrides]:
    """Give one kind for each outcome that the policy demands."""
    return [
        Overrides(None, condition_text(head), rows, rows & ~matches.meeting[head])
        for head, rows in matches.demands.items()
    ]


def by_direction(matches: Matches, outcomes: pd.Series, favorable: Favorable) -> list[Overrides]:
    """Give the kinds that go each way. A demand that a row could miss either way is in both."""
    sides = _by_amount if favorable.op else _by_value
    found: dict[Direction, list[tuple[Condition, int]]] = defaultdict(list)
    for head, direction, beyond in sides(list(matches.demands), outcomes, favorable):
        found[direction].append((head, beyond))
    kinds = []
    for direction, own in sorted(found.items()):
        possible = made = 0
        for head, beyond in own:
            possible |= matches.demands[head]
            made |= matches.demands[head] & beyond
        required = " or ".join(condition_text(head) for head, _ in own)
        kinds.append(Overrides(direction, required, possible, made))
    return kinds


_Sides = list[tuple[Condition, Direction, int]]
"""A demand, a way to miss it, and the rows whose outcome lies that way."""


def _by_value(heads: list[Condition], outcomes: pd.Series, favorable: Favorable) -> _Sides:
    favored, known = favorable.read(outcomes)
    good, bad = bitset(favored), bitset(known & ~favored)
    values = [*cells.categories(outcomes)[1], *(head.value for head in heads if head.op == "=")]
    is_good, is_outcome = favorable.read(pd.Series(values, dtype=object))
    sides: _Sides = []
    for head in heads:
        permitted = is_good[accepts(head, values) & is_outcome]
        if len(permitted) and permitted.all():
            sides.append((head, "against", bad))
        elif not permitted.any():
            sides.append((head, "in favor", good))
    return sides


def _by_amount(heads: list[Condition], outcomes: pd.Series, favorable: Favorable) -> _Sides:
    numbers = cells.numbers(outcomes)
    ways: tuple[Direction, ...] = ("against", "in favor")
    under, over = ways[::-1] if favorable.lower_is_better else ways
    sides: _Sides = []
    for head in heads:
        low, high = head.low, head.high
        if head.op == "=":
            high = float(cells.numbers(pd.Series([head.value]))[0])
            low = math.nextafter(high, -math.inf)
        if low is not None and not np.isnan(low):
            sides.append((head, under, bitset(numbers <= low)))
        if high is not None and not np.isnan(high):
            sides.append((head, over, bitset(numbers > high)))
    return sides
