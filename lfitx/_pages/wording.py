"""Write numbers and lists for people, alike in sentences, tables and charts."""

from collections.abc import Iterable, Sequence

from lfitx._core.condition import value_text
from lfitx._core.text import figure, printable
from lfitx._population.groups import Group


def group_text(group: Group) -> str:
    """Write a group, or an intersection of groups."""
    return " & ".join(map(value_text, group)) if isinstance(group, tuple) else value_text(group)


def plural(number: int, one: str, several: str) -> str:
    """Choose the words that go with a number."""
    return one if number == 1 else several


def count(number: int, one: str, several: str) -> str:
    """Write a number with the words that go with it, such as "1 row" or "1,040 rows"."""
    return f"{number:,} {plural(number, one, several)}"


def shortened(label: str, longest: int = 28) -> str:
    """Cut a long label in the middle, as those of an intersection differ at their ends."""
    text, half = printable(label), longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def joined(words: Iterable[str], most: int = 4, last: str = "and") -> str:
    """List a few words, and count the rest."""
    words = list(words)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def percent(share: float | None) -> str:
    """Write a share. One that is nearly nothing or nearly everything does not round to that."""
    if share is not None and (0 < share < 0.0005 or 0.9995 <= share < 1 - 1e-12):
        return "<0.1%" if share < 0.5 else ">99.9%"
    return figure(share, ".1%")


def amount(weight: float) -> str:
    """Write a sum of weights, on whatever scale the user gave them."""
    return format(weight, ",.0f" if 100 <= abs(weight) < 1e7 else ".3g")


def span(interval: Sequence[float] | None, spec: str = ".2f") -> str:
    """Write an interval, or nothing."""
    return "" if interval is None else " to ".join(format(end, spec) for end in interval)


def p_text(p_value: float | None) -> str:
    """Write a p-value. A tiny one does not round to nothing."""
    return "p < 0.001" if p_value is not None and p_value < 0.001 else f"p = {figure(p_value)}"


def p_cell(p_value: float | None) -> str:
    """Write a p-value for a table."""
    return p_text(p_value).removeprefix("p ").removeprefix("= ")
