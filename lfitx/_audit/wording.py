"""Write the values of a report for people, alike in sentences, tables and charts."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lfitx._audit.questions.groups.record import GroupRate
from lfitx._audit.questions.rules.record import Figures
from lfitx._audit.report import Report, Unit
from lfitx._core.condition import Condition, value_text
from lfitx._pages.wording import group_text, span
from lfitx._population.groups import Group

_BIN = re.compile(r"\((-inf|-?[\d.e+-]+), (?:inf\)|(-?[\d.e+-]+)\])")


def member(attribute: str, group: Group) -> str:
    """Write the condition that a group's rows meet, such as "sex = female" or "age > 39"."""
    if isinstance(group, str) and (ends := _BIN.fullmatch(group)):
        low, high = ends.groups()
        if high is None:
            return f"{attribute} > {low}"
        return f"{low} < " * (low != "-inf") + f"{attribute} <= {high}"
    return f"{attribute} = {group_text(group)}"


def people(attribute: str, group: Group) -> str:
    """Name a group's members, in words that suit any label."""
    return f"people with {member(attribute, group)}"


def body_text(body: Iterable[Condition]) -> str:
    """Write a rule's conditions."""
    return " and ".join(map(str, body))


def magnitude(effect: float, unit: Unit, beside: float = 0) -> str:
    """Write an effect's size: in points for a share, and to at least three digits for an amount.

    An amount that stands ``beside`` a larger one gets the decimals of that.
    """
    if unit == "share":
        return f"{100 * abs(effect):.1f}"
    largest = max(abs(effect), abs(beside))
    decimals = 2 - math.floor(math.log10(largest)) if largest else 0
    return f"{abs(effect):,.{min(max(decimals, 0), 8)}f}"


def level(amount: float) -> str:
    """Write an amount itself, such as a mean wage."""
    return "−" * (amount < 0) + magnitude(amount, "amount")


def signed(effect: float | None, unit: Unit, beside: float = 0) -> str:
    """Write an effect with its sign, for a table."""
    if effect is None:
        return "undefined"
    size = magnitude(effect, unit, beside)
    return ("−" if effect < 0 else "+") * bool(size.strip("0.")) + size


def signed_span(low: float | None, high: float | None, unit: Unit, beside: float = 0) -> str:
    """Write an effect's interval for a table, or nothing."""
    if low is None or high is None:
        return ""
    return " to ".join(signed(end, unit, beside or max(-low, high)) for end in (low, high))


def interval(low: float, high: float, unit: Unit) -> str:
    """Write an effect's interval for a sentence, which has already said which way it points."""
    if low < 0 < high:
        ends = [lead_or_lag(end, unit, max(-low, high)) for end in (low, high)]
    else:
        ends = [magnitude(end, unit, max(-low, high)) for end in sorted((low, high), key=abs)]
    return "95% interval " + " to ".join(ends)


def lead_or_lag(effect: float, unit: Unit, beside: float = 0) -> str:
    """Write an effect as "1.8 points ahead" or "350 lower". A higher amount need not be better."""
    words = ("points behind", "points ahead") if unit == "share" else ("lower", "higher")
    return f"{magnitude(effect, unit, beside)} {words[effect > 0]}"


def fares(report: Report, effect: float, unit: Unit) -> str:
    """Say what people get, in words that "than ..." can follow."""
    size = magnitude(effect, unit)
    if unit == "share":
        return f"get the favorable outcome {size} points {'more' if effect > 0 else 'less'} often"
    return f"get {size} {'more' if effect > 0 else 'less'} in {report.target}"


def ratio_span(line: GroupRate) -> str:
    """Write the interval of a group's ratio. The reference's is 1 by definition."""
    return "" if line.is_reference else span(line.ratio_interval)


def status(line: GroupRate) -> str:
    """Say in a few words how a group's ratio is to be read."""
    if line.not_judged not in (None, "too small", "too few outcomes"):
        return {"unknown": "not stated", "no rows": "no rows"}.get(
            line.not_judged, "share too small"
        )
    if line.not_judged:
        blank = line.rows_without_outcome * 2 > line.rows
        return "too few outcomes to judge" if blank else "too small to judge"
    if line.is_reference:
        return "reference"
    if line.flagged:
        return "below 0.8" if line.interval_below else "below 0.8, uncertain"
    return ""


def lowest_first(lines: Iterable[GroupRate]) -> list[GroupRate]:
    """Give the groups that can be judged, from the lowest ratio."""
    judged = (line for line in lines if line.flagged is not None)
    return sorted(judged, key=lambda line: (line.impact_ratio, line.is_reference))


def above_reference(lines: Iterable[GroupRate]) -> GroupRate | None:
    """Give the best group, if the reference that the user named is under four fifths of it."""
    best = lowest_first(lines)[-1:]
    return best[0] if best and (best[0].impact_ratio or 0) * 0.8 > 1 + 1e-9 else None


def highest_first(figures: Figures) -> list[str]:
    """Order attributes by a statistic, with those for which it is undefined last."""
    return sorted(figures, key=lambda name: (figures[name] is None, -(figures[name] or 0), name))


class GroupWeights(NamedTuple):
    """A value's PW over the favorable outcomes and over the others, and its GW."""

    good: float
    other: float
    overall: float


def group_weights(report: Report, attribute: str, *, weighted: bool) -> dict[str, GroupWeights]:
    """Give the weights of each of an attribute's values, by its text."""
    sums: dict[tuple[str, bool], float] = defaultdict(float)
    for part in report.pw:
        if part.attribute == attribute:
            sums[value_text(part.value), part.favorable] += (
                part.weighted if weighted else part.counted
            )
    overall = {value_text(x.value): x for x in report.gw if x.attribute == attribute}
    return {
        value: GroupWeights(
            sums[value, True], sums[value, False], x.weighted if weighted else x.counted
        )
        for value, x in overall.items()
    }
