"""What has changed since an earlier audit: better, worse or no clear change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.changes.figures import FIGURES, AuditedPart, part_of
from lfitx._audit.questions.changes.record import RATIOS, Change, ChangesSince, ChangeVerdict
from lfitx._audit.questions.groups.raw_gaps import names_reference
from lfitx._audit.questions.proxies.record import Proxies
from lfitx._audit.report import Report, Scope
from lfitx._core.cells import Value
from lfitx._core.names import matches
from lfitx._population.groups import Group
from lfitx._population.judging import reference_among
from lfitx._stats.shares import LEVEL, Estimate, difference, wilson

# Half the usual level leaves room for the error of intervals that are rebuilt from stored ones.
_LEVEL = LEVEL / 2


class _Compared(NamedTuple):
    """One figure of one pair of groups, with its part of the earlier audit and of this one."""

    title: str
    stratum: tuple[Value, ...] | None
    group: Group
    reference: Group
    measure: str
    sides: tuple[AuditedPart, AuditedPart]

    def ends(self, level: float) -> tuple[Estimate, Estimate] | None:
        figure = FIGURES[self.measure]
        before, after = (figure(side, self.group, self.reference, level) for side in self.sides)
        return (before, after) if before and after else None


def answer(inquiry: Inquiry) -> Answers:
    """Give the changes, if there is an earlier audit."""
    return () if inquiry.earlier is None else changes_since(inquiry.report, inquiry.earlier)


def changes_since(report: Report, earlier: Report) -> Answers:
    """Compare each attribute, intersection and stratum. Chance alone rarely shows any change.

    The protected attributes over the whole table share one level, and all the rest another.
    """
    spelled = {name: then for name, (then,) in matches(report.protected, earlier.protected).items()}
    measures = list(FIGURES)
    if _held_equal(report) != _held_equal(earlier):
        measures = [x for x in measures if not x.startswith("direct")]
    changes: dict[str, list[Change]] = {}
    families: dict[bool, list[_Compared]] = defaultdict(list)
    for title, scope in report.scopes.items():
        if (before := _earlier_part(earlier, tuple(map(spelled.__getitem__, scope)))) is None:
            continue
        changes[title], named = [], names_reference(report, scope)
        for stratum, sides in _places(report, before, part_of(report, title)):
            for pair in _pairs(*sides, named=named):
                asked = (_Compared(title, stratum, *pair, x, sides) for x in measures)
                families[len(scope) == 1 and stratum is None] += [x for x in asked if x.ends(LEVEL)]
    for family in families.values():
        for each in family:
            if found := each.ends(_LEVEL / len(family) / sum(map(bool, families.values()))):
                changes[each.title].append(_change(each, *found))
    return [(title, ChangesSince(changes=tuple(own))) for title, own in changes.items()]


def _earlier_part(earlier: Report, scope: Scope) -> AuditedPart | None:
    """Find an intersection's part, although its attributes may have come in another order."""
    for title, then in earlier.scopes.items():
        if sorted(then) == sorted(scope):
            return part_of(earlier, title).reordered([then.index(name) for name in scope])
    return None


def _places(
    report: Report, before: AuditedPart, after: AuditedPart
) -> Iterator[tuple[tuple[Value, ...] | None, tuple[AuditedPart, AuditedPart]]]:
    """Give the whole table, and each stratum that both audits have."""
    then, now = before.strata, after.strata
    if not (
        then
        and now
        and [*map(str.casefold, then.attributes)] == [*map(str.casefold, now.attributes)]
    ):
        yield None, (replace(before, strata=None), after)
        return
    yield None, (before, after)
    tables = {table.stratum: table for table in then.tables}
    for table in now.tables:
        if earlier := tables.get(table.stratum):
            first, second = (
                AuditedPart(x.groups, x.quartiles or (), by_rate=not report.favorable.by_amount)
                for x in (earlier, table)
            )
            label = table.stratum
            yield label if isinstance(label, tuple) else (label,), (first, second)


def _held_equal(report: Report) -> set[str]:
    settings = report.run.settings
    named = settings.get("controls")
    first = report.protected[0]
    every = [first, *(proxy.attribute for proxy in report.of(Proxies, first).proxies)]
    columns = every if named is None else [*named, *settings.get("by", ())]
    return {name.casefold() for name in columns}


def _pairs(before: AuditedPart, after: AuditedPart, *, named: bool) -> list[tuple[Group, Group]]:
    """Set the groups that both audits judge against one reference."""
    overall = {}
    for group in after.judged:
        then, now = (side.rate(group, LEVEL) for side in (before, after))
        if then and now and group in before.judged:
            size = then.size + now.size
            overall[group] = wilson((then.value * then.size + now.value * now.size) / size, size)
    # Both years choose it. One year's best group was lucky, and would seem to fall back.
    reference = next((x.group for x in after.groups if x.is_reference), None)
    if not (named and reference in overall):
        reference = reference_among(overall)
    return [(group, reference) for group in overall if group != reference]


def _change(asked: _Compared, before: Estimate, after: Estimate) -> Change:
    change = difference(after, before)
    # How far from equal treatment each audit was, with the side as its sign.
    then, now = (
        (x.value - 1) / (x.value + 1) if asked.measure in RATIOS else x.value
        for x in (before, after)
    )
    verdict: ChangeVerdict = "no clear change"
    if not change.low <= 0 <= change.high:
        # A gap that has changed sides has new victims, so it must at least have halved.
        verdict = "better" if abs(now) < abs(then) / (2 if then * now < 0 else 1) else "worse"
    return Change(
        group=asked.group,
        reference=asked.reference,
        measure=asked.measure,
        before=before.value,
        after=after.value,
        low=change.low,
        high=change.high,
        verdict=verdict,
        stratum=asked.stratum,
    )
