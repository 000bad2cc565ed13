"""The features in fine bins, and those among them that look like another outcome."""

import re

import numpy as np

from lfitx._core.attributes import Attribute, Categories
from lfitx._core.cells import Codes
from lfitx._core.table import Column
from lfitx._population.population import Population
from lfitx._stats.association import strength
from lfitx._stats.design import coarse

_BINS = 20
_REPEATS = 0.7
_NAMESAKE_REPEATS = 0.4

Columns = dict[str, tuple[Attribute, Codes]]


def fine_columns(population: Population) -> Columns:
    """Code each raw feature, in more bins than the rules use."""
    bins = min(_BINS, max(len(population.frame) // 25, 2))
    return {name: _fine(population.table[name], bins) for name in sorted(population.table.features)}


def outcome_copies(population: Population, columns: Columns) -> list[str]:
    """Name the features that look like another outcome, such as a second score."""
    favored, weights = (
        population.favored[population.known].astype(np.int32),
        population.weights[population.known],
    )
    tells = {
        name: strength(c[population.known], favored, weights) for name, (_, c) in columns.items()
    }
    # A proxy that tells less of the outcome than its attribute does is only a proxy.
    least = max(_REPEATS, *(tells[name] for name in population.groups))
    return [
        name
        for name in columns
        if name not in population.groups
        and tells[name] >= (_NAMESAKE_REPEATS if _namesakes(name, population.target) else least)
    ]


def _fine(column: Column, bins: int) -> tuple[Attribute, Codes]:
    if not column.is_score:
        return Categories(column.name, column.values), column.codes
    attribute = coarse(column.name, column.numbers, bins)
    return attribute, attribute.encode(column.series.to_frame())


def _namesakes(name: str, target: str) -> bool:
    """Tell whether a name holds the last word of the target's, as blind_score does for score."""
    own, wanted = (re.findall(r"[^\W\d_][^\W\dA-Z_]+|[A-Z]+(?![a-z])", n) for n in (name, target))
    return bool(wanted) and wanted[-1].lower() in map(str.lower, own)
