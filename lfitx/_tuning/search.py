"""Search for the best way to group numeric columns for biometric hashing."""

import logging
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from lfitx._core.attributes import Attribute
from lfitx._core.checks import check_choice, check_count, check_jobs, check_seconds
from lfitx._core.errors import InputError, LimitError, listing, warn
from lfitx._core.progress import track
from lfitx._core.table import Table
from lfitx._discretize.columns import Training, fit_categories, holds_codes
from lfitx._discretize.groupings import check_group, cluster_counts, largest
from lfitx._discretize.hashing import fit_group, group_name
from lfitx._discretize.transformer_base import Discretizer
from lfitx._discretize.transformers import BiometricHashDiscretizer
from lfitx._tuning import fitness, space
from lfitx._tuning.holdout import state_folds
from lfitx._tuning.ranking import Ranking

FEW_COLUMNS = 5
MOST_PARTITIONED = 9
BUDGET_CLUSTERS = 4
MOST_BUDGET_BITS = 8
_PARTS = 3

_log = logging.getLogger(__name__)


class GroupingSearch(Discretizer):
    """Find which numeric columns to hash together, then hash them that way.

    Given to :func:`lfitx.learn` as ``discretizer``, it searches on the training rows.

    Parameters
    ----------
    columns : list, optional
        The columns to group. By default, the numeric ones that are not small whole codes. Other
        numeric columns are hashed alone, and every other column stays as it is.
    fitness : {"accuracy", "np", "variance"} or callable, default "accuracy"
        "accuracy" is PRIDE's on a held-out third, less 0.005 for each column in each group. "np"
        is the share of NP that stays where the basic form put it. "variance" needs no target: it
        is the held-out variance that the codes keep at an equal number of bits. A callable gets
        ``(groups, codes, y, sample_weight)`` and returns a number, higher for better.
    method : {"auto", "partitions", "genetic"}, default "auto"
        Try every partition, or breed groupings that may overlap and drop columns. "auto" tries
        the partitions of up to five columns.
    n_clusters : int, "auto" or dict, default "auto"
        As in :class:`BiometricHashDiscretizer`, but a mapping names columns only. Under
        "variance" it sets the budget: the bits of this many clusters (4) for each column.
    time_limit : float or None, default 60
        Seconds after which no more groupings are begun. Reaching it gives a warning.
    n_jobs : int, optional
        Parallel workers, as in joblib. The result does not depend on it.
    random_state : int, optional
        By default, the seed of ``learn``, or 0.

    Attributes
    ----------
    results_ : DataFrame
        Every grouping tried, by rank: its ``groups``, its ``dropped`` columns and its ``score``.
    best_groups_ : list of lists
    best_discretizer_ : BiometricHashDiscretizer
        The winner, not yet fitted, to give to ``learn`` without searching again.
    cuts_, categories_ : dict
        As in :class:`BiometricHashDiscretizer`.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> len(GroupingSearch(columns=[0, 1, 2]).fit(X, y).results_)
    5
    """

    def __init__(
        self,
        *,
        columns: Any = None,
        fitness: str | Callable[..., float] = "accuracy",
        method: str = "auto",
        n_clusters: Any = "auto",
        time_limit: float | None = 60,
        n_jobs: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.columns = columns
        self.fitness = fitness
        self.method = method
        self.n_clusters = n_clusters
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _needs_target(self) -> bool:
        return self.fitness in ("accuracy", "np")

    def _uses_target(self) -> bool:
        return self.fitness != "variance"

    def _fit_attributes(self, training: Training, columns: list[str]) -> list[Attribute]:
        _, best, hashing = self._search(training, columns)
        _log.info("The grouping search chose %s.", listing(map(group_name, best), 40))
        return hashing._fit_attributes(training, columns)

    def _fit(self, training: Training, columns: list[str]) -> list[Attribute]:
        self.results_, best, self.best_discretizer_ = self._search(training, columns)
        self.best_groups_ = [list(group) for group in best]
        return self.best_discretizer_._fit_attributes(training, columns)

    def _search(
        self, training: Training, columns: list[str]
    ) -> tuple[pd.DataFrame, space.Grouping, BiometricHashDiscretizer]:
        self._check(training)
        training = training.seeded(self.random_state)
        deadline = time.monotonic() + (self.time_limit or math.inf)
        numeric = [name for name in columns if training.table[name].numeric]
        searched = self._searched(training.table, columns, numeric)
        every = space.basic([*numeric, *searched])
        counts = dict(zip(every, cluster_counts(self._clusters(), every, columns), strict=True))
        alone = {group: count for group, count in counts.items() if group[0] not in searched}

        def counts_for(groups: space.Grouping) -> list[int | None]:
            if self.fitness == "variance":
                return _equal_budget(groups, len(searched), self._clusters())
            return [largest(counts[name,] for name in group) for group in groups]

        part, test = self._split(training, columns)
        rows = Training(part, random_state=training.random_state)
        others = [
            *training.others,
            *(fit_group(rows, *choice) for choice in alone.items()),
            *(fit_categories(part[name]) for name in columns if (name,) not in counts),
        ]
        testbed = fitness.Testbed(searched, part, test, tuple(others), training.targets)
        ranking = Ranking(rows, counts_for, self.n_jobs, deadline)
        self._explore(ranking, testbed)

        best = ranking.ranked()[0]
        if math.isnan(ranking.figures[best]["score"]):
            raise InputError(
                "No grouping has a score. The fitness 'np' gives none to the basic form or to a "
                "single attribute, so it needs three columns or more. A callable must not give NaN."
            )
        chosen = dict(zip(best, counts_for(best), strict=True)) | alone
        hashing = BiometricHashDiscretizer(
            n_clusters={group_name(group): count or "auto" for group, count in chosen.items()},
            groups=[list(group) for group in chosen],
            remainder="drop",
            random_state=training.random_state,
        )
        return ranking.table(searched), best, hashing

    def _check(self, training: Training) -> None:
        if not callable(self.fitness):
            check_choice("fitness, unless it is a callable,", self.fitness, fitness.FITNESSES)
        check_choice("method", self.method, ("auto", "partitions", "genetic"))
        check_seconds(self.time_limit)
        check_jobs(self.n_jobs)
        if self._needs_target() and all(target.size < 2 for target in training.targets):
            raise InputError(f"The fitness {self.fitness!r} needs a target of two classes or more.")

    def _clusters(self) -> Any:
        if self.fitness != "variance":
            return self.n_clusters
        if self.n_clusters == "auto":
            return BUDGET_CLUSTERS
        return check_count("With the fitness 'variance', n_clusters", self.n_clusters)

    def _searched(self, table: Table, columns: list[str], numeric: list[str]) -> tuple[str, ...]:
        if self.columns is None:
            found = [
                n for n in numeric if table.frame[n].nunique() > 1 and not holds_codes(table[n])
            ]
        else:
            found = list(check_group("columns", self.columns, columns))
        if len(found) < 2:
            raise InputError(
                f"A grouping search needs two numeric columns or more, got [{listing(found)}]. "
                "Small whole codes, such as 0/1, take part only if columns names them."
            )
        return tuple(sorted(found))

    def _split(self, training: Training, columns: list[str]) -> tuple[Table, Table]:
        features = (*columns, *(name for other in training.others for name in other.columns))
        targets = tuple(target.name for target in training.targets)
        table = replace(training.table, features=features, targets=targets)
        if self.fitness not in ("accuracy", "variance"):
            return table, table
        guides = sorted(training.targets, key=lambda target: target.name)
        guide = guides[0] if self.fitness == "accuracy" else None
        held_out = state_folds(table, guide, _PARTS, training.random_state) == 0
        return table.take(~held_out), table.take(held_out)

    def _explore(self, ranking: Ranking, testbed: fitness.Testbed) -> None:
        count = len(testbed.columns)
        genetic = self.method == "genetic" or (self.method == "auto" and count > FEW_COLUMNS)
        if not genetic and count > MOST_PARTITIONED:
            raise LimitError(
                f"{count} columns have too many partitions to try: the limit is "
                f"{MOST_PARTITIONED} columns. Name fewer, or use the method 'genetic'."
            )
        partitions = [] if genetic else list(space.partitions(testbed.columns))
        with track("Searching groupings", len(partitions) or None) as advance:
            rank = partial(ranking.add, self._fitness(ranking, testbed), advance)
            if genetic:
                space.evolve(testbed.columns, rank, ranking.training.random_state)
            else:
                rank(partitions)
        if ranking.timed_out:
            warn(
                f"The grouping search stopped at its time limit of {self.time_limit:g} s, after "
                f"{len(ranking.figures):,} groupings. Another run may get further and choose "
                "differently. Raise the limit for a result that repeats."
            )

    def _fitness(
        self, ranking: Ranking, testbed: fitness.Testbed
    ) -> Callable[[Sequence[Attribute]], fitness.Figures]:
        if callable(self.fitness):
            return partial(fitness.users_own, self.fitness, testbed)
        if self.fitness == "np":
            (basic,) = ranking.attributes([space.basic(testbed.columns)])
            return partial(fitness.np_preservation, fitness.shares(testbed.learn(basic)), testbed)
        accuracy = self.fitness == "accuracy"
        return partial(fitness.held_out_accuracy if accuracy else fitness.variance_kept, testbed)


def _equal_budget(groups: space.Grouping, columns: int, clusters: int) -> list[int | None]:
    """Share the bits of ``clusters`` clusters for each column among the groups, by their size."""
    bits = columns * math.log2(clusters) / sum(map(len, groups))
    return [int(2 ** min(bits * len(group), MOST_BUDGET_BITS) + 1e-9) for group in groups]
