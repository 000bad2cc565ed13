"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.questions.changes.record import Change
from lfitx._audit.report import Protected, Report
from lfitx._audit.wording import people, signed
from lfitx._pages.wording import joined

MEASURES = {
    "impact_ratio": "impact ratio",
    "mean_gap": "gap in the mean",
    "direct": "gap with all else equal",
    "direct_share": "gap with all else equal",
    "false_negative_rate": "gap in wrong refusals",
    "false_positive_rate": "gap in wrong acceptances",
}


def figures(found: Protected, change: Change) -> list[str]:
    """Write the figure before and after, and the interval of the change, in the measure's units."""
    values = change.before, change.after, change.low, change.high
    if change.measure == "impact_ratio":
        texts = [f"{x:.2f}" for x in values[:2]] + [f"{x:+.2f}" for x in values[2:]]
    elif change.measure == "direct" and found.quartiles:
        texts = [signed(x, "amount") for x in values]
    else:
        unit = "%" if change.measure in ("mean_gap", "direct_share") else " points"
        texts = [signed(x, "share") + unit for x in values]
    return [*texts[:2], " to ".join(texts[2:])]


def findings(report: Report) -> Iterator[Finding]:
    for name, found in report.views.items():
        if found.changes is None:
            continue
        clear = [change for change in found.changes if change.verdict != "no clear change"]
        yield from (_clear(name, found, change) for change in clear)
        if not found.changes:
            said = f"No two groups by {name} can be judged in both this audit and the earlier one."
            yield Finding(severity="untested", headline=said, attribute=name)
        elif not clear:
            compared = joined(dict.fromkeys(f"the {MEASURES[x.measure]}" for x in found.changes), 5)
            yield Finding(
                severity="explanation",
                headline=f"By {name}, there is no clear change since the earlier audit.",
                more=f"This covers {compared}. A change within a figure's interval could still "
                "have happened, and a gap that was there has not gone.",
                attribute=name,
                detail=found.changes,
            )


def _clear(name: str, found: Protected, change: Change) -> Finding:
    before, after, reach = figures(found, change)
    even = float(change.measure == "impact_ratio")
    crossed = (change.before - even) * (change.after - even) < 0
    return Finding(
        severity="alert" if change.verdict == "worse" else "explanation",
        headline=f"{change.verdict.capitalize()} than in the earlier audit: for "
        f"{people(name, change.group)}, the {MEASURES[change.measure]} went from {before} to "
        f"{after}." + " The gap has changed sides." * crossed,
        more=f"They are compared with {people(name, change.reference)}. The interval of the change "
        f"is {reach}.",
        attribute=name,
        group=change.group,
        detail=change,
    )
