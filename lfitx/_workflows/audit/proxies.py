"""What stands in for a protected attribute, and what stands in for the outcome."""

import numpy as np

from lfitx._population.columns import Columns
from lfitx._population.groups import Groups
from lfitx._population.population import Population
from lfitx._stats.association import crosstab, strength
from lfitx._workflows.report.groups import Proxy, TellingValue


def rank_proxies(population: Population, columns: Columns, groups: Groups) -> list[Proxy]:
    """Rank the other columns by how well each, alone, reveals the group."""
    found = []
    for name, (attribute, codes) in columns.items():
        if name in groups.names:
            continue
        rows = crosstab(codes, groups.codes, np.ones(len(codes)))
        shares = rows.sum(axis=0) / len(codes)
        expected = rows.sum(axis=1, keepdims=True) * shares
        # The most telling value is the one with the most surprising excess of one group.
        excess = (rows - expected) / np.sqrt(expected * (1 - shares) + 1)
        code, group = np.unravel_index(excess.argmax(), rows.shape)
        example = TellingValue(
            condition=str(attribute.condition(int(code))),
            group=groups.labels[group],
            group_rows=int(rows[code, group]),
            rows=int(rows[code].sum()),
        )
        shown = example if example.group_rows >= population.settings.hide_below else None
        tells = strength(codes, groups.codes, population.weights)
        found.append(Proxy(attribute=name, strength=tells, example=shown))
    return sorted(found, key=lambda proxy: -proxy.strength)


def pair_strengths(
    population: Population, columns: Columns, groups: Groups, code: int
) -> dict[str, float]:
    """Rate how well each column tells one group from the reference."""
    rows = (groups.codes == code) | (groups.codes == groups.reference)
    members, weights = (groups.codes[rows] == code).astype(np.int32), population.weights[rows]
    return {name: strength(codes[rows], members, weights) for name, (_, codes) in columns.items()}
