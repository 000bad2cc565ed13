"""The programs that a repair chooses from: one for each set of bonuses and each threshold.

A bonus is added to the gain of selecting a group's rows (prolog/lfit/parity.pl). It rises while the
group lags and falls once it has caught up. Every fit then yields a program for each vote that its
default rule could have.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from lfitx._core.cells import Flags, Floats
from lfitx._core.condition import Condition
from lfitx._core.matcher import Matcher
from lfitx._core.progress import Advance
from lfitx._core.rule import Rule
from lfitx._core.vote import Ballot
from lfitx._core.weights import share
from lfitx._engines.compact import parity
from lfitx._engines.problem import encode_problem
from lfitx._learn.compact import DEFAULT_RULES, Boosted, Compact
from lfitx._program import Program
from lfitx._repair.directions import clear_directions
from lfitx._repair.figures import mcc
from lfitx._repair.population import RepairRows
from lfitx._repair.volume import threshold_for, volume_bins
from lfitx._stats.shares import quotient

MOST_FITS = 24
_FITS_BEYOND = 5
_NEAR_PARITY, _FAR_ENOUGH = 0.98, 0.95
_PARTS_OF_THE_WAY = (0.05, 0.1, 0.18, 0.3, 0.42, 0.6, 0.8)
_UNIT = 32
_CAUTION = 1.5
"""Rows count for less by this factor, since the best of many fits would otherwise find luck."""

_CLEAR_Z = 2.0
_FIRST_STEP, _LAST_STEP, _MOST_BONUS = 0.06, 0.01, 16.0
_Z = float(ndtri(0.95))

Points = dict[frozenset[Condition], int]
"""Each body's votes for the good outcome. Votes for the bad one count below zero."""


@dataclass(frozen=True)
class Offer:
    """A program that selects the rows with at least ``threshold`` points, and how it did.

    ``slack`` is the factor by which its ratio might fall on other rows, at 95% confidence. It is
    ``lopsided`` if it gives one answer less than a quarter as often as the rarer outcome occurs.
    """

    points: Points
    threshold: int
    mcc: float
    ratio: float
    slack: float
    lopsided: bool

    def meets(self, min_ratio: float) -> bool:
        """Tell whether the ratio has room to spare."""
        return bool(self.ratio >= _aim(min_ratio, self.slack))


class RepairSearch:
    """Learns from some rows, with the features of their table.

    ``named`` has the directions that the user gave. Where there are decisions in use, ``volume`` is
    their share of good outcomes, and each fit gives the one program that holds it.
    """

    def __init__(self, rows: RepairRows, learner: Compact, named: Mapping[str, str]) -> None:
        table = rows.table
        self.rows, self.engine = rows, learner.chosen_engine()
        self.volume = None if rows.in_use is None else share(rows.in_use, table.weights.units)
        self.schema = learner.schema(table, "auto", None, None)
        if self.volume is not None:
            bins = volume_bins(table, self.schema, self.volume)
            self.schema = learner.schema(table, "auto", bins, None)
        self.matcher = self.matcher_of(rows)
        # A program is monotone in any column that it does not read.
        ways = clear_directions(rows, self.matcher) | dict(named)
        kept = {name: way for name, way in ways.items() if name in table.features and way != "any"}
        self.learner = learner = replace(learner, monotone=kept)
        self.outcomes = self.schema.target().codes_in(table)
        self.good = int(self.outcomes[rows.favored.argmax()])
        features, states = self.schema.features, self.matcher.states
        self.problem = encode_problem(features, states, self.outcomes, table.weights.units)
        # One rule is kept back, to part the rows that tie at the volume.
        room = max((learner.max_rules or DEFAULT_RULES) - (self.volume is not None), 1)
        self.encoded = learner.encode(table, self.matcher, self.problem, rows.cells, room)
        barred = [learner.barred(self.schema, self.encoded, good) for good in (True, False)]
        self.task = self.encoded.task._replace(barred=barred)
        self.copies = 1 if rows.people is None else len(rows.people) / len(np.unique(rows.people))
        self.totals = rows.by_cell(rows.weights)
        squares = rows.sample.squares(rows.weights, rows.cells, self.totals.size)
        squares = rows.among @ squares.reshape(-1, 2).T
        self.sizes = quotient((rows.among @ self.totals.T) ** 2, squares)

    def matcher_of(self, rows: RepairRows) -> Matcher:
        """Encode rows for this search's programs."""
        return Matcher(self.schema, self.schema.encode(rows.table))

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
            reached = any(offer.meets(min_ratio) and not offer.lopsided for offer in found)
            if fits >= MOST_FITS - _FITS_BEYOND and reached:
                break
        beyond = min(_FITS_BEYOND, MOST_FITS - fits)
        for _, offers in islice(self._steer(bonuses, _NEAR_PARITY), beyond):
            found += offers
            advance(1)
        return found

    def alternatives(self, min_ratio: float, advance: Advance) -> list[Offer]:
        """Steer towards parity, and then try parts of the way, where the cheap gains are."""
        tried = []
        steering = self._steer(np.zeros(self.rows.judged.shape), _NEAR_PARITY)
        for bonuses, (offer,) in islice(steering, MOST_FITS // 2):
            tried.append((offer, bonuses))
            advance(1)
            if offer.ratio >= max(min_ratio, _FAR_ENOUGH):
                break
        found, (_, full) = [offer for offer, _ in tried], max(tried, key=lambda x: x[0].ratio)
        for part in _PARTS_OF_THE_WAY if full.any() else ():
            found += self._fit(full * part)[0]
            advance(1)
        return [offer for at, offer in enumerate(found) if offer not in found[:at]]

    def selected(self, offer: Offer, matcher: Matcher | None = None) -> Flags:
        """Flag the rows that get the good outcome: the search rows, or those of a matcher."""
        matcher = matcher or self.matcher
        return (self._totals(offer.points, matcher) >= offer.threshold)[matcher.states.of_row]

    def votes(self, offer: Offer) -> dict[tuple[int, frozenset[Condition]], int]:
        """Give the vote of each rule by its head and body. The default holds the threshold."""
        good, bad = self.good, 1 - self.good
        # A tie goes to the heavier outcome, so the default depends on which that is.
        units = self.rows.table.weights.units
        weights = [int(units[self.outcomes == code].sum()) for code in (0, 1)]
        wins_ties = weights.index(max(weights)) == good
        points: Points = offer.points | {frozenset(): 1 - wins_ties - offer.threshold}
        return {(good if n > 0 else bad, body): abs(n) for body, n in points.items() if n}

    def program(self, offer: Offer) -> Program:
        """Write an offer as a compact program."""
        part = Boosted(self.problem, self.outcomes, self.votes(offer))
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
        # Uneven costs make a table worth fewer rows (Kish), and so do the copies of a person.
        unit = np.average(gains**2, weights=self.totals) / _UNIT * self.task.unit * self.copies
        cells = gains.ravel()[self.encoded.codes].tolist()
        task = self.task._replace(unit=round(unit * _CAUTION))
        for head, vote, numbers in parity(task, cells, self.engine):
            body = self.encoded.body(self.schema.features, numbers)
            points[body] = points.get(body, 0) + (-vote if head else vote)
        least_total = 1 - points.pop(frozenset(), 0)
        if self.volume is not None:
            points, least_total = self._at_volume(points, gains, self.volume)
        thresholds, selected = self._selections(points)
        rates = quotient(selected @ self.rows.among.T, self.totals @ self.rows.among.T)
        rates = rates.transpose(0, 2, 1)
        mccs = mcc(self.totals.sum(axis=0), selected.sum(axis=1))
        # One answer for nearly everyone meets any ratio, and decides little.
        shares = selected.sum(axis=(1, 2)) / self.totals.sum()
        least = self.totals.sum(axis=0).min() / self.totals.sum() / 4
        lopsided = np.minimum(shares, 1 - shares) < least
        informed = mccs > lopsided * _CLEAR_Z / np.sqrt(len(self.rows.cells) / self.copies)
        (places,) = (informed & ~lopsided).nonzero()
        if self.volume is not None or not len(places):
            places = np.arange(len(thresholds))
        nearest = places[min(np.searchsorted(thresholds[places], least_total), len(places) - 1)]
        offers = [
            Offer(
                points,
                int(thresholds[i]),
                float(mccs[i]),
                *self._ratio(rates[i]),
                bool(lopsided[i]),
            )
            for i in (np.flatnonzero(informed) if self.volume is None else [nearest])
        ]
        return offers, rates[nearest]

    def _at_volume(
        self, points: Points, gains: NDArray[np.int64], volume: float
    ) -> tuple[Points, int]:
        rows, states, barred = self.rows, self.matcher.states, set(self.task.barred[0])
        allowed = [test for at, (_, test) in enumerate(self.encoded.tests) if at not in barred]
        read = {condition.attribute for body in points for condition in body}
        threshold, condition = threshold_for(
            volume,
            self.matcher,
            self._totals(points, self.matcher),
            np.bincount(states.of_row, rows.weights).astype(float),
            np.bincount(states.of_row, rows.weights * gains.ravel()[rows.cells]).astype(float),
            [
                [test for test in allowed if test.attribute in read],
                allowed * (self.learner.max_rules != 1),
            ],
        )
        if condition is not None:
            body = frozenset([condition])
            points = {b: n for b, n in (points | {body: points.get(body, 0) + 1}).items() if n}
        return points, threshold

    def _totals(self, points: Points, matcher: Matcher) -> NDArray[np.int64]:
        """Add up the points in each of the matcher's states."""
        target = self.schema.target()
        rules = [Rule(target.condition(0), tuple(body), vote=n) for body, n in points.items()]
        return Ballot(target, rules, ()).tally(matcher)[:, 0]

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
        thresholds, level = np.unique(self._totals(points, self.matcher), return_inverse=True)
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
