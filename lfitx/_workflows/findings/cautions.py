"""What a reader must know about the input, and which rows and columns took no part."""

from collections.abc import Iterator

from lfitx._pages.wording import count, joined
from lfitx._workflows.findings.topic import Finding, Topic
from lfitx._workflows.report.report import Report

_MOST_NAMED = 12


def _findings(report: Report) -> Iterator[Finding]:
    for text in report.cautions:
        first, stop, rest = text.partition(". ")
        yield Finding(severity="caution", headline=first + stop.strip(), more=rest)
    if report.rows_without_outcome:
        blank = count(report.rows_without_outcome, "row has", "rows have")
        yield Finding(severity="untested", headline=f"{blank} no outcome, so no rate counts them.")
    if report.left_out:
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


TOPIC = Topic(
    name="cautions",
    title="Read this first",
    findings=_findings,
    facts={"caution(Text)": lambda report: [(text,) for text in report.cautions]},
)
