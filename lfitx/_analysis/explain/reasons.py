"""The attributes that cost a row the most points on its way to a wanted outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from lfitx._analysis.explain.scale import Scale, scale_of
from lfitx._analysis.explain.subject import Subject
from lfitx._core.cells import Floats, Value
from lfitx._core.condition import row_text
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, ballot, match_rows
from lfitx._core.outcomes import wanted_code
from lfitx._core.text import printable
from lfitx._core.vote import Ballot
from lfitx._core.yardsticks import MOST_REASONS, Yardstick, yardsticks

_MOST_CELLS = 2**21  # Of the rules' conditions times the states, at one time.


@dataclass(frozen=True)
class Reason:
    """One attribute that counts against the wanted outcome.

    Attributes
    ----------
    attribute : str
    points : float
        The votes that it costs the row, beside the average training row with the wanted outcome.
    values : dict
        The row's own cell in the attribute's column, or in each column of a group.
    """

    attribute: str
    points: float
    values: dict[str, Value]
    _scale: Scale = field(default=Scale(), compare=False, repr=False)

    def __str__(self) -> str:
        points = f"{self.points:,.1f}" if self._scale.unit == 1 else self._scale.number(self.points)
        return printable(f"{row_text(self.values)} costs {points} points")


def reasons(
    program: Model, /, frame: pd.DataFrame, to: Any = None, *, target: str | None = None
) -> pd.DataFrame:
    """Name the attributes that kept each row from an outcome, as :meth:`why` does for one row.

    The result has the index of ``frame``, and the columns ``reason_1`` to ``reason_4``. The first
    is the attribute that cost the most points. A row with fewer reasons has empty cells.

    Parameters
    ----------
    frame : DataFrame
        Raw rows.
    to : optional
        The outcome that was hoped for. A row that gets it has no reasons. By default it is each
        row's runner-up.
    target : name, optional
        Needed when the program has several.

    Examples
    --------
    >>> import pandas as pd, lfitx
    >>> frame = pd.DataFrame({"sky": ["sun", "rain", "rain"], "walk": ["yes", "no", "no"]})
    >>> lfitx.learn(frame, "walk").reasons(frame, to="yes")["reason_1"].tolist()
    [None, 'sky', 'sky']
    """
    frame, vote = program.schema.rows(frame), ballot(program, target)
    hoped = None if to is None else wanted_code(vote.target, to)
    matcher = match_rows(program, frame)
    standing = vote.standing(vote.tally(matcher))
    wanted = standing[:, :2][:, -1] if hoped is None else hoped
    contests = wanted * vote.target.size + standing[:, 0]
    places = np.full((len(matcher.states), MOST_REASONS), -1)
    for contest in np.unique(contests).tolist():
        loser, winner = divmod(contest, vote.target.size)
        if loser != winner:
            states = np.flatnonzero(contests == contest)
            ranked = _ranked(_losses(program, vote, matcher, states, loser, winner))
            places[states, : ranked.shape[1]] = ranked
    names = np.array([*_names(matcher), None], dtype=object)
    columns = [f"reason_{rank}" for rank in range(1, MOST_REASONS + 1)]
    return pd.DataFrame(names[places[matcher.states.of_row]], frame.index, columns, dtype=object)


def row_reasons(subject: Subject, vote: Ballot, wanted: int, winner: int) -> tuple[Reason, ...]:
    """Give one row's reasons, with their points and the row's own values."""
    program, names = subject.program, _names(subject.matcher)
    losses = _losses(program, vote, subject.matcher, np.arange(1), wanted, winner)
    found = [(names[at], float(losses[0, at])) for at in _ranked(losses)[0] if at >= 0]
    scale, attribute = scale_of(program, vote), program.schema.attribute
    return tuple(
        Reason(name, loss, {c: subject.values[c] for c in attribute(name).columns}, scale)
        for name, loss in found
    )


def _names(matcher: Matcher) -> list[str]:
    return sorted(feature.name for feature in matcher.schema.features)


def _ranked(losses: Floats) -> NDArray[np.intp]:
    """Give the places of each line's largest losses, and -1 where it has no more."""
    order = np.argsort(-losses, axis=1, kind="stable")[:, :MOST_REASONS]
    return np.where(np.take_along_axis(losses, order, axis=1) > 0, order, -1)


def _losses(
    program: Model,
    vote: Ballot,
    matcher: Matcher,
    states: NDArray[np.intp],
    wanted: int,
    winner: int,
) -> Floats:
    """Give what each attribute takes from the wanted outcome's lead, with a line for each state.

    Where no average row is known, or a state trails it in nothing, the comparison is with a row
    that meets every rule for the wanted outcome and none for the winner.
    """
    losses = np.zeros((len(states), len(matcher.schema.features)))
    for yardstick in yardsticks(program, vote, wanted, winner):
        left = np.flatnonzero((losses <= 0).all(axis=1))
        if yardstick and len(left):
            parts = _partial_losses(yardstick, matcher, states[left])
            losses[left] = reduce(np.add, parts).T.round(9)
    return losses


def _partial_losses(
    yardstick: Yardstick, matcher: Matcher, states: NDArray[np.intp]
) -> Iterator[Floats]:
    """Give the losses from some rules of one length at a time, with a line for each attribute."""
    names = _names(matcher)
    conditions = list(dict.fromkeys(c for rule, _, _ in yardstick for c in rule.body))
    number = {condition: at for at, condition in enumerate(conditions)}
    owners = np.array([names.index(condition.attribute) for condition in conditions])
    fails = np.array([~matcher.meets(condition)[states] for condition in conditions])
    by_length = sorted(yardstick, key=lambda line: len(line[0].body))
    for length, lines in groupby(by_length, key=lambda line: len(line[0].body)):
        alike, most = list(lines), max(_MOST_CELLS // (length * len(states)), 1)
        for start in range(0, len(alike), most):
            rules, points, shares = zip(*alike[start : start + most], strict=True)
            bodies = np.array([[number[c] for c in rule.body] for rule in rules])
            unmet = fails[bodies]
            matched = ~unmet.any(axis=1)
            loss = np.array(points)[:, None] * (np.array(shares)[:, None] - matched)
            # A rule that matches does so through all its conditions. One that fails owes it to
            # the unmet ones alone.
            blamed = unmet | matched[:, None]
            parts = blamed * (loss / blamed.sum(axis=1))[:, None]
            shape, places = (len(names), bodies.size), np.arange(bodies.size)
            adder = sparse.csr_array(
                (np.ones(bodies.size), (owners[bodies.ravel()], places)), shape
            )
            yield adder @ parts.reshape(bodies.size, -1)
