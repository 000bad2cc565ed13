"""The tests of the amounts, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import Evidence, shown
from lfitx._audit.questions.amounts.record import Amount, Amounts
from lfitx._audit.report import Report

SERIOUS = 0.05


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each group's gap in the amounts."""
    for name, found in report.each(Amounts).items():
        yield from (of_amount(name, line) for line in found.amounts)


def is_large(line: Amount) -> bool:
    """Tell whether the means differ by 5% or more. Where a share has no meaning, any gap counts."""
    return line.mean_gap is None or abs(line.mean_gap) >= SERIOUS


def of_amount(name: str, line: Amount) -> Evidence:
    """Say whether chance explains a gap, and if not whether it is large."""
    shows = shown(line.confirmed, means_far_apart=line.confirmed and is_large(line))
    return Evidence("gap", name, line.group, line.reference, shows)
