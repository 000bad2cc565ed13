"""Hide the gap of a group whose own figure is hidden."""

from dataclasses import replace

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_effects
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.gaps.record import Gap, Gaps


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's gaps as they are shown."""
    report, shown = inquiry.report, shown_effects(inquiry)
    for name, found in report.each(Gaps).items():
        gaps = [x for x in found.gaps if shown.shows(name, x.group, x.reference)]
        if (amounts := report.get(Amounts, name)) and (
            shown.rows != inquiry.population.known
        ).any():
            gaps = [_between_shown_means(gap, amounts) for gap in gaps]
        yield name, Gaps(gaps=tuple(gaps))


def _between_shown_means(gap: Gap, amounts: Amounts) -> Gap:
    means = {line.group: line.mean for line in amounts.quartiles}
    shown = means[gap.group] - means[gap.reference]
    return replace(gap, gap=shown, combined=gap.combined + shown - gap.gap)
