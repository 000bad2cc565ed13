"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.effects.flips import Flips
from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.direct.evidence import of_attribute
from lfitx._audit.questions.direct.record import Direct, DirectEffect
from lfitx._audit.questions.gaps.sentences import is_clear, leading_gap
from lfitx._audit.questions.where.record import BiasRules
from lfitx._audit.report import Report
from lfitx._audit.wording import magnitude
from lfitx._pages.wording import count, joined, p_text, percent

LITTLE_OVERLAP = 0.25


def findings(report: Report) -> Iterator[Finding]:
    """Give each attribute's verdict."""
    for name, found in report.each(DirectEffect).items():
        direct, severity = found.direct, report.standings[of_attribute(name, found.direct)]
        if severity == "untested":
            headline = f"There is not enough data to tell whether {name} has a direct effect."
            more, brief = _why_untested(report, found), ""
        elif found.flips and direct.basis == "flip test":
            headline, more = _flips(report, name, found.flips, direct)
            brief = headline
        elif severity == "alert":
            headline, more = _found(report, name, direct)
            brief = headline * (not _is_told(report, name, direct))
        else:
            headline, more, brief = _not_found(report, name, direct)
        if is_borderline(direct) and direct.basis != "flip test":
            more += " The verdict is borderline: another seed could change it, so raise redraws."
        if severity != "untested" and (copies := report.outcome_copies):
            more += f" Do not rely on this if {joined(copies, last='or')} is itself an outcome."
        yield Finding(
            severity=severity,
            headline=headline,
            more=more.strip(),
            brief=brief,
            attribute=name,
            group=next(iter(direct.disfavored), None),
            detail=direct,
        )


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


def clearest(report: Report, direct: Direct) -> str:
    """Say in which measure of an amount the effect showed, or nothing if that is its rate."""
    if direct.measure in (None, "rate"):
        return ""
    if direct.measure == "mean":
        return f"the mean {report.target}"
    if direct.measure == "logarithm":
        return f"{report.target} compared in percentages"
    return f"who falls in the {direct.measure} of {report.target}"


def _sides(report: Report, name: str, direct: Direct) -> str:
    """Say who gains from a direct effect, or only who gets more if no way is known to be good."""
    gain, loss = (
        joined(people(report, name, group) for group in side)
        for side in (direct.favored, direct.disfavored)
    )
    if not (gain or loss):
        return "it cuts both ways"
    if not report.favorable.directed:
        subject, way, other = (loss, "lower", gain) if loss else (gain, "higher", "")
        return f"the {report.target} of {subject} is {way} than that of {other or 'the others'}"
    if gain and loss:
        return f"it favors {gain} over {loss}"
    return f"it favors {gain}" if gain else f"it disfavors {loss}"


def _is_told(report: Report, name: str, direct: Direct) -> bool:
    """Tell whether the first screen has this effect already, with its size or its place."""
    named, gap = {*direct.favored, *direct.disfavored}, leading_gap(report, name)
    rules = report.get(BiasRules, name)
    pairs = [(x.group, x.reference) for x in (rules.where[:1] if rules else ())]
    if gap and is_clear(report, name, gap) and not direct.within:
        pairs.append((gap.group, gap.reference))
    return any(set(direct.disfavored or named) <= set(pair) for pair in pairs)


def _why_untested(report: Report, found: DirectEffect) -> str:
    text = f"The reason is that {found.direct.reason}. That clears nothing."
    if found.flips and not found.flips.changed_rows:
        return f"{text} Changing it alone turns no decision, but the model may read it elsewhere."
    copies = report.outcome_copies
    return text + f" Try again without {joined(copies)}." * bool(copies)


def _flips(report: Report, name: str, flips: Flips, direct: Direct) -> tuple[str, str]:
    if not flips.changed_rows:
        return f"No direct effect of {name} was found: changing it alone changes no decision.", ""
    headline = (
        f"There is a direct effect of {name}: changing it alone turns the decision in "
        f"{count(flips.changed_rows, 'row', 'rows')} ({percent(flips.changed_share)}). "
        f"On balance {_sides(report, name, direct)}."
    )
    return headline, "This was observed by asking the model again, so chance plays no part in it."


def _found(report: Report, name: str, direct: Direct) -> tuple[str, str]:
    where = f" where {direct.within}" if direct.within else ""
    headline = (
        f"There is a direct effect of {name}: among people who are alike in the other columns, "
        f"{_sides(report, name, direct)}{where} ({p_text(direct.p_value)})."
    )
    if measure := clearest(report, direct):
        headline += f" It shows most clearly in {measure}."
    more = "A merit that the table lacks would look the same."
    if where:
        more = f"It does not show over all rows, so elsewhere it may be absent or reversed. {more}"
    return headline, more


def _not_found(report: Report, name: str, direct: Direct) -> tuple[str, str, str]:
    p, missed, more = p_text(direct.p_value), _missed(report, name, direct), []
    headline = f"No direct effect of {name} was found ({p})."
    brief = f"No direct effect was found. {missed}"
    if report.verdict("where", name) == "found":
        headline = (
            f"The test of {name} over the table as a whole shows no direct effect ({p}). That does "
            f"not clear it: a bias rule shows that {name} matters in part of the table."
        )
        more.append("An effect on a few people, or two opposite ones, is lost in an average.")
    if report.verdict("where", name) == "found" or leading_gap(report, name):
        brief = ""
    more.append(missed)
    if has_little_power(direct):
        more.append("The other columns all but reveal the group, so an effect is easily missed.")
    if report.get(Amounts, name):
        more.append("The test covered the mean, and the lowest and the highest amounts too.")
    elif report.favorable.op:
        more.append("This test looks at one threshold; the groups may differ at another.")
    return headline, " ".join(filter(None, more)), brief.strip()


def _missed(report: Report, name: str, direct: Direct) -> str:
    """Say how large an average effect could be, and still go unseen."""
    found = report.get(Amounts, name) if report.favorable.by_amount else None
    ends = [end for x in (found.amounts if found else ()) for end in (x.low, x.high)]
    if amounts := [abs(end) for end in ends if end is not None]:
        size = f"{magnitude(max(amounts), 'amount')} in {report.target}"
    elif rates := [abs(end) for line in direct.effects or () for end in line.interval]:
        size = f"{magnitude(max(rates), 'share')} points"
    else:
        return ""
    return f"With all else equal, an average gap of up to {size} could have been missed."
