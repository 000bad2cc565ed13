"""Score groupings in parallel, clustering each group once, until the time is up."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
from joblib import effective_n_jobs

from lfitx._core.attributes import Attribute
from lfitx._core.parallel import run_tasks
from lfitx._core.progress import Advance
from lfitx._discretize.columns import Training
from lfitx._discretize.hashing import Group, fit_group, group_name
from lfitx._tuning.fitness import Figures
from lfitx._tuning.space import Grouping

_LEAST_SCORED = 2
"""Time never ends a search before there is something to set beside the basic form."""


@dataclass
class Ranking:
    """The groupings scored so far. ``counts`` gives the number of clusters for each group."""

    training: Training
    counts: Callable[[Grouping], list[int | None]]
    n_jobs: int | None
    deadline: float
    timed_out: bool = False
    scored: int = 0
    figures: dict[Grouping, Figures] = field(default_factory=dict)
    clustered: dict[tuple[Group, int | None], Attribute] = field(default_factory=dict)

    def attributes(self, groupings: Sequence[Grouping]) -> list[list[Attribute]]:
        """Give each grouping's fitted groups."""
        wanted = [list(zip(one, self.counts(one), strict=True)) for one in groupings]
        new = [key for key in dict.fromkeys(chain(*wanted)) if key not in self.clustered]
        fitted = run_tasks(None, [(fit_group, (self.training, *key)) for key in new], self.n_jobs)
        self.clustered.update(zip(new, fitted, strict=True))
        return [[self.clustered[key] for key in keys] for keys in wanted]

    def add(
        self,
        fitness: Callable[[Sequence[Attribute]], Figures],
        advance: Advance,
        groupings: list[Grouping],
    ) -> list[Grouping]:
        """Score more groupings. Give all so far, the best first, or none once the time is up."""
        for one in groupings:
            if not all(map(self._has_rows, one)):
                self.figures[one] = {"score": math.nan}
                advance(1)
        groupings = [one for one in groupings if one not in self.figures]
        step = effective_n_jobs(self.n_jobs)
        for start in range(0, len(groupings), step):
            if time.monotonic() >= self.deadline and self.scored >= _LEAST_SCORED:
                self.timed_out = True
                return []
            batch = groupings[start : start + step]
            tasks = [(fitness, (groups,)) for groups in self.attributes(batch)]
            self.figures.update(zip(batch, run_tasks(None, tasks, self.n_jobs), strict=True))
            self.scored += len(batch)
            advance(len(batch))
        return self.ranked()

    def _has_rows(self, group: Group) -> bool:
        """Tell whether the columns of a group are ever filled in together."""
        gaps = [np.isnan(self.training.table[name].numbers) for name in group]
        return len(group) == 1 or not np.any(gaps, axis=0).all()

    def ranked(self) -> list[Grouping]:
        """Order by score. Of equal scores, the one with fewer columns and smaller groups leads."""

        def key(one: Grouping) -> tuple[float, int, int, Grouping]:
            score = self.figures[one]["score"]
            loss = math.inf if math.isnan(score) else -round(score, 12)
            return loss, sum(map(len, one)), -len(one), one

        return sorted(self.figures, key=key)

    def table(self, columns: Sequence[str]) -> pd.DataFrame:
        """List every grouping scored, the best first."""
        lines = [
            {
                "groups": tuple(map(group_name, one)),
                "dropped": tuple(name for name in columns if name not in chain(*one)),
                **self.figures[one],
            }
            for one in self.ranked()
        ]
        return pd.DataFrame(lines, index=pd.RangeIndex(1, len(lines) + 1, name="rank"))
