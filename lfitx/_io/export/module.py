"""A Python module that predicts with nothing but the standard library."""

from typing import Any

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.condition import Condition
from lfitx._core.hashes import Clusters, JoinedHash
from lfitx._core.model import Model, ballot, caveat, narrowed
from lfitx._io.export.common import fixed_part
from lfitx._io.export.spellings import spellings


def program_text(model: Model) -> str:
    """Write the program as data, between a docstring and the code that predicts from it.

    Users' text stands only in literals, which are written in ASCII.
    """
    schema = narrowed(model).schema
    lines = [
        f'"""A logic program from lfitx, as Python.\n\n{caveat(model)}\n\n'
        'Call predict(row) with a dict of raw values by column name.\n"""\n',
        "# How each attribute is read from a row.",
        "ATTRIBUTES = {",
        *(f"    {feature.name!a}: {_recipe(feature)!a}," for feature in schema.features),
        "}\n",
        "# Each target's outcomes. The earlier one wins a tie, and so a row with no votes.",
        "OUTCOMES = {",
    ]
    ballots = [ballot(model, name) for name in model.targets]
    for vote in ballots:
        lines.append(
            f"    {vote.target.name!a}: {[vote.target.labels[c] for c in vote.preference]!a},"
        )
    lines += [
        "}\n",
        '# (target, outcome, votes, conditions). "in" with (low, high) means low < x <= high.',
        "# None is the missing value, or in a range no bound.",
        "RULES = [",
    ]
    for vote in ballots:
        for rule, code in vote.rules:
            entry = vote.target.name, vote.target.labels[code], rule.vote, [*map(_test, rule.body)]
            lines.append(f"    {entry!a},")
    lines += [
        "]\n",
        f"MISSING_TEXT = {sorted(cells.MISSING_TEXT)}",
        f"MISSING_NUMBER_TEXT = {sorted(cells.MISSING_NUMBER_TEXT)}",
    ]
    return "\n".join([*lines, fixed_part("runtime.py.txt")])


def _test(condition: Condition) -> tuple[str, str, object]:
    operand = (condition.low, condition.high) if condition.op == "in" else condition.value
    return condition.attribute, condition.op, operand


def _recipe(attribute: Attribute) -> dict[str, Any]:
    recipe: dict[str, Any]
    if isinstance(attribute, Categories):
        recipe = {"type": "category", "column": attribute.name, "values": attribute.values}
        numeric = attribute.missing_words == cells.MISSING_NUMBER_TEXT
        return recipe | _stated(
            numeric=numeric, cuts=attribute.cuts, spellings=spellings(attribute)
        )
    if isinstance(attribute, Intervals):
        recipe = {"type": "number", "column": attribute.name, "missing": attribute.missing}
        return recipe | _stated(widened=attribute.widened)
    parts = attribute.parts if isinstance(attribute, JoinedHash) else [attribute]
    return {"type": "group", "parts": [*map(_part, parts)], "values": attribute.labels}


def _part(part: Attribute) -> dict[str, Any]:
    assert isinstance(part, Clusters | Intervals)
    recipe = {"columns": part.columns, "codes": part.gray}
    if isinstance(part, Intervals):
        return recipe | {"cuts": part.cuts} | _stated(widened=part.widened)
    return recipe | {"scales": part.scales, "centroids": part.centroids}


def _stated(**entries: object) -> dict[str, object]:
    return {key: entry for key, entry in entries.items() if entry}
