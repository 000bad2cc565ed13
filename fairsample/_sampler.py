"""Draw one sample with a chosen balance."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from fairsample._checks import check_choice, resolve_seed
from fairsample._counts import SIZES, CountTable
from fairsample._grid import axis_ends
from fairsample._groups import column_of
from fairsample._partitions import nested_sample, partition, take
from fairsample._ratios import Integers, check_point, infeasible


class BalanceSampler(BaseEstimator):
    """Sample rows to a chosen balance of groups, labels and favorable rates.

    It serves as a step of an imbalanced-learn pipeline, which samples in ``fit`` only.

    Parameters
    ----------
    alpha, beta, gamma : float, default=0
        How far to even out the groups, the labels and the groups' favorable rates. 0 keeps
        what the data has, and 1 gives parity.
    counts : dict, optional
        In place of a point: each group's numbers of favorable and unfavorable rows, as a guided
        search gives them in ``best_params_``. Where a group has too few rows, they are repeated.
    privileged : value or list of values, optional
        The privileged group. Rows with any other protected value are pooled as unprivileged.
        By default every group is balanced on its own. Give a crossed group as a tuple.
    favorable : value
        The favorable one of the two labels.
    protected : column name or position, or a list of them, optional
        Where ``X`` holds the protected attributes. Without it, pass ``sensitive_features``, which
        a pipeline hands on only when scikit-learn's metadata routing is enabled.
    size : {"largest", "common"}, default="largest"
        As many rows as this balance allows, or the one size that every point of the 0.01 grid
        can fill, which the published search uses to compare points.
    gamma_max : float, default=1
        The largest ``gamma`` allowed. Above 1 the sample reverses the advantage.
    random_state : int, RandomState or None, default=None
        With one seed, samples of different balances share as many rows as they can.

    Attributes
    ----------
    sample_indices_ : ndarray
        Positions of the sampled rows, ascending. Use them to select weights or groups.
    sample_counts_ : tuple of int
        The favorable and the unfavorable rows sampled from each group in turn. With a
        privileged group, that is (p_f, p_uf, up_f, up_uf).
    groups_ : tuple
        The groups, in the order of ``sample_counts_``.

    Examples
    --------
    >>> y = [1] * 60 + [0] * 10 + [1] * 20 + [0] * 10
    >>> group = ["a"] * 70 + ["b"] * 30
    >>> sampler = BalanceSampler(alpha=1, beta=1, gamma=1, privileged="a", favorable=1)
    >>> sampler.fit(np.zeros((100, 2)), y, sensitive_features=group).sample_counts_
    (10, 10, 10, 10)
    """

    # With metadata routing on, the protected column is passed along without being asked for.
    __metadata_request__fit = {"sensitive_features": True}  # noqa: RUF012
    __metadata_request__fit_resample = {"sensitive_features": True}  # noqa: RUF012

    counts: Mapping[Any, Sequence[int]] | None = None  # For pickles older than the option.

    def __init__(
        self,
        *,
        alpha: float = 0,
        beta: float = 0,
        gamma: float = 0,
        counts: Mapping[Any, Sequence[int]] | None = None,
        privileged: Any = None,
        favorable: Any,
        protected: Any = None,
        size: str = "largest",
        gamma_max: float = 1,
        random_state: Any = None,
    ) -> None:
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.counts = counts
        self.privileged = privileged
        self.favorable = favorable
        self.protected = protected
        self.size = size
        self.gamma_max = gamma_max
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, sensitive_features: Any = None) -> Self:
        """Choose the rows of the sample."""
        check_choice("size", self.size, SIZES)
        groups = self._groups(X, sensitive_features)
        rows = partition(X, y, groups, self.privileged, self.favorable)
        for note in rows.notes:
            warnings.warn(note, stacklevel=2)
        wanted = self._wanted(rows.table)
        self.groups_ = rows.table.names
        self.sample_counts_ = tuple(wanted[: 2 * len(self.groups_)].tolist())
        order = rows.draw_order(np.arange(len(rows.cells)), resolve_seed(self.random_state))
        self.sample_indices_ = nested_sample(order, wanted)
        return self

    def fit_resample(self, X: Any, y: Any, *, sensitive_features: Any = None) -> tuple[Any, Any]:
        """Return the sampled rows of ``X`` and ``y``, with their order, index and dtypes."""
        self.fit(X, y, sensitive_features=sensitive_features)
        return take(X, self.sample_indices_), take(y, self.sample_indices_)

    def _wanted(self, table: CountTable) -> Integers:
        point = check_point(self.alpha, self.beta, self.gamma, self.gamma_max)
        if self.counts is not None:
            if point.any():
                raise ValueError("Give either counts, or alpha, beta and gamma, not both.")
            return table.read(self.counts)
        wanted = table.at_points(point, size=self.size, ends=axis_ends(self.gamma_max))[0]
        if not wanted.any():
            raise infeasible(point, tuple(table.rows[:-1].ravel().tolist()))
        # The common size is the published one, which has no room for rows without a group.
        return wanted[:-2] if self.size == "common" else wanted

    def _groups(self, X: Any, sensitive_features: Any) -> Any:
        if self.protected is None:
            if sensitive_features is None:
                raise ValueError(
                    "sensitive_features is required, unless protected names a column of X. A "
                    "pipeline hands it on only after "
                    "sklearn.set_config(enable_metadata_routing=True)."
                )
            return sensitive_features
        if sensitive_features is not None:
            raise ValueError("Give either protected or sensitive_features, not both.")
        names = self.protected if isinstance(self.protected, list) else [self.protected]
        return {name: column_of(X, name) for name in names}
