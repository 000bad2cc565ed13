"""How often raw tables get a needless caution, and how often copied rows are noticed.

    python benchmarks/roles.py [--runs 30]

The tables are the synthetic extracts of the tests, from seeds that the tests do not use.
"""

import argparse
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_table

from lfitx._population.population import open_population
from lfitx._population.settings import Settings

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from population import extracts

FIRST_SEED = 1000
PAY = Settings(target="Base Salary", protected=("Gender",))
LOANS = Settings(target="action_taken", protected=("derived_race", "derived_sex"), favorable=1)
COURT = Settings(target="decile_score", protected=("race", "sex"), favorable="<=4")
HIRING = Settings(target="hired", protected=("sex",), favorable=True)


def pay_scale(size: int, seed: int) -> pd.DataFrame:
    """Give a payroll with no names or dates, in which many people are alike in every column."""
    table = extracts.payroll(size, seed)
    step = table.groupby("Descr")["Base Salary"].rank(method="dense")
    return table[["Gender", "Descr", "Pay Grade", "Base Salary"]].assign(Step=step)


def applicants(size: int, seed: int) -> pd.DataFrame:
    """Give people whose hours tell their sex, and repeat by chance."""
    rng = np.random.default_rng(seed)
    male = rng.random(size) < 0.5
    hours = (rng.uniform(10, 25, size) + 20 * male).round(1)
    columns = {"sex": male, "hours": hours, "site": rng.integers(5, size=size)}
    hired = rng.random(size) < hours / 50
    return pd.DataFrame(columns).assign(test=rng.normal(size=size).round(2), hired=hired)


def copied(size: int, seed: int, share: float) -> pd.DataFrame:
    """Give applicants of whom a share are in the table twice."""
    table = applicants(size, seed)
    return pd.concat([table, table[: round(share * size)]], ignore_index=True)


TABLES = {
    "payroll": (extracts.payroll, PAY),
    "mortgages": (extracts.mortgages, LOANS),
    "court file": (extracts.court, COURT),
    "bare pay scale": (pay_scale, PAY),
    "alike by chance": (applicants, HIRING),
    "a third of the people twice": (lambda size, seed: copied(size, seed, 1 / 3), HIRING),
    "everyone twice": (lambda size, seed: copied(size, seed, 1), HIRING),
}


def main() -> None:
    """Print a line for each kind of table. The sizes run from 300 to 3,000 people."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30)
    sizes = np.geomspace(300, 3000, parser.parse_args().runs).astype(int).tolist()
    warnings.simplefilter("ignore")
    lines = []
    for name, (make, settings) in TABLES.items():
        tables = (make(size, seed) for seed, size in enumerate(sizes, FIRST_SEED))
        found = [open_population(table, settings) for table in tables]
        cautioned = sum(bool(each.cautions) for each in found)
        lines.append([name, len(found), cautioned, sum(each.people is not None for each in found)])
    print_table(["table", "runs", "a caution", "rows tied as one person's"], lines)


if __name__ == "__main__":
    main()
