"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.report import Report
from lfitx._pages.wording import count, joined

_MOST_NAMED = 12


def findings(report: Report) -> Iterator[Finding]:
    for text in report.cautions:
        first, stop, rest = text.partition(". ")
        yield Finding(severity="caution", headline=first + stop.strip(), more=rest)
    if report.rows_without_outcome:
        blank = count(report.rows_without_outcome, "row has", "rows have")
        yield Finding(severity="untested", headline=f"{blank} no outcome, so no rate counts them.")
    for text in report.notes or ():
        first, stop, rest = text.partition(". ")
        yield Finding(severity="untested", headline=first + stop.strip(), more=rest)
    if report.left_out and report.notes is None:  # A report of version 0.1.0 gives no reasons.
        said = f"Left out as ids: {joined(report.left_out)}."
        yield Finding(severity="untested", headline=said)
    settings = report.run.settings
    if ignored := settings.get("ignore"):
        said = f"Left out as you asked: {joined(map(str, ignored), _MOST_NAMED)}."
        yield Finding(severity="untested", headline=said)
    if settings.get("controls") is not None:
        held = joined(dict.fromkeys([*settings["controls"], *settings["by"]]), _MOST_NAMED)
        said = f"As you asked, “all else equal” holds only these equal: {held or 'no column'}."
        yield Finding(severity="untested", headline=said)
