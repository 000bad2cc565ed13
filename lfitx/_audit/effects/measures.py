"""The ways in which one outcome is measured: its favorable rate, and an amount's mean and tails."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lfitx._core.cells import Floats
from lfitx._population.population import Population

Measure = Literal[
    "rate",
    "mean",
    "logarithm",
    "lowest tenth",
    "lowest quarter",
    "highest quarter",
    "highest tenth",
]

_TAILS: dict[Measure, float] = {
    "lowest tenth": 0.1,
    "lowest quarter": 0.25,
    "highest quarter": 0.75,
    "highest tenth": 0.9,
}
_LEAST_NOISE = 0.05  # In standard deviations. Too little to matter where outcomes have noise.


@dataclass(frozen=True)
class Measures:
    """A column of ``values`` for each of ``names``. The first is always the favorable rate.

    A value times its ``scale`` is in the outcome's units, and ``signs`` is 1 where more is better.
    ``noise`` is the least standard deviation that an amount's residual is taken to have. Without
    it, a score that a formula computed would be judged on the models' small errors.
    """

    names: tuple[Measure, ...]
    values: Floats
    scales: Floats
    signs: Floats
    noise: Floats

    @property
    def amount(self) -> bool:
        """Whether the outcome is a number."""
        return len(self.names) > 1

    @property
    def main(self) -> int:
        """The column in which effects are reported: the mean of an amount, or else the rate."""
        return int(self.amount)

    def is_share(self, measure: int) -> bool:
        """Tell whether a measure is 0 or 1 in every row, as the rate and the tails are."""
        return self.names[measure] not in ("mean", "logarithm")


def measure(population: Population, rows: NDArray[np.intp]) -> Measures:
    """Measure the outcomes of some rows, which must all have one."""
    values: dict[Measure, Floats] = {"rate": population.favored[rows].astype(np.float64)}
    scales: dict[Measure, float] = {}
    if population.amounts is not None:
        amounts = values["mean"] = population.amounts[rows]
        if amounts.min() > 0:
            values["logarithm"] = np.log(amounts)
        for name in list(values)[1:]:
            largest = np.abs(values[name]).max() or 1.0  # The squares must not overflow.
            scales[name] = float(largest * (values[name] / largest).std()) or 1.0
        for name, level in _TAILS.items():
            cut = np.quantile(amounts, level, method="lower")
            above = (amounts > cut if level < 0.5 else amounts >= cut).astype(np.float64)
            if np.ptp(above):
                values[name] = above
    better = -1.0 if population.favorable.lower_is_better else 1.0
    scaled = np.column_stack([x / scales.get(name, 1.0) for name, x in values.items()])
    return Measures(
        names=tuple(values),
        values=scaled,
        scales=np.array([scales.get(name, 1.0) for name in values]),
        signs=np.array([1.0 if name == "rate" else better for name in values]),
        noise=_LEAST_NOISE * scaled.std(axis=0) * bool(scales),
    )
