"""The python engine for compact programs: prolog/lfit/compact.pl and its parts, step for step.

It must give the identical program, so change it together with them. The reasons for each step
are given there.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from lfitx._engines.compact_margins import Margins, by_row, product, spread
from lfitx._engines.rule_search import RuleSearch, Splits, Sums, total

Voted = tuple[int, int, list[int]]
"""A rule's position in the classes, its vote and its conditions."""


class CompactTask(NamedTuple):
    """One target's rows as bitsets, with the limits and options of compact/5."""

    attributes: Sequence[Splits]
    classes: Sequence[int]
    weights: Sequence[int]
    counts: Sequence[int]
    max_rules: int
    max_body: int
    min_support: int
    barred: Sequence[Sequence[int]] = ()
    unit: int = 1
    temper: bool = True

    def costed(self, gains: Sequence[int]) -> "CompactTask":
        """Turn cells and their gains into two classes, as prolog/lfit/parity.pl does."""
        cells = list(zip(gains, self.classes, strict=True))
        positives = sum(rows for gain, rows in cells if gain > 0)
        costs = product(self.weights, spread((abs(gain), rows) for gain, rows in cells))
        classes = [positives, sum(self.classes) ^ positives]
        return self._replace(classes=classes, weights=costs, temper=False)


@dataclass
class _VotingRule:
    head: int
    body: list[int]
    attributes: set[int]
    cover: int
    vote: int


class Booster:
    """Holds one table, and the rules found so far."""

    def __init__(self, task: CompactTask) -> None:
        self.task, classes, self.all = task, task.classes, sum(task.classes)
        self.width, rivals = self.all.bit_length(), len(classes) - 1
        self.sides = [
            (self._copied(rows), _stacked([*classes[head + 1 :], *classes[:head]], self.width))
            for head, rows in enumerate(classes)
        ]
        weights = [self._copied(plane) for plane in task.weights]
        self.margins = Margins(self._copied(self.all), weights, task.unit)
        self.intercept = rivals <= max(task.max_rules // 4, 1)
        self.room = task.max_rules - rivals * self.intercept
        self.defaults = [0] * len(classes)
        self.rules: list[_VotingRule] = []

    def learn(self, report: Callable[[int], None]) -> list[Voted]:
        """Give the rules. ``report`` is called after each round, with the number of rows."""
        for _ in range(2):
            self._fit_defaults()
        weights = [total(self.margins.weights, own) for own, _ in self.sides]
        cache = [(2.0 * weight / self.task.unit, head) for head, weight in enumerate(weights)]
        for _ in range(2 * self.room):
            if len(self.rules) == self.room or not self._add_rule(cache):
                break
            if len(self.rules) % 2 == 0:
                self._refit()
            report(self.width)
        for _ in range(2):
            self._refit()
        return self._tempered() if self.task.temper else self._listed()

    def _fit_defaults(self) -> None:
        for head, (own, rival) in enumerate(self.sides if self.intercept else ()):
            self.defaults[head] += self.margins.line_search(own, rival, None)

    def _tempered(self) -> list[Voted]:
        votes, full = [rule.vote for rule in self.rules], max(self._stake(), 1)
        optimism = self.margins.optimism(sum(len(rule.body) for rule in self.rules))
        optimism = optimism * len(self.sides) // 2
        best, least = self._listed(), self.margins.loss() + optimism
        for sixteenths in range(15, 7, -1):
            for rule, vote in zip(self.rules, votes, strict=True):
                (own, rival), step = (
                    self.sides[rule.head],
                    (vote * sixteenths + 8) // 16 - rule.vote,
                )
                self.margins.move(own & rule.cover, rival & rule.cover, step)
                rule.vote += step
            self._fit_defaults()
            if (loss := self.margins.loss()) >= least:
                break
            if (fresh := loss + optimism * self._stake() // full) < least:
                best, least = self._listed(), fresh
        return best

    def _stake(self) -> int:
        return sum(rule.vote * len(rule.body) for rule in self.rules)

    def _listed(self) -> list[Voted]:
        least = min(self.defaults)
        rules: list[Voted] = [(h, v - least, []) for h, v in enumerate(self.defaults) if v > least]
        return rules + [(rule.head, rule.vote, rule.body) for rule in self.rules]

    def _copied(self, rows: int) -> int:
        return _stacked([rows] * (len(self.task.classes) - 1), self.width)

    def _add_rule(self, cache: list[tuple[float, int]]) -> bool:
        planes, scale = self.margins.weighted_gradients()
        waiting: list[tuple[float, int, _VotingRule | None]] = [(*cached, None) for cached in cache]
        exhausted: list[tuple[float, int]] = []
        while waiting:
            waiting.sort(key=lambda entry: (-entry[0], entry[1]))
            gain, head, rule = waiting.pop(0)
            if rule is None:
                row_planes = by_row(planes, sum(self.sides[head]), self.width)
                gain, rule = _Boosting(self, head, row_planes, scale).best_rule()
                if rule is not None and waiting and gain < waiting[0][0]:
                    waiting.append((gain, head, rule))
                    continue
            exhausted.append((gain, head))
            if rule is not None and self._adopt(rule):
                cache[:] = exhausted + [entry[:2] for entry in waiting]
                return True
        return False

    def _adopt(self, rule: _VotingRule) -> bool:
        rule.cover = self._copied(rule.cover)
        same = (r for r in self.rules if (r.head, r.cover) == (rule.head, rule.cover))
        known = next(same, None)
        if known is None:
            self.rules.append(known := rule)
        before = known.vote
        self._fit_vote(known)
        self.rules = [rule for rule in self.rules if rule.vote]
        return known.vote != before

    def _refit(self) -> None:
        for rule in self.rules:
            self._fit_vote(rule)
        self.rules = [rule for rule in self.rules if rule.vote]

    def _fit_vote(self, rule: _VotingRule) -> None:
        own, rival = self.sides[rule.head]
        rule.vote += self.margins.line_search(own & rule.cover, rival & rule.cover, rule.vote)
        if self.intercept:
            step = self.margins.line_search(rival & ~rule.cover, own & ~rule.cover, rule.vote)
            rule.vote += step
            self.defaults[rule.head] -= step


class _Boosting:
    """The objective of prolog/lfit/compact_objective.pl, for one head."""

    def __init__(self, booster: Booster, head: int, gradients: list[int], scale: float) -> None:
        self.task, self.all, self.intercept = booster.task, booster.all, booster.intercept
        self.head, self.own = head, self.task.classes[head]
        self.measures = [[p & side for p in gradients] for side in (self.own, self.all ^ self.own)]
        self.positive, self.negative = (total(planes, self.all) for planes in self.measures)
        shift = sqrt((self.positive + 1) / (self.negative + 1)) if self.intercept else 1.0
        self.own_weight, self.weight = (total(self.task.weights, s) for s in (self.own, self.all))
        sizes = max(self.own_weight, 1), max(self.weight - self.own_weight, 1)
        means = self.positive / sizes[0] + self.negative / sizes[1]
        scale /= max(means * scale * self.task.unit / 2, 1.0)
        self.scales = scale / shift, scale * shift
        self.tested = {attribute for rule in booster.rules for attribute in rule.attributes}

    def best_rule(self) -> tuple[float, _VotingRule | None]:
        task, whole = self.task, not self.intercept and self.admits(self.all)
        start = self.score([self.positive, self.negative]) if whole else 0.0
        barred = set(task.barred[self.head] if task.barred else ())
        attributes = [each.without(barred) for each in task.attributes]
        penalties = [self._penalty(position) for position in range(len(attributes))]
        body = RuleSearch(
            attributes, self.all, self.measures, self, task.max_body, start, penalties
        ).best_body()
        rule = _VotingRule(self.head, body.conditions, body.attributes, body.cover, 0)
        return body.score, rule if body.score > 0 else None

    def _penalty(self, position: int) -> float:
        attributes = self.task.attributes
        choices = max(len(attributes[position].splits), 1) * (len(self.task.classes) - 1)
        offset = -1.5
        if position not in self.tested:
            choices = choices * len(attributes) // (len(self.tested) + 1)
            offset = 0.25 if self.tested else 3.0
        return max(((max(choices, 1) ** 11).bit_length() - 1) / 16 + offset, 0.5)

    def score(self, sums: Sums) -> float:
        (positive, negative), (up, down) = sums, self.scales
        inside = sqrt(positive * up + 3) - sqrt(negative * down + 3)
        if inside <= 0 or not self.intercept:
            return inside * inside if inside > 0 else 0.0
        positive, negative = self.positive - positive, self.negative - negative
        outside = sqrt(positive * up + 3) - sqrt(negative * down + 3)
        return inside * inside + outside * outside * 0.9375

    def threshold(self, length: int, score: float) -> float:
        return score + abs(score) * 0.07 + 2 if length else score or -1000.0

    def admits(self, cover: int) -> bool:
        right, weights = cover & self.own, self.task.weights
        lifts = total(weights, right) * self.weight >= total(weights, cover) * self.own_weight
        return lifts and total(self.task.counts, right) >= self.task.min_support

    def may_exceed(self, inside: Sums, outside: Sums, sums: Sums, threshold: float) -> bool:
        positive, negative = sums
        return (
            self.score([min(inside[0], positive), max(negative - outside[1], 0)]) > threshold
            or self.score([min(outside[0], positive), max(negative - inside[1], 0)]) > threshold
        )


def _stacked(blocks: Sequence[int], width: int) -> int:
    return sum(block << (index * width) for index, block in enumerate(blocks))
