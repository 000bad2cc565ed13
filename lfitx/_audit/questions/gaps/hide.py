"""Hide the gap of a group whose own figure is hidden."""

from dataclasses import replace

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_effects
from lfitx._audit.questions.gaps.record import Gap, Gaps
from lfitx._population.population import Population


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's gaps as they are shown."""
    report, shown = inquiry.report, shown_effects(inquiry)
    for name, found in report.each(Gaps).items():
        gaps = [x for x in found.gaps if shown.shows(name, x.group, x.reference)]
        if (inquiry.population.counted != inquiry.population.known).any():
            gaps = [_between_shown_means(gap, inquiry.population, name) for gap in gaps]
        yield name, Gaps(gaps=tuple(gaps))


def _between_shown_means(gap: Gap, population: Population, name: str) -> Gap:
    groups, rows = population.groups[name], population.counted
    outcomes = population.favored if population.amounts is None else population.amounts
    sides = (rows & (groups.codes == groups.labels.index(x)) for x in (gap.group, gap.reference))
    ours, theirs = (float(np.average(outcomes[x], weights=population.weights[x])) for x in sides)
    return replace(gap, gap=ours - theirs, combined=gap.combined + ours - theirs - gap.gap)
