"""Say in one message, before the long work, what an audit uses, leaves out and doubts."""

import logging
from collections.abc import Iterator, Sequence

from lfitx._core.errors import flags, listing, warn
from lfitx._core.limits import MANY_CATEGORIES
from lfitx._population.columns import Columns, fine_columns
from lfitx._population.population import Population
from lfitx._stats.association import strength

_log = logging.getLogger(__name__)
_MOST_LISTED = 100
_GIVES_AWAY = 0.9


def announce(population: Population, remarks: Sequence[str]) -> Columns:
    """Tell the user about the columns, and give them in fine bins.

    ``remarks`` are the warnings given on the way in. The message is a warning if it holds one of
    those, a note or a caution.
    """
    columns, held = fine_columns(population), _held(population)
    assumed = [*remarks, *population.notes]
    giveaways = _giveaways(population, columns, held)
    lines = [*_uses(population, held), *assumed, *giveaways, *population.cautions]
    if assumed or population.cautions:
        warn("\n  ".join(lines))
    else:
        _log.info("%s", "\n  ".join(lines))
    return columns


def _held(population: Population) -> list[str]:
    """Name the columns that are held equal for some protected attribute."""
    names = population.covariates.columns if population.controls is None else population.controls
    return [name for name in names if [name] != list(population.groups)]


def _uses(population: Population, held: Sequence[str]) -> Iterator[str]:
    settings, table = population.settings, population.table
    target, rows = population.target, len(population.frame)
    yield f"Auditing {target!r} by {listing(population.groups)}, in {rows:,} rows."
    constant = [name for name in table.features if len(table[name].values) == 1]
    if not (useful := [name for name in held if name not in constant]):
        yield "No other column is held equal."
    elif population.controls is None:
        yield (
            f"Held equal: {listing(useful, _MOST_LISTED)}. Leave one out with ignore= (--ignore), "
            "or name the only ones with controls= (--controls)."
        )
    else:
        yield f"Held equal: {listing(useful, _MOST_LISTED)}, and nothing else."
    if stamps := [name for name in population.dates if name in held]:
        yield (
            f"The dates in {listing(stamps)} are left out of the rules only. They are held equal "
            f"as numbers, unless you use ignore= ({flags('--ignore', stamps)})."
        )
    if fine := population.too_fine:
        yield (
            f"The summary and the full program leave out each column of over {MANY_CATEGORIES} "
            f"categories: {listing(fine)}. That changes no test. If you want its rules, which are "
            f"slow to learn, use keep= ({flags('--keep', fine)})."
        )
    if constant:
        yield f"Of no use, as every row has the same value: {listing(constant, _MOST_LISTED)}."
    if settings.ignore:
        yield f"Ignored: {listing(settings.ignore, _MOST_LISTED)}."


def _giveaways(population: Population, columns: Columns, held: Sequence[str]) -> Iterator[str]:
    """Name the columns, such as membership of a sorority, that leave nobody to compare."""
    others = {
        x: codes for x, (_, codes) in columns.items() if x in held and x not in population.groups
    }
    for attribute, groups in population.groups.items():
        tells = {
            x: strength(codes, groups.codes, population.weights) for x, codes in others.items()
        }
        if names := [name for name in others if tells[name] >= _GIVES_AWAY]:
            mend = f"leave it out with ignore= ({flags('--ignore', names)})"
            yield (
                f"{attribute!r} can be told from {listing(names)}, so few people can be compared "
                "with that held equal. If it is no merit, "
                f"{mend if population.controls is None else 'take it out of the controls'}."
            )
