"""How often the ratio's interval covers the truth, and how often two warnings are given.

    python benchmarks/balance_warnings.py

The final splits are synthetic counts. Every group's true rate is 0.3, but for one group whose rate
is that times the true ratio. The groups' sizes fall evenly on a log scale.

For levelling down, a twentieth of each group's rows gain the favorable label and a twentieth lose
it, beside a further share that loses it.
"""

from itertools import product

import numpy as np
from common import print_table

from fairsample._final import levels_down
from fairsample._intervals import ratio_interval
from fairsample._notes import groups_disagree
from fairsample._report import BoundedScore
from fairsample._scores import Parity

RUNS = 1000
TRUE_RATIOS = (1, 0.7, 0.5)
TRUE_LOSSES = (0, 0.05, 0.1)
LAYOUTS = ((4, 100, 30), (4, 1000, 300), (10, 3000, 15))


def simulate(n_groups, largest, smallest, truth, generator):
    sizes = np.geomspace(largest, smallest, n_groups).round().astype(int)
    totals = np.append(np.column_stack([sizes, 0 * sizes]), [0, 0])
    parity = Parity.among(totals, "selection", counts_favorable=True, pooled=False)
    for _ in range(RUNS):
        rates = np.full(n_groups + 1, 0.3)
        rates[generator.randint(n_groups)] *= truth
        favored = generator.binomial(totals, rates.repeat(2))
        ratio = BoundedScore(
            float(parity.measure(favored, totals)["di"]), *ratio_interval(favored, totals, parity)
        )
        yield ratio.low <= truth <= ratio.high, groups_disagree(ratio)


def levelled(n_groups, largest, smallest, loss, generator):
    sizes = np.geomspace(largest, smallest, n_groups).round().astype(int)
    shares = [0.25 - loss, 0.05 + loss, 0.05, 0.65]
    for _ in range(RUNS):
        kept, lost, gained, _ = np.transpose([generator.multinomial(n, shares) for n in sizes])
        yield levels_down(sizes, kept + lost, gained, lost)


def main():
    generator, lines = np.random.RandomState(7), []
    for (n_groups, largest, smallest), truth in product(LAYOUTS, TRUE_RATIOS):
        shares = np.mean(list(simulate(n_groups, largest, smallest, truth, generator)), axis=0)
        lines.append([f"{n_groups}, of {smallest} to {largest:,} rows", truth])
        lines[-1] += [f"{share:.1%}" for share in shares]
    print_table(["Groups", "True ratio", "Interval covers it", "Warning"], lines)
    lines = [
        [layout, *(f"{np.mean([*levelled(*layout, x, generator)]):.1%}" for x in TRUE_LOSSES)]
        for layout in LAYOUTS
    ]
    print_table(["Groups, largest, smallest", *(f"All lose {x:.0%}" for x in TRUE_LOSSES)], lines)


if __name__ == "__main__":
    main()
