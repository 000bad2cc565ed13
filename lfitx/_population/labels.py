"""Names for a column's codes, so that a report can say "Black" where the table says 3."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.cells import Value
from lfitx._core.errors import InputError, listing

Labels = Mapping[str, Mapping[Any, str]]
"""For each column, the name of each of its values. Values with one name are one group."""


def check_labels(labels: object) -> Labels:
    """Read the ``labels`` option."""
    if labels is None:
        return {}
    if not (isinstance(labels, Mapping) and all(isinstance(x, Mapping) for x in labels.values())):
        raise InputError(
            "labels maps a column to the names of its values, as in {'race': {5: 'White'}}, "
            f"but got {labels!r:.100}."
        )
    for column, names in labels.items():
        for value, name in names.items():
            if not (isinstance(name, str) and name.strip()):
                raise InputError(
                    f"The label of {value!r} in {column!r} must be text, got {name!r}."
                )
    return labels


def labelled(attribute: Attribute, labels: Labels) -> tuple[tuple[Value, ...], NDArray[np.intp]]:
    """Give an attribute's values under their names, and the place there of each of its codes."""
    values: list[Value] = list(attribute.labels)
    names = labels.get(attribute.name, {})
    codes = cells.locate([cells.plain(value) for value in names], attribute.labels)
    if names and all(code is None for code in codes):
        raise InputError(
            f"labels (--label) names {listing(names)} in {attribute.name!r}, which holds none of "
            f"them. It holds {listing(attribute.labels)}."
        )
    for code, name in zip(codes, names.values(), strict=True):
        if code is not None:
            values[code] = name
    places = {value: place for place, value in enumerate(dict.fromkeys(values))}
    return tuple(places), np.array([places[value] for value in values], dtype=np.intp)
