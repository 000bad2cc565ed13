"""Networks with delays, whose rules may test what a variable was some steps ago."""

import re
from dataclasses import replace

from lfitx._core.attributes import Attribute
from lfitx._core.model import M, Model, TargetSummary
from lfitx._core.network import SUFFIX, variables
from lfitx._core.rule import Rule

_LAGGED = re.compile(r"(.+)\[t-([1-9]\d{0,3})\]", re.DOTALL)


def lagged(name: str, lag: int) -> str:
    """Name the column that holds a variable's value ``lag`` steps ago."""
    return f"{name}[t-{lag}]" if lag else name


def lags_among(features: tuple[str, ...], targets: tuple[str, ...]) -> dict[str, tuple[str, int]]:
    """Give the variable and the lag of each feature that is an earlier value of another."""
    updated = set(targets)
    found = {name: _LAGGED.fullmatch(name) for name in features}
    present = {name for name, match in found.items() if not match or name + SUFFIX in updated}
    earlier = (match for name, match in found.items() if match and name not in present)
    return {match[0]: (match[1], int(match[2])) for match in earlier if match[1] in present}


def remembered(program: Model) -> dict[str, int]:
    """Give the longest lag at which the rules test each variable, if they test an earlier value."""
    lags = lags_among(program.features, program.targets)
    tested = {condition.attribute for rule in program.rules for condition in rule.body}
    return dict(sorted((lags[name] for name in lags if name in tested), key=lambda pair: pair[1]))


def unrolled(program: M) -> tuple[M, set[str]]:
    """Restate a network with delays as one without, and name the variables that this adds.

    Each earlier value that the rules need becomes a variable, which copies the one a step later.
    Earlier values that they do not need are dropped.
    """
    variables(program)
    lags, depths = lags_among(program.features, program.targets), remembered(program)
    present = [feature for feature in program.schema.features if feature.name not in lags]
    earlier: list[Attribute] = []
    targets, rules, summaries = [*program.schema.targets], [*program.rules], [*program.summaries]
    for feature in present:
        newer = feature
        for lag in range(1, depths.get(feature.name, 0) + 1):
            older = replace(feature, name=lagged(feature.name, lag))
            target = replace(feature, name=older.name + SUFFIX)
            codes = range(feature.size)
            rules += [Rule(target.condition(x), (newer.condition(x),), vote=1) for x in codes]
            summaries.append(TargetSummary(target.name, 0, 0, (0.0,) * target.size))
            targets.append(target)
            earlier.append(newer := older)
    schema = replace(program.schema, features=(*present, *earlier), targets=tuple(targets))
    network = replace(program, schema=schema, rules=tuple(rules), summaries=tuple(summaries))
    return network, {feature.name for feature in earlier}
