"""Name groups as a person would: "women", "Black people", "people aged 31 to 40"."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace

from lfitx._audit.report import Report, Scope
from lfitx._core import cells
from lfitx._core.condition import Condition, number_text
from lfitx._core.names import name_words
from lfitx._pages.wording import group_text
from lfitx._population.groups import Group

_BIN = re.compile(r"\((-inf|-?[\d.e+-]+), (?:inf\)|(-?[\d.e+-]+)\])")
_SEXES = {
    "female": "women",
    "woman": "women",
    "women": "women",
    "male": "men",
    "man": "men",
    "men": "men",
}
_INITIALS = {"f": "women", "w": "women", "m": "men"}
_PEOPLES = frozenset({"race", "racial", "ethnicity", "ethnic"})
_NO_ADJECTIVE = re.compile(
    r"(other|some|not?|non|none|two|yes|true|false|joint|free|group|all)\b", re.I
)
_ANSWERS = frozenset({"yes", "no", "y", "n", "true", "false"})


def people(report: Report, title: str, group: Group) -> str:
    """Name a group's members, in words that take a plural verb."""
    noun, adjectives, ages, others = "people", list[str](), list[str](), list[str]()
    for name, value in _parts(report, title, group):
        ranged = _range(report, name, value)
        if noun == "people" and (sex := _sex(name, value)):
            noun = sex
        elif not adjectives and _is_adjective(name, value):
            adjectives.append(str(value))
        elif ranged and name_words(name) == ["age"]:
            ages.append(f"aged {ranged}")
        else:
            others.append(member(report, name, value))
    return " ".join([*adjectives, noun, *ages, *[f"with {' and '.join(others)}"] * bool(others)])


def member(report: Report, name: str, value: Group) -> str:
    """Write what a group's rows have in one column, such as "job = clerk" or "age over 39"."""
    ranged = _range(report, name, value)
    return f"{name} {ranged}" if ranged else f"{name} = {group_text(value)}"


def label(report: Report, title: str | Scope, group: Group) -> str:
    """Write a group or a stratum for a table, under a heading that names its columns."""
    parts = _parts(report, title, group)

    def text(name: str, value: Group) -> str:
        bare = not isinstance(value, str) or value.lower() in _ANSWERS or _BIN.fullmatch(value)
        if bare and len(parts) > 1:
            return member(report, name, value)
        return _range(report, name, value) or group_text(value)

    return " & ".join(text(*part) for part in parts)


def place(report: Report, columns: Scope, stratum: Group) -> str:
    """Write the condition that a stratum's rows meet, such as "job = clerk"."""
    return " and ".join(member(report, *part) for part in _parts(report, columns, stratum))


def body_text(report: Report, body: Iterable[Condition]) -> str:
    """Write a rule's conditions. A code that alone has some label goes by that."""

    def named(test: Condition) -> Condition:
        names = _labels(report, test.attribute)
        own = [name for code, name in names.items() if cells.locate([code], [test.value]) == [0]]
        alone = test.op != "in" and own and list(names.values()).count(own[0]) == 1
        return replace(test, value=own[0]) if alone else test

    return " and ".join(str(named(test)) for test in body)


def _parts(report: Report, title: str | Scope, group: Group) -> list[tuple[str, Group]]:
    names = report.scopes.get(title, (title,)) if isinstance(title, str) else title
    return list(zip(names, group if isinstance(group, tuple) else (group,), strict=False))


def _labels(report: Report, name: str) -> dict[str, str]:
    return (report.run.settings.get("labels") or {}).get(name, {})


def _sex(name: str, value: Group) -> str | None:
    word = value.strip().lower() if isinstance(value, str) else ""
    # A partner's or a child's sex does not make anyone a woman or a man.
    own = set(name_words(name)) - {"applicant", "derived", "employee", "legal", "code", "group"}
    return (_SEXES | _INITIALS).get(word) if own in ({"sex"}, {"gender"}) else None


def _is_adjective(name: str, value: Group) -> bool:
    named = set(name_words(name))
    return (
        isinstance(value, str)
        and (bool(named & _PEOPLES) and "co" not in named)
        and bool(re.fullmatch(r"[^\W\d_]{3}[^\d_]*", value))
        and not _NO_ADJECTIVE.match(value)
    )


def _range(report: Report, name: str, value: Group) -> str | None:
    """Write a bin of numbers, or give None for any other value."""
    if not (isinstance(value, str) and (ends := _BIN.fullmatch(value))):
        return None
    low, high = (None if x in (None, "-inf") else cells.parse_number(x) for x in ends.groups())
    if low is not None and high is not None and name in report.whole_numbers:
        return " to ".join(dict.fromkeys(map(_number, (math.floor(low) + 1, math.floor(high)))))
    shown = [
        x if x is None or name not in report.whole_numbers else math.floor(x) for x in (low, high)
    ]
    words = (
        f"{word} {_number(x)}"
        for word, x in zip(("over", "up to"), shown, strict=True)
        if x is not None
    )
    return " and ".join(words) or None


def _number(number: float) -> str:
    """Round a cut for reading. Years get no comma."""
    rounded = float(f"{number:.3g}") if abs(number) < 1 else round(number, 2)
    return f"{rounded:,.0f}" if 10_000 <= abs(rounded) < 1e15 else number_text(rounded)
