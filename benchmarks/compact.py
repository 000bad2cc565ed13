"""Compact programs beside a decision tree, RIPPER and boosted trees.

Each learner gets the same rows: Adult's own split, and a seeded 70/30 split of the other tables.
A time is the best of three fits, or of one when a fit takes over five seconds. It runs from the
raw table, with the engine already started; the first call, which starts it, is shown apart.
"""

import argparse
import multiprocessing
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import common
import pandas as pd

import lfitx

RULES = 20
TABLES = ("adult", "fraud", "mushroom", "german", "tic-tac-toe", "vote")


def split(name: str) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    frame, target = common.table(name)
    if name == "adult":
        return frame, common.adult("test")[frame.columns], target
    shuffled = frame.sample(frac=1, random_state=0)
    cut = round(0.7 * len(frame))
    return shuffled.iloc[:cut], shuffled.iloc[cut:], target


def fastest(work: Callable[[], Any]) -> tuple[Any, float]:
    result, seconds = common.timed(work)
    repeats = [common.timed(work)[1] for _ in range(2 if seconds < 5 else 0)]
    return result, min([seconds, *repeats])


def compact(train: pd.DataFrame, target: str, engine: str) -> lfitx.Program:
    with warnings.catch_warnings(action="ignore", category=lfitx.LfitxWarning):
        return lfitx.learn(train, target, algorithm="compact", max_rules=RULES, engine=engine)


def alone(name: str, engine: str) -> tuple[lfitx.Program, float, float, float]:
    """Fit in a fresh process, so that the peers take none of the measured memory."""
    train, _, target = split(name)
    with common.PeakMemory() as memory:
        _, first = common.timed(lambda: compact(train, target, engine))
    program, seconds = fastest(lambda: compact(train, target, engine))
    return program, seconds, first, memory.megabytes


def filled(frame: pd.DataFrame) -> pd.DataFrame:
    """Spell out missing text, which the peers do not take."""
    text = frame.select_dtypes(exclude="number").columns
    return frame.assign(**{name: frame[name].astype(object).fillna("?") for name in text})


def one_hot(model: Any) -> Any:
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder

    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    text = make_column_selector(dtype_exclude="number")
    return make_pipeline(make_column_transformer((encoder, text), remainder="passthrough"), model)


def compare(
    name: str, engine: str, ripper: bool
) -> tuple[list[object], list[object], list[object]]:
    """Give the table's line for accuracy, for the twin and for speed."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.tree import DecisionTreeClassifier

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        program, seconds, first, megabytes = pool.submit(alone, name, engine).result()
    train, test, target = split(name)
    X, X_test = (filled(part.drop(columns=target)) for part in (train, test))
    y, y_test = train[target], test[target]

    def tree(labels: Any) -> Any:
        model = DecisionTreeClassifier(max_leaf_nodes=RULES, random_state=0)
        return one_hot(model).fit(X, labels).predict(X_test)

    def score(predicted: Any, truth: Any = y_test) -> str:
        return f"{(predicted == truth).mean():.3f}"

    boosted = one_hot(HistGradientBoostingClassifier(random_state=0)).fit(X, y)
    answers = boosted.predict(X_test)
    with warnings.catch_warnings(action="ignore"):
        ours = f"{score(program.predict(test))} ({len(program.rules)})"
        twin = lfitx.twin(boosted, X, engine=engine)
        conditions = sum(len(rule.body) for rule in twin.rules)
        mimicked = f"{score(twin.predict(X_test), answers)} ({conditions})"
        theirs, speed = "not run", ["not run"] * 2
        if ripper:
            from wittgenstein import RIPPER

            rare, peer = y.value_counts().index[-1], RIPPER(random_state=0)
            _, slow = fastest(lambda: peer.fit(X, y == rare, pos_class=True))
            theirs = f"{score(peer.predict(X_test), y_test == rare)} ({len(peer.ruleset_.rules)})"
            speed = [f"{slow:.2f}", f"{slow / seconds:.1f}"]
    own_figure = twin.details["fidelity"]["decision"]["held_out"]
    return (
        [name, ours, score(tree(y)), theirs, score(answers), score(y.mode()[0])],
        [name, mimicked, f"{own_figure:.3f}", score(tree(boosted.predict(X)), answers)],
        [name, f"{len(train):,}", f"{seconds:.2f}", *speed, f"{first:.2f}", f"{megabytes:.0f}"],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=TABLES, metavar="TABLE")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--no-ripper", action="store_true", help="skip the slowest peer")
    options = parser.parse_args()
    lines = [compare(name, options.engine, not options.no_ripper) for name in options.tables]
    headers = (
        [
            "Test accuracy",
            "compact (rules)",
            "20-leaf tree",
            "RIPPER (rules)",
            "boosted trees",
            "commonest class",
        ],
        [
            "Agreement with boosted trees",
            "twin (conditions)",
            "twin's own held-out figure",
            "20-leaf tree",
        ],
        ["Fit", "rows", "compact, s", "RIPPER, s", "times faster", "first call, s", "peak MB"],
    )
    for header, rows in zip(headers, zip(*lines, strict=True), strict=True):
        common.print_table(header, rows)


if __name__ == "__main__":
    main()
