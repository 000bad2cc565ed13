"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.naming import people, place
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.changes.evidence import of_change
from lfitx._audit.questions.changes.record import RATIOS, Change, ChangesSince
from lfitx._audit.report import Report
from lfitx._audit.wording import signed
from lfitx._pages.wording import joined

MEASURES = {
    "impact_ratio": "impact ratio",
    "mean_gap": "gap in the mean",
    "direct": "gap with all else equal",
    "direct_share": "gap with all else equal",
    "pooled_odds": "odds ratio within strata",
    "pooled_gap": "gap within strata",
    "false_negative_rate": "gap in wrong refusals",
    "false_positive_rate": "gap in wrong acceptances",
}


def findings(report: Report) -> Iterator[Finding]:
    """Give each clear change, the worse first, or say that there is none."""
    for title, found in report.each(ChangesSince, crossed=True).items():
        clear = [change for change in found.changes if change.verdict != "no clear change"]
        clear.sort(key=lambda change: change.verdict != "worse")
        scope = report.scopes[title]
        new = all(report.verdict("worse", name) != "found" for name in scope)
        for change in clear:
            first = change is clear[0] and (len(scope) == 1 or (new and change.verdict == "worse"))
            yield _clear(report, title, change, first=first)
        if found.changes and not clear:
            compared = joined(dict.fromkeys(f"the {MEASURES[x.measure]}" for x in found.changes), 5)
            said = f"By {title}, there is no clear change since the earlier audit."
            yield Finding(
                severity="explanation" if len(scope) == 1 else "note",
                headline=said,
                more=f"This covers {compared}. A change within a figure's interval could still "
                "have happened, and a gap that was there has not gone.",
                brief=said * (len(scope) == 1),
                attribute=title,
                detail=found.changes,
            )


def figures(report: Report, change: Change) -> list[str]:
    """Write the figure before and after, and the interval of the change, in the measure's units."""
    values = change.before, change.after, change.low, change.high
    if change.measure in RATIOS:
        texts = [f"{x:.2f}" for x in values[:2]] + [f"{x:+.2f}" for x in values[2:]]
    elif change.measure == "direct" and report.each(Amounts):
        texts = [signed(x, "amount") for x in values]
    else:
        unit = "%" if change.measure in ("mean_gap", "direct_share", "pooled_gap") else " points"
        texts = [signed(x, "share") + unit for x in values]
    return [*texts[:2], " to ".join(texts[2:])]


def where(report: Report, change: Change) -> str:
    """Say in which stratum a figure was taken, in words that can follow a group's name."""
    if change.stratum is None:
        return ""
    return f" where {place(report, tuple(report.run.settings['by']), change.stratum)}"


def _clear(report: Report, title: str, change: Change, *, first: bool) -> Finding:
    before, after, reach = figures(report, change)
    even = float(change.measure in RATIOS)
    crossed = (change.before - even) * (change.after - even) < 0
    headline = (
        f"{change.verdict.capitalize()} than in the earlier audit: for "
        f"{people(report, title, change.group)}{where(report, change)}, the "
        f"{MEASURES[change.measure]} went from {before} to {after}."
    ) + " The gap has changed sides." * crossed
    return Finding(
        severity="alert"
        if report.standings[of_change(title, change)] == "alert"
        else "explanation",
        headline=headline,
        more=f"They are compared with {people(report, title, change.reference)}. The interval of "
        f"the change is {reach}.",
        brief=headline * first,
        attribute=title,
        group=change.group,
        detail=change,
    )
