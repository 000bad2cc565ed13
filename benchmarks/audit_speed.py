"""Time whole audits against a unit of work, and against DoubleML.

    python benchmarks/audit_speed.py [--rounds 3] [PART ...]

The unit is one fit of scikit-learn's boosted trees to Adult, on every core. The parts are:

  adult      Adult by sex and race, with one job and with two, and the saving of its files
  raw        the same with 5,000 zip codes added, and a synthetic court file
  doubleml   Adult's effects alone, from DoubleML with boosted trees
  command    Berkeley's table of counts as a command, against Python's imports
  scale      ten times the rows, and ten times the columns
  million    the memory of a million rows, with one job and with two, each run once

The jobs of all the chosen parts take turns, and each time is the median of its rounds.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import pandas as pd
from audit_tables import court, wide, with_zip_codes
from common import DATA, PeakMemory, adult, print_table, timed
from scale import enlarged
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import lfitx

PARTS = ("adult", "raw", "doubleml", "command", "scale", "million")
CENSUS = {"target": "income", "protected": ["sex", "race"], "favorable": ">50K", "weight": "fnlwgt"}
COURT = {"target": "decile_score", "protected": ["sex", "race"], "favorable": "lower"}
WIDE = {"target": "hired", "protected": "sex", "favorable": True}
BERKELEY = "--target Admit --favorable Admitted --protected Gender --count Freq --by Dept"
UNIT, ADULT = "The unit", "Adult by sex and race"

census = cache(adult)


class Job(NamedTuple):
    """Its time may be at most ``target`` times that of the job named ``against``."""

    name: str
    work: Callable[[], object]
    against: str = UNIT
    target: float | None = None


def with_categories(frame: pd.DataFrame) -> pd.DataFrame:
    """Mark the columns of text as categories."""
    return frame.astype({name: "category" for name in frame if frame[name].dtype.kind not in "if"})


def unit(features: pd.DataFrame, target: pd.Series) -> None:
    """Fit the trees on every core, whatever the environment says."""
    with threadpool_limits(os.cpu_count(), "openmp"):
        HistGradientBoostingClassifier(early_stopping=False).fit(features, target)


def audit(frame: pd.DataFrame, options: dict, jobs: int = 2) -> Callable[[], "lfitx.Audit"]:
    """Give the work of auditing a table."""
    return partial(lfitx.audit, frame, **options, n_jobs=jobs)


def doubleml_effects() -> None:
    """Estimate the effect of being a woman, and of each race against White, with the defaults."""
    from doubleml import DoubleMLData, DoubleMLPLR
    from sklearn.ensemble import HistGradientBoostingRegressor

    frame = with_categories(census())
    codes = frame.apply(lambda column: column.cat.codes if column.dtype == "category" else column)
    for name, reference in (("sex", "Male"), ("race", "White")):
        groups = pd.get_dummies(frame[name], dtype=float).drop(columns=reference)
        held = [x for x in frame if x not in (name, "income")]
        nominal = [place for place, x in enumerate(held) if frame[x].dtype == "category"]
        data = DoubleMLData(codes.join(groups), "income", list(groups), held)
        outcome = HistGradientBoostingRegressor(categorical_features=nominal)
        group = HistGradientBoostingClassifier(categorical_features=nominal)
        with threadpool_limits(os.cpu_count(), "openmp"):
            DoubleMLPLR(data, outcome, group).fit()


def python(*arguments: str) -> None:
    """Run Python in a new process."""
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)


def jobs_of(parts: list[str], folder: str) -> Iterator[Job]:
    """Give the jobs of some parts, with those that they are measured against."""
    if {"adult", "raw", "doubleml", "scale"} & {*parts}:
        frame = with_categories(census())
        yield Job(UNIT, partial(unit, frame.drop(columns="income"), frame["income"]))
        # The first audit starts SWI-Prolog, and imports what an audit needs.
        first = audit(census() if "adult" in parts else census().head(500), CENSUS)()
        yield Job(ADULT, audit(census(), CENSUS), target=5)
    if "adult" in parts:
        yield Job("The same with one job", audit(census(), CENSUS, jobs=1))
        yield Job("Saving its files", partial(first.save, folder))
    if "raw" in parts:
        yield Job("Adult with 5,000 zip codes", audit(with_zip_codes(census()), CENSUS), ADULT, 2)
        yield Job("The court file", audit(court(), COURT), target=10)
    if "doubleml" in parts:
        yield Job("DoubleML, the effects alone", doubleml_effects, ADULT)
    if "command" in parts:
        compileall.compile_dir(Path(lfitx.__file__).parent, quiet=1)  # As pip does on installing.
        yield Job(
            "Imports",
            partial(python, "-c", "import pandas, sklearn.ensemble, statsmodels.api"),
            "Imports",
        )
        words = ["audit", str(DATA / "berkeley.csv"), *BERKELEY.split(), "--out", folder]
        yield Job("Berkeley as a command", partial(python, "-m", "lfitx", *words), "Imports", 1.5)
    if "scale" in parts:
        rows = enlarged(census(), 10 * len(census()))
        yield Job("Ten times Adult's rows", audit(rows, CENSUS), ADULT, 10)
        narrow = "7,000 rows of 10 columns"
        yield Job(narrow, audit(wide(7_000, 10), WIDE))
        yield Job("7,000 rows of 100 columns", audit(wide(7_000, 100), WIDE), narrow, 10)


def take_turns(jobs: list[Job], rounds: int) -> None:
    """Print a line for each job."""
    times = defaultdict(list)
    for job in jobs * rounds:
        times[job.name].append(timed(job.work)[1])
        print(f"{job.name}: {times[job.name][-1]:.2f} s", file=sys.stderr)
    lines = []
    for name, _, against, target in jobs:
        own, ratio = times[name], median(times[name]) / median(times[against])
        verdict = f"{target:g}, {'met' if ratio <= target else 'missed'}" if target else ""
        spread = f"{median(own):.2f} s ({min(own):.2f} to {max(own):.2f})"
        lines.append([name, spread, f"{ratio:.1f}", against, verdict])
    print_table(["Job", "Time", "Ratio", "Against", "Target"], lines)


def million() -> None:
    """Print the peak memory of a new process and its engines, which audits and saves."""
    lines = []
    for jobs in (1, 2):
        with PeakMemory(children_only=True) as memory:
            seconds = timed(partial(python, __file__, f"--million-with={jobs}"))[1]
        verdict = f"3,000 MB, {'met' if memory.megabytes < 3_000 else 'missed'}"
        lines.append([jobs, f"{seconds:.0f} s", f"{memory.megabytes:,.0f} MB", verdict])
    print_table(["Jobs", "A million rows", "Peak memory", "Target"], lines)


def main() -> None:
    """Run the chosen parts."""
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="PART")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--million-with", type=int, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if unknown := {*given.parts} - {*PARTS}:
        parser.error(f"there is no part {unknown.pop()!r}")
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        if given.million_with:
            audit(enlarged(adult(), 1_000_000), CENSUS, given.million_with)().save(folder)
            return
        if "million" in given.parts:  # First, or this process's own engine would count too.
            million()
        if jobs := list(jobs_of(given.parts, folder)):
            take_turns(jobs, given.rounds)


if __name__ == "__main__":
    main()
