"""Compact programs as something to decide with: probabilities and proofs.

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
    folds = RepeatedStratifiedKFold(n_repeats=10 if len(frame) < 5000 else 1, random_state=0)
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


def probabilities() -> None:
    from sklearn.metrics import log_loss, roc_auc_score

    lines = []
    for name in ("adult", "german", "fraud"):
        figures = []
        for train, test, target in splits(name):
            ours = fit(train, target).predict_proba(test)
            second = ours.columns[1]
            truth = test[target] == second
            chances = ours[second], logistic_regression(train, test, target)
            constant = np.full(len(test), (train[target] == second).mean())
            losses = [log_loss(truth, each) for each in (*chances, constant)]
            figures.append([*losses, *(roc_auc_score(truth, each) for each in chances)])
        loss, peer, *rest = np.mean(figures, axis=0)
        rounds = (np.mean(figures[at : at + 5], axis=0) for at in range(0, len(figures), 5))
        ratios = [ours / theirs for ours, theirs, *_ in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        lines.append([name, *(f"{x:.3f}" for x in (loss, peer, loss / peer, *rest)), spread])
    header = ["Log loss", "compact", "logistic regression", "ratio", "constant guess"]
    header += ["AUC, compact", "AUC, logistic regression", "ratio in one round of five folds"]
    common.print_table(header, lines)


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
    parts = {part.__name__: part for part in (probabilities, proofs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(parts), action="append")
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    for name in parser.parse_args().only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
