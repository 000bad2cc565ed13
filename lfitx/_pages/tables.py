"""Turn records into tables."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args

import pandas as pd

from lfitx._core.condition import Condition
from lfitx._pages.wording import group_text
from lfitx._population.groups import Group
from lfitx._stats.shares import Interval


def tabulate(cls: type, records: Mapping[str, Iterable[Any] | None]) -> pd.DataFrame:
    """Give a line for each record of each protected attribute, and a column for each field.

    An interval takes two columns, and a record inside another takes one for each of its fields.
    """
    lines = [
        [name, *dict(_cells(cls, x)).values()] for name in records for x in records[name] or ()
    ]
    return pd.DataFrame(lines, columns=["attribute", *dict(_cells(cls, None))])


def _cells(cls: Any, record: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for field in fields(cls):
        name, value = prefix + field.name, getattr(record, field.name, None)
        if field.type in (Interval, Interval | None):
            stem = name.removesuffix("interval")
            yield from zip((f"{stem}low", f"{stem}high"), value or (None, None), strict=True)
        elif is_dataclass(inner := _optional(field.type)):
            yield from _cells(inner, value, f"{name}_")
        elif field.type == Group:
            yield name, group_cell(value)
        elif isinstance(value, tuple):
            between = " and " if value and isinstance(value[0], Condition) else ", "
            yield name, between.join(map(str, value))
        else:
            yield name, value


def _optional(kind: Any) -> Any:
    """Give the X of ``X | None``, and any other type as it is."""
    return get_args(kind)[0] if get_args(kind)[1:] == (type(None),) else kind


def group_cell(group: Group) -> Any:
    """Keep a group's own value, unless it is an intersection or would leave its cell blank."""
    return group_text(group) if group is None or isinstance(group, tuple) else group
