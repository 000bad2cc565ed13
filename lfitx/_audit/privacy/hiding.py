"""Take out of a finished report what would give away a few people's outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from lfitx._audit.inquiry import Inquiry
from lfitx._audit.privacy.rounding import Crowd
from lfitx._audit.privacy.shown import recount
from lfitx._audit.question import Question
from lfitx._audit.report import GoodOutcome, Report
from lfitx._core.records import load
from lfitx._pages.wording import count


def with_few_hidden(inquiry: Inquiry, questions: Sequence[Question]) -> Report:
    """Let each question hide its figures, and keep the evidence that goes with them."""
    whole = inquiry.report
    if not inquiry.population.settings.hide_below:
        return whole
    for question in questions:
        for about, found in question.hide(inquiry):
            inquiry.report = inquiry.report.with_answer(about, load(type(found), found))
    tests = {x.name: tuple(dict.fromkeys(x.evidence(whole))) for x in questions}
    changed = (x for x in questions if set(x.evidence(inquiry.report)) != set(tests[x.name]))
    kept = {x.name: tests[x.name] for x in changed}
    return replace(
        inquiry.report,
        favorable=_favorable(inquiry),
        notes=(*(whole.notes or ()), *_uncounted(inquiry)),
        kept_evidence=kept,
        unhidden=whole.answers,
    )


def _uncounted(inquiry: Inquiry) -> Iterator[str]:
    population = inquiry.population
    if recount(inquiry):
        rows = int((population.known & ~population.counted).sum())
        yield (
            f"The figures that are shown leave out {count(rows, 'row', 'rows')} in groups of under "
            f"{population.settings.hide_below} people, whose outcomes would otherwise follow by "
            "subtraction. The verdicts rest on everyone."
        )


def _favorable(inquiry: Inquiry) -> GoodOutcome:
    """The median is somebody's own amount."""
    population, own = inquiry.population, inquiry.population.favorable
    if own.median:
        crowd = Crowd(population, population.table[population.target].numbers, slice(None))
        own = replace(own, threshold=crowd.rounded(own.threshold))
    return load(GoodOutcome, own.to_dict())
