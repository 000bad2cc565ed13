"""The data of one search: checked, split, and ready for fits."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import clone, get_config
from sklearn.model_selection import FixedThresholdClassifier

from fairsample._fingerprint import fingerprint
from fairsample._folds import FoldBench, deal
from fairsample._partitions import Partitions, check_aligned, n_rows, nested_sample, take
from fairsample._ratios import Integers
from fairsample._tallies import GridBench, HeldOut, TrainingRows, one_thread, threshold_quantiles


class SplitData:
    """Knows which rows serve which purpose. It lives for one fit and is never stored."""

    def __init__(
        self,
        estimator: Any,
        X: Any,
        rows: Partitions,
        fit_params: Mapping[str, Any],
        *,
        splits: Mapping[str, Integers],
        seed: int,
    ) -> None:
        per_row = {name: value for name, value in fit_params.items() if n_rows(value) == n_rows(X)}
        check_aligned({"X": X, **per_row})
        self.X, self.rows, self.seed = X, rows, seed
        self.favorable = rows.labels.tolist()[0]
        self.estimator = _seeded(estimator, seed)
        self.splits = splits
        everything = TrainingRows(X, rows.labels[rows.cells % 2], fit_params)
        self.training = everything.subset(self.splits["train"])
        self.table = rows.table.with_cells(rows.count(splits["train"]))
        self._config = get_config()
        self.identity = {
            "data": fingerprint([X, fit_params]),
            "groups and labels": fingerprint([rows.cells, rows.labels.tolist()]),
            "estimator": fingerprint(estimator),
            "random_state": seed,
        }

    def grid_bench(self, *, n_draws: int, tune_threshold: bool) -> GridBench:
        """Gather what the workers need to score each draw on the rows of both levels."""
        unfavorable_share = float(self.table.rows[:, 1].sum() / self.table.rows.sum())
        return GridBench(
            *self._for_every_bench(),
            orders=[self._order(draw) for draw in range(n_draws)],
            level0=self._held_out(self.splits["level0"]),
            level1=self._held_out(self.splits["level1"]),
            quantiles=threshold_quantiles(unfavorable_share) if tune_threshold else np.empty(0),
        )

    def fold_bench(self) -> FoldBench:
        """Gather what the workers need to score each sample on the training rows."""
        order, cells = self._order(), self.rows.cells[self.splits["train"]]
        return FoldBench(*self._for_every_bench(), order=order, cells=cells, folds=deal(order))

    def fit_baseline(self) -> Any:
        """Fit the estimator on all training rows."""
        with one_thread():
            model = self.training.fit(self.estimator, np.arange(len(self.training.y)))
        # The parameters have now passed scikit-learn's checks, which later fits can skip.
        self._config["skip_parameter_validation"] = True
        return model

    def cells_of(self, row: pd.Series) -> Integers:
        """Read the rows per cell from a row of results."""
        return np.array([row.get(name, 0) for name in self.table.columns], dtype=np.int64)

    def fit_point(self, row: pd.Series) -> tuple[Any, Integers]:
        """Fit the first draw of a row of results. Give the model and its rows' positions in X."""
        sample = nested_sample(self._order(), self.cells_of(row))
        estimator = self.estimator
        if pd.notna(row.get("threshold")):
            estimator = FixedThresholdClassifier(
                estimator, threshold=float(row["threshold"]), pos_label=self.favorable
            )
        with one_thread():
            return self.training.fit(estimator, sample), self.splits["train"][sample]

    def final_decisions(self, model: Any) -> NDArray[np.bool_]:
        """Mark the final split's rows that a model favors. Nothing else reads those rows."""
        with one_thread():
            return self._held_out(self.splits["test"]).is_favored(model, self.favorable)

    def favored_in_training(self, model: Any) -> Integers:
        """Count by cell the training rows that a model favors."""
        cells = self.rows.cells[self.splits["train"]]
        with one_thread():
            return HeldOut(self.training.X, cells, self.table.rows.size).favored(
                model, self.favorable
            )

    def _order(self, draw: int = 0) -> list[Integers]:
        return self.rows.draw_order(self.splits["train"], self.seed, draw)

    def _for_every_bench(self) -> tuple[Any, TrainingRows, Any, Mapping[str, Any]]:
        return self.estimator, self.training, self.favorable, self._config

    def _held_out(self, rows: Integers) -> HeldOut:
        return HeldOut(take(self.X, rows), self.rows.cells[rows], self.table.rows.size)


def _seeded(estimator: Any, seed: int) -> Any:
    """Clone an estimator, and seed each part of it that has no seed."""
    if isinstance(estimator, type) or not all(
        hasattr(estimator, method) for method in ("fit", "get_params")
    ):
        raise ValueError(
            "estimator must be a scikit-learn classifier or pipeline, such as "
            f"LogisticRegression(), got {estimator!r}."
        )
    unseeded = {
        name: seed
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    }
    return clone(estimator).set_params(**unseeded) if unseeded else clone(estimator)
