"""Find the rows that each of a policy's rules matches, and those that break it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.bitsets import bitset, intersection, positions
from lfitx._core.cells import Flags
from lfitx._core.condition import Condition
from lfitx._written.policy import Policy, accepts, accepts_numbers, exclusive, spelled


@dataclass(frozen=True)
class Matches:
    """A policy in the table's own spelling, and bitsets of the table's rows.

    ``meeting`` has the rows that meet each condition, and ``covers`` those that each rule matches.
    """

    policy: Policy
    rows: int
    meeting: Mapping[Condition, int]
    covers: tuple[int, ...]

    @cached_property
    def broken(self) -> list[int]:
        """For each rule, the rows that it matches and that lack its outcome."""
        pairs = zip(self.policy.rules, self.covers, strict=True)
        return [cover & ~self.meeting[rule.head] for rule, cover in pairs]

    @cached_property
    def demands(self) -> dict[Condition, int]:
        """For each head, the rows of which some rule demands it."""
        found: dict[Condition, int] = {}
        for rule, cover in zip(self.policy.rules, self.covers, strict=True):
            found[rule.head] = found.get(rule.head, 0) | cover
        return found

    @cached_property
    def contradicted(self) -> int:
        """The rows of which two rules demand what no outcome could give."""
        rows = 0
        for (one, ours), (other, theirs) in combinations(self.demands.items(), 2):
            if one.attribute == other.attribute and ours & theirs and exclusive(one, other):
                rows |= ours & theirs
        return rows

    def flags(self, rows: int) -> Flags:
        """Turn a bitset into a flag for each row."""
        flags = np.zeros(self.rows, dtype=bool)
        flags[positions(rows)] = True
        return flags


def match_policy(policy: Policy, frame: pd.DataFrame) -> Matches:
    """Test every row. The policy's names must be the table's already."""
    meaning: dict[Condition, Condition] = {}
    meeting: dict[Condition, int] = {}
    for name, lines in policy.tests.items():
        if name in policy.hashes:
            found = _on_hash(policy.hashes[name], lines, frame)
        else:
            found = _on_column(frame[name], lines)
        for written, (meant, flags) in found.items():
            meaning[written], meeting[meant] = meant, bitset(flags)
    policy, everyone = policy.respelled(meaning), (1 << len(frame)) - 1
    covers = (intersection(map(meeting.__getitem__, rule.body), everyone) for rule in policy.rules)
    return Matches(policy, len(frame), meeting, tuple(covers))


_Found = dict[Condition, tuple[Condition, Flags]]
"""For each condition as it was written, the one that it means and the rows that meet it."""


def _on_column(column: pd.Series, lines: Mapping[Condition, int]) -> _Found:
    # Listing a million distinct measurements would be slow, so they are compared as numbers.
    measured = column.dtype.kind == "f" and not any(isinstance(c.value, str) for c in lines)
    named = {c: line for c, line in lines.items() if c.op != "in" and not measured}
    found: _Found = {}
    if named:
        codes, values = cells.categories(column)
        meant = spelled(str(column.name), named, values)
        found |= {c: (meant[c], accepts(meant[c], values)[codes]) for c in named}
    if len(named) < len(lines):
        numbers = cells.numbers(column)
        found |= {c: (c, accepts_numbers(c, numbers)) for c in lines if c not in named}
    return found


def _on_hash(attribute: Attribute, lines: Mapping[Condition, int], frame: pd.DataFrame) -> _Found:
    codes = attribute.encode(frame)
    return {c: (c, np.isin(codes, attribute.accepted(c))) for c in lines}
