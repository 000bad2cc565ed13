"""The elements that PMML's expressions and predicates are made of."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from lfitx._core.cells import Value
from lfitx._core.errors import InputError

Expression = Element | float

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, *children: Element, **attributes: Value) -> Element:
    """Build an element."""
    made = Element(tag, {name: text(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def text(value: Value) -> str:
    """Write a value as XML Schema spells its type."""
    written = str(value).lower() if isinstance(value, bool) else str(value)
    if _NOT_IN_XML.search(written):
        raise InputError(
            f"{written!r} holds a character that XML cannot. Change it in the table and learn "
            "again, or export to Python."
        )
    return written


def data_type(values: Iterable[Value]) -> str:
    """Name the type that holds some categories. Integers past a double's reach are text."""
    present = [value for value in values if value is not None]
    if present and all(isinstance(value, bool) for value in present):
        return "boolean"
    is_text = (isinstance(x, str) or (isinstance(x, int) and abs(x) >= 2**53) for x in present)
    return "string" if any(is_text) else "double"


def constant(value: Value, kind: str = "double") -> Element:
    """Write a value as an expression."""
    made = element("Constant", dataType=kind)
    made.text = text(value)
    return made


def field(name: str) -> Element:
    """Refer to a field."""
    return element("FieldRef", field=name)


def apply(function: str, *arguments: Expression) -> Element:
    """Call one of PMML's built-in functions."""
    return element("Apply", *map(expression, arguments), function=function)


def expression(value: Expression) -> Element:
    """Let a number stand where an expression does."""
    return value if isinstance(value, Element) else constant(value)


def total(terms: Iterable[Expression]) -> Element:
    """Add up any number of terms."""
    first, *others = [*terms] or [0]
    return apply("sum", first, *others) if others else expression(first)


def connected(operator: str, parts: list[Element], *, as_predicate: bool) -> Element:
    """Join one test or more by "and" or "or"."""
    if len(parts) == 1:
        return parts[0]
    if as_predicate:
        return element("CompoundPredicate", *parts, booleanOperator=operator)
    return apply(operator, *parts)
