"""What has changed since an earlier audit: better, worse or no clear change."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from scipy.special import ndtri

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.amounts.compute import mean_gap
from lfitx._audit.questions.changes.record import Change, Changes, ChangeVerdict
from lfitx._audit.questions.proxies.record import Proxies
from lfitx._audit.report import Protected, Report
from lfitx._core.attributes import Intervals
from lfitx._core.errors import InputError, listing
from lfitx._core.names import matches
from lfitx._population.groups import Group
from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL, Z_95, Estimate, Interval, Rate, difference, ratio, wilson

# Half the usual level leaves room for the error of intervals that are rebuilt from stored ones.
_LEVEL = LEVEL / 2
_REFUSAL = "This audit cannot be compared with the earlier one (since=, --since)"

Figure = Callable[[Protected, Group, Group, float], Estimate | None]
"""Gives a group's figure against a reference, with the interval of some level, if it has one."""


class _Compared(NamedTuple):
    attribute: str
    group: Group
    reference: Group
    measure: str


def _damaged_parts(report: Report) -> Iterator[str]:
    """Name the parts that a comparison reads, and that no audit could have written."""
    settings = report.run.settings
    lists = [settings.get("controls") or [], settings.get("by", [])]
    if not all(isinstance(x, list) and all(isinstance(name, str) for name in x) for x in lists):
        yield "settings"
    for name, found in report.views.items():
        rates = [(line.favorable_rate, line.rate_interval) for line in found.groups]
        for line in found.errors or ():
            both = line.false_negative_rate, line.false_positive_rate
            rates += [(each.rate, each.interval) for each in both]
        shares = [x for rate, ends in rates for x in (rate, *(ends or ())) if x is not None]
        lacking = found.errors and set(_judged(found)) - {line.group for line in found.errors}
        if lacking or not all(0 <= round(share, 9) <= 1 for share in shares):
            yield f"rates of {name!r:.200}"


def check(inquiry: Inquiry) -> None:
    """Refuse an earlier audit of another outcome or of other groups, and say how they differ."""
    if (earlier := inquiry.earlier) is None:
        return
    if part := next(_damaged_parts(earlier), None):
        raise InputError(f"The earlier report is damaged in its {part}. Run that audit again.")
    population = inquiry.population
    if faults := [*_outcome_faults(population, earlier), *_group_faults(population, earlier)]:
        raise InputError(f"{_REFUSAL}. {' '.join(faults)}")


def answer(inquiry: Inquiry) -> Answers:
    """Give the changes, if there is an earlier audit."""
    return () if inquiry.earlier is None else changes_since(inquiry.report, inquiry.earlier)


def changes_since(report: Report, earlier: Report) -> Answers:
    """Add each attribute's changes. They share one level, so chance alone rarely shows any."""
    before = {x: earlier.views[y] for x, (y,) in _paired(report.protected, earlier).items()}
    figures = dict(_FIGURES)
    if _held_equal(report) != _held_equal(earlier):
        del figures["direct"], figures["direct_share"]

    def ends(asked: _Compared, level: float) -> tuple[Estimate, Estimate] | None:
        name, group, reference, measure = asked
        first, second = (
            figures[measure](side[name], group, reference, level) for side in (before, report.views)
        )
        return (first, second) if first and second else None

    questions = [
        asked
        for name, now in report.views.items()
        for pair in _pairs(before[name], now, named=_names_reference(report, name))
        for measure in figures
        if ends(asked := _Compared(name, *pair, measure), LEVEL)
    ]
    changes: dict[str, list[Change]] = {name: [] for name in report.protected}
    for asked in questions:
        if found := ends(asked, _LEVEL / len(questions)):
            changes[asked.attribute].append(_change(asked, *found))
    return [(name, Changes(changes=tuple(own))) for name, own in changes.items()]


def _outcome_faults(population: Population, earlier: Report) -> Iterator[str]:
    if not matches([population.target], [earlier.target])[population.target]:
        yield f"The outcome was {earlier.target!r}, and is now {population.target!r}."
    then, now = earlier.favorable, population.favorable
    medians = then.text.endswith("(the median)") and now.median
    if now.op is None:
        same = set(then.values or ()) == set(now.values)
    else:
        same = medians or (then.op, then.threshold) == (now.op, now.threshold)
    if not same:
        yield f"The favorable outcome was {then.text}, and is now {now}."
    weighted = earlier.run.settings.get("weight") is not None
    if weighted != (population.settings.weight is not None):
        yield f"Only the {'earlier' if weighted else 'new'} audit weights its rows."


def _group_faults(population: Population, earlier: Report) -> Iterator[str]:
    paired = _paired(population.groups, earlier)
    if len(paired) != len(earlier.protected) or any(len(found) != 1 for found in paired.values()):
        yield (
            f"The protected attributes were {listing(earlier.protected)}, "
            f"and are now {listing(population.groups)}."
        )
        return
    for attribute, (name, (then,)) in zip(population.attributes, paired.items(), strict=True):
        groups, lines = population.groups[name], earlier.views[then].groups
        # A group too small to judge may come and go.
        gone = set(_judged(earlier.views[then])) - set(groups.labels) - {None}
        judged = {groups.labels[code] for code in groups.judged.nonzero()[0]}
        if gone or judged - {line.group for line in lines}:
            cut = isinstance(attribute, Intervals)
            yield (
                f"The groups of {name!r} were {listing(line.group for line in lines)}, and are now "
                f"{listing(groups.labels)}." + " Give the earlier cuts in bins= (--bins)." * cut
            )


def _paired(names: Mapping[str, object], earlier: Report) -> dict[str, list[str]]:
    return matches(names, earlier.protected)


def _held_equal(report: Report) -> set[str]:
    settings = report.run.settings
    named = settings.get("controls")
    first = report.protected[0]
    every = [first, *(proxy.attribute for proxy in report.of(Proxies, first).proxies)]
    columns = every if named is None else [*named, *settings.get("by", ())]
    return {name.casefold() for name in columns}


def _names_reference(report: Report, name: str) -> bool:
    given = report.run.settings["reference"]
    return name in given if isinstance(given, dict) else given is not None


def _judged(found: Protected) -> list[Group]:
    return [x.group for x in found.groups if x.not_judged is None]


def _pairs(before: Protected, after: Protected, *, named: bool) -> list[tuple[Group, Group]]:
    """Set the groups that both audits judge against one reference."""
    shared = [group for group in _judged(after) if group in _judged(before)]
    then, now = (next((x.group for x in y.groups if x.is_reference), None) for y in (before, after))

    def overall(group: Group) -> float:
        rates = [rate for side in (before, after) if (rate := _favorable(side, group, LEVEL))]
        return sum(rate.value * rate.size for rate in rates) / sum(rate.size for rate in rates)

    # The best group of one year alone was lucky in it, and would seem to fall back in the other.
    if now not in shared or not (named or now == then):
        now = max(shared, key=overall, default=None)
    return [(group, now) for group in shared if group != now]


def _change(asked: _Compared, before: Estimate, after: Estimate) -> Change:
    change = difference(after, before)
    # How far from equal treatment each audit was, with the side as its sign.
    then, now = (
        (x.value - 1) / (x.value + 1) if asked.measure == "impact_ratio" else x.value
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
    )


def _rate(value: float | None, interval: Interval | None, level: float) -> Rate | None:
    """Give a stored rate an interval at another level. Wilson's formula gives its size back."""
    if value is None or interval is None:
        return None
    end = interval[value < 0.5]
    if not 0 < end < 1 or end == value:
        return None
    return wilson(value, Z_95**2 * end * (1 - end) / (value - end) ** 2, level)


def _favorable(found: Protected, group: Group, level: float) -> Rate | None:
    line = next(line for line in found.groups if line.group == group)
    return _rate(line.favorable_rate, line.rate_interval, level)


def _stretch(level: float) -> float:
    return float(ndtri(1 - level / 2)) / Z_95


def _impact_ratio(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
    ours, theirs = (_favorable(found, each, level) for each in (group, other))
    return ratio(ours, theirs) if ours and theirs and theirs.value else None


def _mean_gap(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
    lines = {line.group: line for line in found.quartiles or ()}
    both = lines.keys() >= {group, other}
    return mean_gap(lines[group], lines[other], _stretch(level)) if both else None


def _direct(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
    return None if _positive_mean(found, other) else _adjusted(found, group, other, level)


def _direct_share(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
    """Give the gap as a share of the reference's mean, which a raise for everyone leaves alone."""
    mean, gap = _positive_mean(found, other), _adjusted(found, group, other, level)
    return Estimate(gap.value / mean, gap.low / mean, gap.high / mean) if mean and gap else None


def _positive_mean(found: Protected, group: Group) -> float | None:
    lines = (x for x in found.quartiles or () if x.group == group)
    return next((x.mean for x in lines if x.mean_interval and x.mean_interval[0] > 0), None)


def _adjusted(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
    known = {(x.group, x.reference): (x.direct, x.low, x.high) for x in found.gaps or ()}
    for pair, sign in (((group, other), 1), ((other, group), -1)):
        value, low, high = known.get(pair, (None, None, None))
        if value is not None and low is not None and high is not None:
            reach = _stretch(level) * (high - low) / 2
            return Estimate(sign * value, sign * value - reach, sign * value + reach)
    return None


def _error_gap(measure: str) -> Figure:
    def figure(found: Protected, group: Group, other: Group, level: float) -> Estimate | None:
        lines = {line.group: getattr(line, measure) for line in found.errors or ()}
        if not lines:
            return None
        ours, theirs = (_rate(lines[x].rate, lines[x].interval, level) for x in (group, other))
        return difference(ours, theirs) if ours and theirs else None

    return figure


_FIGURES: dict[str, Figure] = {
    "impact_ratio": _impact_ratio,
    "mean_gap": _mean_gap,
    "direct": _direct,
    "direct_share": _direct_share,
    "false_negative_rate": _error_gap("false_negative_rate"),
    "false_positive_rate": _error_gap("false_positive_rate"),
}
