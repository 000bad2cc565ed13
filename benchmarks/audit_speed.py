"""Time whole audits, each in a new process.

    python benchmarks/audit_speed.py [--jobs 1] [--rounds 3] [TABLE ...]

The tables are ``adult``, ``wide`` (7,000 synthetic rows of 51 columns) and ``million`` (a synthetic
enlargement of Adult). The time covers the audit and the saving of all its files. It is the median
of the rounds, and the memory is their highest.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import warnings
from collections import defaultdict

import numpy as np
import pandas as pd
from common import PeakMemory, adult, print_table, timed
from scale import enlarged
from scipy.special import expit

import lfitx

CENSUS = {"target": "income", "protected": ["sex", "race"], "favorable": ">50K", "weight": "fnlwgt"}


def wide(rows: int = 7_000) -> pd.DataFrame:
    """Give 25 numbers, 24 categories, a sex that leans on two of the numbers, and a decision."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(25, rows)).round(2)
    columns = {f"number_{n}": values for n, values in enumerate(numbers)}
    columns |= {f"kind_{n}": rng.choice(list("abcdefgh")[: 2 + n % 7], rows) for n in range(24)}
    female = rng.random(rows) < expit(0.5 * numbers[:2].sum(axis=0))
    hired = rng.random(rows) < expit(0.6 * numbers[1:6].sum(axis=0) - 0.4 * female)
    return pd.DataFrame(columns).assign(sex=np.where(female, "f", "m"), hired=hired)


def measure(table: str, jobs: int) -> list[object]:
    """Audit a table, and give the time and the main findings."""
    frame, options = wide(), {"target": "hired", "protected": ["sex"], "favorable": True}
    if table != "wide":
        frame, options = adult() if table == "adult" else enlarged(adult(), 1_000_000), CENSUS

    def work() -> "lfitx.Audit":
        result = lfitx.audit(frame, **options, n_jobs=jobs)
        with tempfile.TemporaryDirectory() as folder:
            result.save(folder)
        return result

    with warnings.catch_warnings(action="ignore"):
        result, seconds = timed(work)
    found = [result.to_dict()["protected"][name] for name in options["protected"]]
    return [
        seconds,
        f"{found[0]['direct']['rows']:,}",
        ", ".join(entry["direct"]["verdict"] for entry in found),
        ", ".join(f"{entry['groups'][0]['impact_ratio']:.4f}" for entry in found),
    ]


def main() -> None:
    """Print a line for each table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=["adult", "wide", "million"])
    parser.add_argument("--jobs", type=int, default=1, help="1 is the library's default")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        print(json.dumps(measure(given.tables[0], given.jobs)))
        return

    lines, runs = [], defaultdict(list)
    for table in given.tables * given.rounds:
        command = [sys.executable, __file__, table, f"--jobs={given.jobs}", "--child"]
        with PeakMemory(children_only=True) as memory:
            found = json.loads(subprocess.check_output(command))
        runs[table].append((memory.megabytes, *found))
    for table, rounds in runs.items():
        megabytes, seconds, *answers = zip(*rounds, strict=True)
        times = f"{np.median(seconds):.1f} s ({min(seconds):.1f} to {max(seconds):.1f})"
        seen = [" or ".join(sorted(set(each))) for each in answers]
        lines.append([table, times, f"{max(megabytes):,.0f} MB", *seen])
    header = ["table", "time", "memory", "rows tested", "verdicts", "first group's ratio"]
    print_table(header, lines)


if __name__ == "__main__":
    main()
