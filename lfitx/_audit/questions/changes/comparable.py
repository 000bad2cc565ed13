"""Refuse an earlier audit that this one cannot be compared with."""

from collections.abc import Iterator

from lfitx._audit.inquiry import Inquiry
from lfitx._audit.questions.errors.record import Errors
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report
from lfitx._core.attributes import Intervals
from lfitx._core.errors import InputError, listing
from lfitx._core.names import matches
from lfitx._population.population import Population

_REFUSAL = "This audit cannot be compared with the earlier one (since=, --since)"


def check(inquiry: Inquiry) -> None:
    """Refuse an earlier audit of another outcome or of other groups, and say how they differ."""
    if (earlier := inquiry.earlier) is None:
        return
    if part := next(_damaged_parts(earlier), None):
        raise InputError(f"The earlier report is damaged in its {part}. Run that audit again.")
    population = inquiry.population
    if faults := [*_outcome_faults(population, earlier), *_group_faults(population, earlier)]:
        raise InputError(f"{_REFUSAL}. {' '.join(faults)}")


def _damaged_parts(report: Report) -> Iterator[str]:
    """Name the parts that a comparison reads, and that no audit could have written."""
    settings = report.run.settings
    lists = [settings.get("controls") or [], settings.get("by", [])]
    named = all(isinstance(x, list) and all(isinstance(name, str) for name in x) for x in lists)
    if not (named and report.protected):
        yield "settings"
    for title, found in report.each(Rates, crossed=True).items():
        rates = [(line.favorable_rate, line.rate_interval) for line in found.groups]
        errors = report.get(Errors, title)
        for line in errors.errors if errors else ():
            both = line.false_negative_rate, line.false_positive_rate
            rates += [(each.rate, each.interval) for each in both]
        shares = [x for rate, ends in rates for x in (rate, *(ends or ())) if x is not None]
        if not all(0 <= round(share, 9) <= 1 for share in shares):
            yield f"rates of {title!r:.200}"


def _outcome_faults(population: Population, earlier: Report) -> Iterator[str]:
    if not matches([population.target], [earlier.target])[population.target]:
        yield f"The outcome was {earlier.target!r}, and is now {population.target!r}."
    then, now = earlier.favorable, population.favorable
    medians = then.by_amount and now.median and (then.better == "lower") == now.lower_is_better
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
    paired = matches(population.groups, earlier.protected)
    if len(paired) != len(earlier.protected) or any(len(found) != 1 for found in paired.values()):
        yield (
            f"The protected attributes were {listing(earlier.protected)}, "
            f"and are now {listing(population.groups)}."
        )
        return
    for attribute, (name, (then,)) in zip(population.attributes, paired.items(), strict=True):
        groups, lines = population.groups[name], earlier.of(Rates, then).groups
        # A group too small to judge may come and go.
        gone = {x.group for x in lines if x.not_judged is None} - set(groups.labels) - {None}
        judged = {groups.labels[code] for code in groups.judged.nonzero()[0]}
        if gone or judged - {line.group for line in lines}:
            cut = isinstance(attribute, Intervals)
            yield (
                f"The groups of {name!r} were {listing(line.group for line in lines)}, and are now "
                f"{listing(groups.labels)}." + " Give the earlier cuts in bins= (--bins)." * cut
            )
