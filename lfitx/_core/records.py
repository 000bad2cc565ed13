"""The one way between records and the plain dicts that report.json holds.

A record's fields are its keys. A field with a default may be missing from a stored report, so
giving a new field one keeps earlier reports readable.
"""

from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, dataclass_transform

import msgspec
import numpy as np

from lfitx._core.condition import Condition

T = TypeVar("T")
_SCALARS = (str, int, float)
_EXACT = frozenset({*_SCALARS, bool, type(None)})  # Nearly every value, and quick to tell.


@dataclass_transform(frozen_default=True, kw_only_default=True)
def record(cls: type[T]) -> type[T]:
    """Make a class a frozen dataclass whose fields are given by name."""
    return dataclass(frozen=True, kw_only=True)(cls)


def absent() -> Any:
    """Give a field the default None, and leave its key out for as long as it is None."""
    return field(default=None, metadata={"absent": True})


class Ready(tuple[T, ...]):
    """Very many records, built just as :func:`load` would give them, which it takes on trust."""


def plain(value: Any) -> Any:
    """Turn records into dicts, tuples into lists, and NaN, which strict JSON lacks, into None."""
    if type(value) in _EXACT:
        return value if value == value else None
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, _SCALARS):
        return None if value != value else value
    if isinstance(value, (tuple, list, np.ndarray)):
        return value if type(value) is Ready else [plain(item) for item in value]
    if isinstance(value, Condition):
        return plain(value.to_dict())
    if is_dataclass(value):
        kind: Any = type(value)
        keys = _keys(kind)
        return {k: plain(x) for k, always in keys if (x := getattr(value, k)) is not None or always}
    return {key: plain(item) for key, item in dict.items(value)}


@cache
def _keys(cls: Any) -> list[tuple[str, bool]]:
    return [(each.name, "absent" not in each.metadata) for each in fields(cls)]


def load(cls: type[T], value: Any) -> T:
    """Build a record from a dict, checking every type. The dict may hold records too."""
    return msgspec.convert(plain(value), cls)
