"""Where does a group fare unlike elsewhere? Search, confirm by resamples, and search the rest."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr

from lfitx._audit.effects.comparison import GroupComparison
from lfitx._audit.effects.pairs import PairedGroup, paired_groups
from lfitx._audit.inquiry import Answers, Inquiry, shared
from lfitx._audit.questions.where.record import BiasRule, BiasRules
from lfitx._audit.questions.where.resamples import NullScores
from lfitx._audit.questions.where.rivals import Neighborhood
from lfitx._audit.questions.where.row_statistics import can_split, resampled_task, search_task
from lfitx._audit.questions.where.vocabulary import Conditions, find_conditions
from lfitx._core.cells import Flags
from lfitx._core.progress import counted_as, track
from lfitx._engines.bias import BiasTask, bias_body, penalty
from lfitx._engines.choice import choose_engine
from lfitx._population.groups import Group
from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL, Z_95

FEWEST_ROWS = 50  # Fewer would describe individuals, and no policy.
MOST_RULES = 4
_NULL_SCORE = 2.8  # About what the best needless condition scores by chance.
_MOST_PROLOG_ROWS = 10_000
_MODEL_MARGIN = 0.1  # Resamples do not refit the nuisance models, and so miss their errors.
_EDGE_MARGIN = 0.5  # In standard errors. The data chose where a rule ends, and may be off.
_REVEALING_STRENGTH = 0.6  # Above that of a common proxy, such as an occupation.
_REVEALING_ODDS = 10
_CONFIRMING_COST = 3  # For the progress: the resamples take about that many first searches.


@dataclass(frozen=True)
class _Confirmed:
    """A rule, in the fine vocabulary."""

    body: list[int]
    rivals: list[list[int]]
    p_value: float
    z: float


@dataclass
class _PairSearch:
    """The search within one pair. ``body`` is its best candidate among the rows still ``open``.

    ``rest`` is the task of those rows alone.
    """

    pair: PairedGroup
    comparison: GroupComparison
    conditions: Conditions
    task: BiasTask
    open: Flags
    body: list[int] = field(default_factory=list)
    score: float = 0.0
    confirmed: list[_Confirmed] = field(default_factory=list)
    rest: BiasTask | None = None

    @cached_property
    def fine(self) -> BiasTask:
        """The task of all rows in the fine vocabulary, which only a confirmed rule needs."""
        fine = self.conditions.fine
        return replace(
            self.task, vocabulary=fine.vocabulary, values=fine.values[self.comparison.rows]
        )


@shared
def answer(inquiry: Inquiry) -> Answers:
    """Give the confirmed rules of each attribute that has a comparable pair, surest first."""
    population, pairs = inquiry.population, [x for x in paired_groups(inquiry) if x.comparison]
    fewest = max(FEWEST_ROWS, population.settings.hide_below)
    conditions = {
        name: find_conditions(
            [x for x in population.held_columns(name) if x is population.table[x.name]], fewest
        )
        for name in dict.fromkeys(pair.attribute for pair in pairs)
    }
    searches, unsearched = [], {name: list[Group]() for name in conditions}
    with track("Searching for bias rules", (1 + _CONFIRMING_COST) * len(pairs)) as advance:
        for pair in pairs:
            own, amount = conditions[pair.attribute], population.amounts is not None
            rows = pair.comparison
            if own and rows and (task := search_task(rows, own, fewest, amount)):
                searches.append(
                    _PairSearch(pair, rows, own, task, np.ones(len(task.statistics), dtype=bool))
                )
                _advance(population, searches[-1])
            elif not (own and rows and can_split(rows)):
                labels = population.groups[pair.attribute].labels
                unsearched[pair.attribute].append(labels[pair.group])
            advance(1)
        with counted_as(advance, _CONFIRMING_COST * len(pairs)):
            _confirm(population, searches)
    rules: dict[str, list[BiasRule]] = {name: [] for name in conditions}
    for search in searches:
        rules[search.pair.attribute] += [
            _rule(population, search, found) for found in search.confirmed
        ]
    return [
        (k, BiasRules(where=tuple(sorted(x, key=_surest)), unsearched=tuple(unsearched[k])))
        for k, x in rules.items()
    ]


def _confirm(population: Population, searches: list[_PairSearch]) -> None:
    """Accept the best candidate of all, and search its pair again, until chance could give it."""
    null = NullScores(population, [resampled_task(x.task, x.comparison) for x in searches])
    while searches and (best := max(searches, key=lambda search: search.score)).score > 0:
        if (p_value := null.p_value(best.score)) is None:
            break
        _accept(best, p_value, _selective_z(best.score, null.threshold(best.score)))
        _advance(population, best)


def _advance(population: Population, search: _PairSearch) -> None:
    search.body, search.score = [], 0.0
    if len(search.confirmed) >= MOST_RULES or not search.open.any():
        return
    rest, task = search.comparison, search.task
    if not search.open.all():
        rest = rest.within(search.open)
        again = search_task(
            rest, search.conditions, task.fewest_rows, population.amounts is not None
        )
        if again is None:
            return
        task = again
    engine = population.settings.engine
    if engine == "auto" and len(task.statistics) > _MOST_PROLOG_ROWS:
        engine = "python"
    if not (body := bias_body(task, choose_engine(engine, "the search for bias rules"))):
        return
    score = task.score(body)
    if not rest.observed:
        # The search favors any set that both models get wrong alike, so that error is taken out.
        inside, common = task.cover(body), np.zeros(len(rest.rows))
        for side in (inside, ~inside):
            weights = rest.weights[side]
            means = np.average([rest.group[side], rest.outcome[side]], axis=1, weights=weights)
            common[side] = weights * means.prod()
        score = min(
            score, task.with_residuals(task.statistics[:, 0] - common / task.step).score(body)
        )
        score -= _MODEL_MARGIN
    search.body, search.score, search.rest = _trimmed(task, body), score - penalty(body), task


def _trimmed(task: BiasTask, body: list[int]) -> list[int]:
    """Drop a condition if the rows that it shuts out differ from the rule's only by chance."""
    while len(body) > 1:
        shorter = min(([c for c in body if c != x] for x in body), key=partial(task.score, body))
        if task.score(body, among=shorter) >= _NULL_SCORE:
            break
        body = shorter
    return body


def _accept(search: _PairSearch, p_value: float, z: float) -> None:
    """Note the rule. One condition and its opposite score alike, so name the affected side."""
    assert search.rest is not None
    fine, values = search.conditions.fine, search.fine.values[search.open]
    near = partial(
        Neighborhood, replace(search.rest, vocabulary=fine.vocabulary, values=values), fine
    )
    body = near([fine.tests.index(search.conditions.tests[x]) for x in search.body]).best()
    bodies = [body]
    if len(body) == 1 and (other := fine.opposite(body[0])) is not None:
        effect_in = search.comparison.effect_in
        sides = [(effect_in(search.fine.cover([c]) & search.open), c) for c in (*body, other)]
        (larger, first), (smaller, second) = sorted(sides, key=lambda side: -abs(side[0].value))
        opposed = larger.value * smaller.value < 0 and abs(smaller.value) > z * smaller.error
        named = fine.body([second])[0].op != "!="
        bodies = [[first], [second]] if opposed and named else [[first]]
    for body in [[_narrowest(search, condition) for condition in body] for body in bodies]:
        search.confirmed.append(_Confirmed(body, near(body).rivals(), p_value, z))
        search.open &= ~search.fine.cover(body)


def _narrowest(search: _PairSearch, condition: int) -> int:
    """Of the conditions that pick the same open rows, give the one that takes in fewest others."""
    owners, meets = search.fine.vocabulary.attribute, search.fine.vocabulary.meets
    values = search.fine.values[:, owners[condition]]
    differs = (meets != meets[condition])[:, np.unique(values[search.open])].any(axis=1)
    alike: list[int] = np.flatnonzero((owners == owners[condition]) & ~differs).tolist()
    rows = meets @ np.bincount(values, minlength=meets.shape[1])
    return min([condition, *alike], key=rows.item)


def _selective_z(score: float, threshold: float) -> float:
    """Give the standard errors by which a rule's effect may flatter it.

    A rule that only just passed was probably lucky. Its score is a normal number that is known to
    lie above the threshold, which gives a lower bound on its true score (Andrews, Kitagawa and
    McCloskey, 2024). No bound need be further off than the threshold, which holds for all rules.
    """

    def excess(z: float) -> float:
        return float(log_ndtr(-z) - log_ndtr(score - threshold - z) - np.log(LEVEL / 2))

    if threshold <= Z_95 or excess(Z_95) <= 0:
        return Z_95
    return threshold if excess(threshold) >= 0 else float(brentq(excess, Z_95, threshold))


def _rule(population: Population, search: _PairSearch, found: _Confirmed) -> BiasRule:
    pair, cover = search.pair, search.fine.cover(found.body)
    enough = search.task.statistics[search.open, 3].sum() >= search.task.least_weight
    inside, outside = map(search.comparison.effect_in, (cover, search.open if enough else ~cover))
    selection = (found.z - Z_95) * inside.error
    low, high = inside.low - _EDGE_MARGIN * inside.error, inside.high + _EDGE_MARGIN * inside.error
    low, high = (low - selection, high) if inside.value > outside.value else (low, high + selection)
    groups, rounded = population.groups[pair.attribute], search.comparison.rounded
    assert groups.reference is not None
    return BiasRule(
        group=groups.labels[pair.group],
        reference=groups.labels[groups.reference],
        body=search.conditions.fine.body(found.body),
        rows=int(cover.sum()),
        effect=rounded(inside.value),
        low=rounded(low),
        high=rounded(high),
        elsewhere=rounded(outside.value),
        p_value=found.p_value,
        elsewhere_low=rounded(outside.low),
        elsewhere_high=rounded(outside.high),
        reveals=_revealing(search, found.body),
        unit="share" if population.amounts is None else "amount",
        rivals=tuple(map(search.conditions.fine.body, found.rivals)),
    )


def _revealing(search: _PairSearch, body: list[int]) -> tuple[str, ...]:
    """Name the attributes that all but tell the group, or whose condition all but shuts one out."""
    members, names = search.comparison.members, set()
    for number in body:
        name, meets = search.conditions.fine.tests[number][1].attribute, search.fine.cover([number])
        rarer, commoner = sorted([meets[members].mean(), meets[~members].mean()])
        strength = search.pair.proxies.get(name, 0)
        if strength >= _REVEALING_STRENGTH or commoner >= _REVEALING_ODDS * rarer:
            names.add(name)
    return tuple(sorted(names))


def _surest(rule: BiasRule) -> tuple[float, float]:
    return rule.p_value, -abs(rule.effect - (rule.elsewhere or 0)) / (rule.high - rule.low + 1e-12)
