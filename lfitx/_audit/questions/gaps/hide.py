"""Hide the gap of a group whose own figure is hidden."""

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount, shown_effects
from lfitx._audit.questions.gaps.compute import answer
from lfitx._audit.questions.gaps.record import Gaps


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's gaps as they are shown."""
    fewer, shown = recount(inquiry), shown_effects(inquiry)
    for name, found in answer(fewer) if fewer else inquiry.report.each(Gaps).items():
        gaps = (x for x in found.gaps if shown.shows(name, x.group, x.reference))
        yield name, Gaps(gaps=tuple(gaps))
