"""The published statistics of a program, as fields of a report."""

from collections.abc import Container
from contextlib import suppress
from typing import Any

import pandas as pd

from lfitx import stats
from lfitx._core.attributes import Attribute
from lfitx._core.cells import Flags, Value
from lfitx._core.errors import InputError
from lfitx._core.model import Model

FORMS = ["counted", "weighted"]


def rule_statistics(
    program: Model, head: Attribute, good: Flags, hidden: Container[tuple[str, Value]]
) -> dict[str, Any]:
    """Give freq, NP, PW and GW. ``good`` tells which of the head's codes are favorable."""
    partial = stats.partial_weight(program, target=head.name)
    partial.insert(3, "favorable", good[partial.index % head.size])
    # Text has no order, and of two numbers the lower may be the good one.
    overall, scale = partial[["attribute", "value"]].iloc[:: head.size], "favorable"
    for form in FORMS:
        overall = overall.assign(**{form: partial[form].to_numpy().reshape(-1, head.size) @ good})
    if len(set(head.labels) - {None}) > 2:
        with suppress(InputError):
            overall, scale = stats.global_weight(program, target=head.name), "rank or value"

    def shown(table: pd.DataFrame) -> list[dict[Any, Any]]:
        return [x for x in table.to_dict("records") if (x["attribute"], x["value"]) not in hidden]

    return {
        **both_forms("freq", stats.frequency(program, target=head.name)),
        **both_forms("np", stats.normalized_percentage(program, target=head.name)),
        "pw": shown(partial),
        "gw": shown(overall),
        "gw_scale": scale,
    }


def both_forms(key: str, table: pd.DataFrame) -> dict[str, Any]:
    """Give a statistic by attribute, counted under ``key`` and weighted under ``weighted_key``."""
    return {
        prefix + key: table[form].to_dict()
        for prefix, form in zip(("", "weighted_"), FORMS, strict=True)
    }
