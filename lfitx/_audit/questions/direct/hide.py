"""Hide the flips of a few people, and round a cut that is one person's number."""

import re
from dataclasses import replace

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import Crowd
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.direct.record import DirectEffect
from lfitx._core.condition import number_text
from lfitx._population.population import Population

_RANGE = re.compile(r"(?:(\S+) < )?(.+) (?:<=|>) (\S+)")


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's direct effect as it is shown."""
    shown = shown_rates(inquiry)
    for name, found in inquiry.report.each(DirectEffect).items():
        direct, flips = found.direct, found.flips
        if flips:
            flips = replace(
                flips, groups=tuple(x for x in flips.groups if shown.shows(name, x.group))
            )
        within = direct.within and _rounded(inquiry.population, direct.within)
        yield name, DirectEffect(direct=replace(direct, within=within), flips=flips)


def _rounded(population: Population, text: str) -> str:
    found = _RANGE.fullmatch(text)
    if not (found and found[2] in population.frame and population.table[found[2]].numeric):
        return text
    crowd = Crowd(population, population.table[found[2]].numbers, slice(None))
    low, high = (x and number_text(crowd.rounded(float(x))) for x in (found[1], found[3]))
    return f"{low} < " * bool(low) + text[found.start(2) : found.start(3)] + high
