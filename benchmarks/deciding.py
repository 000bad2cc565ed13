"""Compact programs as something to decide with: probabilities, noise, reasons and proofs.

Adult uses its own test file. The other tables are scored by five-fold cross-validation, which is
repeated ten times for German credit, because one split of 1,000 rows is mostly noise.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import common
import numpy as np
import pandas as pd
from compact import fastest, filled

import lfitx


def fit(train: pd.DataFrame, target: str, **options: Any) -> lfitx.Program:
    return lfitx.learn(train, target, algorithm="compact", max_rules=20, **options)


def splits(name: str) -> Iterator[tuple[pd.DataFrame, pd.DataFrame, str]]:
    from sklearn.model_selection import RepeatedStratifiedKFold

    frame, target = common.table(name)
    if name == "adult":
        yield frame, common.adult("test")[frame.columns], target
        return
    folds = RepeatedStratifiedKFold(n_repeats=10 if len(frame) < 5000 else 1, random_state=1)
    for train, test in folds.split(frame, frame[target]):
        yield frame.iloc[train], frame.iloc[test], target


def logistic_regression(train: pd.DataFrame, test: pd.DataFrame, target: str) -> Any:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        remainder=StandardScaler(),
    )
    X, X_test = (filled(part.drop(columns=target)) for part in (train, test))
    model = make_pipeline(columns, LogisticRegression(max_iter=2000)).fit(X, train[target])
    return model.predict_proba(X_test)[:, 1]


def rule_fit(train: pd.DataFrame, test: pd.DataFrame, target: str) -> Any:
    from imodels import RuleFitClassifier

    X, X_test = (pd.get_dummies(filled(part.drop(columns=target))) for part in (train, test))
    X_test = X_test.reindex(columns=X.columns, fill_value=0)
    model = RuleFitClassifier(max_rules=20, cv=False, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # imodels uses a deprecated option of sklearn.
        model.fit(X.to_numpy(float), np.unique_inverse(train[target].to_numpy())[1])
    return model.predict_proba(X_test.to_numpy(float))[:, 1]


def probabilities() -> None:
    from sklearn.metrics import log_loss, roc_auc_score

    lines, tails = [], []
    for name in ("adult", "german", "fraud"):
        figures, scored = [], []
        for at, (train, test, target) in enumerate(splits(name)):
            ours = fit(train, target).predict_proba(test)
            second = ours.columns[1]
            truth = test[target] == second
            chances = ours[second], logistic_regression(train, test, target)
            constant = np.full(len(test), (train[target] == second).mean())
            losses = [log_loss(truth, each) for each in (*chances, constant)]
            figures.append([*losses, *(roc_auc_score(truth, each) for each in chances)])
            scored.append(pd.DataFrame({"stated": chances[0], "true": truth, "round": at // 5}))
        lines.append([name, *(f"{x:.3f}" for x in np.mean(figures, axis=0))])
        tails += [[name, *line] for line in twentieths(pd.concat(scored, ignore_index=True))]
    header = ["Log loss", "compact", "logistic regression", "constant guess", "AUC, compact"]
    common.print_table([*header, "AUC, logistic regression"], lines)
    header = ["Table", "twentieth", "rows", "stated", "true", "rounds with stated in the interval"]
    common.print_table(header, tails)


def ranking() -> None:
    """RuleFit gets the same rows, with one-hot columns. Its fits take a few minutes in all."""
    from sklearn.metrics import roc_auc_score

    for name, wanted in (("german", 0.750), ("adult", 0.912)):
        figures = []
        for train, test, target in splits(name):
            ours = fit(train, target).predict_proba(test).iloc[:, 1]
            chances = ours, rule_fit(train, test, target)
            figures.append([roc_auc_score(test[target] == ours.name, x) for x in chances])
        line = [name, *(f"{x:.3f}" for x in (*np.mean(figures, axis=0), wanted))]
        common.print_table(["AUC", "compact", "RuleFit", "target"], [line])


def twentieths(scored: pd.DataFrame) -> Iterator[list[object]]:
    """Set each round's extreme risks beside their outcomes. Rounds share rows, so each is alone."""
    from statsmodels.stats.proportion import proportion_confint

    rounds = [rows.sort_values("stated", kind="stable") for _, rows in scored.groupby("round")]
    size = len(rounds[0]) // 20
    for name, part in (("lowest", slice(size)), ("highest", slice(-size, None))):
        stated, true = np.array([x[["stated", "true"]].iloc[part].mean() for x in rounds]).T
        low, high = proportion_confint(true * size, size, method="wilson")
        within = f"{((low <= stated) & (stated <= high)).sum()} of {len(rounds)}"
        yield [name, size, f"{stated.mean():.2%}", f"{true.mean():.2%}", within]


def synthetic(seed: int, signal: float, outcomes: int = 2) -> pd.DataFrame:
    """Give twenty columns, of which at most x0 and x1 matter. The seed picks the table's shape."""
    rng = np.random.default_rng([seed, round(10 * signal), outcomes])
    rows = (200, 500, 1_000, 2_000, 10_000)[seed % 5]
    frame = pd.DataFrame(rng.normal(size=(rows, 20)).round(2)).add_prefix("x")
    for name in frame.columns[8:] if seed % 2 else ():
        frame[name] = rng.choice(list("abcdefgh")[: rng.integers(2, 9)], rows)
    log_odds = (0, -1.4, -2.5)[seed % 3] + signal * (frame["x0"] - 0.7 * frame["x1"])
    if outcomes > 2:
        return frame.assign(y=rng.choice(list("pqrst")[:outcomes], rows))
    return frame.assign(y=log_odds + rng.logistic(size=rows) > 0)


def noise() -> None:
    def columns(frame: pd.DataFrame, **options: Any) -> list[str]:
        return [c.attribute for rule in fit(frame, "y", **options).rules for c in rule.body]

    def weighted(seed: int) -> list[str]:
        frame = synthetic(seed, 0)
        return columns(frame, weight=np.random.default_rng(seed).lognormal(5, 0.7, len(frame)))

    kinds: dict[str, tuple[int, Callable[[int], list[str]]]] = {
        "two outcomes": (150, lambda seed: columns(synthetic(seed, 0))),
        "with survey weights": (60, weighted),
        "three to five outcomes": (60, lambda seed: columns(synthetic(seed, 0, 3 + seed % 3))),
    }
    lines = [
        [name, runs, sum(not run(1000 + seed) for seed in range(runs))]
        for name, (runs, run) in kinds.items()
    ]
    common.print_table(["Pure noise", "runs", "runs with no condition (target: 95%)"], lines)
    found = [columns(synthetic(1000 + seed, 1)) for seed in range(30)]
    real = [[name in ("x0", "x1") for name in names] for names in found]
    line = [len(found), sum(map(any, real)), f"{np.concatenate(real).mean():.1%}"]
    header = ["Two real columns, runs", "runs that read one", "conditions on them (target: 80%)"]
    common.print_table(header, [line])


def reasons() -> None:
    train, target = common.table("adult")
    program, rows = fit(train, target), train.iloc[:30_000]
    _, predicting = fastest(partial(program.predict, rows))
    _, reasoning = fastest(partial(program.reasons, rows, to=">50K"))
    line = [f"{predicting:.3f}", f"{reasoning:.3f}", f"{reasoning / predicting:.1f}"]
    common.print_table(["predict on 30,000 rows, s", "reasons, s", "times (target: 5)"], [line])


@cache
def adult_programs() -> dict[str, lfitx.Program]:
    train, target = common.table("adult")
    rising = dict.fromkeys(["education_num", "capital_gain", "hours_per_week"], "up")
    repair = lfitx.repair(train, target, protected="sex", favorable=">50K", min_ratio=0.85)
    return {
        "compact": fit(train, target),
        "monotone in three columns": fit(train, target, monotone=rising, favorable=">50K"),
        "repaired for sex": repair.program,
    }


def proofs() -> None:
    train, target = common.table("adult")
    _, one_fit = fastest(partial(fit, train, target))
    numbers = train.select_dtypes("number").columns
    lines = []
    for name, program in adult_programs().items():
        questions: dict[str, list[Callable[[], Any]]] = {
            "unequal treatment": [
                partial(program.find_unequal_treatment, column)
                for column in train.columns.drop(target)
            ],
            "non-monotone": [
                partial(program.find_non_monotone, column, ">50K", direction)
                for column in numbers
                for direction in ("up", "down")
            ],
        }
        for question, searches in questions.items():
            answers, seconds = zip(*map(common.timed, searches), strict=True)
            proved, slowest = sum(answer is None for answer in answers), max(seconds)
            times = f"{slowest:.3f}", f"{slowest / one_fit:.2f}"
            lines.append([name, question, len(answers), proved, *times])
    header = ["Program", "search", "asked", "proved", "slowest, s", f"fits of {one_fit:.2f} s"]
    common.print_table(header, lines)


def main() -> None:
    parts = {part.__name__: part for part in (probabilities, ranking, noise, reasons, proofs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), action="append")
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    for name in parser.parse_args().only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
