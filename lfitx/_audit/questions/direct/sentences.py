"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial

from lfitx._audit.effects.flips import Flips
from lfitx._audit.finding import Finding
from lfitx._audit.questions.direct.record import Direct
from lfitx._audit.report import Protected, Report
from lfitx._audit.wording import fares, interval, magnitude, member, people
from lfitx._pages.wording import count, group_text, joined, p_text, percent
from lfitx._population.groups import Group

LITTLE_OVERLAP = 0.25


def has_little_power(direct: Direct) -> bool:
    """Tell whether the other columns leave little of some group to compare."""
    return any(line.overlap < LITTLE_OVERLAP for line in direct.effects or ())


def is_borderline(direct: Direct) -> bool:
    """Tell whether the p-value lies within two of the redraws' standard errors of 0.05."""
    own, redraws = direct.uncorrected_p_value, direct.redraws
    if not (own and redraws and direct.p_value):
        return False
    error = direct.p_value * ((1 - own) / own / redraws) ** 0.5
    return own * (redraws + 1) > 1.5 and abs(direct.p_value - 0.05) < 2 * error


def untested(found: Protected) -> list[Group]:
    """Give the groups that had too few comparable rows. Those not stated are no group to test."""
    unstated = [line.group for line in found.groups if line.not_judged == "unknown"]
    return [group for group in found.direct.untested if group not in unstated]


def favors(direct: Direct, name: str | None = None) -> str:
    """Say who gains from a direct effect. With a ``name``, even "yes" reads as a group."""
    write = group_text if name is None else partial(member, name)
    gain, loss = (joined(map(write, side)) for side in (direct.favored, direct.disfavored))
    if gain and loss:
        return f"favors {gain} over {loss}"
    return f"favors {gain}" if gain else f"disfavors {loss}" if loss else "cuts both ways"


def clearest(report: Report, direct: Direct) -> str:
    """Say in which measure of an amount the effect showed, or nothing if that is its rate."""
    if direct.measure in (None, "rate"):
        return ""
    if direct.measure == "mean":
        return f"the mean {report.target}"
    if direct.measure == "logarithm":
        return f"{report.target} compared in percentages"
    return f"who falls in the {direct.measure} of {report.target}"


def findings(report: Report) -> Iterator[Finding]:
    for name, found in report.views.items():
        direct = found.direct
        finding = partial(Finding, attribute=name, detail=direct)
        if direct.verdict == "not enough data":
            said = f"There is not enough data to tell whether {name} has a direct effect."
            yield finding(severity="untested", headline=said, more=_why_untested(report, found))
            continue
        if found.flips and direct.basis == "flip test":
            headline, more = _flips(name, found.flips, direct)
        else:
            headline, more = _test(report, name, found)
            if names := joined(map(group_text, untested(found))):
                said = f"Too few comparable rows to test for a direct effect of {name}: {names}."
                yield finding(severity="untested", headline=said)
        yield finding(
            severity="alert" if direct.verdict == "direct" else "note",
            headline=headline,
            more=more,
            group=next(iter(direct.disfavored), None),
        )


def _why_untested(report: Report, found: Protected) -> str:
    text = f"The reason is that {found.direct.reason}. That clears nothing."
    if found.flips and not found.flips.changed_rows:
        return f"{text} Changing it alone turns no decision, but the model may read it elsewhere."
    return text + f" Try again without {joined(report.outcome_copies)}." * bool(
        report.outcome_copies
    )


def _flips(name: str, flips: Flips, direct: Direct) -> tuple[str, str]:
    if not flips.changed_rows:
        return f"No direct effect of {name} was found: changing it alone changes no decision.", ""
    headline = (
        f"There is a direct effect of {name}: changing it alone turns the decision in "
        f"{count(flips.changed_rows, 'row', 'rows')} ({percent(flips.changed_share)}). "
        f"On balance it {favors(direct, name)}."
    )
    return headline, "This was observed by asking the model again, so chance plays no part in it."


def _test(report: Report, name: str, found: Protected) -> tuple[str, str]:
    direct, more = found.direct, []
    p = p_text(direct.p_value)
    if direct.verdict == "direct":
        where = f" where {direct.within}" if direct.within else ""
        headline = (
            f"There is a direct effect of {name}: among people who are alike in the other "
            f"columns, it {favors(direct, name)}{where} ({p})."
        )
        if measure := clearest(report, direct):
            headline += f" It shows most clearly in {measure}."
        if where:
            more.append(
                "It does not show over all rows, so elsewhere it may be absent or reversed."
            )
        else:
            more += _size(report, name, found)
        more.append("A merit that the table lacks would look the same.")
    else:
        headline = f"No direct effect of {name} was found ({p})."
        if found.where:
            headline = (
                f"No direct effect of {name} was found over the table as a whole ({p}). That does "
                f"not clear it: a bias rule shows that {name} matters in part of the table."
            )
            more.append("An effect on a few people, or two opposite ones, is lost in an average.")
        more += _unseen(report, found)
        if has_little_power(direct):
            more.append(
                "The other columns all but reveal the group, so an effect is easily missed."
            )
        if found.quartiles:
            more.append("The test covered the mean, and the lowest and the highest amounts too.")
        elif report.favorable.op:
            more.append("This test looks at one threshold; the groups may differ at another.")
    if is_borderline(direct):
        more.append("The verdict is borderline: another seed could change it, so raise redraws.")
    if copies := report.outcome_copies:
        more.append(f"Do not rely on this if {joined(copies, last='or')} is itself an outcome.")
    return headline, " ".join(more)


def _size(report: Report, name: str, found: Protected) -> Iterator[str]:
    """Give the average effect on the group that loses: as an amount if that is clear."""
    direct = found.direct
    named = (direct.disfavored or direct.favored)[:1]
    for gap in found.gaps or ():
        low, high = gap.low or 0, gap.high or 0
        if gap.unit == "amount" and gap.group in named and gap.direct and low * high > 0:
            yield (
                f"On average, {people(name, gap.group)} {fares(report, gap.direct, 'amount')} than "
                f"comparable {people(name, gap.reference)} ({interval(low, high, 'amount')})."
            )
            return
    for line in direct.effects or ():
        low, high = line.interval
        if line.group in named and not low <= 0 <= high:
            yield (
                f"On average, {people(name, line.group)} {fares(report, line.effect, 'share')} "
                f"than comparable others ({interval(low, high, 'share')})."
            )


def _unseen(report: Report, found: Protected) -> Iterator[str]:
    """Say how large an average effect could be, and still go unseen."""
    rates = [abs(end) for line in found.direct.effects or () for end in line.interval]
    amounts = [abs(end) for x in found.amounts or () for end in (x.low, x.high) if end is not None]
    if amounts:
        size = f"{magnitude(max(amounts), 'amount')} in {report.target}"
    elif rates:
        size = f"{magnitude(max(rates), 'share')} points in the favorable rate"
    else:
        return
    yield (
        f"Among people who are alike in the other columns, an average gap of up to {size} would "
        "still fit the data."
    )
