"""Compare discretizers on one table by what PRIDE learns with each."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from lfitx._core.attributes import Attribute
from lfitx._core.checks import check_count, check_jobs, check_seed
from lfitx._core.errors import InputError
from lfitx._core.model import Model
from lfitx._core.parallel import run_tasks
from lfitx._core.table import Table
from lfitx._core.text import printable
from lfitx._discretize import fit_schema
from lfitx._discretize.options import by_column
from lfitx._learn.exact import Pride
from lfitx._learn.roles import check_outcomes, prepare
from lfitx._tuning.fitness import shares
from lfitx._tuning.holdout import accuracy, state_folds

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DEFAULTS = ("auto", "caim", "hash", "uniform", "quantile")

Candidate = tuple[Any, Any]
"""The options ``discretizer`` and ``bins``."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of :func:`compare_discretizers`. Each figure is a mean over the folds.

    Attributes
    ----------
    scores : DataFrame
        For each discretizer: held-out ``accuracy``, its standard deviation over the folds
        (``accuracy_sd``), the number of ``rules``, and the ``conflict_share`` of training rows.
    np : DataFrame
        Each attribute's NP under each discretizer. NaN where it is not one of the attributes.
    baseline : float
        The held-out accuracy of always predicting the commonest outcome.
    """

    scores: pd.DataFrame
    np: pd.DataFrame
    baseline: float

    def __repr__(self) -> str:
        tables = (
            x.round(3).rename(printable).rename(columns=printable) for x in (self.scores, self.np)
        )
        return "\n\nNP\n".join(table.to_string() for table in tables)

    def plot(self) -> "Figure":
        """Draw the scores and NP as a matplotlib figure."""
        from lfitx._tuning.plots import plot_comparison

        return plot_comparison(self.scores, self.np, self.baseline)


def compare_discretizers(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    discretizers: Iterable[Any] | Mapping[str, Any] = DEFAULTS,
    weight: Any = None,
    ignore: Any = (),
    keep: Any = (),
    folds: int = 5,
    n_jobs: int | None = None,
    random_state: int | None = 0,
) -> Comparison:
    """Cross-validate PRIDE with each discretizer, fitted on the training rows of each fold.

    Parameters
    ----------
    frame, target, weight, ignore, keep
        As in :func:`lfitx.learn`, with one target.
    discretizers : list, or mapping from labels
        Each is a ``discretizer`` of ``learn``, or a pair of that and ``bins``: ``("hash", 8)``.
    folds : int
        Every discretizer meets the same stratified folds. Identical rows share a fold.
    n_jobs : int, optional
        Parallel workers, as in joblib. The result does not depend on it.
    random_state : int
        Seeds the folds, and the discretizers that need it.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> iris = load_iris(as_frame=True).frame
    >>> compare_discretizers(iris, "target", discretizers=["caim", ("hash", 3)]).scores.shape
    (2, 4)
    """
    candidates = read_candidates(discretizers)
    folds, seed = check_count("folds", folds), check_seed(random_state)
    check_jobs(n_jobs)
    table = prepare(frame, target, weight=weight, ignore=ignore, keep=keep)
    if len(table.targets) > 1:
        raise InputError("Discretizers are compared on one target at a time.")
    check_outcomes(table)
    (head,) = fit_schema(replace(table, features=()), random_state=seed).targets
    fold_of = state_folds(table, head, folds, seed)
    held_out = [fold_of == fold for fold in range(folds)]
    tasks = [(_try, (*x, table, rows, head, seed)) for rows in held_out for x in candidates.items()]
    lines, nps = zip(*run_tasks("Comparing discretizers", tasks, n_jobs), strict=True)
    runs = pd.DataFrame(lines).set_index("discretizer")
    by_label = runs.groupby(level=0, sort=False)
    scores = by_label.mean()
    baseline = float(scores.pop("baseline").iloc[0])
    scores.insert(1, "accuracy_sd", by_label["accuracy"].std())
    # A search may form a group in some folds only. It has no NP in the others.
    mean_shares = pd.DataFrame(nps, index=runs.index).groupby(level=0, sort=False).sum(min_count=1)
    return Comparison(scores, mean_shares.T.rename_axis(index="attribute") / folds, baseline)


def read_candidates(discretizers: Any) -> dict[str, Candidate]:
    """Label each discretizer, and pair it with its bins."""
    if isinstance(discretizers, str) or not isinstance(discretizers, Iterable):
        raise InputError(f"discretizers must be a list or a mapping, got {discretizers!r}.")
    labelled = isinstance(discretizers, Mapping)
    candidates: dict[str, Candidate] = {}
    for key in discretizers:
        entry = discretizers[key] if isinstance(discretizers, Mapping) else key
        method, bins = entry if isinstance(entry, tuple) and len(entry) == 2 else (entry, None)
        label = str(key) if labelled else " ".join(str(method).split())
        label += "" if labelled or bins is None else f":{bins}"
        if label in candidates:
            raise InputError(f"The discretizer {label!r} is listed twice.")
        if isinstance(method, Model):
            raise InputError("A program's bins have seen the test rows, so it cannot be compared.")
        candidates[label] = method, bins
    if not candidates:
        raise InputError("discretizers is empty. Name at least one.")
    return candidates


def _try(
    label: str, candidate: Candidate, table: Table, rows: Any, head: Attribute, seed: int | None
) -> tuple[dict[str, Any], dict[str, float]]:
    for option in candidate:
        if isinstance(option, Mapping) and head.name in by_column(
            "bins", option, table.frame.columns
        ):
            raise InputError(
                f"{label!r} bins the target, so its accuracy would not compare with the others. "
                "Bin the target in the table beforehand."
            )
    part, test = table.take(~rows), table.take(rows)
    program = Pride().learn(part, fit_schema(part, *candidate, random_state=seed))
    line = {
        "discretizer": label,
        "accuracy": accuracy(program, test),
        "rules": len(program.rules),
        "conflict_share": program.conflict_share[head.name],
        "baseline": accuracy(replace(program, rules=()), test),
    }
    return line, shares(program)
