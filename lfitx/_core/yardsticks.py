"""What a row is compared with, to say which attributes cost it a wanted outcome."""

from lfitx._core.model import Model, summary
from lfitx._core.rule import Rule
from lfitx._core.vote import Ballot

MOST_REASONS = 4

Yardstick = list[tuple[Rule, int, float]]
"""Each rule that bears on the lead of the wanted outcome over the winner, with the points that it
adds to that lead, and the share of the compared rows that it matches."""


def yardsticks(model: Model, vote: Ballot, wanted: int, winner: int) -> list[Yardstick]:
    """Give the comparisons to try, in order, until a row trails one in some attribute.

    The first is the average training row with the wanted outcome, if that is known. The last is a
    row that meets every rule for the wanted outcome and none for the winner.
    """
    totals = summary(model, vote.target).totals
    rules = [(r, code) for r, code in vote.rules if code in (wanted, winner) and r.vote and r.body]
    signed = [(r, code, r.vote if code == wanted else -r.vote) for r, code in rules]
    best = [(rule, points, float(points > 0)) for rule, _, points in signed]
    if not (
        all(r.confidence for r, _ in rules) and model.origin.credit != "first" and totals[wanted]
    ):
        return [best]
    return [[(r, points, _share(r, code, wanted, totals)) for r, code, points in signed], best]


def _share(rule: Rule, head: int, wanted: int, totals: tuple[float, ...]) -> float:
    """Give the share of the wanted outcome's training weight that a rule matched.

    A rule stores only what it matched with its own head and without it. With three outcomes or
    more, the second figure is spread evenly over the rows of the other outcomes.
    """
    if head == wanted:
        return rule.weight / totals[wanted]
    others = sum(total for code, total in enumerate(totals) if code != head)
    return (rule.weight / (rule.confidence or 1) - rule.weight) / others
