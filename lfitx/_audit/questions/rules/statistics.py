"""The published statistics of a program, as fields of a report."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import Any

import pandas as pd

from lfitx import stats
from lfitx._audit.privacy.rounding import ShownCuts
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Flags, Value
from lfitx._core.errors import InputError
from lfitx._core.model import Model

FORMS = ["counted", "weighted"]


def rule_statistics(
    program: Model,
    head: Attribute,
    good: Flags,
    hidden: Container[tuple[str, Value]],
    cuts: ShownCuts,
) -> dict[str, Any]:
    """Give freq, NP, PW and GW. ``good`` tells which of the head's codes are favorable."""
    partial = stats.partial_weight(program, target=head.name)
    partial.insert(3, "favorable", good[partial.index % head.size])
    # Text has no order, and of two numbers the lower may be the good one.
    overall, scale = partial[["attribute", "value"]].iloc[:: head.size], "favorable"
    for form in FORMS:
        overall = overall.assign(**{form: partial[form].to_numpy().reshape(-1, head.size) @ good})
    # A sum over the outcomes' own values would tell a rare one.
    rare = not isinstance(head, Intervals) and any((head.name, x) in hidden for x in head.labels)
    if len(set(head.labels) - {None}) > 2 and not rare:
        with suppress(InputError):
            overall, scale = stats.global_weight(program, target=head.name), "rank or value"

    labels = {
        (each.name, label): rounded
        for each in (*program.schema.features, head)
        for label, rounded in zip(each.labels, cuts.attribute(each).labels, strict=True)
    }

    def shown(table: pd.DataFrame) -> Iterator[dict[Any, Any]]:
        for line in table.to_dict("records"):
            names = {"value": line["attribute"], "outcome": head.name}
            values = {key: (name, line[key]) for key, name in names.items() if key in line}
            if not any(x in hidden for x in values.values()):
                yield line | {key: labels.get(x, x[1]) for key, x in values.items()}

    return {
        **both_forms("freq", stats.frequency(program, target=head.name)),
        **both_forms("np", stats.normalized_percentage(program, target=head.name)),
        "pw": list(shown(partial)),
        "gw": list(shown(overall)),
        "gw_scale": scale,
    }


def both_forms(key: str, table: pd.DataFrame) -> dict[str, Any]:
    """Give a statistic by attribute, counted under ``key`` and weighted under ``weighted_key``."""
    return {
        prefix + key: table[form].to_dict()
        for prefix, form in zip(("", "weighted_"), FORMS, strict=True)
    }
