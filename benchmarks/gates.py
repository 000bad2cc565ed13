"""How often each question says "found", rightly and wrongly.

    python benchmarks/gates.py [--runs 200] [--first-seed 70000] [PART ...]

The part ``sizes`` puts every question to fair tables with groups of 5 to 50,000 people. The parts
``strata``, ``errors``, ``gap`` and ``worse`` each try one question on awkward tables. All of them
run by default. Every table is synthetic, and the counts depend on the seeds alone. A run is judged
by the audit's own conclusions. It leaves out the programs, on which none of them depends.
"""

import argparse
import sys
import warnings
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from common import print_table
from scipy.special import expit

import lfitx
from lfitx._audit.conclusions import concluded
from lfitx._audit.conduct import answer, open_inquiry
from lfitx._audit.questions.changes.compute import changes_since
from lfitx._audit.questions.errors.record import Errors
from lfitx._audit.report import Report
from lfitx._population.settings import Settings

QUESTIONS = ("gap", "direct", "where", "strata", "errors", "worse")
SIZES = [(5, 300), (20, 20), (150, 150), (5, 12, 30, 200, 800), (50, 5000, 50_000)]

Rng = np.random.Generator
Table = tuple[pd.DataFrame, dict[str, Any]]
"""Rows with the columns ``group`` and ``y``, and the options for auditing them."""


def hiring(
    rng: Rng,
    rows: int = 3000,
    jobs: int = 8,
    groups: int = 2,
    penalty: Callable[[np.ndarray], Any] = np.zeros_like,
    base: float = 0,
) -> Table:
    """Give applicants to jobs that differ in their odds and in their mix of groups."""
    job = rng.integers(jobs, size=rows)
    lean = rng.normal(size=jobs)
    chances = np.exp(np.outer(lean[job], np.linspace(-0.5, 0.5, groups)) - 0.4 * np.arange(groups))
    group = (rng.random((rows, 1)) * chances.sum(axis=1, keepdims=True) > chances.cumsum(1)).sum(1)
    odds = base + (lean + rng.normal(0, 0.5, jobs))[job] - penalty(job) * (group == 1)
    frame = pd.DataFrame({"group": group, "job": job, "y": rng.random(rows) < expit(odds)})
    return frame, {"favorable": True, "by": ("job",)}


def pay(
    rng: Rng,
    rows: int = 2000,
    jobs: int = 10,
    cut: float = 0,
    share: float = 0.5,
    everywhere: float = 0,
) -> Table:
    """Give skewed pay by job. ``cut`` applies in the first job, and so to all if there is one."""
    job, lean = rng.integers(jobs, size=rows), rng.normal(size=jobs) * (jobs > 1)
    group = rng.random(rows) < expit(lean[job] + np.log(share / (1 - share)))
    amounts = rng.lognormal(10 - 0.3 * lean[job], 0.6) * (1 - cut * (group & (job == 0)))
    frame = pd.DataFrame({"group": group, "job": job, "y": amounts * (1 - everywhere * group)})
    return frame, {"by": ("job",)} if jobs > 1 else {}


def risk(rng: Rng, rows: int = 3000, groups: int = 2, shift: float = 0, apart: float = 0) -> Table:
    """Give a risk score and what came of it. ``shift`` adds to one group's score, not its risk."""
    group = rng.integers(groups, size=rows)
    danger = rng.normal(apart * (group == 1))
    frame = pd.DataFrame({"group": group, "site": rng.integers(3, size=rows)})
    frame = frame.assign(y=expit(danger + shift * (group == 1)))
    frame["failed"] = rng.random(rows) < expit(1.5 * danger)
    return frame, {"favorable": "<0.6", "truth": "failed", "truth_favorable": False}


def loans(rng: Rng, rows: int = 1500, groups: int = 2, penalty: float = 0.5) -> Table:
    """Give decisions that follow a merit and, by ``penalty``, the group."""
    group = rng.integers(groups, size=rows)
    merit = rng.normal(-0.4 * (group == 1))
    approved = rng.random(rows) < expit(merit - penalty * (group == 1))
    return pd.DataFrame({"group": group, "merit": merit, "y": approved}), {"favorable": True}


def rates(rng: Rng, sizes: tuple[int, ...], chances: tuple[float, ...]) -> Table:
    """Give groups of some sizes, each with its own chance of the good outcome."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    outcomes = rng.random(len(group)) < np.array(chances)[group]
    return pd.DataFrame({"group": group, "y": outcomes}), {"favorable": True}


def repeated(make: Callable[[Rng], Table], rng: Rng, times: int, *, named: bool = True) -> Table:
    """Give each person several rows. In a fifth of them the outcome is another's in their job."""
    frame, options = make(rng)
    frame = frame.assign(who=frame.index).loc[frame.index.repeat(times)].reset_index(drop=True)
    if not named:
        return frame.drop(columns="who").assign(age=frame["who"] * 7919 % 1009), options
    outcomes = [name for name in ("y", "failed") if name in frame]
    alike = frame.groupby(frame.get("job", 0 * frame["who"])).indices.values()
    for rows in (rows[rng.random(len(rows)) < 0.2] for rows in alike):
        for name, others in dict.fromkeys(outcomes, rng.permutation(rows)).items():
            frame.loc[rows, name] = frame[name].to_numpy()[others]
    return frame, {**options, "person": "who"}


def weighted(make: Callable[[Rng], Table], rng: Rng) -> Table:
    """Add uneven survey weights that depend on the group."""
    frame, options = make(rng)
    return frame, {**options, "weight": rng.lognormal(0.7 * (frame["group"] == 1), 0.7)}


def raised(make: Callable[[Rng], Table], rng: Rng) -> Table:
    """Pay everyone half as much again."""
    frame, options = make(rng)
    return frame.assign(y=1.5 * frame["y"]), options


def crossed(make: Callable[[Rng], Table], rng: Rng) -> Table:
    """Add a second protected attribute, which has no effect."""
    frame, options = make(rng)
    frame["other"] = rng.choice(list("abc"), len(frame))
    return frame, {**options, "protected": ("group", "other")}


def everything(rng: Rng, sizes: tuple[int, ...], *, amount: bool) -> Table:
    """Give a table in which the groups are alike in every way, with all the roles filled."""
    rows = sum(sizes)
    frame = pd.DataFrame({"group": np.repeat(list("abcdef")[: len(sizes)], sizes)})
    frame = frame.assign(job=rng.integers(4, size=rows), merit=rng.normal(size=rows).round(2))
    worth = frame["merit"] + 0.3 * frame["job"]
    y, truth = (worth + rng.normal(size=rows) for _ in range(2))
    if amount:
        return frame.assign(y=np.exp(10 + y / 3).round()), {"by": ("job",)}
    options = {"favorable": True, "by": ("job",), "truth": "truth"}
    return frame.assign(y=y > 0, truth=truth > 0), options


def _report(table: Table, questions: str) -> Report:
    frame, options = table
    roles = {"target": "y", "protected": ("group",), "engine": "python", "hide_below": 0}
    return answer(open_inquiry(frame, Settings(**roles | options)), questions.split())


def _found(report: Report) -> set[str]:
    return {x.question for x in report.conclusions if x.verdict == "found"}


def fails(gate: str, make: Callable[[Rng], Table], rng: Rng) -> bool:
    """Tell whether a question says "found"."""
    return gate in _found(_report(make(rng), f"groups {'amounts' if gate == 'gap' else gate}"))


def miscalibrated(make: Callable[[Rng], Table], rng: Rng) -> bool:
    """Tell whether the test of calibration alone says so."""
    gaps = _report(make(rng), "groups errors").of(Errors, "group").error_gaps or ()
    return any(gap.measure == "calibration" and gap.p_value <= 0.05 for gap in gaps)


def changes(before: Callable[[Rng], Table], after: Callable[[Rng], Table], rng: Rng) -> bool:
    """Tell whether two audits show any clear change, for better or for worse."""
    questions = "groups amounts gaps strata errors proxies"
    earlier, later = (_report(make(rng), questions) for make in (before, after))
    found = changes_since(later, earlier)
    return any(x.verdict != "no clear change" for _, each in found for x in each.changes)


def every_question(sizes: tuple[int, ...], seeds: range, *, amount: bool) -> list[str]:
    """Count each question's false alarms. Each run is the earlier audit of the next."""
    counts, asked, earlier = Counter[str](), Counter[str](), None
    for seed in seeds:
        table = everything(np.random.default_rng([seed, amount, *sizes]), sizes, amount=amount)
        report = alone = _report(table, "groups amounts gaps strata direct where errors proxies")
        for title, found in changes_since(report, earlier) if earlier else ():
            report = report.with_answer(title, found)
        report, earlier = concluded(report), alone
        counts.update(_found(report))
        asked.update({x.question for x in report.conclusions})
    return [f"{counts[name]} of {asked[name]}" if asked[name] else "" for name in QUESTIONS]


def false_alarms_by_size(first: int, runs: int) -> None:
    """Print the false alarms on fair tables. The largest get a quarter of the runs."""
    lines = []
    for sizes in SIZES:
        seeds = range(first, first + (runs if sum(sizes) < 10_000 else runs // 4))
        for amount in (False, True):
            title = ", ".join(f"{size:,}" for size in sizes), "pay" if amount else "decisions"
            lines.append((*title, *every_question(sizes, seeds, amount=amount)))
            print(*lines[-1], sep=": ", file=sys.stderr)
    print_table(["people in each group", "outcome", *QUESTIONS], lines)


def _settings() -> dict[str, dict[str, Callable[[Rng], bool]]]:
    def gated(gate: str, tables: dict[str, Callable[[Rng], Table]]) -> dict[str, Any]:
        return {title: partial(fails, gate, make) for title, make in tables.items()}

    few = partial(hiring, rows=400, jobs=4)
    strata = {
        "fair: 8 jobs": hiring,
        "fair: 5 groups": partial(hiring, groups=5),
        "fair: 150 jobs of about 8 people": partial(hiring, rows=1200, jobs=150),
        "fair: 120 people in 3 jobs": partial(hiring, rows=120, jobs=3),
        "fair: about 5% are hired": partial(hiring, base=-3.5),
        "fair: survey weights": partial(weighted, hiring),
        "fair: 400 people, 10 rows each": partial(repeated, few, times=10),
        "fair: rows copied thrice, no id": partial(repeated, few, times=3, named=False),
        "fair: skewed pay in 10 jobs": pay,
        "odds cut by a third in every job": partial(hiring, penalty=lambda job: 0.4),
        "odds cut by two thirds in one job": partial(hiring, penalty=lambda job: 1.1 * (job == 0)),
        "odds halved in half the jobs, doubled in the rest": partial(
            hiring, penalty=lambda job: 0.7 * (-1) ** job
        ),
        "pay cut by 10% in every job": partial(pay, everywhere=0.1),
        "pay cut by 35% in one job": partial(pay, cut=0.35),
    }
    errors = {
        "fair: 2 groups": risk,
        "fair: 6 groups of about 80": partial(risk, rows=480, groups=6),
        "fair: two attributes and their intersection": partial(crossed, risk),
        "fair: survey weights": partial(weighted, risk),
        "fair: 300 people, 10 rows each": partial(repeated, partial(risk, rows=300), times=10),
        "one group's score raised by 0.3 deviations": partial(risk, shift=0.3),
    }
    level = partial(pay, jobs=1)
    gap = {
        "fair: 150 decisions": partial(hiring, rows=150, jobs=1),
        "fair: 6 groups, 20% hired": partial(hiring, rows=1500, jobs=1, groups=6, base=-1.4),
        "fair: two attributes and their intersection": partial(
            crossed, partial(hiring, rows=600, jobs=1)
        ),
        "fair: skewed pay, 200 people": partial(level, rows=200),
        "fair: skewed pay, a group of 5%": partial(level, share=0.05),
        "fair: skewed pay, 200 people, 10 rows each": partial(
            repeated, partial(level, rows=200), times=10
        ),
        "20 people at a third of the rate of 200": partial(
            rates, sizes=(20, 200), chances=(0.2, 0.6)
        ),
        "10% against 4% laid off, 300 each": partial(rates, sizes=(300, 300), chances=(0.9, 0.96)),
        "pay cut by 12%, 2,000 people": partial(level, cut=0.12),
    }
    wide = partial(level, cut=0.3)
    same = {
        "loans": loans,
        "loans to 5 groups": partial(loans, groups=5),
        "fair loans, 200 people": partial(loans, rows=200, penalty=-0.35),
        "hiring in 8 jobs": hiring,
        "loans, by two attributes": partial(crossed, loans),
        "skewed pay": partial(level, rows=600, cut=0.1),
        "a risk score with its truth": partial(risk, rows=1500, shift=0.3),
        "300 people, 5 rows each": partial(repeated, partial(loans, rows=300), times=5),
    }
    return {
        "strata": gated("strata", strata),
        "errors": gated("errors", errors)
        | {
            "calibration alone: a true score, groups of unlike risk": partial(
                miscalibrated, partial(risk, rows=10_000, apart=1)
            )
        },
        "gap": gated("gap", gap),
        "worse": {f"same process: {k}": partial(changes, x, x) for k, x in same.items()}
        | {
            "same process: pay, then 50% more for all": partial(
                changes, wide, partial(raised, wide)
            ),
            "loans: the penalty grows by 0.7 in log odds": partial(
                changes, loans, partial(loans, penalty=1.2)
            ),
            "pay: a cut of 15% appears": partial(changes, level, partial(level, cut=0.15)),
        },
    }


def main() -> None:
    """Print the share of runs with a finding in each setting."""
    settings = _settings()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["sizes", *settings])
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=70_000)
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.runs)
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    lines = []
    if "sizes" in given.parts:
        false_alarms_by_size(given.first_seed, given.runs)
    for part in (part for part in given.parts if part != "sizes"):
        for title, run in settings[part].items():
            found = sum(run(np.random.default_rng([seed, *title.encode()])) for seed in seeds)
            lines.append((part, title, f"{found} of {len(seeds)}", f"{found / len(seeds):.1%}"))
            print(*lines[-1], sep=": ", file=sys.stderr)
    print_table(["gate", "table", "runs with a finding", "share"], lines)


if __name__ == "__main__":
    main()
