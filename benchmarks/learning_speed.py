"""Time the fits of ``pride.py --quick`` and ``compact.py`` beside those of an earlier commit.

    python benchmarks/learning_speed.py [--against 2d21a35] [--rounds 9] [FIT ...]

Each round times every fit in a new process for each version, as those scripts do: the median of
five calls for PRIDE, and the best of three with the engine started for a compact program. The
table gives the median round, and the median of the rounds' ratios.
"""

import argparse
import json
from collections import defaultdict
from functools import partial

import compact
import numpy as np
from common import CENSUS_BINS, adult, print_table, repeated
from earlier import FIRST_RELEASE, in_turns, run_child, sources

import lfitx

FITS = ["pride:prolog", "pride:python", *(f"compact:{table}" for table in compact.TABLES)]


def measure(fit: str) -> tuple[float, float]:
    """Give a fit's seconds and those of its first call, with whichever lfitx was imported."""
    algorithm, which = fit.split(":")
    if algorithm == "compact":
        return compact.alone(which, "auto")[1:3]
    work = partial(lfitx.learn, adult().head(4000), "income", engine=which, **CENSUS_BINS)
    _, first, seconds, _ = repeated(work)
    return seconds, first


def main() -> None:
    """Print a line for each fit."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fits", nargs="*", default=FITS, metavar="FIT")
    parser.add_argument("--against", default=FIRST_RELEASE, help="a commit")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        print(json.dumps(measure(given.fits[0])))
        return

    lines = []
    with sources(given.against) as folders:
        for fit in given.fits:
            runs = defaultdict(list)
            for name in in_turns(list(folders), given.rounds):
                runs[name].append(run_child(__file__, folders[name], fit))
            line = [fit]
            for ours, theirs in np.array([*runs.values()]).transpose(2, 0, 1):
                line += [f"{np.median(ours):.3f} s", f"{np.median(theirs):.3f} s"]
                line.append(f"{np.median(ours / theirs):.2f}")
            lines.append(line)
    versus = [given.against, "ratio"]
    print_table(["fit", "time", *versus, "first call", *versus], lines)


if __name__ == "__main__":
    main()
