"""What a reader sees first, on the page and in the terminal alike."""

from typing import Literal

from lfitx._audit.finding import Finding
from lfitx._audit.findings import told
from lfitx._audit.report import Report
from lfitx._audit.steps import next_steps
from lfitx._core.records import record
from lfitx._pages.wording import joined

Tag = Literal["found", "unsure", "untested", "not found"]

_MOST_SENTENCES = 14  # For all the attributes together. Each has room for at least three.
_LEADS: dict[Tag, str] = {
    "found": "a difference was found",
    "unsure": "a large gap could not be told from chance",
    "untested": "not cleared, as not everything could be tested",
    "not found": "no serious difference was found",
}


@record
class AttributeLine:
    """One attribute's conclusion, and the sentences that it rests on."""

    attribute: str
    tag: Tag
    lead: str
    story: tuple[str, ...]


@record
class FirstScreen:
    """``unshown`` counts the alerts that have no room here. A step has words and a command."""

    headline: str
    cautions: tuple[Finding, ...]
    lines: tuple[AttributeLine, ...]
    unshown: int
    untested: tuple[str, ...]
    steps: tuple[tuple[str, str], ...]


def first_screen(report: Report) -> FirstScreen:
    """Give each protected attribute a line, and an intersection one if it shows something new."""
    found, lines, unshown = told(report), [], 0
    room = max(_MOST_SENTENCES // len(report.protected), 3)
    for title in report.scopes:
        own = [x for x in found if x.attribute == title]
        tag, briefs = _tag(report, title, own), [x for x in own if x.brief]
        if tag == "found":
            briefs = [x for x in briefs if x.severity != "note"]
        # The raw gap stays, with the most serious of the rest.
        kept = briefs[:1] + sorted(briefs[1:], key=lambda x: x.severity != "alert")[: room - 1]
        story = tuple(x.brief for x in briefs if any(x is y for y in kept))
        if story or title in report.protected:
            lines.append(AttributeLine(attribute=title, tag=tag, lead=_LEADS[tag], story=story))
        kinds = {x.kind for x in kept}
        unshown += sum(
            x.severity == "alert"
            and not any(x is y for y in kept)
            and (x.kind in kinds or not story)
            for x in own
        )
    return FirstScreen(
        headline=_headline(report, lines),
        cautions=tuple(x for x in found if x.severity == "caution"),
        lines=tuple(lines),
        unshown=unshown,
        # A question's own finding, with its record, gives the details in its section.
        untested=tuple(x.headline for x in found if x.severity == "untested" and x.detail is None),
        steps=tuple(next_steps(report)),
    )


def _tag(report: Report, title: str, own: list[Finding]) -> Tag:
    verdicts = {x.verdict for x in report.conclusions if (x.attribute, x.group) == (title, None)}
    if "found" in verdicts:
        return "found"
    if any(finding.severity == "unsure" for finding in own):
        return "unsure"
    return "not found" if verdicts == {"not found"} else "untested"


def _headline(report: Report, lines: list[AttributeLine]) -> str:
    if names := [line.attribute for line in lines if line.tag == "found"]:
        return f"Differences were found by {joined(names, 6)}."
    if report.cautions:
        return "Nothing is cleared until the cautions are settled."
    if not any(x.verdict == "not found" for x in report.conclusions):
        return "There is too little data to look for bias."
    if any(line.tag == "unsure" for line in lines):
        return "No difference was confirmed, but a large one is not ruled out."
    # The gaps in further parts of pay are shown, but no test judges them.
    shown_only = bool(report.run.settings.get("components"))
    if shown_only or any(x.verdict == "untested" for x in report.conclusions):
        return "No serious difference was found in what could be tested."
    if any("real but small" in x.because for x in report.conclusions):
        return "Only small differences were found."
    return "No sign of bias was found."


def subject(report: Report) -> str:
    """Say what was audited."""
    table, good = report.run.table, report.favorable
    said = f"{report.rows:,} {'synthetic ' * table.synthetic}rows"
    said += f" of {table.file}" if table.file else ""
    said += ", weighted" * (report.run.settings.get("weight") is not None)
    said += f", compared by {joined(report.protected, 8)}."
    if report.source != "column":
        said += f" The decisions are those of a {report.source}."
    if not good.by_amount:
        outcome = f"{report.target} {'= ' * (good.op is None)}{good.text}"
        return f"{said} The favorable outcome is {outcome}."
    if good.better:
        return f"{said} A {good.better} {report.target} is better."
    return f"{said} Nobody has said whether a higher or a lower {report.target} is better."
