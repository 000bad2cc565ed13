"""The guided search: steer each group's share of favorable rows until the rates are equal.

Level 0 works on small samples. It closes the gaps roughly, and finds the overall share of
favorable rows with the best MCC. Level 1 closes the gaps again at full size. Every point is
scored on all training rows, so all of them share one front.

Where the tilts have little hold on the gaps, the share with the best MCC can widen them. So if the
winner is not clearly fairer than the baseline, the rows as they are become a point too, and no
point that is less fair than that one can win.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from fairsample._choice import Preference
from fairsample._counts import CountTable
from fairsample._folds import FITS_PER_POINT
from fairsample._ratios import Counts, Floats, Integers
from fairsample._runner import Runner
from fairsample._scores import Parity
from fairsample._tallies import FitTally, SampleKey
from fairsample._tilts import Response, RootFinder

MOST_REPEATS = 3

_SMALL_ROWS_PER_GROUP = 1500
# These are in log odds. The steps grow, so that a very rare label is within reach.
_MEAN_STEPS = (0.5, 0.5, 0.75, 1, 1.5, 2)
_CLOSE_ENOUGH = (0.06, 0.02)
_PARTS_OF_THE_WAY = (0.0, 0.5, 0.75)
_HALVINGS = 4
_MOST_STALLS = 2
# A fairness loss this small is as good as any. A model that refuses hardly anyone has nearly none.
_SLIGHT_LOSS = 0.02
LESS_FAIR = "less fair"


@dataclass(frozen=True, eq=False)
class Probe:
    """What one point gave. ``response`` is None where a fit failed."""

    tilts: Floats
    response: Response | None
    scores: dict[str, float]

    @property
    def mcc(self) -> float:
        return float(np.nan_to_num(self.scores["mcc"], nan=-1))


class GuidedWalk:
    """Goes from point to point, and keeps a row of results for each.

    ``baseline`` counts by cell the training rows that the baseline favors, if it could be fitted.
    """

    def __init__(
        self, runner: Runner, table: CountTable, parity: Parity, baseline: Integers | None
    ) -> None:
        self._runner, self._table, self._parity, self._baseline = runner, table, parity, baseline
        self._totals = table.rows.ravel()
        self._finder = RootFinder(parity, self._totals, table.balanced)
        favorable, unfavorable = table.rows[table.balanced].T
        self._own_tilts = logit((favorable + 0.5) / (favorable + unfavorable + 1))
        self._most_steps = min(2 + len(favorable), 8)
        self._rows: dict[Counts, dict[str, Any]] = {}

    def search(self, preference: Preference) -> pd.DataFrame:
        to_parity = 1 + self._most_steps
        most_points = 1 + to_parity + 1 + len(_MEAN_STEPS) + len(_PARTS_OF_THE_WAY)
        with self._runner.stage(0, FITS_PER_POINT * most_points):
            even = self._probe(np.zeros_like(self._own_tilts), 0)
            if not even.response:
                even = self._probe(even.tilts + self._finder.mean(self._own_tilts), 0)
            best = self._best_mean(self._close_gaps(even, 0))
            # Samples that keep some of the data's imbalance fill in the front.
            for part in _PARTS_OF_THE_WAY:
                self._probe(self._towards(best, part), 0)
        halvings = _HALVINGS if preference.min_ratio else 0
        with self._runner.stage(1, FITS_PER_POINT * (to_parity + halvings)):
            tilts = best.tilts
            if best.response:
                tilts = self._finder.propose(best.response, self._finder.mean(tilts))
            root = self._close_gaps(self._probe(tilts, 1), 1)
            if halvings and preference.shortfall(root.scores["ratio"]) == 0:
                self._just_enough(root, preference)
        results = pd.DataFrame(list(self._rows.values()))
        return self._no_less_fair() if self._may_harm(results, preference) else results

    def _may_harm(self, results: pd.DataFrame, preference: Preference) -> bool:
        """Tell whether the winner may be less fair than the baseline.

        The baseline is scored on rows that it has seen. If that gives it a better MCC than any
        point has, its fairness may be flattered or slighted too, so the winner must halve its loss.
        """
        if self._baseline is None or (ranked := preference.rank(results)).empty:
            return False
        scores = self._parity.measure(self._baseline, self._totals)
        allowed = scores["di_loss"] / (2 if scores["mcc"] > results["mcc"].max() else 1)
        is_worse = results["di_loss"][ranked[0]] > np.maximum(allowed, _SLIGHT_LOSS)
        return bool(is_worse and np.isfinite(scores["mcc"]))

    def _no_less_fair(self) -> pd.DataFrame:
        """Close the gaps from the rows as they are, and rule out the points that widen them."""
        with self._runner.stage(1, FITS_PER_POINT * (1 + self._most_steps)):
            unsampled = self._probe(self._own_tilts, 1, self._totals)
            self._close_gaps(unsampled, 1)
        results = pd.DataFrame(list(self._rows.values()))
        if np.isfinite(unsampled.scores["mcc"]):
            allowed = np.maximum(unsampled.scores["di_loss"], _SLIGHT_LOSS)
            worse = (results["di_loss"] > allowed) & (results["status"] == "ok")
            results.loc[worse, ["mcc_loss", "di_loss"]] = np.nan
            results.loc[worse, "status"] = LESS_FAIR
            results.loc[worse, "reason"] = "the rows as they are give more equal rates"
        return results

    def _close_gaps(self, probe: Probe, level: int) -> Probe:
        """Step towards parity at one mean tilt, and give the nearest point."""
        stalls = 0
        for _ in range(self._most_steps):
            left = self._distance(probe)
            if not probe.response or left < _CLOSE_ENOUGH[level] or stalls == _MOST_STALLS:
                break
            probe = min(probe, self._step(probe.response, 0, level), key=self._distance)
            stalls = 0 if self._distance(probe) < 0.97 * left else stalls + 1
        return probe

    def _best_mean(self, start: Probe) -> Probe:
        """Move all tilts together while MCC rises: towards the data's labels, or else away."""
        best, towards = start, np.copysign(1, self._finder.mean(self._own_tilts))
        for direction in (towards, -towards):
            for length in _MEAN_STEPS:
                if not best.response:
                    break
                moved = self._step(best.response, direction * length, 0)
                if moved.mcc <= best.mcc:
                    break
                best = moved
            if best is not start:
                break
        return best

    def _just_enough(self, root: Probe, preference: Preference) -> None:
        """Halve the way to parity, to find the least change that reaches ``min_ratio``."""
        short, enough = 0.0, 1.0
        for _ in range(_HALVINGS):
            part = (short + enough) / 2
            if preference.shortfall(self._probe(self._towards(root, part), 1).scores["ratio"]) == 0:
                enough = part
            else:
                short = part

    def _towards(self, end: Probe, part: float) -> Floats:
        """Go a part of the way from the data's own gaps to a point, at that point's mean tilt."""
        own = self._own_tilts - self._finder.mean(self._own_tilts) + self._finder.mean(end.tilts)
        return own + part * (end.tilts - own)

    def _step(self, start: Response, shift: float, level: int) -> Probe:
        mean = self._finder.mean(start.tilts) + shift
        probe = self._probe(self._finder.propose(start, mean), level)
        if probe.response:
            self._finder.learn(start, probe.response)
        return probe

    def _distance(self, probe: Probe) -> float:
        return self._finder.distance(probe.response) if probe.response else np.inf

    def _probe(self, tilts: Floats, level: int, wanted: Integers | None = None) -> Probe:
        """Fit the models of a point, and score their predictions together."""
        # Rounding keeps a processor's last digits out of the samples, and so out of checkpoints.
        tilts = tilts.round(3)
        if wanted is None:
            wanted = self._table.at_shares(expit(tilts), self._size(tilts, level))
        samples = [SampleKey(tuple(wanted.tolist()), fit) for fit in range(FITS_PER_POINT)]
        tallies = self._runner.run(samples)
        error = next((tally for tally in tallies if isinstance(tally, str)), "")
        counted = [tally.level1[0] for tally in tallies if isinstance(tally, FitTally)]
        favored = np.full(len(wanted), np.nan) if error else np.sum(counted, axis=0)
        scores = {k: float(v) for k, v in self._parity.measure(favored, self._totals).items()}
        reason = error or str(self._parity.why_undefined(scores["mcc"], scores["di"]))
        cells = dict(zip(self._table.columns, wanted.tolist(), strict=True))
        if not self._table.rows[-1].any():
            cells = dict(list(cells.items())[:-2])
        status = "failed" if error else "undefined" if reason else "ok"
        row = {"level": level, "size": wanted.sum(), **cells, "status": status, "reason": reason}
        self._rows.setdefault(tuple(wanted.tolist()), row | scores)
        return Probe(tilts, None if error else self._finder.response(tilts, favored), scores)

    def _size(self, tilts: Floats, level: int) -> float:
        """Take as many rows as the table has, unless a label would be repeated too often."""
        share = expit(self._finder.mean(tilts))
        labels = self._table.rows.sum(axis=0)
        size = min(labels.sum(), *(MOST_REPEATS * labels / [share, 1 - share]))
        return size if level else min(size, _SMALL_ROWS_PER_GROUP * len(tilts))
