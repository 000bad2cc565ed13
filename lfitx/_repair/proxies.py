"""The columns through which a program could treat people by their group without reading it."""

from collections.abc import Iterator

import numpy as np

from lfitx._core.matcher import Matcher
from lfitx._repair.population import FEWEST_ROWS, RepairRows
from lfitx._repair.report import StrongProxy
from lfitx._stats.association import strength

STRONG = 0.5
_GIVEAWAY, _GIVEAWAY_SHARE = 0.9, 0.01


def strong_proxies(rows: RepairRows, matcher: Matcher, *, exclude: bool) -> Iterator[StrongProxy]:
    """Find the columns that tell one group from the rest, as a whole or by a single value.

    A value such as "on maternity leave" is too rare to make its column strong, yet a rule could
    pick out women with it. It counts if it removes nine tenths of the doubt about the group.
    """
    judged = np.flatnonzero(rows.judged.any(axis=0))
    stated = np.isin(rows.group_codes, judged)
    groups, weights = np.searchsorted(judged, rows.group_codes[stated]), rows.weights[stated]
    shares = np.bincount(groups, weights) / weights.sum()
    for feature, column in zip(matcher.schema.features, matcher.states.codes.T, strict=True):
        codes = column[matcher.states.of_row[stated]]
        members = (groups == group for group in range(len(judged)))
        tells = max(strength(codes, each.astype(np.int32), weights) for each in members)
        table = np.zeros((feature.size, len(judged)))
        np.add.at(table, (codes, groups), weights)
        sizes = table.sum(axis=1, keepdims=True)
        # Two imagined rows of other groups keep a small, lucky value from looking pure.
        purity = (table / (sizes + 2) - shares) / (1 - shares)
        common = np.bincount(codes, minlength=feature.size)[:, None] >= max(
            FEWEST_ROWS, _GIVEAWAY_SHARE * len(codes)
        )
        if tells >= STRONG or (purity * common).max() >= _GIVEAWAY:
            best = np.where(common | ~common.any(), purity, -np.inf).argmax()
            code, group = divmod(int(best), len(judged))
            yield StrongProxy(
                attribute=feature.name,
                strength=tells,
                condition=str(feature.condition(code)),
                group=rows.groups[judged[group]],
                share=float(table[code, group] / sizes[code, 0]),
                excluded=exclude,
            )
