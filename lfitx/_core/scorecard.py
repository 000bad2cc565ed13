"""Write a compact program as points that a reader can add up."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lfitx._core.condition import value_text
from lfitx._core.model import Model, ballot, describe_body, probabilities
from lfitx._core.text import figure, printable
from lfitx._core.vote import ODDS_PER_VOTE, Ballot

_TOTALS = (-20, -15, -10, -5, 0, 5, 10, 15, 20)


class Scorecard(NamedTuple):
    """One target's card as text. ``chances`` gives the second outcome's chance at some totals.

    Each of ``lines`` holds a rule's points, outcome, support, precision and conditions.
    """

    opening: list[str]
    lines: list[tuple[str, ...]]
    closing: list[str]
    chances: dict[str, str]


def cards(model: Model) -> Iterator[Scorecard]:
    """Give each target's card."""
    for vote in (ballot(model, name) for name in model.targets):
        chances = {}
        if vote.target.size == 2 and not model.origin.repaired_for:
            found = probabilities(model, vote, np.array([(0, total) for total in _TOTALS]))[:, 1]
            chances = {str(total): f"{x:.0%}" for total, x in zip(_TOTALS, found, strict=True)}
        opening, closing = list(_opening(model, vote)), list(_closing(model, vote))
        yield Scorecard(opening, list(_lines(model, vote)), closing, chances)


def scorecard(model: Model) -> list[str]:
    """Give the printed lines of each target's card. Each card opens with an empty line."""
    lines = []
    for card in cards(model):
        table = [("points", "for", "support", "precision", "when"), *card.lines]
        width = max(len(line[1]) for line in table)
        rules = (f"{a:>6}  {b:<{width}}  {c:>7}  {d:>9}  {when}" for a, b, c, d, when in table)
        lines += ["", *card.opening, "", *rules, "", *card.closing]
        if card.chances:
            lines.append("total " + "".join(f"{total:>6}" for total in card.chances))
            lines.append("chance" + "".join(f"{chance:>6}" for chance in card.chances.values()))
    return list(map(printable, lines))


def _opening(model: Model, vote: Ballot) -> Iterator[str]:
    names = [value_text(label) for label in vote.target.labels]
    yield f"Scorecard for {vote.target.name}. Add up the points of every line that a row meets."
    if len(names) == 2:
        least = int(vote.preference[0] == 0)
        yield f"A total of {least} or more gives {names[1]}, and a lower total gives {names[0]}."
        if cutoff := (model.origin.cutoff or {}).get(vote.target.name):
            outcome, chance = value_text(cutoff.outcome), f"{100 * cutoff.probability:g}%"
            yield f"That gives {outcome} wherever its chance is at least {chance}."
    else:
        yield "Keep a total for each outcome. The highest total wins."
        yield f"A tie goes to the first of: {', '.join(names[code] for code in vote.preference)}."


def _lines(model: Model, vote: Ballot) -> Iterator[tuple[str, ...]]:
    signed = vote.target.size == 2
    lines = [(r.vote * (-1 if signed and code == 0 else 1), code, r) for r, code in vote.rules]
    lines.sort(key=lambda line: (bool(line[2].body), 0 if signed else line[1], -line[0]))
    for points, code, rule in lines:
        outcome = printable(value_text(vote.target.labels[code]))
        figures = f"{rule.support:,}", figure(rule.confidence, ".1%")
        yield f"{points:+}", outcome, *figures, describe_body(model, rule)


def _closing(model: Model, vote: Ballot) -> Iterator[str]:
    if model.origin.repaired_for:
        yield "The points were fitted to even out the groups, so a total is no measure of chance."
        return
    odds = model.origin.odds(vote.target.name)
    helped = value_text(vote.target.labels[1]) if vote.target.size == 2 else "its outcome"
    yield f"Each point multiplies the odds of {helped} by {odds}."
    if odds < ODDS_PER_VOTE:
        yield "Chances lean towards the commoner outcomes, but the prediction stays the likeliest."
