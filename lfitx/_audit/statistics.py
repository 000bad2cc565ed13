"""The published statistics of a program, in the form that report.json stores."""

import math
from typing import Any

import pandas as pd

from lfitx import stats
from lfitx._audit.outcome import Flags
from lfitx._errors import InputError
from lfitx._model import Model
from lfitx._schema import Attribute

FORMS = ["counted", "weighted"]


def rule_statistics(program: Model, head: Attribute, good: Flags) -> dict[str, Any]:
    """Give freq, NP, PW and GW. ``good`` tells which of the head's codes are favorable."""
    partial = stats.partial_weight(program, target=head.name)
    partial.insert(3, "favorable", good[partial.index % head.size])
    try:
        overall, scale = stats.global_weight(program, target=head.name), "rank or value"
    except InputError:
        # Text outcomes have no order but the one that the audit gives them.
        overall, scale = partial[["attribute", "value"]].iloc[:: head.size], "favorable"
        for form in FORMS:
            overall = overall.assign(
                **{form: partial[form].to_numpy().reshape(-1, head.size) @ good}
            )
    return {
        **both_forms("freq", stats.frequency(program, target=head.name)),
        **both_forms("np", stats.normalized_percentage(program, target=head.name)),
        "pw": _records(partial),
        "gw": _records(overall),
        "gw_scale": scale,
    }


def both_forms(key: str, table: pd.DataFrame) -> dict[str, Any]:
    """Give a statistic by attribute, counted under ``key`` and weighted under ``weighted_key``."""
    return {
        prefix + key: {name: defined(value) for name, value in table[form].to_dict().items()}
        for prefix, form in zip(("", "weighted_"), FORMS, strict=True)
    }


def defined(value: Any) -> Any:
    """Turn NaN, which strict JSON lacks, into None."""
    return None if isinstance(value, float) and math.isnan(value) else value


def _records(table: pd.DataFrame) -> list[dict[Any, Any]]:
    return [{key: defined(v) for key, v in line.items()} for line in table.to_dict("records")]
