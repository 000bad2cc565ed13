"""The changes since an earlier audit, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import Evidence
from lfitx._audit.questions.changes.record import Change, ChangesSince
from lfitx._audit.report import Report


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each change, or say that there was nothing to compare."""
    for title, found in report.each(ChangesSince, crossed=True).items():
        yield from (of_change(title, change) for change in found.changes)
        if not found.changes:
            yield Evidence("worse", title, None, None, ("no_two_groups_are_judged_in_both_audits",))


def of_change(title: str, change: Change) -> Evidence:
    """Say whether one figure is clearly further from equal treatment."""
    shows = ("clearly_worse" if change.verdict == "worse" else "no_worse",)
    return Evidence("worse", title, change.group, change.reference, shows)
