"""Search for the training balance that makes a classifier fairer."""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from fairsample import _notes
from fairsample._checkpoint import Checkpoint
from fairsample._checks import check_choice, check_count, resolve_seed
from fairsample._choice import Preference, pareto_front
from fairsample._counts import SIZES
from fairsample._final import score_final_split
from fairsample._folds import N_FOLDS
from fairsample._grid import AXES, Lattice
from fairsample._groups import locate
from fairsample._guided import GuidedWalk
from fairsample._levels import Levels
from fairsample._partitions import Partitions, partition, split_rows
from fairsample._plot import plot_front
from fairsample._ratios import Integers
from fairsample._report import BalanceReport, SearchPlan
from fairsample._runner import Display, Runner
from fairsample._scores import GOALS, Parity
from fairsample._split_data import SplitData
from fairsample._tallies import Bench, describe_error
from fairsample._workers import Workers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_GRID_ONLY = ("size", "gamma_max", "tune_threshold", "n_draws", "step", "fine_step", "radius")


def _model_has(method: str) -> Callable[[Any], bool]:
    return lambda search: hasattr(getattr(search, "best_estimator_", search.estimator), method)


class BalanceSearch(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Find the balance of training rows with the least ``c1 * |1 - MCC| + c2 * |1 - DI|``.

    DI compares the groups' rates of a predicted label. With a privileged group, it is the others'
    rate over that group's. Otherwise it is the lowest rate over the highest. A final split of the
    rows takes no part in the search, and gives the scores to quote.

    Parameters
    ----------
    estimator : classifier or pipeline
        Cloned for every fit. Any ``random_state`` in it that is None gets the search's seed.
        A ``LogisticRegression`` with ``warm_start=True`` starts from a neighbouring point's fit.
    privileged, favorable
        As in :class:`BalanceSampler`. Without ``privileged``, every group is balanced on its own.
    goal : {"selection", "opportunity", "odds"}, default="selection"
        Whose rates should be equal: those of all rows, those of the rows whose true label is
        favorable, or those of each true label. For the last two, DI is always the lowest rate over
        the highest. For "odds", the widest gap between two rates replaces ``|1 - DI|`` in the loss.
    strategy : {"auto", "guided", "grid"}, default="auto"
        "guided" steers each group's share of favorable rows towards parity in tens of fits. Its
        samples may repeat rows, and may reverse an advantage. "grid" is the published search: a
        coarse grid of (alpha, beta, gamma), then a fine one around its best five. "auto" is the
        guided search, unless one of the grid's options differs from its default or the
        checkpoint holds a grid search.
    c1, c2 : float, default=1
        The weights of the two losses.
    min_ratio : float, optional
        Choose among points whose min(DI, 1/DI) reaches this, or else the nearest, with a warning.
    di_label : value, optional
        The label whose rates DI compares. By default the favorable one.
    size : {"common", "largest"}, default="common"
        As in :class:`BalanceSampler`. This and the options down to ``radius`` shape the grid only.
    gamma_max : float, default=1
        As in :class:`BalanceSampler`.
    tune_threshold : bool, default=False
        Also try decision thresholds on each model. One threshold serves every group.
    n_draws : int, default=1
        Samples per point. Their scores are averaged, so that a lucky one does not win.
    fixed : sequence of {"alpha", "beta", "gamma"}, default=()
        Axes to hold at 0.
    step, fine_step, radius : float, default=0.1, 0.01, 0.05
        The steps of levels 0 and 1, and how far level 1 reaches. Multiples of 0.01.
    split : four floats, default=(0.6, 0.1, 0.15, 0.15)
        Shares of the rows for training, level 0, level 1 and the final test. A guided search
        joins the first three, and scores each row by a model that has not seen it.
    checkpoint : path, optional
        A file that records finished fits, from which the same search resumes.
    progress : bool or callable, default=True
        Show a bar if there is a terminal or a notebook. A callable takes a label and a total,
        and returns a context manager that yields a function to call with each number done.
    n_jobs : int, optional
        joblib workers. The result does not depend on them, nor on joblib's backend.
    random_state : int, RandomState or None, default=None
        Seeds the split, the draws and the estimator.

    Attributes
    ----------
    best_params_, best_index_, best_estimator_
        The winner's options for :class:`BalanceSampler`, its row in ``results_``, and its model.
    baseline_estimator_ : classifier or None
        The estimator fitted on all training rows, or None if that failed.
    results_, pareto_front_ : DataFrame
        Every point with its held-out scores, and the non-dominated ones.
    test_scores_ : DataFrame
        The "baseline" and the "balanced" model on the final split, with 95% intervals.
    group_scores_ : DataFrame
        Each group's rates of ``di_label_`` on the final split, whatever was pooled.
    splits_, sample_indices_
        Row positions of each split, such as "train" and "test", and of the winner's sample.
    strategy_, di_label_, classes_, notes_
        The search that ran, the label that DI counts, both labels, and the text of the warnings.
    """

    __metadata_request__fit = {"sensitive_features": True}  # noqa: RUF012

    # For pickles older than these options.
    goal, strategy = "selection", "grid"

    def __init__(
        self,
        estimator: Any,
        *,
        privileged: Any = None,
        favorable: Any,
        goal: str = "selection",
        strategy: str = "auto",
        c1: float = 1,
        c2: float = 1,
        min_ratio: float | None = None,
        di_label: Any = None,
        size: str = "common",
        gamma_max: float = 1,
        tune_threshold: bool = False,
        n_draws: int = 1,
        fixed: Sequence[str] = (),
        step: float = 0.1,
        fine_step: float = 0.01,
        radius: float = 0.05,
        split: Sequence[float] = (0.6, 0.1, 0.15, 0.15),
        checkpoint: str | os.PathLike[str] | None = None,
        progress: bool | Display = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.privileged = privileged
        self.favorable = favorable
        self.goal = goal
        self.strategy = strategy
        self.c1 = c1
        self.c2 = c2
        self.min_ratio = min_ratio
        self.di_label = di_label
        self.size = size
        self.gamma_max = gamma_max
        self.tune_threshold = tune_threshold
        self.n_draws = n_draws
        self.fixed = fixed
        self.step = step
        self.fine_step = fine_step
        self.radius = radius
        self.split = split
        self.checkpoint = checkpoint
        self.progress = progress
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, sensitive_features: Any = None, **fit_params: Any) -> Self:
        """Search, fit the winner, and score it beside the baseline on the final split.

        ``sensitive_features`` is a column, a frame or dict of columns, or their names in ``X``.
        Several columns are crossed, so that each combination of values is a group.

        ``fit_params`` go to the estimator. Those with an entry per row, such as
        ``sample_weight``, follow the sampled rows. Scores count every row once.
        """
        preference = Preference(self.c1, self.c2, self.min_ratio)
        checkpoint = None if self.checkpoint is None else Checkpoint(self.checkpoint)
        seed = resolve_seed(self.random_state)
        if checkpoint and self.random_state is None:
            seed = checkpoint.settings.get("random_state", seed)
        strategy = self._strategy(checkpoint.settings if checkpoint else {})
        data = self._split_data(X, y, sensitive_features, fit_params, seed, strategy)
        parity, settings = self._parity(data), self._settings(data, strategy)
        if checkpoint:
            checkpoint.claim(settings)
        notes = _warn([*data.rows.notes, *_notes.idle_option_notes(strategy, self._grid_options())])

        try:
            baseline, failure = data.fit_baseline(), ""
            data.final_decisions(baseline)
        except Exception as error:
            baseline, failure = None, describe_error(error)
        with Workers(self.n_jobs) as workers:
            runner = partial(Runner, workers=workers, progress=self.progress, checkpoint=checkpoint)
            results = self._searcher(strategy, data, parity, runner, baseline).search(preference)
        notes += _warn(_notes.failure_notes(results, failure))

        self._searched: dict[str, Any] = settings | {
            "di_label": parity.counts_favorable,
            "goal": self.goal,
        }
        self._search_notes, self._baseline_scores = notes, {"reason": failure}
        self.results_, self.baseline_estimator_, self.splits_ = results, baseline, data.splits
        self.classes_ = np.sort(data.rows.labels)
        self.di_label_ = data.rows.labels.tolist()[0 if parity.counts_favorable else 1]
        _warn(self._settle(data, parity, preference))
        return self

    @property
    def strategy_(self) -> str:
        """The search that ran: "guided" or "grid"."""
        check_is_fitted(self)
        return self._searched.get("strategy", "grid")

    def plan(self, y: Any, *, sensitive_features: Any) -> SearchPlan:
        """Give the splits that ``fit`` will use, so that you can prepare X on training rows."""
        if not isinstance(self.random_state, Integral):
            raise ValueError("plan needs an integer random_state, or fit would split otherwise.")
        rows = partition(y, y, sensitive_features, self.privileged, self.favorable)
        begun = {} if self.checkpoint is None else Checkpoint(self.checkpoint).settings
        splits = self._splits(rows, int(self.random_state), self._strategy(begun))
        return SearchPlan.from_rows(rows, splits)

    def choose(
        self, *, c1: float = 1, c2: float = 1, min_ratio: float | None = None
    ) -> "pd.Series[Any]":
        """Look up the row of ``results_`` that wins under other preferences. Nothing is fitted.

        If no point reaches ``min_ratio``, this warns and gives the nearest, whose
        ``meets_min_ratio`` is False. ``c2=0, min_ratio=0.8`` finds the best MCC at that ratio.
        """
        check_is_fitted(self)
        row = self._winner(Preference(c1, c2, min_ratio))
        if not row["meets_min_ratio"]:
            _warn([_notes.nearest_note(row, min_ratio)])
        return row

    def refit(
        self,
        X: Any,
        y: Any,
        *,
        sensitive_features: Any = None,
        point: int | None = None,
        **fit_params: Any,
    ) -> Self:
        """Fit the winner for the present ``c1``, ``c2`` and ``min_ratio``, without searching.

        Call it after ``set_params``, with the arguments of ``fit``: a search keeps no data.
        ``point`` names a row of ``results_`` to fit in the winner's place.
        """
        check_is_fitted(self)
        preference = Preference(self.c1, self.c2, self.min_ratio)
        seed, strategy = self._searched["random_state"], self._strategy(self._searched)
        data = self._split_data(X, y, sensitive_features, fit_params, seed, strategy)
        parity = self._parity(data, counts_favorable=self._searched["di_label"])
        now = self._settings(data, strategy)
        now |= {"di_label": parity.counts_favorable, "goal": self.goal}
        then = {"goal": "selection"} | self._searched
        if changed := [name for name in now if now[name] != then.get(name)]:
            raise ValueError(
                f"refit can change only c1, c2 and min_ratio, but this call differs from the "
                f"search in {', '.join(changed)}. Call fit to search again."
            )
        _warn(self._settle(data, parity, preference, point))
        return self

    def predict(self, X: Any) -> Any:
        """Predict with the winner. No protected attribute is needed beyond what ``X`` holds."""
        check_is_fitted(self)
        return self.best_estimator_.predict(X)

    @available_if(_model_has("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        """Give the winner's probabilities. They reflect the sample's balance, not the data's."""
        check_is_fitted(self)
        return self.best_estimator_.predict_proba(X)

    @available_if(_model_has("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        """Give the winner's decision scores."""
        check_is_fitted(self)
        return self.best_estimator_.decision_function(X)

    def report(self) -> BalanceReport:
        """Give the winner and the final scores as the frozen value that ``summary`` prints."""
        check_is_fitted(self)
        return BalanceReport.from_search(self)

    def summary(self) -> str:
        """Describe the winner beside the baseline on the final split, as plain text."""
        return "\n".join([*self.report().lines(), *self.notes_])

    def plot_front(self, *, ax: "Axes | None" = None) -> "Axes":
        """Plot the points tried, the Pareto front, its convex part and the winner.

        The last two are numbered by their rows in ``results_``.
        """
        check_is_fitted(self)
        by_gap = self._searched.get("goal") == "odds"
        return plot_front(self.results_, self.pareto_front_, self.best_index_, by_gap, ax)

    def _grid_options(self) -> list[str]:
        """Name the options that only the grid has, and that differ from their defaults."""
        defaults = inspect.signature(BalanceSearch).parameters
        changed = [name for name in _GRID_ONLY if getattr(self, name) != defaults[name].default]
        return changed + ["fixed"] * bool(self.fixed)

    def _strategy(self, begun: Mapping[str, Any]) -> str:
        """Resolve "auto". ``begun`` holds the settings of a search to carry on, if there is one."""
        if check_choice("strategy", self.strategy, ("auto", "guided", "grid")) != "auto":
            return self.strategy
        if self._grid_options():
            return "grid"
        return begun.get("strategy", "grid") if begun else "guided"

    def _split_data(
        self, X: Any, y: Any, groups: Any, fit_params: Any, seed: int, strategy: str
    ) -> SplitData:
        rows = partition(X, y, groups, self.privileged, self.favorable)
        splits = self._splits(rows, seed, strategy)
        return SplitData(self.estimator, X, rows, fit_params, splits=splits, seed=seed)

    def _splits(self, rows: Partitions, seed: int, strategy: str) -> dict[str, Integers]:
        splits = split_rows(rows, self.split, seed)
        if strategy == "grid":
            return splits
        test = splits.pop("test")
        return {"train": np.sort(np.concatenate(list(splits.values()))), "test": test}

    def _searcher(
        self,
        strategy: str,
        data: SplitData,
        parity: Parity,
        runner: Callable[[Bench], Runner],
        baseline: Any,
    ) -> GuidedWalk | Levels:
        if strategy == "guided":
            favored = None if baseline is None else data.favored_in_training(baseline)
            return GuidedWalk(runner(data.fold_bench()), data.table, parity, favored)
        bench = data.grid_bench(n_draws=self.n_draws, tune_threshold=self.tune_threshold)
        grid = Lattice.from_options(vars(self))
        return Levels(runner(bench), bench, data.table, parity, grid, self.size)

    def _settings(self, data: SplitData, strategy: str) -> dict[str, Any]:
        """Check and list all that decides which fits are made and what they give."""
        settings = data.identity | {"split": [float(share) for share in self.split]}
        if strategy == "guided":
            return settings | {"strategy": strategy, "folds": N_FOLDS}
        scorers = ("predict_proba", "decision_function")
        if self.tune_threshold and not any(hasattr(data.estimator, name) for name in scorers):
            raise ValueError(
                "tune_threshold needs an estimator with predict_proba or decision_function."
            )
        return settings | {
            "size": check_choice("size", self.size, SIZES),
            "grid": asdict(Lattice.from_options(vars(self))),
            "n_draws": check_count("n_draws", self.n_draws, 1),
            "tune_threshold": bool(self.tune_threshold),
        }

    def _parity(self, data: SplitData, *, counts_favorable: bool = True) -> Parity:
        """``counts_favorable`` holds where ``di_label`` is not set."""
        rows = data.rows
        if self.di_label is not None:
            counts_favorable = locate("di_label", self.di_label, rows.labels.tolist()) == 0
        goal, final = check_choice("goal", self.goal, GOALS), rows.count(data.splits["test"])
        return Parity.among(
            final, goal, counts_favorable=counts_favorable, pooled=rows.table.pooled
        )

    def _winner(self, preference: Preference) -> "pd.Series[Any]":
        best = self.results_.loc[preference.rank(self.results_)[:1]]
        meets = preference.shortfall(best["ratio"]) == 0
        return best.assign(loss=preference.loss(best), meets_min_ratio=meets).iloc[0]

    def _point(self, point: int) -> "pd.Series[Any]":
        if check_count("point", point, 0) >= len(self.results_):
            raise ValueError(f"point must be from 0 to {len(self.results_) - 1}, got {point}.")
        row = self.results_.iloc[point]
        if row["status"] != "ok":
            raise ValueError(f"Point {point} cannot be chosen, because {row['reason']}.")
        return row

    def _settle(
        self, data: SplitData, parity: Parity, preference: Preference, point: int | None = None
    ) -> list[str]:
        """Fit and score the winner or another point, and give the notes that this adds."""
        winner = self._winner(preference) if point is None else self._point(point)
        model, sample = data.fit_point(winner)
        models = {"baseline": self.baseline_estimator_, "balanced": model}
        final = score_final_split(data, parity, models, self._baseline_scores["reason"])
        taken = data.table.by_group(data.cells_of(winner))
        self.results_ = self.results_.assign(loss=preference.loss(self.results_))
        self.pareto_front_ = pareto_front(self.results_)
        self.best_index_ = int(preference.rank(self.results_)[0] if point is None else point)
        self.best_params_: dict[str, Any] = {"counts": taken}
        if self.strategy_ == "grid":
            self.best_params_ = {axis: float(winner[axis]) for axis in AXES}
        self.best_estimator_, self.sample_indices_ = model, sample
        self.test_scores_, self.group_scores_ = final.scores, final.groups
        self._available, self._taken = data.table.by_group(data.table.rows), taken
        notes = _notes.final_notes(
            final, self.get_params(deep=False) | {"strategy": self.strategy_}
        )
        if point is None and self.strategy_ == "guided" and taken == self._available:
            notes.insert(0, _notes.UNSAMPLED)
        if point is None and not winner["meets_min_ratio"]:
            notes.insert(0, _notes.nearest_note(winner, preference.min_ratio))
        self.notes_ = (*self._search_notes, *notes)
        return notes


def _warn(notes: Iterable[str]) -> list[str]:
    notes = list(notes)
    for note in notes:
        warnings.warn(note, stacklevel=3)
    return notes
