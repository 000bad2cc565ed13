"""The programs that a repair chooses from: one for each set of bonuses and each threshold.

A bonus is added to the gain of selecting a group's rows (prolog/lfit/parity.pl). It rises while the
group lags and falls once it has caught up. Every fit then yields a program for each vote that its
default rule could have.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from lfitx._core.cells import Floats
from lfitx._core.condition import Condition
from lfitx._core.matcher import Matcher
from lfitx._core.progress import Advance
from lfitx._core.rule import Rule
from lfitx._core.vote import Ballot
from lfitx._engines.compact import parity
from lfitx._engines.problem import encode_problem
from lfitx._learn.compact import DEFAULT_RULES, Boosted, Compact
from lfitx._program import Program
from lfitx._repair.figures import mcc
from lfitx._repair.population import RepairRows
from lfitx._stats.shares import quotient

MOST_FITS = 24
_FITS_BEYOND = 5
_NEAR_PARITY = 0.98
_UNIT, _CAUTION = 32, 2
_FIRST_STEP, _LAST_STEP, _MOST_BONUS = 0.06, 0.01, 16.0
_Z = float(ndtri(0.95))

Points = dict[frozenset[Condition], int]
"""Each body's votes for the good outcome. Votes for the bad one count below zero."""


@dataclass(frozen=True)
class Offer:
    """A program that selects the rows with at least ``threshold`` points, and how it did.

    ``slack`` is the factor by which its ratio might fall on other rows, at 95% confidence.
    """

    points: Points
    threshold: int
    mcc: float
    ratio: float
    slack: float

    def meets(self, min_ratio: float) -> bool:
        """Tell whether the ratio has room to spare."""
        return bool(self.ratio >= _aim(min_ratio, self.slack))


class RepairSearch:
    """Learns from some rows, with the features of their table."""

    def __init__(self, rows: RepairRows, learner: Compact) -> None:
        table = rows.table
        self.rows, self.learner, self.engine = rows, learner, learner.chosen_engine()
        self.schema = learner.schema(table, "auto", None, None)
        self.matcher = Matcher(self.schema, self.schema.encode(table))
        self.outcomes = self.schema.target().codes_in(table)
        self.good = int(self.outcomes[rows.favored.argmax()])
        features, states = self.schema.features, self.matcher.states
        self.problem = encode_problem(features, states, self.outcomes, table.weights.units)
        room = learner.max_rules or DEFAULT_RULES
        self.encoded = learner.encode(table, self.matcher, self.problem, rows.cells, room)
        barred = [learner.barred(self.schema, self.encoded, good) for good in (True, False)]
        self.task = self.encoded.task._replace(barred=barred)
        self.totals = rows.by_cell(rows.weights)
        squares = rows.sample.squares(rows.weights, rows.cells, self.totals.size)
        squares = rows.among @ squares.reshape(-1, 2).T
        self.sizes = quotient((rows.among @ self.totals.T) ** 2, squares)

    def unconstrained(self) -> list[Offer]:
        """Give the programs of one fit without bonuses."""
        return self._fit(np.zeros(self.rows.judged.shape))[0]

    def offers(self, min_ratio: float, advance: Advance) -> list[Offer]:
        """Steer towards ``min_ratio``, and then on towards parity to show the rest of the front."""
        found: list[Offer] = []
        steering = self._steer(np.zeros(self.rows.judged.shape), min_ratio)
        for fits, (bonuses, offers) in enumerate(islice(steering, MOST_FITS), 1):  # noqa: B007
            found += offers
            advance(1)
            if fits >= MOST_FITS - _FITS_BEYOND and any(o.meets(min_ratio) for o in found):
                break
        beyond = min(_FITS_BEYOND, MOST_FITS - fits)
        for _, offers in islice(self._steer(bonuses, _NEAR_PARITY), beyond):
            found += offers
            advance(1)
        return found

    def program(self, offer: Offer) -> Program:
        """Write an offer as a compact program, whose default rule holds the threshold."""
        good, bad = self.good, 1 - self.good
        # A tie goes to the heavier outcome, so the default depends on which that is.
        units = self.rows.table.weights.units
        weights = [int(units[self.outcomes == code].sum()) for code in (0, 1)]
        wins_ties = weights.index(max(weights)) == good
        points: Points = offer.points | {frozenset(): 1 - wins_ties - offer.threshold}
        votes = {(good if n > 0 else bad, body): abs(n) for body, n in points.items() if n}
        part = Boosted(self.problem, self.outcomes, votes)
        return self.learner.program(self.rows.table, self.matcher, [part], self.engine)

    def _steer(self, bonuses: Floats, min_ratio: float) -> Iterator[tuple[Floats, list[Offer]]]:
        """Fit again and again. Steps double until they overshoot, and each turn halves them."""
        # It takes a larger bonus to sway the rules for the sake of a smaller group.
        sizes = self.rows.among @ self.totals.T
        steps = _FIRST_STEP * np.sqrt(sizes.sum(axis=1, keepdims=True) / np.maximum(sizes, 1))
        growth, last = np.full(bonuses.shape, 2.0), np.zeros(bonuses.shape)
        while True:
            offers, rates = self._fit(bonuses)
            yield bonuses, offers
            ratios, slacks = self._ratios(rates)
            # While the leading group has a bonus, that is what is wrong.
            overshot = np.take_along_axis(bonuses, self._leaders(rates), axis=1) > 0
            moves = np.where(ratios < _aim(min_ratio, slacks), ~overshot, -1.0 * (bonuses > 0))
            growth[moves * last < 0] = 1.1
            steps *= np.select([moves * last < 0, moves * last > 0], [0.5, growth], 1)
            if (steps * abs(moves)).max() < _LAST_STEP:
                return
            bonuses, last = np.clip(bonuses + moves * steps, 0, _MOST_BONUS), moves

    def _fit(self, bonuses: Floats) -> tuple[list[Offer], Floats]:
        """Give the offers of one fit, and the rates at the threshold that it was fitted for."""
        points: Points = {}
        gains = self._gains(bonuses)
        # Uneven stakes make a table worth fewer rows (Kish), and so many fits would find luck.
        unit = max(np.average(gains**2, weights=self.totals) / _UNIT, _CAUTION * _UNIT)
        cells = gains.ravel()[self.encoded.codes].tolist()
        task = self.task._replace(unit=round(unit))
        for head, vote, numbers in parity(task, cells, self.engine):
            body = self.encoded.body(self.schema.features, numbers)
            points[body] = points.get(body, 0) + (-vote if head else vote)
        default = points.pop(frozenset(), 0)
        thresholds, selected = self._selections(points)
        rates = quotient(selected @ self.rows.among.T, self.totals @ self.rows.among.T)
        rates = rates.transpose(0, 2, 1)
        mccs = mcc(self.totals.sum(axis=0), selected.sum(axis=1))
        # One answer for nearly everyone meets any ratio, and decides nothing.
        shares = selected.sum(axis=(1, 2)) / self.totals.sum()
        least = self.totals.sum(axis=0).min() / self.totals.sum() / 4
        useful = (mccs > 0) & (np.minimum(shares, 1 - shares) >= least)
        offers = [
            Offer(points, int(thresholds[i]), float(mccs[i]), *self._ratio(rates[i]))
            for i in np.flatnonzero(useful)
        ]
        places = np.flatnonzero(useful) if useful.any() else np.arange(len(thresholds))
        nearest = int(np.searchsorted(thresholds[places], 1 - default))
        return offers, rates[places[min(nearest, len(places) - 1)]]

    def _gains(self, bonuses: Floats) -> NDArray[np.int64]:
        """Give the gain of selecting a row of each cell, in whole numbers of mean size _UNIT."""
        among, totals = self.rows.among, self.totals
        sizes = among @ totals.T
        centred = bonuses - np.average(bonuses, axis=1, weights=sizes, keepdims=True)
        # MCC is best with a threshold about halfway between the share of good outcomes and 1/2.
        threshold = (totals[:, 1].sum() / totals.sum() + 0.5) / 2
        gains = np.array([-threshold, 1 - threshold]) + centred.T @ among
        scaled = gains * _UNIT / np.average(abs(gains), weights=totals)
        whole = np.where(gains > 0, np.maximum(np.rint(scaled), 1), np.minimum(np.rint(scaled), -1))
        return whole.astype(np.int64)

    def _selections(self, points: Points) -> tuple[NDArray[np.int64], Floats]:
        """Give each total of points that occurs, and each cell's weight at or above it."""
        target = self.schema.target()
        rules = [Rule(target.condition(0), tuple(body), vote=n) for body, n in points.items()]
        totals = Ballot(target, rules, ()).tally(self.matcher)[:, 0]
        thresholds, level = np.unique(totals, return_inverse=True)
        places = level[self.matcher.states.of_row] * self.totals.size + self.rows.cells
        weights = np.bincount(places, self.rows.weights, len(thresholds) * self.totals.size)
        return thresholds, weights.reshape(-1, *self.totals.shape)[::-1].cumsum(axis=0)[::-1]

    def _leaders(self, rates: Floats) -> NDArray[np.intp]:
        return np.where(self.rows.judged, rates, -1).argmax(axis=1, keepdims=True)

    def _ratios(self, rates: Floats) -> tuple[Floats, Floats]:
        """Give each judged rate over the highest one, and that ratio's slack."""
        judged, top = self.rows.judged, self._leaders(rates)
        highest = np.take_along_axis(rates, top, axis=1)
        ratios = np.where(judged & (highest > 0), quotient(rates, highest), 1)
        variances = quotient(np.maximum(1 - rates, 0), rates * self.sizes + 0.5)
        errors = np.sqrt(variances + np.take_along_axis(variances, top, axis=1))
        return ratios, np.exp(_Z * errors)

    def _ratio(self, rates: Floats) -> tuple[float, float]:
        ratios, slacks = self._ratios(rates)
        return float(ratios.min()), float(slacks.flat[ratios.argmin()])


def _aim(min_ratio: float, slack: Floats | float) -> Floats:
    """Leave room for chance, but at most half the way to parity, or small tables never pass."""
    return np.minimum(min_ratio * slack, (1 + min_ratio) / 2)
