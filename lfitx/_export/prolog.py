"""program.pl, which stands alone, and a table as the facts that it reads."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import resources

import numpy as np
import pandas as pd

from lfitx._export.prolog_syntax import atom, constant, number
from lfitx._model import Model
from lfitx._model.model import caveat, encode_rows, summary
from lfitx._schema import Attribute, Categories, Clusters, Condition, Intervals, JoinedHash, cells

_PREAMBLE = """\
:- encoding(utf8).
:- dynamic(value/3).
:- multifile(value/3).
"""

_GUIDE = """\
% A logic program learned by lfitx.
% {caveat}
%
% Give it facts value(Row, Attribute, RawValue), with missing(value) for an empty cell. Then ask
%   outcome(Row, Target, Value)   once for each rule that matches the row, or
%   predict(Row, Target, Value)   for the winner of those rules' vote.
% within(Row, Attribute, Low, High) means Low < X =< High, where `open` is no bound.
"""

_DATA = ("outcome/3", "program_rule/7", "feature/1", "category/2", "cuts/2", "derived/2")


def program_text(model: Model) -> str:
    """Write the rules as clauses and as data, with the code that predicts from them."""
    heads = {
        target.condition(code): f"{atom(target.name)}, {constant(label)}"
        for target in model._schema.targets
        for code, label in enumerate(target.labels)
    }
    test = cache(_test)
    lines = [
        _GUIDE.format(caveat=caveat(model)),
        _PREAMBLE + "".join(f":- dynamic({name}).\n" for name in _DATA),
        f"program_kind({model.kind}).\n",
    ]
    for index, rule in enumerate(model.rules, start=1):
        goals = ["row(Row)", *("{}(Row, {})".format(*test(c)) for c in rule.body)]
        lines.append(f"% Rule {index}: support {rule.support}, weight {rule.weight:.15g}")
        lines.append(f"outcome(Row, {heads[rule.head]}) :-\n    " + ",\n    ".join(goals) + ".")
    lines.append("\n% program_rule(Number, Target, Value, Conditions, Support, Weight, Vote)")
    for index, rule in enumerate(model.rules, start=1):
        body = _list("{}({})".format(*test(condition)) for condition in rule.body)
        figures = f"{rule.support}, {number(rule.weight)}, {rule.vote}"
        lines.append(f"program_rule({index}, {heads[rule.head]}, {body}, {figures}).")
    lines += ["\n% The attributes, as they were fitted.", *_schema_facts(model), ""]
    lines.append(resources.files(__package__).joinpath("runtime.pl").read_text(encoding="utf-8"))
    return "\n".join(lines)


def facts_text(model: Model, frame: pd.DataFrame) -> str:
    """Write ``value(Row, Attribute, RawValue)`` for the columns that the program reads.

    Rows are numbered from 1. A program that reads no column gets one fact for each row.
    """
    frame = cells.as_frame(frame)
    encode_rows(model, frame)  # The same errors and warnings as predict.
    categorical = {f.name: f for f in model._schema.features if isinstance(f, Categories)}
    columns = [
        (atom(name), _cell_terms(frame[name], categorical.get(name)))
        for name in model._schema.columns
    ] or [("none", ["missing(value)"] * len(frame))]
    lines = [
        f"value({row + 1}, {name}, {terms[row]}).\n"
        for row in range(len(frame))
        for name, terms in columns
    ]
    return _PREAMBLE + "".join(lines)


def _cell_terms(series: pd.Series, attribute: Categories | None) -> list[str]:
    if attribute is None:
        codes, values = cells.categories(pd.Series(cells.numbers(series)))
    else:
        # A category is written as training spelled it, so that the text "1" finds the number 1.
        codes, found = cells.categories(series)
        places = cells.locate(found, attribute.values)
        values = tuple(
            value if place is None else attribute.values[place]
            for value, place in zip(found, places, strict=True)
        )
    return np.array([constant(value) for value in values], dtype=object)[codes].tolist()


def _test(condition: Condition) -> tuple[str, str]:
    """Give a condition's predicate and its arguments."""
    name = atom(condition.attribute)
    if condition.op == "in":
        bounds = ("open" if b is None else number(b) for b in (condition.low, condition.high))
        return "within", f"{name}, {', '.join(bounds)}"
    return "equals" if condition.op == "=" else "differs", f"{name}, {constant(condition.value)}"


def _schema_facts(model: Model) -> Iterator[str]:
    features, targets = model._schema.features, model._schema.targets
    for feature in features:
        yield f"feature({atom(feature.name)})."
    for target in targets:
        order = _list(constant(target.labels[code]) for code in summary(model, target).preference)
        yield f"preference({atom(target.name)}, {order})."
    for attribute in (*features, *targets):
        if isinstance(attribute, Intervals):
            yield f"cuts({atom(attribute.name)}, {_list(map(number, attribute.cuts))})."
    for feature in features:
        for label in feature.labels:
            if label is None or not isinstance(feature, Intervals):
                yield f"category({atom(feature.name)}, {constant(label)})."
    for feature in features:
        if isinstance(feature, Clusters | JoinedHash):
            yield f"derived({atom(feature.name)}, {_recipe(feature)})."


def _recipe(attribute: Attribute) -> str:
    if isinstance(attribute, JoinedHash):
        return f"joined({_list(map(_recipe, attribute.parts))})"
    if isinstance(attribute, Clusters):
        centroids = _list(
            f"{atom(code)}-{_list(map(number, centroid))}"
            for code, centroid in zip(attribute.gray, attribute.centroids, strict=True)
        )
        members, scales = _list(map(atom, attribute.members)), _list(map(number, attribute.scales))
        return f"clusters({members}, {scales}, {centroids})"
    assert isinstance(attribute, Intervals)
    cuts, codes = _list(map(number, attribute.cuts)), _list(map(atom, attribute.gray))
    return f"bins({atom(attribute.name)}, {cuts}, {codes})"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
