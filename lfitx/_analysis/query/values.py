"""Python values as the parameters of a goal, and Prolog terms as Python values."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.errors import InputError
from lfitx._core.model import Model
from lfitx._io.export.prolog_syntax import atom, bracketed, constant

_TRUTHS = {"true": True, "false": False}


def parameters_text(params: Mapping[str, Any] | None) -> str:
    """Write ``[Name=Value, ...]``. A value is data from the start, so no text in it can run."""
    if not isinstance(params, Mapping | None):
        raise InputError(f"params must map variable names to values, got {type(params).__name__}.")
    pairs = (params or {}).items()
    try:
        return bracketed(f"=({atom(str(name))}, {_term(value)})" for name, value in pairs)
    except RecursionError:
        raise InputError("A parameter holds lists that are nested too deeply.") from None


def _term(value: object) -> str:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list | tuple | range | pd.Series | pd.Index):
        return bracketed(map(_term, value))
    if isinstance(value, Mapping | set | frozenset | pd.DataFrame | bytes):
        raise InputError(
            "A parameter must be text, a number, a boolean, None or a list of those, "
            f"got {type(value).__name__}."
        )
    if isinstance(value, int) and abs(value) >= 10**4300:
        raise InputError("A parameter may have at most 4,300 digits.")
    return constant(value if isinstance(value, str) else cells.plain(value))


def truths(model: Model, rows: pd.DataFrame | None) -> dict[str, bool]:
    """Give the atoms that stand for booleans: all but those that the data holds as text."""
    attributes = (*model.schema.features, *model.schema.targets)
    texts = {label for attribute in attributes for label in (attribute.name, *attribute.labels)}
    if rows is not None:
        for name, series in rows.items():
            if name not in model.schema.columns and series.dtype.kind not in "biufmM":
                texts.update(cells.categories(series)[1])
    return {text: value for text, value in _TRUTHS.items() if text not in texts}


def decoded(term: list[Any], booleans: Mapping[str, bool]) -> Any:
    """Turn a tagged term of prolog/lfit/query_session.pl into a plain value."""
    tag, content = term
    if tag == "text":
        return booleans.get(content, content)
    if tag == "float":
        return float(re.sub(r"^(-?)1\.\d+(Inf|NaN)", r"\1\2", content))
    if tag == "rational":
        numerator, denominator = (int(part, 16) for part in content.split("/"))
        return numerator if denominator == 1 else Fraction(numerator, denominator)
    items = [decoded(item, booleans) for item in content]
    if tag == "list":
        return items
    match items:
        case ["missing", "value"]:
            return None
        case ["code_points", list(codes)] if all(
            type(c) is int and 0 <= c < 0x110000 for c in codes
        ):
            return "".join(map(chr, codes))
    return (content[0][1], *items[1:])
