"""The attributes that cost a row the most points on its way to a wanted outcome."""

from collections import defaultdict
from dataclasses import dataclass, field

from lfitx._analysis.explain.scale import Scale, scale_of
from lfitx._analysis.explain.subject import Subject
from lfitx._core.cells import Value
from lfitx._core.condition import row_text
from lfitx._core.text import printable
from lfitx._core.vote import Ballot
from lfitx._core.yardsticks import MOST_REASONS, yardsticks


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


def reasons(subject: Subject, vote: Ballot, wanted: int, winner: int) -> tuple[Reason, ...]:
    """Rank the attributes by what they take from the wanted outcome's lead over the winner.

    Where no average row is known, or the row trails it in nothing, the comparison is with a row
    that meets every rule for the wanted outcome and none for the winner.
    """
    program = subject.program
    for yardstick in yardsticks(program, vote, wanted, winner):
        losses: dict[str, float] = defaultdict(float)
        for rule, points, share in yardstick:
            unmet = subject.unmet(rule)
            loss = points * (share - (not unmet))
            # A rule that matches does so through all its conditions. One that fails owes it to
            # the unmet ones alone.
            for condition in unmet or rule.body:
                losses[condition.attribute] += loss / len(unmet or rule.body)
        ranked = sorted((-round(loss, 9), name) for name, loss in losses.items() if loss > 1e-9)
        if ranked:
            break
    scale, attribute = scale_of(program, vote), program.schema.attribute
    return tuple(
        Reason(name, -loss, {c: subject.values[c] for c in attribute(name).columns}, scale)
        for loss, name in ranked[:MOST_REASONS]
    )
