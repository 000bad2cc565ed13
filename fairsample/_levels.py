"""The two levels of the grid search, from points to a table of scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairsample._choice import Preference, undominated
from fairsample._counts import CountTable
from fairsample._grid import AXES, Lattice, Point
from fairsample._ratios import Floats
from fairsample._runner import Runner
from fairsample._scores import Parity
from fairsample._tallies import FitTally, GridBench, HeldOut, SampleKey

N_CENTRES = 5
INFEASIBLE = "a group would need a favorable rate outside 0 to 1"

_LEVEL0_SCORES = {f"level0_{name}": name for name in ("mcc", "di", "ratio", "mcc_loss", "di_loss")}


@dataclass(frozen=True)
class Levels:
    """Tries points and scores them. A row of the result is a point with a decision rule."""

    runner: Runner
    bench: GridBench
    table: CountTable
    parity: Parity
    grid: Lattice
    size: str

    def search(self, preference: Preference) -> pd.DataFrame:
        coarse = self._try(self.grid.coarse(), level=0)
        own_scores = coarse[list(_LEVEL0_SCORES)].rename(columns=_LEVEL0_SCORES)
        ranked = coarse.loc[preference.rank(own_scores), list(AXES)].drop_duplicates()
        centres = (ranked.head(N_CENTRES).to_numpy() * 100).round().astype(int).tolist()
        points = self.grid.around(map(tuple, centres))
        tables = [coarse, self._try(points, level=1)] if points else [coarse]
        return pd.concat(tables, ignore_index=True)

    def _try(self, points: Sequence[Point], level: int) -> pd.DataFrame:
        orders = self.bench.orders
        coordinates = np.array(points) / 100
        # The published method samples no row whose group is missing, and those cells come last.
        wanted = self.table.at_points(coordinates, size=self.size, ends=self.grid.ends)[:, :-2]
        samples = {
            index: [SampleKey(tuple(sample), draw) for draw in range(len(orders))]
            for index, sample in enumerate(wanted.tolist())
            if sum(sample)
        }
        if untried := self.runner.untried(sample for draws in samples.values() for sample in draws):
            with self.runner.stage(level, len(untried)):
                self.runner.run(untried)

        reasons, fitted = [INFEASIBLE] * len(points), {}
        for index, draws in samples.items():
            tallies = [self.runner.tallies[sample] for sample in draws]
            reasons[index] = next((error for error in tallies if isinstance(error, str)), "")
            if not reasons[index]:
                fitted[index] = [tally for tally in tallies if isinstance(tally, FitTally)]

        point = {"level": level, **dict(zip(AXES, coordinates.T, strict=True))}
        cells = dict(zip(self.table.columns[:-2], wanted.T, strict=True))
        table = pd.DataFrame(point | {"size": wanted.sum(axis=1)} | cells)
        table = table.assign(status="", reason=reasons).join(self._score(fitted, level))
        undefined = self.parity.why_undefined(table["mcc"], table["di"])
        unfitted = table["reason"] != ""
        cases = {"infeasible": table["size"] == 0, "failed": unfitted, "undefined": undefined != ""}
        table["status"] = np.select(list(cases.values()), list(cases), "ok")
        table["reason"] = np.where(unfitted, table["reason"], undefined)
        return table.reset_index(drop=True)

    def _score(self, fitted: dict[int, list[FitTally]], level: int) -> pd.DataFrame:
        """Give a row of scores for each decision rule worth keeping, indexed by its point."""
        totals = self.table.rows.ravel()
        names = [
            "threshold",
            *self.parity.measure(totals, totals),
            "mcc_sd",
            "di_sd",
            *_LEVEL0_SCORES,
        ]
        if not fitted:
            return pd.DataFrame(columns=names, index=pd.Index([], dtype=int), dtype=float)
        bench = self.bench
        scores = self._average([[o.level1 for o in row] for row in fitted.values()], bench.level1)
        # The first draw becomes the final model, so its thresholds are the ones to show.
        scores["threshold"] = np.array([[np.nan, *row[0].thresholds] for row in fitted.values()])
        keep = np.ones(scores["mcc"].shape, dtype=bool)
        if level == 0 or len(bench.quantiles):
            own = self._average([[o.level0 for o in row] for row in fitted.values()], bench.level0)
            # The model's own rule stays, and each threshold that could win for some c1 and c2.
            keep = undominated(own["mcc_loss"], own["di_loss"])
            keep[:, 0] = True
            scores |= {column: own[name] for column, name in _LEVEL0_SCORES.items()}
        index = np.array(list(fitted)).repeat(keep.sum(axis=1))
        kept = {name: values[keep] for name, values in scores.items()}
        return pd.DataFrame(kept, index=index).reindex(columns=names)

    def _average(self, favored: Sequence[object], rows: HeldOut) -> dict[str, Floats]:
        """Average over draws. The axes of ``favored`` are point, draw, rule and cell."""
        scores = self.parity.measure(favored, np.bincount(rows.cells, minlength=rows.n_cells))
        # Losses are taken before the mean, or draws with DI 0.5 and 1.5 would pass for parity.
        means = {name: values.mean(axis=1) for name, values in scores.items()}
        if scores["mcc"].shape[1] > 1:
            means |= {f"{name}_sd": scores[name].std(axis=1, ddof=1) for name in ("mcc", "di")}
        return means
