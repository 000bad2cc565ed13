"""A Boolean network in .bnet, the format of BoolNet and PyBoolNet."""

import re
from functools import reduce

from lfitx._core.attributes import Attribute
from lfitx._core.condition import Condition
from lfitx._core.delays import remembered, unrolled
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.model import Model, caveat
from lfitx._core.network import update_rules, variables
from lfitx._io.boolean_functions import FALSE, TRUE, Diagram

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
"""BoolNet refuses a leading digit, and PyBoolNet and AEON refuse a dot."""

_RESERVED = {
    *("true", "false", "and", "or", "not", "none"),
    *("all", "any", "maj", "sumis", "sumgt", "sumlt", "timeis", "timegt", "timelt"),  # BoolNet's.
    "targets",  # AEON skips its line as the header.
}


def bnet_text(model: Model) -> str:
    """Write a formula for each variable. An input, which nothing updates, gets itself."""
    if delayed := remembered(model):
        raise InputError(
            f"The rules test earlier values of {listing(delayed)}, and a .bnet formula that every "
            "tool reads has no delays. Save the program, or export it in another format."
        )
    model = unrolled(model)[0]
    targets = {feature.name: target for feature, target in variables(model)}
    _check(model)
    lines = ["targets, factors"]
    silent = []
    for feature in model.schema.features:
        diagram = Diagram()
        zeros, ones = FALSE, FALSE
        if feature.name in targets:
            zeros, ones = _regions(model, targets[feature.name], diagram)
        undecided = diagram.negation(diagram.either(zeros, ones))
        if undecided != FALSE:
            silent += [feature.name] * (feature.name in targets)
            now = _has(feature, 1, diagram)
            ones = diagram.either(ones, diagram.both(undecided, now))
        terms = (
            " & ".join(f"{'' if value else '!'}{name}" for name, value in term) or "1"
            for term in diagram.conjunctions(ones)
        )
        lines.append(f"{feature.name}, {' | '.join(terms) or '0'}")
    if silent:
        warn(
            f"In some states no rule gives the next value of {listing(silent)}. "
            "The formulas keep it as it is there."
        )
    return "\n".join([*lines, f"# {caveat(model)}"]) + "\n"


def _check(model: Model) -> None:
    attributes = (*model.schema.features, *model.schema.targets)
    if others := [a.name for a in attributes if not set(a.labels) <= {0, 1}]:
        raise InputError(
            f"A .bnet file holds Boolean variables, and {listing(others)} has values other than "
            "0 and 1, or False and True."
        )
    if odd := [x for x in model.features if not _NAME.fullmatch(x) or x.lower() in _RESERVED]:
        raise InputError(
            f"A .bnet file cannot hold the name {listing(odd)}, which BoolNet, PyBoolNet or AEON "
            "would refuse or misread. Rename it, using only A to Z, digits and underscores. Start "
            "with no digit, and avoid their own words, such as 'all', 'maj', 'not' and 'true'."
        )


def _regions(model: Model, target: Attribute, diagram: Diagram) -> tuple[int, int]:
    """Give the states in which a rule says 0, and those in which one says 1."""

    def truth(condition: Condition) -> int:
        source = model.schema.attribute(condition.attribute)
        accepted = {source.labels[code] for code in source.accepted(condition)}
        return reduce(
            diagram.either, (_has(source, x, diagram) for x in (0, 1) if x in accepted), FALSE
        )

    regions = [FALSE, FALSE]
    for rule in update_rules(model, target):
        body = reduce(diagram.both, map(truth, rule.body), TRUE)
        for code in target.accepted(rule.head):
            side = bool(target.labels[code])
            regions[side] = diagram.either(regions[side], body)
    if diagram.both(*regions) != FALSE:
        raise InputError(
            f"In some states the rules give {target.name!r} both 0 and 1, and a .bnet formula has "
            "one value. Learn from more transitions, or with algorithm='compact'."
        )
    return regions[0], regions[1]


def _has(source: Attribute, value: int, diagram: Diagram) -> int:
    """Give the states in which a variable has a value. One that never varied is a constant."""
    if source.size == 1:
        return TRUE if source.labels[0] == value else FALSE
    return diagram.input(source.name) if value else diagram.negation(diagram.input(source.name))
