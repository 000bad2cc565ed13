"""The columns in fine bins, from which proxies are found."""

from lfitx._core.attributes import Attribute
from lfitx._core.cells import Codes
from lfitx._population.binning import fine_bins
from lfitx._population.population import Population

Columns = dict[str, tuple[Attribute, Codes]]


def fine_columns(population: Population) -> Columns:
    """Code each raw feature and each date."""
    names = sorted({*population.table.features, *population.dates})
    return {name: fine_bins(population.table[name]) for name in names}
