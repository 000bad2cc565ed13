"""The tests of the rates, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence, shown
from lfitx._audit.questions.groups.record import Rates, RawGap
from lfitx._audit.report import Report
from lfitx._stats.raw_gaps import FIVE_FOURTHS, FOUR_FIFTHS
from lfitx._stats.shares import is_below


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each raw gap, or say that an attribute has none."""
    for title, rates in report.each(Rates, crossed=True).items():
        yield from (of_gap(title, rates, gap) for gap in rates.raw_gaps)
        if not rates.raw_gaps:
            yield Evidence("gap", title, None, None, ("fewer_than_two_groups_have_an_outcome",))


def of_gap(title: str, rates: Rates, gap: RawGap, question: str = "gap") -> Evidence:
    """Say whether chance explains a gap, and whether it is large."""
    adverse = gap.adverse_ratio
    shows = shown(
        gap.confirmed,
        ratio_below_four_fifths=gap.ratio is not None and is_below(gap.ratio, FOUR_FIFTHS),
        adverse_ratio_over_five_fourths=gap.rate < 1
        if adverse is None
        else is_below(FIVE_FOURTHS, adverse),
    )
    if gap.group in rates.withheld and not gap.confirmed:
        shows = ("too_few_people_have_an_outcome",)
    elif gap.rate == gap.reference_rate == 0:
        shows = ("nobody_in_either_group_has_the_favorable_outcome",)
    elif not gap.decidable:
        shows = TOO_FEW
    return Evidence(question, title, gap.group, gap.reference, shows)
