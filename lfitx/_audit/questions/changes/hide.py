"""Hide the changes in figures that are hidden themselves."""

from collections.abc import Iterator
from dataclasses import replace

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount, shown_amounts, shown_rates
from lfitx._audit.questions.changes.compute import answer
from lfitx._audit.questions.changes.record import Change, ChangesSince
from lfitx._audit.report import Scope


def hide(inquiry: Inquiry) -> Answers:
    """Give the changes of each attribute and intersection as they are shown."""
    report = inquiry.report
    again = dict(answer(inquiry)) if recount(inquiry) else {}
    for title, found in report.each(ChangesSince, crossed=True).items():
        if title in again:  # The figures of this audit are by now those that it shows.
            known = set(map(_verdict, found.changes))
            same = (x for x in again[title].changes if _verdict(x) in known)
            found = ChangesSince(changes=tuple(same))
        yield title, ChangesSince(changes=tuple(_shown(inquiry, report.scopes[title], found)))


def _verdict(change: Change) -> tuple[object, ...]:
    return change.stratum, change.group, change.reference, change.measure, change.verdict


def _shown(inquiry: Inquiry, scope: Scope, found: ChangesSince) -> Iterator[Change]:
    strata = inquiry.population.strata
    labels = (x if isinstance(x, tuple) else (x,) for x in (strata.labels if strata else ()))
    places = {label: at for at, label in enumerate(labels)}
    for change in found.changes:
        means = change.measure == "mean_gap"
        shown = (shown_amounts if means else shown_rates)(inquiry)
        at = None if change.stratum is None else places[change.stratum]
        if not shown.shows(scope, change.group, change.reference, stratum=at):
            continue
        # This gap is everyone's, and so would tell what the means that are shown leave out.
        rough = {x: round(getattr(change, x), 3) for x in ("after", "low", "high")}
        yield replace(change, **rough) if means and shown.hidden else change
