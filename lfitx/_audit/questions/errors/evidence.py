"""The tests of the error rates, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence, shown
from lfitx._audit.questions.errors.record import MEASURES, ErrorGap, Errors
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report
from lfitx._stats.shares import LEVEL


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each measure's clearest gap. The other judged groups were in the same tests."""
    for title, found in report.each(Errors, crossed=True).items():
        gaps, rates = found.error_gaps or (), report.get(Rates, title)
        yield from (of_gap(title, gap) for gap in gaps)
        rows = {line.group: line.error_rate.rows for line in found.errors}
        for line in rates.groups if rates else ():
            if line.not_judged not in ("unknown", "no rows"):
                ran = bool(gaps) and line.not_judged is None and rows.get(line.group, 0) > 0
                yield Evidence("errors", title, line.group, None, shown(False) if ran else TOO_FEW)


def of_gap(title: str, gap: ErrorGap) -> Evidence:
    """Give the test of one measure."""
    clear = gap.p_value <= LEVEL
    known = {f"in_{x}": clear and x == gap.measure for x in MEASURES}
    return Evidence("errors", title, gap.group, gap.reference, shown(clear, **known))
