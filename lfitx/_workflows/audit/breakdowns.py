"""Add to an attribute's findings its strata, its amounts and what the controls give."""

from dataclasses import replace

from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL
from lfitx._workflows.audit.amounts import amount_gaps, confirmed, group_amounts
from lfitx._workflows.audit.controls import odds_ratios, with_log_gaps
from lfitx._workflows.audit.strata import compare_strata
from lfitx._workflows.report.amounts import Amount
from lfitx._workflows.report.report import Protected


def with_breakdowns(population: Population, name: str, found: Protected) -> Protected:
    """Fill in whichever of them the case calls for."""
    groups = population.groups[name]
    found = replace(found, strata=compare_strata(population, groups))
    if found.gaps and (odds := odds_ratios(population, name)):
        gaps = (replace(x, **vars(odds[x.group])) if x.group in odds else x for x in found.gaps)
        found = replace(found, gaps=tuple(gaps))
    if population.amounts is None:
        return found
    quartiles = group_amounts(
        groups, population.amounts, population.sample, population.settings.hide_below
    )
    lines = amount_gaps(groups, quartiles, population.amounts, population.sample)
    # The share above the threshold is tested too, and stops the same gate.
    lines = confirmed(with_log_gaps(population, name, lines), LEVEL / 2 / max(population.pairs, 1))
    return replace(found, quartiles=quartiles, amounts=tuple(_adjusted(x, found) for x in lines))


def _adjusted(line: Amount, found: Protected) -> Amount:
    gap = next((x for x in found.gaps or () if (x.group, x.unit) == (line.group, "amount")), None)
    if gap is None or gap.direct is None:
        return line
    # Comparable people are found where the smaller group is, so its own level counts for more.
    rows = {each.group: each.rows for each in found.groups}
    ours, theirs = rows[line.group], rows[line.reference]
    level = (theirs * (line.mean - gap.direct) + ours * line.reference_mean) / (ours + theirs)
    share = gap.direct / level if min(level, line.mean, line.reference_mean) > 0 else None
    return replace(line, adjusted=gap.direct, low=gap.low, high=gap.high, adjusted_share=share)
