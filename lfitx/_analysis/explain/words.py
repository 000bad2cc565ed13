"""Write conditions and results in plain words."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from html import escape

from lfitx._core.attributes import Attribute
from lfitx._core.cells import Value
from lfitx._core.condition import Condition, number_text, value_text
from lfitx._core.text import printable


class Worded(ABC):
    """A result that shows as its text, and in a notebook as paragraphs and lists."""

    @abstractmethod
    def _lines(self) -> Iterable[str]:
        """Give the lines of the text."""

    def __repr__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _repr_html_(self) -> str:
        parts = []
        for line in filter(None, map(printable, self._lines())):
            depth, text = (len(line) - len(line.lstrip(" "))) // 2, escape(line.strip())
            if depth:
                parts.append(f'<div style="margin-left:{1.5 * depth}em">{text}</div>')
            else:
                heading = not parts or line.endswith(":")
                text = f"<strong>{text}</strong>" if heading else text
                parts.append(f'<p style="margin:0.7em 0 0.2em">{text}</p>')
        # The classes keep a notebook from reading the text between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def in_words(attribute: Attribute, condition: Condition) -> str:
    """Write a condition, in the units of the raw table."""
    if attribute.columns != (attribute.name,):
        return attribute.describe(condition)
    if condition.op != "in":
        value = "missing" if condition.value is None else value_text(condition.value)
        if condition.value == "missing":
            value = repr(value)
        return f"{attribute.name} is {'not ' * (condition.op == '!=')}{value}"
    return f"{attribute.name} is {range_words(condition)}"


def range_words(condition: Condition) -> str:
    """Write the numbers that a condition accepts."""
    bounds = (("over", condition.low), ("at most", condition.high))
    parts = [f"{word} {number_text(bound)}" for word, bound in bounds if bound is not None]
    return " but ".join(parts) or "any number"


def beside_row(attribute: Attribute, condition: Condition, values: Mapping[str, Value]) -> str:
    """Write a condition with the row's own cells, unless the condition names them already."""
    text, own = in_words(attribute, condition), [values[name] for name in attribute.columns]
    if condition.op == "=" and own == [condition.value]:
        return text
    return f"{text} (here {', '.join(map(value_text, own))})"


def counted(number: int, noun: str) -> str:
    """Write a number with its noun."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
