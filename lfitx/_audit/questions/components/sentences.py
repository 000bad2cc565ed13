"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.components.record import ComponentGap, Components
from lfitx._audit.report import Report
from lfitx._audit.wording import share_words
from lfitx._pages.wording import percent


def findings(report: Report) -> Iterator[Finding]:
    """For each part of pay, set the group that gets least of it beside the reference."""
    for name, found in report.each(Components).items():
        for component in dict.fromkeys(line.component for line in found.components):
            lines = [line for line in found.components if line.component == component]
            theirs = next((line for line in lines if line.group == line.reference), None)
            # People whose group is not stated have no gap, and so come last.
            others = sorted((x for x in lines if x is not theirs), key=_least_first)
            if theirs is not None and others:
                said = _words(report, name, others[0], theirs)
                yield Finding(
                    severity="explanation",
                    headline=said,
                    more=f"These figures hold nothing equal, and no conclusion rests on them. To "
                    f"test them, audit {component} as the target.",
                    brief=said,
                    attribute=name,
                    group=others[0].group,
                    detail=others[0],
                )


def _least_first(line: ComponentGap) -> tuple[bool, float]:
    if line.mean_gap is None:
        return True, -line.rows
    return False, line.share_receiving * (1 + line.mean_gap)


def _words(report: Report, name: str, ours: ComponentGap, theirs: ComponentGap) -> str:
    who, others = (people(report, name, line.group) for line in (ours, theirs))
    said = (
        f"{percent(ours.share_receiving)} of {who} and {percent(theirs.share_receiving)} of "
        f"{others} get some {ours.component}."
    )
    if ours.mean_gap is None or ours.median_gap is None:
        return f"{said} Too few get any to compare the amounts."
    return (
        f"{said} Among those who do, the mean for {who} is {share_words(ours.mean_gap)}, and the "
        f"median {share_words(ours.median_gap)}."
    )
