"""Write effects for people, alike in sentences, tables and charts."""

import math
from collections.abc import Sequence
from typing import Any

from lfitx._audit.report import Report, Unit
from lfitx._pages.wording import span
from lfitx._stats.shares import LEVEL

SEVERAL_TESTS = "once the several tests made here are allowed for"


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
    size, way = magnitude(effect, unit), "more" if effect > 0 else "less"
    if unit == "share":
        return f"{outcome_words(report)} {size} points {way} often"
    return f"get {size} {way} in {report.target}"


def outcome_words(report: Report) -> str:
    """Say what the people who count in a rate get. Nobody need have called that favorable."""
    if not report.favorable.by_amount:
        return "get the favorable outcome"
    side = "below" if report.favorable.better == "lower" else "above"
    return (
        f"are {'at or ' * (report.favorable.op in ('>=', '<='))}{side} the median {report.target}"
    )


def share_words(gap: float) -> str:
    """Write a gap that is a share of the reference's figure, such as "5.3% lower"."""
    return f"{abs(gap):.1%} {'higher' if gap > 0 else 'lower'}"


def share_interval(low: float, high: float) -> str:
    """Write the interval of such a gap."""
    if low < 0 < high:
        return f"95% interval {share_words(low)} to {share_words(high)}"
    return f"95% interval {span(sorted((abs(low), abs(high))), '.1%')}"


def could_be_chance(p_value: float | None = None, ends: Sequence[float] = ()) -> str:
    """Say that a figure is not confirmed. If it would be, taken alone, say why it is not.

    ``ends`` are those of its interval, where 0 is no difference.
    """
    alone = (p_value is not None and round(p_value, 3) <= LEVEL) or (
        bool(ends) and ends[0] * ends[1] >= 0
    )
    return "could be chance" + f" {SEVERAL_TESTS}" * alone


def sentence(words: str) -> str:
    """Begin some words with a capital, and end them with a full stop."""
    return f"{words[:1].upper()}{words[1:]}."


def p_or_one(line: Any) -> float:
    """Give a record's p-value to sort by. An untested one goes last."""
    return 1.0 if line.p_value is None else line.p_value
