"""The time of a compact fit, beside that of an earlier revision of this repository.

    python benchmarks/compact_speed.py c356de1

The two take turns, each in a fresh process for every round. A time is the CPU time of one fit from
the raw table, SWI-Prolog's included, after a fit that starts the engine. The median is shown.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from itertools import product
from pathlib import Path

import common
import numpy as np
import psutil

import lfitx

ROOT = Path(__file__).resolve().parents[1]
FITS = list(product(("adult", "fraud", "german"), ("prolog", "python")))


def cpu_seconds() -> float:
    children = psutil.Process().children(recursive=True)
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def fit_seconds(name: str, engine: str) -> float:
    frame, target = common.table(name)
    ends = []
    for _ in range(2):
        lfitx.learn(frame, target, algorithm="compact", max_rules=20, engine=engine)
        ends.append(cpu_seconds())
    return ends[1] - ends[0]


def one_round(tree: Path) -> list[float]:
    """Time every fit with the lfitx of a source tree."""
    command, env = [sys.executable, __file__, "--worker"], os.environ | {"PYTHONPATH": str(tree)}
    package, seconds = json.loads(subprocess.check_output(command, env=env))
    assert Path(package).is_relative_to(tree), f"{package} was timed in place of {tree}"
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("revision", nargs="?", default="HEAD")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.worker:
        warnings.simplefilter("ignore", lfitx.LfitxWarning)
        print(json.dumps([lfitx.__file__, [fit_seconds(*fit) for fit in FITS]]))
        return
    with tempfile.TemporaryDirectory() as folder:
        archive, earlier = Path(folder, "earlier.tar"), Path(folder, "earlier")
        subprocess.run(["git", "archive", "-o", archive, options.revision], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, earlier)
        rounds = [[one_round(tree) for tree in (ROOT, earlier)] for _ in range(options.rounds)]
    lines = [
        [*fit, f"{now:.2f}", f"{then:.2f}", f"{now / then:.1f}"]
        for fit, now, then in zip(FITS, *np.median(rounds, axis=0), strict=True)
    ]
    header = ["Table", "engine", "CPU seconds", f"at {options.revision}", "times (target: 3)"]
    common.print_table(header, lines)


if __name__ == "__main__":
    main()
