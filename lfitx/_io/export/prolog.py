"""program.pl, which stands alone, and a table as the facts that it reads."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import pandas as pd

from lfitx._core import storage
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.condition import Condition
from lfitx._core.errors import listing, warn
from lfitx._core.hashes import Clusters, JoinedHash
from lfitx._core.model import Model, narrowed, summary
from lfitx._core.schema import Schema
from lfitx._core.sources import source_folder
from lfitx._io.export.common import heading, rule_comment
from lfitx._io.export.notation import MARK
from lfitx._io.export.prolog_syntax import atom, bracketed, constant, number
from lfitx._io.export.table import raw_columns, value_facts

_PREAMBLE = """\
:- if(current_prolog_flag(dialect, swi)).
:- encoding(utf8).
:- endif.
:- dynamic(value/3).
:- multifile(value/3).
"""

_DEFINITIONS = """
% The background knowledge that the program was learned with. It is the user's own code.
:- discontiguous(value/3).
"""

OWN_PREDICATES = frozenset(
    """
    background_feature/1 bin_code/4 category/2 category_term/2 code/3 counts/3 cuts/2 derived/2
    differs/3 distance/5 elect/6 equals/3 feature/1 joined_code/4 known/2 measurement/3 meets/2
    meets_all/2 nearest/5 outcome/3 predict/3 preference/2 program_credit/1 program_kind/1
    program_rule/8 raw_cell/3 reading/3 row/1 same/2 stated_row/1 votes/4 within/4
    """.split()  # noqa: SIM905
)
"""What program.pl defines besides value/3, and background knowledge therefore may not."""


def program_text(model: Model) -> str:
    """Write the rules, and after them any background knowledge."""
    background, text = model.schema.background, rules_text(model) + _description(model)
    if background is None:
        return text
    if background.run is None:
        warn(
            "The export ends with the background knowledge that is stored in the model. That is "
            "code, and Prolog runs it on loading, so read it first if the model is not your own."
        )
    names = "".join(f"background_feature({atom(name)}).\n" for name in background.features)
    return f"{text}{_DEFINITIONS}{names}\n{background.text}\n"


def rules_text(model: Model) -> str:
    """Write the rules as clauses and as data, with the code that predicts from them."""
    heads = {
        target.condition(code): f"{atom(target.name)}, {constant(label)}"
        for target in model.schema.targets
        for code, label in enumerate(target.labels)
    }
    test = cache(_test)
    lines = [
        heading(model, "A logic program from lfitx.") + _fixed_part("preamble.pl"),
        f"program_kind({model.kind}).",
        f"program_credit({atom(model.origin.credit or 'all')}).\n",
    ]
    for index, rule in enumerate(model.rules, start=1):
        goals = ["row(Row)", *("{}(Row, {})".format(*test(c)) for c in rule.body)]
        lines.append(rule_comment(index, rule))
        lines.append(f"outcome(Row, {heads[rule.head]}) :-\n    " + ",\n    ".join(goals) + ".")
    lines.append(
        "\n% program_rule(Number, Target, Value, Conditions, Support, Weight, Confidence, Vote)"
    )
    for index, rule in enumerate(model.rules, start=1):
        body = bracketed("{}({})".format(*test(condition)) for condition in rule.body)
        confidence = "undefined" if rule.confidence is None else number(rule.confidence)
        figures = f"{rule.support}, {number(rule.weight)}, {confidence}, {rule.vote}"
        lines.append(f"program_rule({index}, {heads[rule.head]}, {body}, {figures}).")
    lines += ["\n% The attributes, as they were fitted.", *_schema_facts(model), ""]
    return "\n".join([*lines, _fixed_part("runtime.pl")])


def raw_facts_text(model: Model, frame: pd.DataFrame) -> str:
    """Write the facts for :func:`program_text`, which computes the defined features itself."""
    frame, background = model.schema.spelled(frame), model.schema.background
    if background is None:
        return facts_text(model, frame)
    if given := background.defines(frame.columns):
        warn(f"The facts leave out {listing(given)}, because the export computes that anew.")
    raw = tuple(each for each in model.schema.features if not background.defines(each.columns))
    schema = Schema(raw, model.schema.targets)
    return facts_text(replace(model, schema=schema), background.inputs(frame))


def facts_text(model: Model, frame: pd.DataFrame) -> str:
    """Write ``value(Row, Attribute, RawValue)`` for every cell."""
    return _PREAMBLE + value_facts(raw_columns(narrowed(model, frame.columns), frame), constant)


def _fixed_part(name: str) -> str:
    """Fetch a part that library(lfit) writes too."""
    return (source_folder("prolog") / "lfit" / "export" / name).read_text(encoding="utf-8")


def _description(model: Model) -> str:
    """Write model.json without its rules, as a comment."""
    stored = storage.to_dict(replace(model, rules=()))
    del stored["rules"], stored["checksum"]
    remark = "% The attributes again, for lfitx.read_rules. Leave this line whole."
    return f"\n{remark}\n{MARK}{json.dumps(stored)}\n"


def _test(condition: Condition) -> tuple[str, str]:
    """Give a condition's predicate and its arguments."""
    name = atom(condition.attribute)
    if condition.op == "in":
        bounds = ("open" if b is None else number(b) for b in (condition.low, condition.high))
        return "within", f"{name}, {', '.join(bounds)}"
    return "equals" if condition.op == "=" else "differs", f"{name}, {constant(condition.value)}"


def _schema_facts(model: Model) -> Iterator[str]:
    """Keep the facts of each predicate together, as ISO Prolog requires."""
    features, targets = model.schema.features, model.schema.targets
    for feature in features:
        yield f"feature({atom(feature.name)})."
    for target in targets:
        order = (constant(target.labels[code]) for code in summary(model, target).preference)
        yield f"preference({atom(target.name)}, {bracketed(order)})."
    for attribute in (*features, *targets):
        if isinstance(attribute, Intervals):
            yield f"cuts({atom(attribute.name)}, {bracketed(map(number, attribute.cuts))})."
    for attribute in (*features, *targets):
        if isinstance(attribute, Categories) and attribute.cuts:
            values = bracketed(constant(value) for value in attribute.values if value is not None)
            cuts = bracketed(map(number, attribute.cuts))
            yield f"counts({atom(attribute.name)}, {cuts}, {values})."
    for attribute in (*features, *targets):
        for label in attribute.labels:
            if label is None or attribute in targets or not isinstance(attribute, Intervals):
                yield f"category({atom(attribute.name)}, {constant(label)})."
    for attribute in (*features, *targets):
        if isinstance(attribute, Clusters | JoinedHash):
            yield f"derived({atom(attribute.name)}, {_recipe(attribute)})."
        elif isinstance(attribute, Intervals) and attribute in targets:
            labels = [str(label) for label in attribute.labels if label is not None]
            yield f"derived({atom(attribute.name)}, {_bins(attribute, labels)})."


def _recipe(attribute: Attribute) -> str:
    if isinstance(attribute, JoinedHash):
        return f"joined({bracketed(map(_recipe, attribute.parts))})"
    if isinstance(attribute, Clusters):
        centroids = (
            f"{atom(code)}-{bracketed(map(number, centroid))}"
            for code, centroid in zip(attribute.gray, attribute.centroids, strict=True)
        )
        lists = (map(atom, attribute.members), map(number, attribute.scales), centroids)
        return f"clusters({', '.join(map(bracketed, lists))})"
    assert isinstance(attribute, Intervals)
    return _bins(attribute, list(attribute.gray))


def _bins(attribute: Intervals, labels: list[str]) -> str:
    cuts = bracketed(map(number, attribute.cuts))
    return f"bins({atom(attribute.name)}, {cuts}, {bracketed(map(atom, labels))})"
