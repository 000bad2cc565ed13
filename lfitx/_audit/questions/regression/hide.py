"""Keep a few people's outcomes out of the other groups' terms."""

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount
from lfitx._audit.questions.regression.compute import answer


def hide(inquiry: Inquiry) -> Answers:
    """Fit the regressions again, if some rows are not counted."""
    return answer(fewer) if (fewer := recount(inquiry)) else ()
