"""Hide the amounts of a few people, and those from which theirs would follow."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import Crowd, within_error
from lfitx._audit.privacy.shown import agreeing, recount, shown_amounts, with_verdicts
from lfitx._audit.questions.amounts.compute import answer, group_amounts, mean_gap
from lfitx._audit.questions.amounts.evidence import of_amount
from lfitx._audit.questions.amounts.record import Amount, Amounts, GroupAmounts


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's amounts as they are shown."""
    again = dict(answer(fewer)) if (fewer := recount(inquiry)) else {}
    for name, found in inquiry.report.each(Amounts).items():
        gaps = whole = found.amounts
        if again:
            lines = with_verdicts(again[name].amounts, whole)
            gaps = agreeing(lines, whole, partial(of_amount, name))
        (rows,) = inquiry.population.counted.nonzero()
        shows = partial(shown_amounts(inquiry).shows, name)
        yield name, amounts_shown(inquiry, name, rows, gaps, shows)


def amounts_shown(
    inquiry: Inquiry,
    name: str,
    rows: NDArray[np.intp],
    gaps: Sequence[Amount],
    shows: Callable[..., bool],
) -> Amounts:
    """Describe some rows again, for the groups that ``shows`` allows, and round the ``gaps``."""
    population, guarded = inquiry.population, bool(shown_amounts(inquiry).hidden)
    assert population.amounts is not None
    groups, lines, medians = population.groups[name].take(rows), {}, {}
    for line in group_amounts(groups, population.amounts[rows], population.sample.take(rows)):
        if shows(line.group):
            members = rows[groups.codes == groups.labels.index(line.group)]
            medians[line.group] = line.median
            median = Crowd(population, population.amounts, members).rounded(line.median)
            lines[line.group] = replace(
                _with_rough_interval(line) if guarded else line, median=median
            )

    def restated() -> Iterator[Amount]:
        for gap in (x for x in gaps if lines.keys() >= {x.group, x.reference}):
            ours, theirs = lines[gap.group], lines[gap.reference]
            apart = None if gap.mean_gap_interval is None else mean_gap(ours, theirs)
            exact = (ours.median, theirs.median) == (medians[gap.group], medians[gap.reference])
            yield replace(
                gap,
                median=ours.median,
                reference_median=theirs.median,
                median_gap=gap.median_gap if exact else _roughly(gap.median_gap, ours.rows),
                mean_gap_interval=apart.interval if apart else None,
                adjusted_share=_roughly(gap.adjusted_share, 0) if guarded else gap.adjusted_share,
            )

    return Amounts(quartiles=tuple(lines.values()), amounts=tuple(restated()))


def _with_rough_interval(line: GroupAmounts) -> GroupAmounts:
    """An exact interval gives the sum of squares, which can be subtracted as a sum can."""
    if line.mean_interval is None:
        return line
    reach = line.mean_interval[1] - line.mean
    reach = within_error(reach, reach / 10)
    return replace(line, mean_interval=(line.mean - reach, line.mean + reach))


def _roughly(share: float | None, rows: int) -> float | None:
    """An exact share of a known amount would give the other back."""
    return share and round(share, 3 if rows < 1000 else 4)
