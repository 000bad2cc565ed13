"""Write a compact program as points that a reader can add up."""

from collections.abc import Iterator

import numpy as np

from lfitx._core.condition import value_text
from lfitx._core.model import Model, ballot, describe_body, probabilities
from lfitx._core.text import figure, printable
from lfitx._core.vote import ODDS_PER_VOTE, Ballot

_TOTALS = (-20, -15, -10, -5, 0, 5, 10, 15, 20)


def scorecard(model: Model) -> list[str]:
    """Give the lines of each target's card. Each card opens with an empty line."""
    cards = (_card(model, ballot(model, name)) for name in model.targets)
    return [printable(line) for card in cards for line in card]


def _card(model: Model, vote: Ballot) -> Iterator[str]:
    names = [value_text(label) for label in vote.target.labels]
    signed = len(names) == 2
    yield ""
    yield f"Scorecard for {vote.target.name}. Add up the points of every line that a row meets."
    if signed:
        least = int(vote.preference[0] == 0)
        yield f"A total of {least} or more gives {names[1]}, and a lower total gives {names[0]}."
        if cutoff := (model.origin.cutoff or {}).get(vote.target.name):
            outcome, chance = value_text(cutoff.outcome), f"{100 * cutoff.probability:g}%"
            yield f"That gives {outcome} wherever its chance is at least {chance}."
    else:
        yield "Keep a total for each outcome. The highest total wins."
        yield f"A tie goes to the first of: {', '.join(names[code] for code in vote.preference)}."
    yield ""
    width = max(len("for"), *(len(printable(names[code])) for _, code in vote.rules), 0)
    yield f"points  {'for':<{width}}  support  precision  when"
    lines = [(r.vote * (-1 if signed and code == 0 else 1), code, r) for r, code in vote.rules]
    lines.sort(key=lambda line: (bool(line[2].body), 0 if signed else line[1], -line[0]))
    for points, code, rule in lines:
        figures = f"{rule.support:>7,}  {figure(rule.confidence, '.1%'):>9}"
        outcome = f"{printable(names[code]):<{width}}"
        yield f"{points:>+6}  {outcome}  {figures}  {describe_body(model, rule)}"
    yield ""
    if model.origin.repaired_for:
        yield "The points were fitted to even out the groups, so a total is no measure of chance."
        return
    odds = model.origin.odds(vote.target.name)
    helped = names[1] if signed else "its outcome"
    yield f"Each point multiplies the odds of {helped} by {odds}."
    if odds < ODDS_PER_VOTE:
        yield "Chances lean towards the commoner outcomes, but the prediction stays the likeliest."
    if signed:
        chances = probabilities(model, vote, np.array([(0, total) for total in _TOTALS]))[:, 1]
        yield "total " + "".join(f"{total:>6}" for total in _TOTALS)
        yield "chance" + "".join(f"{chance:>6.0%}" for chance in chances)
