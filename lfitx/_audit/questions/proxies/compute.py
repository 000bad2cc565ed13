"""What stands in for a protected attribute, and what stands in for the outcome."""

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import ShownCuts
from lfitx._audit.questions.proxies.record import Proxies, Proxy, TellingValue
from lfitx._population.columns import Columns
from lfitx._population.groups import Groups
from lfitx._population.population import Population
from lfitx._stats.association import crosstab, strength


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's proxies."""
    for name, groups in inquiry.population.groups.items():
        yield (
            name,
            Proxies(proxies=tuple(rank_proxies(inquiry.population, inquiry.columns, groups))),
        )


def rank_proxies(population: Population, columns: Columns, groups: Groups) -> list[Proxy]:
    """Rank the other columns by how well each, alone, reveals the group."""
    found, cuts = [], ShownCuts(population, (attribute for attribute, _ in columns.values()))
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
            condition=str(cuts.condition(attribute.condition(int(code)))),
            group=groups.labels[group],
            group_rows=int(rows[code, group]),
            rows=int(rows[code].sum()),
        )
        shown = example if example.group_rows >= population.settings.hide_below else None
        tells = strength(codes, groups.codes, population.weights)
        found.append(Proxy(attribute=name, strength=tells, example=shown))
    return sorted(found, key=lambda proxy: -proxy.strength)
