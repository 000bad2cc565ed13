"""Which variables act on which."""

from collections import Counter
from collections.abc import Sequence

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from lfitx._core.attributes import Attribute
from lfitx._core.delays import lags_among
from lfitx._core.model import Model
from lfitx._core.network import update_rules, updates_by_vote, variables
from lfitx._core.rule import Rule


def influence_graph(program: Model) -> nx.DiGraph:
    """Give the graph with an edge from x to y where a rule for y's next value tests x.

    GULA's rules that match no observed transition draw no edge. An edge's ``rules`` counts the
    rules behind it. Its ``sign`` is 1 if raising x alone never lowers y's next value, -1 if it
    never raises it, and 0 if it does both. There is no ``sign`` unless both have ordered values
    and y's next value was the same each time a state was seen.

    For a compact program, edges and signs follow the result of the vote: a rule that never
    changes it draws no edge.

    If the transitions were made with a delay, x and its earlier values are one node. Each edge
    then lists its ``delays``: 1 if a rule tests x itself, 2 if one tests ``x[t-1]``, and so on.
    Its sign covers them all.
    """
    pairs = variables(program)
    graph = nx.DiGraph()
    lags = lags_among(program.features, program.targets)
    node_of = {name: lags.get(name, (name, 0))[0] for name in program.features}
    graph.add_nodes_from(node_of.values())
    listed_all = program.origin.algorithm == "gula"
    for feature, target in pairs:
        rules = [
            rule
            for rule in update_rules(program, target)
            if rule.confidence is not None or not listed_all
        ]
        counts = Counter(x for rule in rules for x in {node_of[c.attribute] for c in rule.body})
        tested = {condition.attribute for rule in rules for condition in rule.body}
        sources = [source for source in program.schema.features if source.name in tested]
        is_function = updates_by_vote(program) or not program.conflict_share[target.name]
        signs = _directions(rules, sources, target) if _is_ordered(target) and is_function else {}
        for node in dict.fromkeys(node_of[source.name] for source in sources):
            names = [source.name for source in sources if node_of[source.name] == node]
            edge: dict[str, object] = {"rules": counts[node]}
            if lags:
                edge["delays"] = tuple(sorted(lags.get(x, (x, 0))[1] + 1 for x in names))
            if ways := {way for name in names for way in signs.get(name, ())}:
                edge["sign"] = sum(ways)
            graph.add_edge(node, feature.name, **edge)
    return graph


def _is_ordered(attribute: Attribute) -> bool:
    return attribute.ranked == range(attribute.size)


def _directions(
    rules: Sequence[Rule], sources: Sequence[Attribute], target: Attribute
) -> dict[str, set[int]]:
    """Find the ways in which the target moves when one ordered source rises.

    Two rules that can hold together in all but that source match two states that differ only in
    it, so their heads show a direction. Complete rules show every direction there is.
    """
    heads = np.array([target.accepted(rule.head)[0] for rule in rules])
    allowed = {source.name: _allowed(rules, source) for source in sources}
    signs: dict[str, set[int]] = {source.name: set() for source in sources if _is_ordered(source)}
    for place, rule in enumerate(rules):
        names = {condition.attribute for condition in rule.body}
        clashes = {name: ~allowed[name][allowed[name][:, place]].any(axis=0) for name in names}
        total = sum(clashes.values())
        for name in names & signs.keys():
            own = allowed[name][:, place]
            rivals = (total == clashes[name]) & (heads != heads[place])
            values, others = (allowed[name][:, rivals] & ~own[:, None]).nonzero()
            rises = np.sign(heads[rivals][others] - heads[place])
            for value in np.flatnonzero(own):
                signs[name].update(np.unique(np.sign(values - value) * rises).tolist())
    return signs


def _allowed(rules: Sequence[Rule], source: Attribute) -> NDArray[np.bool_]:
    """Give a line for each value of a source, saying which rules it can satisfy."""
    allowed = np.ones((source.size, len(rules)), dtype=bool)
    for place, rule in enumerate(rules):
        for condition in rule.body:
            if condition.attribute == source.name:
                allowed[:, place] &= np.isin(range(source.size), source.accepted(condition))
    return allowed
