"""The vote: how the rules that match a row settle on one outcome."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute
from lfitx._core.bitsets import positions
from lfitx._core.matcher import Matcher
from lfitx._core.rule import Rule

Votes = NDArray[np.int64]
"""A line for each state, and a column for each code of the target."""

ODDS_PER_VOTE = 1.21
"""What a vote multiplies a compact program's odds by. Version 0.1.0 stored a lower number."""

_NUDGE = 2.0**-40


class Ballot:
    """All that decides one target. ``rules`` pairs each of its rules with the code of the head.

    The most votes win. The code that comes first in ``preference`` wins a tie, and so it wins
    where no rule votes.
    """

    def __init__(self, target: Attribute, rules: Iterable[Rule], preference: Sequence[int]) -> None:
        code_of = target.head_codes()
        self.target, self.preference = target, list(preference)
        self.rules = [(r, code_of[r.head]) for r in rules if r.head.attribute == target.name]

    def tally(self, matcher: Matcher) -> Votes:
        """Add up the votes in each of the matcher's states."""
        votes = np.zeros((self.target.size, len(matcher.states)), dtype=np.int64)
        for rule, code in self.rules:
            if rule.vote and (cover := matcher.cover(rule)):
                votes[code, positions(cover)] += rule.vote
        return votes.T

    def winners(self, votes: Votes) -> NDArray[np.intp]:
        """Give the winning code for each line of a tally."""
        return np.array(self.preference)[votes[:, self.preference].argmax(axis=1)]

    def standing(self, votes: Votes) -> NDArray[np.intp]:
        """Give the codes from the winner down, for each line of a tally."""
        order = np.argsort(-votes[:, self.preference], axis=1, kind="stable")
        return np.array(self.preference)[order]

    def elect(self, matcher: Matcher) -> NDArray[np.intp]:
        """Give the winning code for each of the matcher's rows."""
        return self.winners(self.tally(matcher))[matcher.states.of_row]

    def scores(self, votes: Votes, odds: float, totals: Sequence[float]) -> NDArray[np.float64]:
        """Give a compact program's log odds of each code against the winner.

        A loser is held just under the winner, so that the highest score breaks a tie as the vote
        does. Where ``odds`` is lower than usual, what it takes off goes to the training ``totals``.
        """
        lines, winners = np.arange(len(votes))[:, None], self.winners(votes)[:, None]
        behind = votes - votes[lines, winners]
        leans = lean(odds, totals)
        scores = np.minimum(behind * math.log(odds) + leans - leans[winners], (behind - 1) * _NUDGE)
        scores[lines, winners] = 0
        return scores


def lean(odds: float, totals: Sequence[float]) -> NDArray[np.float64]:
    """Give what each code's training weight adds to its log odds. At the usual odds it is 0."""
    shares = np.maximum(np.divide(totals, sum(totals) or 1), _NUDGE)
    return (1 - math.log(odds, ODDS_PER_VOTE)) * np.log(shares)
