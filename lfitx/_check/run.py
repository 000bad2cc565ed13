"""``lfitx.check``."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lfitx._check.directions import by_demand, by_direction
from lfitx._check.groups import ExceptionRate, exception_rates
from lfitx._check.matching import Matches, match_policy
from lfitx._check.result import PolicyCheck
from lfitx._core import cells
from lfitx._core.bitsets import positions
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.files import PathLike
from lfitx._core.model import Model
from lfitx._core.names import find_column
from lfitx._population.population import open_population
from lfitx._population.settings import Settings, column_names, one_column
from lfitx._written.policy import Policy, demand_text, open_policy


def check(
    policy: PathLike | Model,
    frame: pd.DataFrame,
    protected: Hashable | Iterable[Hashable] = None,
    *,
    favorable: Any = None,
    reference: Any = None,
    person: Hashable = None,
    target: Hashable = None,
) -> PolicyCheck:
    """Hold a table to a policy, and list each row that breaks one of its rules.

    A rule demands its head of every row that it matches. Rows that no rule matches are counted,
    and are no exceptions.

    Parameters
    ----------
    policy : path or Program
        A file of rules such as ``approved(yes) :- veteran(yes).`` It is parsed and never run.
    frame : DataFrame
        The rows with their outcomes.
    protected : name or list of names, optional
        Compare the rates of exceptions between the groups of these columns.
    favorable : value or list of values, optional
        The good outcome, or for an amount "higher" or "lower". It tells exceptions in a person's
        favor from those against. Without it, they are told apart by what the policy required.
    reference : value or dict, optional
        The group that the others are compared with. By default it is the largest.
    person : name, optional
        The column of ids, if one person can have several rows.
    target : name, optional
        Check only the rules that demand a value of this column.
    """
    rules = open_policy(policy)
    frame = rules.declared.rows(frame)
    if len(frame) == 0:
        raise InputError("The table has no rows, so there is nothing to check.")
    matches = match_policy(_chosen(rules.named(frame.columns), target), frame)
    groups = None
    if names := column_names("protected", protected):
        options = {"favorable": favorable, "reference": reference}
        settings = Settings(
            target=None, protected=names, person=one_column("person", person), **options
        )
        groups = _groups(matches, frame, settings)
    elif any(option is not None for option in (favorable, reference, person)):
        raise InputError(
            "favorable, reference and person are for comparing groups. Name their column with "
            "protected= (--protected)."
        )
    covered = 0
    for rows in matches.demands.values():
        covered |= rows
    texts = [matches.policy.text(rule) for rule in matches.policy.rules]
    counts = {"rows": matches.covers, "exceptions": matches.broken}
    return PolicyCheck(
        _exceptions(matches, frame, texts),
        len(frame),
        len(frame) - covered.bit_count(),
        matches.contradicted.bit_count(),
        _rules=pd.DataFrame(
            {"rule": texts} | {name: [x.bit_count() for x in own] for name, own in counts.items()}
        ),
        _groups=groups,
    )


def _chosen(policy: Policy, target: Hashable) -> Policy:
    if target is None:
        return policy
    name = find_column(target, policy.outcomes, "outcome of the policy")
    return replace(policy, rules=tuple(r for r in policy.rules if r.head.attribute == name))


def _exceptions(matches: Matches, frame: pd.DataFrame, texts: list[str]) -> pd.DataFrame:
    heads = [rule.head for rule in matches.policy.rules]
    found = [positions(rows) for rows in matches.broken]
    rows = np.concatenate(found)
    order = np.argsort(rows, kind="stable")
    rows, rules = rows[order], np.repeat(np.arange(len(found)), list(map(len, found)))[order]
    got = np.empty(len(rows), dtype=object)
    for name in matches.policy.outcomes:
        own = np.array([head.attribute == name for head in heads])[rules]
        got[own] = frame[name].iloc[rows[own]].to_numpy(dtype=object)
    demands = [head.value if head.op == "=" else demand_text(head) for head in heads]
    columns = {"rule": np.array(texts, dtype=object), "required": np.array(demands, dtype=object)}
    return pd.DataFrame(
        {"row": rows + 1}
        | {name: pd.Series(values[rules], dtype=object) for name, values in columns.items()}
        | {"got": pd.Series(got, dtype=object)}
    )


def _groups(matches: Matches, frame: pd.DataFrame, settings: Settings) -> tuple[ExceptionRate, ...]:
    if len(outcomes := matches.policy.outcomes) > 1:
        raise InputError(
            f"The policy demands values of {listing(outcomes)}. To compare groups, name one of "
            "them with target= (--target)."
        )
    column, directed = frame[outcomes[0]], settings.favorable is not None
    demanded = tuple(
        head.value for head in matches.demands if head.op == "=" and head.value is not None
    )
    if not directed:  # The population needs some good outcome, which then plays no part.
        any_value = "higher" if cells.is_numeric(column) else cells.categories(column)[1][0]
        settings = replace(settings, favorable=any_value)
    settings = replace(settings, target=outcomes[0]).spelled(frame.columns, decided=False)
    used = {*matches.policy.tests, *settings.protected, settings.person}
    settings = replace(settings, ignore=tuple(name for name in frame.columns if name not in used))
    population = open_population(frame.reset_index(drop=True), settings, demanded)
    for caution in population.cautions:
        warn(caution)
    kinds = by_direction(matches, column, population.favorable) if directed else by_demand(matches)
    return exception_rates(population, matches, kinds)
