"""Whether every export gives the answers of ``predict`` on Adult's test file, in its real runtime.

    scripts/with-postgres.sh python benchmarks/exports.py [--rows 2000]

It needs SWI-Prolog and Java. The runtimes are driven as the tests drive them.
"""

import argparse
import os
import sys
import warnings
from contextlib import closing
from pathlib import Path

import common
import numpy as np

import lfitx

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from io_tests.export import runtimes

DATABASES = {"SQLite": "sqlite", "DuckDB": "duckdb", "PostgreSQL": "postgres"}
ENGINES = {"PMML in pypmml": "pypmml", "PMML in JPMML": "jpmml"}
PREDICTORS = {
    "SWI-Prolog": runtimes.in_prolog,
    "clingo": runtimes.in_clingo,
    "Python module": runtimes.in_module,
}
GOOD = ">50K"


def results(program, rows):
    """Yield each runtime's name, and the table that it answers with."""
    for title, name in DATABASES.items():
        with closing(runtimes.Database(name, name)) as database:
            # A database keeps no order of rows, and PostgreSQL does change it on loading.
            database.take(rows.assign(place=range(len(rows))))
            yield title, database.result(program).sort_values("place")
    for title, name in ENGINES.items():
        with closing(runtimes.DecisionEngine(name)) as engine:
            yield title, engine.result(program.export("pmml", to=GOOD), rows)


def compare(program, rows):
    expected, chances = program.predict(rows).to_numpy(), program.predict_proba(rows)[GOOD]
    reasons = program.reasons(rows, to=GOOD)
    for title, run in PREDICTORS.items():
        yield [title, f"{(np.ravel(run(program, rows)) == expected).sum():,}", "", ""]
    for title, result in results(program, rows):
        same = (result["predicted_income"].to_numpy() == expected).sum()
        error = np.abs(result[f"probability_income_{GOOD}"].to_numpy(float) - chances).max()
        alike = ""
        if title in ENGINES:
            alike = (
                f"{(result[list(reasons)].to_numpy() == reasons.to_numpy()).all(axis=1).sum():,}"
            )
        yield [title, f"{same:,}", f"{error:.0e}", alike]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, help="use only the first rows")
    limit = parser.parse_args().rows
    if "LFITX_POSTGRES" not in os.environ:
        parser.error("Run it through scripts/with-postgres.sh, which starts PostgreSQL.")
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    train, target = common.table("adult")
    program = lfitx.learn(train, target, algorithm="compact", max_rules=20).with_cutoff(GOOD, 0.3)
    read = {condition.attribute for rule in program.rules for condition in rule.body}
    rows = common.adult("test")[sorted(read)][:limit]
    header = [f"Of {len(rows):,} rows", "Same prediction", "Worst error in a probability"]
    common.print_table([*header, "Same four reasons"], list(compare(program, rows)))


if __name__ == "__main__":
    main()
