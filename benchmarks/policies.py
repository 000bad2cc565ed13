"""Synthetic loans held to a policy: speed beside predict, and the test of exception rates."""

import argparse
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_table

import lfitx

POLICY = """
approved(yes) :- score >= 660, debt_ratio <= 0.4.
approved(yes) :- veteran(yes), score >= 620, debt_ratio <= 0.45.
approved(no) :- score < 620.
approved(no) :- debt_ratio > 0.45.
approved(no) :- purpose(business), score < 660, veteran(no).
"""
MOST_TIMES_PREDICT = 3


def loans(
    rng: np.random.Generator, rows: int, shares: list[float], against: float = 0, favor: float = 0
) -> pd.DataFrame:
    """Override 5% of the approvals and 10% of the refusals, and so much more in the last group.

    Later groups have lower scores, so the policy refuses more of them.
    """
    group = rng.choice(len(shares), rows, p=shares)
    score = rng.normal(690 - 20 * group, 60).round()
    debt, veteran = rng.beta(4, 8, rows), rng.random(rows) < 0.1
    due = (score >= 660) & (debt <= 0.4) | veteran & (score >= 620) & (debt <= 0.45)
    last = group == len(shares) - 1
    overridden = rng.random(rows) < np.where(due, 0.05 + against * last, 0.1 + favor * last)
    return pd.DataFrame(
        {
            "group": np.array(list("abcde"))[group],
            "score": score,
            "debt_ratio": debt,
            "veteran": np.where(veteran, "yes", "no"),
            "purpose": rng.choice(["car", "home", "business"], rows),
            "approved": np.where(due ^ overridden, "yes", "no"),
        }
    )


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(policy: Path) -> None:
    frame = loans(np.random.default_rng(0), 1_000_000, [0.7, 0.3])
    program = lfitx.read_rules(policy, frame[:5000])
    predict = least_seconds(lambda: program.predict(frame))
    plain = least_seconds(lambda: lfitx.check(policy, frame))
    grouped = least_seconds(lambda: lfitx.check(policy, frame, "group", favorable="yes"))
    lines = [
        ("predict, with the same rules", predict),
        ("check", plain),
        ("check with protected", grouped),
    ]
    print_table(
        ["a million rows", "CPU seconds", "times predict"],
        [(name, f"{seconds:.2f}", f"{seconds / predict:.1f}") for name, seconds in lines],
    )
    if plain > MOST_TIMES_PREDICT * predict:
        raise SystemExit(f"check took over {MOST_TIMES_PREDICT} times as long as predict.")


def errors(policy: Path, runs: int) -> None:
    two, five = [0.7, 0.3], [0.55, 0.2, 0.15, 0.02, 0.08]
    lines = []
    for number, (rows, shares, against, favor) in enumerate(
        [
            (300, two, 0, 0),
            (2000, two, 0, 0),
            (2000, five, 0, 0),
            (2000, two, 0.05, 0),
            (2000, two, 0.1, 0),
            (2000, two, 0, -0.05),
            (2000, five, 0.15, 0),
        ]
    ):
        count, hits = runs if against or favor else 2 * runs, 0
        for seed in range(count):
            frame = loans(np.random.default_rng([number, seed]), rows, shares, against, favor)
            table = lfitx.check(policy, frame, "group", favorable="yes").table("groups")
            found = table[table["verdict"].isin(["found", "small"])]
            if against or favor:
                planted = "abcde"[len(shares) - 1], "against" if against else "in favor"
                hits += planted in zip(found["group"], found["direction"], strict=True)
            else:
                hits += len(found) > 0
        change = f"{0.05 + against:.0%} against" if against else f"{0.1 + favor:.0%} in favor"
        lines.append(
            [rows, len(shares), change if against or favor else "none", f"{hits} of {count}"]
        )
    print_table(["rows", "groups", "planted rate", "runs beyond chance"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "errors"])
    parser.add_argument("--runs", type=int, default=200, help="twice as many where none is planted")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    with tempfile.TemporaryDirectory() as folder:
        policy = Path(folder, "policy.txt")
        policy.write_text(POLICY)
        speed(policy) if arguments.part == "speed" else errors(policy, arguments.runs)


if __name__ == "__main__":
    main()
