"""Where does a group fare unlike elsewhere? Search, confirm by redraws, and search the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_ndtr

from lfitx._core.cells import Flags
from lfitx._core.progress import track
from lfitx._engines.bias import BiasTask, bias_body, penalty
from lfitx._engines.choice import choose_engine
from lfitx._population.population import Population
from lfitx._stats.shares import LEVEL, Z_95
from lfitx._workflows.audit.chance import ChanceScores
from lfitx._workflows.audit.comparison import GroupComparison
from lfitx._workflows.audit.ledger import redrawn_task, search_task
from lfitx._workflows.audit.vocabulary import Conditions, find_conditions
from lfitx._workflows.report.effects import BiasRule

FEWEST_ROWS = 50
MOST_RULES = 4
_MOST_PROLOG_ROWS = 50_000
_LUCKY_SCORE = 2.8
_MODEL_MARGIN = 0.1  # Redraws do not fit the two models again, and so miss their errors.
_EDGE_MARGIN = 0.5  # In standard errors. The data chose where a rule ends, and may be off.
_REVEALING_STRENGTH = 0.6
_REVEALING_ODDS = 10


@dataclass(frozen=True)
class PairedGroup:
    """One group of an attribute. ``proxies`` rates how well each column tells it."""

    attribute: str
    group: int
    comparison: GroupComparison
    proxies: dict[str, float]


@dataclass(frozen=True)
class _Confirmed:
    body: list[int]
    p_value: float
    reach: float


@dataclass
class _Hunt:
    """The search within one pair. ``body`` is its best candidate among the rows still ``open``."""

    pair: PairedGroup
    conditions: Conditions
    task: BiasTask
    open: Flags
    body: list[int] = field(default_factory=list)
    score: float = 0.0
    confirmed: list[_Confirmed] = field(default_factory=list)


def bias_rules(population: Population, pairs: Sequence[PairedGroup]) -> dict[str, list[BiasRule]]:
    """Give the confirmed rules of each attribute that has a pair, surest first."""
    fewest = max(FEWEST_ROWS, population.settings.hide_below)
    conditions = {
        name: find_conditions(
            [x for x in population.held_columns(name) if x is population.table[x.name]], fewest
        )
        for name in dict.fromkeys(pair.attribute for pair in pairs)
    }
    hunts = []
    with track("Searching for bias rules", len(pairs)) as advance:
        for pair in pairs:
            own, amount = conditions[pair.attribute], population.amounts is not None
            if own and (task := search_task(pair.comparison, own, fewest, amount)):
                hunts.append(_Hunt(pair, own, task, np.ones(len(task.statistics), dtype=bool)))
                _search(population, hunts[-1])
            advance(1)
    chance = ChanceScores(
        population, [redrawn_task(hunt.task, hunt.pair.comparison) for hunt in hunts]
    )
    while hunts and (best := max(hunts, key=lambda hunt: hunt.score)).score > 0:
        if (p_value := chance.p_value(best.score)) is None:
            break
        _accept(best, p_value, _reach(best.score, chance.threshold(best.score)))
        _search(population, best)
    rules: dict[str, list[BiasRule]] = {name: [] for name in conditions}
    for hunt in hunts:
        rules[hunt.pair.attribute] += [_rule(population, hunt, found) for found in hunt.confirmed]
    return {name: sorted(found, key=_surest) for name, found in rules.items()}


def _search(population: Population, hunt: _Hunt) -> None:
    hunt.body, hunt.score = [], 0.0
    if len(hunt.confirmed) >= MOST_RULES or not hunt.open.any():
        return
    rest, task = hunt.pair.comparison, hunt.task
    if not hunt.open.all():
        rest = rest.within(hunt.open)
        again = search_task(rest, hunt.conditions, task.fewest_rows, population.amounts is not None)
        if again is None:
            return
        task = again
    engine = population.settings.engine
    if engine == "auto" and len(task.statistics) > _MOST_PROLOG_ROWS:
        engine = "python"
    if not (body := bias_body(task, choose_engine(engine, "the search for bias rules", "python"))):
        return
    score = task.score(body)
    if not rest.observed:
        # The search favors any set that both models get wrong alike, so that error is taken out.
        inside, shared = task.cover(body), np.zeros(len(rest.rows))
        for side in (inside, ~inside):
            weights = rest.weights[side]
            means = np.average([rest.group[side], rest.outcome[side]], axis=1, weights=weights)
            shared[side] = weights * means.prod()
        score = min(
            score, task.with_residuals(task.statistics[:, 0] - shared / task.step).score(body)
        )
        score -= _MODEL_MARGIN
    hunt.body, hunt.score = _trimmed(task, body), score - penalty(body)


def _trimmed(task: BiasTask, body: list[int]) -> list[int]:
    """Drop a condition if the rows that it shuts out differ from the rule's only as luck would."""
    while len(body) > 1:
        shorter = min(([c for c in body if c != x] for x in body), key=partial(task.score, body))
        if task.score(body, among=shorter) >= _LUCKY_SCORE:
            break
        body = shorter
    return body


def _accept(hunt: _Hunt, p_value: float, reach: float) -> None:
    """Note the rule. One condition and its opposite score alike, so name the affected side."""
    bodies = [hunt.body]
    if len(hunt.body) == 1 and (other := hunt.conditions.opposite(hunt.body[0])) is not None:
        effect_in = hunt.pair.comparison.effect_in
        sides = [(effect_in(hunt.task.cover([c]) & hunt.open), c) for c in (*hunt.body, other)]
        (larger, first), (smaller, second) = sorted(sides, key=lambda side: -abs(side[0].value))
        opposed = larger.value * smaller.value < 0 and abs(smaller.value) > reach * smaller.error
        named = hunt.conditions.body([second])[0].op != "!="
        bodies = [[first], [second]] if opposed and named else [[first]]
    for body in [[_narrowest(hunt, condition) for condition in body] for body in bodies]:
        hunt.confirmed.append(_Confirmed(body, p_value, reach))
        hunt.open &= ~hunt.task.cover(body)


def _narrowest(hunt: _Hunt, condition: int) -> int:
    """Of the conditions that pick the same open rows, give the one that takes in fewest others."""
    owners, meets = hunt.task.vocabulary.attribute, hunt.task.vocabulary.meets
    values = hunt.task.values[:, owners[condition]]
    differs = (meets != meets[condition])[:, np.unique(values[hunt.open])].any(axis=1)
    alike: list[int] = np.flatnonzero((owners == owners[condition]) & ~differs).tolist()
    rows = meets @ np.bincount(values, minlength=meets.shape[1])
    return min([condition, *alike], key=rows.item)


def _reach(score: float, threshold: float) -> float:
    """Give the standard errors by which a rule's effect may flatter it.

    A rule that only just passed was probably lucky. Its score is a normal number that is known to
    lie above the threshold, which gives a lower bound on its true score (Andrews, Kitagawa and
    McCloskey, 2024). No bound need be further off than the threshold, which holds for all rules.
    """

    def excess(reach: float) -> float:
        return float(log_ndtr(-reach) - log_ndtr(score - threshold - reach) - np.log(LEVEL / 2))

    if threshold <= Z_95 or excess(Z_95) <= 0:
        return Z_95
    return threshold if excess(threshold) >= 0 else float(brentq(excess, Z_95, threshold))


def _rule(population: Population, hunt: _Hunt, found: _Confirmed) -> BiasRule:
    pair, cover = hunt.pair, hunt.task.cover(found.body)
    enough = hunt.task.statistics[hunt.open, 3].sum() >= hunt.task.least_weight
    inside, outside = map(pair.comparison.effect_in, (cover, hunt.open if enough else ~cover))
    luck = (found.reach - Z_95) * inside.error
    low, high = inside.low - _EDGE_MARGIN * inside.error, inside.high + _EDGE_MARGIN * inside.error
    low, high = (low - luck, high) if inside.value > outside.value else (low, high + luck)
    groups, body, rounded = (
        population.groups[pair.attribute],
        hunt.conditions.body(found.body),
        pair.comparison.rounded,
    )
    assert groups.reference is not None
    return BiasRule(
        group=groups.labels[pair.group],
        reference=groups.labels[groups.reference],
        body=body,
        rows=int(cover.sum()),
        effect=rounded(inside.value),
        low=rounded(low),
        high=rounded(high),
        elsewhere=rounded(outside.value),
        p_value=found.p_value,
        elsewhere_low=rounded(outside.low),
        elsewhere_high=rounded(outside.high),
        reveals=_revealing(hunt, found.body),
        unit="share" if population.amounts is None else "amount",
    )


def _revealing(hunt: _Hunt, body: list[int]) -> tuple[str, ...]:
    """Name the attributes that all but tell the group, or whose condition all but shuts one out."""
    members, names = hunt.pair.comparison.members, set()
    for number in body:
        name, meets = hunt.conditions.tests[number][1].attribute, hunt.task.cover([number])
        rarer, commoner = sorted([meets[members].mean(), meets[~members].mean()])
        strength = hunt.pair.proxies.get(name, 0)
        if strength >= _REVEALING_STRENGTH or commoner >= _REVEALING_ODDS * rarer:
            names.add(name)
    return tuple(sorted(names))


def _surest(rule: BiasRule) -> tuple[float, float]:
    return rule.p_value, -abs(rule.effect - (rule.elsewhere or 0)) / (rule.high - rule.low + 1e-12)
