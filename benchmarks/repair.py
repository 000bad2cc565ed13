"""Repairs beside pystreed's optimal fair tree and Fairlearn's ExponentiatedGradient.

Every tool gets the same rows and columns, and none reads the protected one. Adult has its own test
file. The other tables are split 70/30 with each of several seeds, and the figures are means.
The peers maximize accuracy and lfitx MCC, so both are shown, and the peers also run with the two
outcomes weighted equally where they can. `--speed` times a repair and the proofs on its result,
and `--verdicts` checks what a repair says of itself against many fresh synthetic rows.
`--against` does so for the search for an alternative to the decisions in use.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import common
import numpy as np
import pandas as pd
from compact import fastest, filled
from sklearn.metrics import matthews_corrcoef

import lfitx


@dataclass(frozen=True)
class Job:
    table: str
    protected: str
    favorable: object
    min_ratio: float
    proxies: str = "exclude"
    tree_depth: int = 3


JOBS = {
    "adult-allow": Job("adult", "sex", ">50K", 0.9, "allow"),
    "adult": Job("adult", "sex", ">50K", 0.85),
    "boston": Job("boston", "afam", "no", 0.9),
    "german": Job("german", "young", 1, 0.9, tree_depth=2),
}


def splits(name: str, seeds: range) -> Iterator[tuple[pd.DataFrame, pd.DataFrame, str]]:
    frame, target = common.table(name)
    if name == "adult":
        yield frame, common.adult("test")[frame.columns], target
        return
    if name == "german":
        frame["young"] = frame.pop("a13") <= 25
    for seed in seeds:
        shuffled, cut = frame.sample(frac=1, random_state=seed), round(0.7 * len(frame))
        yield shuffled.iloc[:cut], shuffled.iloc[cut:], target


def repaired(job: Job, train: pd.DataFrame, target: str, seed: int = 0) -> lfitx.Repair:
    options: dict[str, Any] = {n: getattr(job, n) for n in ("favorable", "min_ratio", "proxies")}
    return lfitx.repair(train, target, protected=job.protected, random_state=seed, **options)


def fair_tree(X: Any, y: Any, groups: Any, X_test: Any, min_ratio: float, depth: int) -> Any:
    """pystreed bounds a difference of rates. Narrow it until the training rows meet the ratio."""
    from pystreed import STreeDGroupFairnessClassifier

    def flags(rows: pd.DataFrame, group: Any) -> Any:
        cuts = {name: np.unique(np.quantile(X[name], [0.2, 0.4, 0.6, 0.8, 0.95])) for name in X}
        tests = [(name, cut) for name in X for cut in cuts[name]]
        kept = [(name, cut) for name, cut in tests if 0.01 < (X[name] > cut).mean() < 0.99]
        return np.column_stack([group, *(rows[name] > cut for name, cut in kept)]).astype(np.int32)

    rows, limit = flags(X, groups == groups.iloc[0]), (1 - min_ratio) * y.mean()
    for _ in range(6):
        tree = STreeDGroupFairnessClassifier(discrimination_limit=limit, max_depth=depth)
        tree.fit(rows, y.to_numpy(dtype=np.int32))
        assert tree.fit_result.is_optimal(), "the tree ran out of time"
        rates = pd.Series(tree.predict(rows)).groupby(groups.to_numpy()).mean()
        if rates.min() >= min_ratio * rates.max():
            break
        limit = 0.99 * (1 - min_ratio) * rates.max()
    answers = [tree.predict(flags(X_test, np.full(len(X_test), group))) for group in (0, 1)]
    assert (answers[0] == answers[1]).all(), "the tree reads the group"
    return answers[0]


def reduction(X: Any, y: Any, groups: Any, X_test: Any, min_ratio: float, even: bool) -> Any:
    """Fairlearn bounds each group's rate against the overall one, hence the root."""
    from fairlearn.reductions import DemographicParity, ErrorRate, ExponentiatedGradient
    from sklearn.linear_model import LogisticRegression

    mean, scale = X.mean(), X.std().replace(0, 1)
    costs = {"fp": y.mean(), "fn": 1 - y.mean()} if even else None
    model = ExponentiatedGradient(
        LogisticRegression(max_iter=200),
        DemographicParity(ratio_bound=min_ratio**0.5, ratio_bound_slack=0.001),
        objective=ErrorRate(costs=costs),
    )
    model.fit(((X - mean) / scale).to_numpy(), y, sensitive_features=groups)
    return model.predict(((X_test - mean) / scale).to_numpy(), random_state=0)


def compare(job: Job, seeds: range, peers: bool) -> Iterator[list[object]]:
    scores: dict[str, list[list[float]]] = {}
    for train, test, target in splits(job.table, seeds):
        y, truth = train[target] == job.favorable, test[target] == job.favorable
        answers: list[tuple[str, Any]] = []
        # Adult has one split, so there the seeds choose lfitx's own test rows.
        for seed in seeds if job.table == "adult" else [0]:
            found = repaired(job, train, target, seed)
            answers.append(("lfitx baseline", found.baseline.predict(test) == job.favorable))
            answers.append(("lfitx repair", found.program.predict(test) == job.favorable))
        unread = [target, job.protected, *found.excluded]
        X, X_test = (pd.get_dummies(filled(p.drop(columns=unread))) for p in (train, test))
        X, X_test = X.astype(float), X_test.reindex(columns=X.columns, fill_value=0).astype(float)
        others: dict[str, Callable[..., Any]] = {
            "Fairlearn": partial(reduction, even=False),
            "Fairlearn, outcomes weighted equally": partial(reduction, even=True),
            f"pystreed, depth {job.tree_depth}": partial(fair_tree, depth=job.tree_depth),
        }
        for name, peer in others.items() if peers else ():
            answers.append((name, peer(X, y, train[job.protected], X_test, job.min_ratio) == 1))
        for name, answer in answers:
            rates = pd.Series(np.asarray(answer)).groupby(test[job.protected].to_numpy()).mean()
            figures = [matthews_corrcoef(truth, answer), np.mean(truth == answer)]
            scores.setdefault(name, []).append([rates.min() / rates.max(), *figures])
    for name, runs in scores.items():
        ratios, means = [run[0] for run in runs], (f"{x:.3f}" for x in np.mean(runs, axis=0))
        met = f"{sum(ratio >= job.min_ratio for ratio in ratios)} of {len(runs)}"
        yield [name, *means, met, f"{min(run[1] for run in runs):.3f}"]


def verdicts(seeds: range) -> Iterator[list[object]]:
    fresh, job = lfitx.datasets.make_loans(200_000, random_state=0), Job("", "sex", "yes", 0.8)
    for rows in (1_000, 10_000):
        runs = []
        for seed in seeds:
            found = repaired(job, lfitx.datasets.make_loans(rows, random_state=seed), "approved")
            rates = (found.program.predict(fresh) == "yes").groupby(fresh["sex"]).mean()
            true, told = rates.min() / rates.max(), found.report.repaired.ratio
            runs.append((found.met, true >= job.min_ratio, told.low <= true <= told.high))
        met, holds, covered = np.array(runs).T
        counts = (holds, met, met & ~holds, ~met & holds, covered)
        yield [f"{rows:,}", len(runs), *(int(flags.sum()) for flags in counts)]


LENDERS = {
    "A needless proxy (target: 90% found)": {"proxy": 1.5, "gap": 0.15, "merits": 2},
    "None exists: the groups are alike (target: 5%)": {"proxy": 0, "gap": 0, "merits": 2},
    "None exists: they differ in the only merit (target: 5%)": {
        "proxy": 0,
        "gap": 0.6,
        "merits": 1,
    },
}


def lender(rows: int, seed: int, proxy: float, gap: float, merits: int) -> pd.DataFrame:
    """Give synthetic loans. Without a proxy, no decisions are more accurate than those in use."""
    rng = np.random.default_rng(seed)
    group = rng.random(rows) < 0.4
    income, debt = rng.normal(-gap * group).round(2), rng.normal(size=rows).round(2)
    merit = 1.3 * income - 0.9 * debt * (merits - 1) + 0.4
    east = rng.random(rows) < (np.where(group, 0.65, 0.3) if proxy else 0.5)
    columns = {"group": group, "income": income, "debt": debt, "east": east}
    repaid, approved = merit + rng.logistic(size=rows) > 0, merit - proxy * (east - 0.45) > 0
    return pd.DataFrame(columns).assign(repaid=repaid, approved=approved)


def alternatives(seeds: range, rows: int) -> Iterator[list[object]]:
    def figures(approved: pd.Series, fresh: pd.DataFrame) -> Any:
        rates = approved.groupby(fresh["group"]).mean()
        return np.array([rates.min() / rates.max(), (approved == fresh["repaid"]).mean()])

    for name, shape in LENDERS.items():
        fresh, runs = lender(100_000, 0, **shape), []
        for seed in seeds:
            options: dict[str, Any] = {"protected": "group", "favorable": True}
            found = lfitx.repair(
                lender(rows, seed, **shape), "repaid", against="approved", **options
            )
            against, said = found.report.against, found.program.predict(fresh).astype(bool)
            assert against is not None
            ratio, accuracy = figures(said, fresh) - figures(fresh["approved"], fresh)
            claimed, told = against.verdict == "found", against.changes
            covered = (
                x.low <= true <= x.high
                for x, true in ((told.ratio, ratio), (told.accuracy, accuracy))
            )
            runs.append([claimed, claimed and (ratio <= 0 or accuracy < -0.01), *covered])
        yield [name, len(runs), *np.sum(runs, axis=0)]


def speed(rows: int | None) -> None:
    frame, target = common.table("adult")
    frame = frame.iloc[:rows]
    _, fit = fastest(lambda: lfitx.learn(frame, target, algorithm="compact"))
    lines = [["One compact fit", f"{fit:.2f}", "1"]]
    for name in ("adult-allow", "adult"):
        found, seconds = common.timed(partial(repaired, JOBS[name], frame, target))
        lines.append([f"Repair, {name}", f"{seconds:.2f}", f"{seconds / fit:.1f}"])
        program = found.program
        for column in ("sex", "race", "marital_status"):
            _, seconds = common.timed(partial(program.find_unequal_treatment, column))
            lines.append([f"Equal treatment by {column}", f"{seconds:.2f}", f"{seconds / fit:.1f}"])
        for column in ("education_num", "capital_gain"):
            _, seconds = common.timed(partial(program.find_non_monotone, column, ">50K"))
            lines.append([f"Monotone in {column}", f"{seconds:.2f}", f"{seconds / fit:.1f}"])
    common.print_table(["Adult", "Seconds", "Times one fit"], lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS), metavar="JOB")
    parser.add_argument("--seeds", type=int, default=5, help="how many, counting from 100")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--verdicts", action="store_true")
    parser.add_argument("--against", action="store_true")
    parser.add_argument("--rows", type=int, help="for --speed or --against")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.speed:
        return speed(options.rows)
    seeds = range(100, 100 + options.seeds)
    if options.against:
        header = ["Decisions in use", "Runs", "Found", "Found, falsely"]
        header += ["Interval holds the change in ratio", "in accuracy"]
        return common.print_table(header, alternatives(seeds, options.rows or 4_000))
    if options.verdicts:
        said = ["Said met", "Said met, falsely", "Not said met, though it holds"]
        header = ["Rows", "Tables", "Ratio holds", *said, "Interval holds the true ratio"]
        return common.print_table(header, verdicts(seeds))
    for name in options.jobs:
        header = [f"{name}, ratio {JOBS[name].min_ratio}", "Ratio", "MCC", "Accuracy", "Met"]
        lines = compare(JOBS[name], seeds, not options.no_peers)
        common.print_table([*header, "Lowest MCC"], lines)


if __name__ == "__main__":
    main()
