"""Read a program.pl, whether Python or library(lfit) wrote it. It is parsed and never run.

The rules come from its ``program_rule/8`` facts, and all else from one comment in the form of
model.json.
"""

import json
import re
from dataclasses import replace
from functools import cache
from typing import Any

from lfitx._core import cells, storage
from lfitx._core.cells import Value
from lfitx._core.condition import Condition
from lfitx._core.errors import InputError
from lfitx._core.model import M
from lfitx._core.rule import Rule
from lfitx._core.schema import Schema
from lfitx._io.export.notation import MARK
from lfitx._io.rule_syntax import rule_facts

_KIND = re.compile(r"^program_kind\(\w+\)\.\s*^program_credit\(", re.MULTILINE)
_DESCRIPTION = re.compile(rf"^{MARK}(.*)", re.MULTILINE)


def read_prolog_export(text: str, cls: type[M]) -> M | None:
    """Give the program, or None if the text is no program.pl."""
    if not _KIND.search(text):
        return None
    try:
        (line, *_) = _DESCRIPTION.findall(text)
        document: dict[str, Any] = dict(json.loads(line), rules=[])
    except (ValueError, TypeError, RecursionError):
        raise InputError(
            f"This program.pl lacks a whole line that starts with {MARK.strip()}, as one from "
            "lfitx 0.1 does. Export it again, or name the model.json beside it."
        ) from None
    schema = storage.from_document(document, cls, "It", signed=False).schema
    fitted = cache(lambda condition: _fitted(schema, condition))
    for head, body, figures in rule_facts(text):
        rule = Rule(_head(schema, head), tuple(map(fitted, body)), *figures)
        document["rules"].append(rule.to_dict())
    return storage.from_document(document, cls, "It", signed=False)


def _head(schema: Schema, head: Condition) -> Condition:
    target = schema.attribute(head.attribute)
    return target.condition(_code(head, target.labels))


def _fitted(schema: Schema, condition: Condition) -> Condition:
    if condition.op == "in":
        return condition
    labels = schema.attribute(condition.attribute).labels
    return replace(condition, value=labels[_code(condition, labels)])


def _code(condition: Condition, labels: tuple[Value, ...]) -> int:
    """Prolog writes True and "true" alike, and a very large integer as an atom."""
    value = condition.value
    spellings: list[Value] = [value, *[str(value).lower()] * isinstance(value, bool)]
    codes = [code for code in cells.locate(spellings, labels) if code is not None]
    if not codes:
        raise InputError(f"A rule has {condition}, which is no value of that attribute.")
    return codes[-1]
