"""The direct-effect test on the real columns and groups of public tables.

    python benchmarks/real_columns.py [--runs 60] [--first-seed 0] [PART ...]

The part ``simulated`` draws rows and gives them new outcomes, with and without a bias, and counts
the verdicts and the intervals that hold. The part ``seeds`` keeps the real outcomes, and measures
how far the audit's seed moves the adjusted gap. The counts depend on the seeds alone.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import DATA, adult, print_table
from sklearn.ensemble import RandomForestRegressor

from lfitx._audit.effects.comparison import Slope
from lfitx._audit.effects.fit import fit_attribute
from lfitx._audit.questions.direct.compute import direct_effects
from lfitx._population.population import open_population
from lfitx._population.settings import Settings


class Source(NamedTuple):
    """A bias takes ``penalty`` from the chance, or from the amount, of each of ``group``."""

    table: str
    attribute: str
    group: str
    reference: str
    penalty: float
    sizes: tuple[int, ...]


SOURCES = (
    Source("Adult", "sex", "Female", "Male", 0.1, (300, 3_000)),
    Source("Adult", "race", "Black", "White", 0.1, (1_000,)),
    Source("Boston", "afam", "yes", "no", 0.1, (300, 2_380)),
    Source("CPS", "gender", "female", "male", 1.5, (300, 534)),
    Source("County", "Gender", "F", "M", 5_000, (300, 1_000, 3_000)),
)


@cache
def real(table: str) -> pd.DataFrame:
    """Give a public table, with its outcome as the number ``y``."""
    if table == "Adult":
        frame = adult().drop(columns="fnlwgt")
        return frame.assign(y=1 * (frame.pop("income") == ">50K"))
    if table == "Boston":
        frame = pd.read_csv(DATA / "boston_hmda.csv")
        return frame.assign(y=1 * (frame.pop("deny") == "no"))
    if table == "CPS":
        return pd.read_csv(DATA / "cps1985.csv").rename(columns={"wage": "y"})
    frame = pd.read_csv(DATA / "county_payroll.csv").rename(columns={"Base_Salary": "y"})
    return frame[["Gender", "Department", "Division", "Grade", "y"]]


@cache
def fair(source: Source) -> np.ndarray:
    """Give what a random forest that is blind to the attribute expects of each row, out of bag.

    It leans on the attribute's proxies, in steps and interactions, as real decisions may.
    """
    frame = real(source.table)
    columns = pd.get_dummies(frame.drop(columns=[source.attribute, "y"]))
    forest = RandomForestRegressor(
        30, min_samples_leaf=5, max_features=0.3, oob_score=True, random_state=0
    )
    return forest.fit(columns, frame["y"]).oob_prediction_


def simulate(source: Source, size: int, penalty: float, seed: int) -> pd.DataFrame:
    """Draw rows and their outcomes. An amount's noise is the real one of another row."""
    rng = np.random.default_rng([seed, size, bool(penalty), *source.attribute.encode()])
    frame, expected = real(source.table), fair(source)
    rows = rng.choice(len(frame), size, replace=False)
    cut = penalty * (frame[source.attribute] == source.group).to_numpy(bool)[rows]
    if frame["y"].nunique() == 2:  # The floor leaves room for the whole penalty in every row.
        outcome = 1 * (rng.random(size) < penalty + (1 - penalty) * expected[rows] - cut)
    else:
        outcome = (expected[rows] * rng.choice(frame["y"] / expected, size) - cut).round(2)
    return frame.iloc[rows].assign(y=outcome).reset_index(drop=True)


def judge(source: Source, frame: pd.DataFrame, seed: int) -> tuple[str, Slope | None]:
    """Give the verdict and the adjusted gap as ``lfitx.audit`` does, without the rest of it."""
    name, favorable = source.attribute, 1 if frame["y"].nunique() == 2 else "higher"
    roles = {"target": "y", "protected": (name,), "reference": source.reference}
    population = open_population(frame, Settings(**roles, favorable=favorable, random_state=seed))
    model = fit_attribute(population, name)
    code = population.groups[name].labels.index(source.group)
    pair = None if isinstance(model, str) else model.comparisons.get(code)
    verdict = direct_effects(population, {name: model})[name].verdict
    return verdict, pair.effect() if pair and pair.comparable else None


def simulated(seeds: range) -> Iterator[list[object]]:
    """Give a line for each table and size. The larger sizes get two fifths of the runs."""
    for source in SOURCES:
        for size in source.sizes:
            line: list[object] = [source.table, source.attribute, f"{size:,}"]
            held, own = [], seeds if size <= 1_000 else seeds[: round(0.4 * len(seeds))]
            for penalty in (0, source.penalty):
                runs = [judge(source, simulate(source, size, penalty, x), x) for x in own]
                tested = [verdict for verdict, _ in runs if verdict != "not enough data"]
                line.append(f"{tested.count('direct')} of {len(tested)}")
                held += [gap.low <= -penalty <= gap.high for _, gap in runs if gap]
            line.append(f"{sum(held)} of {len(held)}")
            print(*line, sep=" | ", file=sys.stderr)
            yield line


def seeded() -> Iterator[list[object]]:
    """Give the range of the adjusted gap over ten seeds, in standard errors."""
    adults, _, boston, cps, county = SOURCES
    tables = [(cps, 534), (boston, 2_380), (county, 400), (adults, 6_000)]
    for source, size in tables:
        frame = real(source.table).sample(size, random_state=0).reset_index(drop=True)
        gaps = pd.DataFrame([judge(source, frame, seed)[1] for seed in range(10)])
        yield [source.table, f"{size:,}", f"{np.ptp(gaps['value']) / gaps['error'].mean():.2f}"]


def main() -> None:
    """Print a table for each part."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["simulated", "seeds"])
    parser.add_argument("--runs", type=int, default=60)
    parser.add_argument("--first-seed", type=int, default=0)
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    if "simulated" in given.parts:
        header = ["table", "attribute", "rows", "false alarms", "bias found", "interval holds"]
        print_table(header, simulated(range(given.first_seed, given.first_seed + given.runs)))
    if "seeds" in given.parts:
        print_table(["table", "rows", "range in standard errors"], seeded())


if __name__ == "__main__":
    main()
