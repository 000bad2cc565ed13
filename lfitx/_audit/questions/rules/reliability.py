"""How far the rules can be trusted: conflicts, held-out accuracy and unmatched rows, by group."""

from itertools import compress

import numpy as np

from lfitx._audit.questions.rules.record import GroupReliability, Reliability
from lfitx._core.cells import Flags
from lfitx._core.matcher import Matcher
from lfitx._core.model import ballot
from lfitx._core.schema import Schema
from lfitx._core.states import find_states
from lfitx._population.binning import fit_features
from lfitx._population.groups import Groups
from lfitx._population.judging import shares
from lfitx._population.population import Population

FIGURES = ("conflicting", "held_out_accuracy", "unmatched")

Measures = dict[str, tuple[Flags, Flags]]
"""For each figure, the rows that count for it and the rows that it is measured on."""


def learned_reliability(population: Population, schema: Schema, *, tested: bool) -> Reliability:
    """Measure a learned program. To be ``tested``, it is learned again without a quarter."""
    (head,) = schema.targets
    outcomes, states = head.codes_in(population.table), find_states(schema.encode(population.table))
    pairs = np.unique(states.of_row * head.size + outcomes)
    conflicting = (np.bincount(pairs // head.size) > 1)[states.of_row]
    measures = {"conflicting": (conflicting, np.ones(len(outcomes), dtype=bool))}
    learned, held = population.held_out[0], np.zeros(len(outcomes), dtype=bool)
    if not tested:
        return _reliability(population, dict.fromkeys(FIGURES, (held, held)) | measures, held, None)

    held[population.held_out[1]] = True
    training = population.rule_table.take(np.sort(learned))
    unseen = fit_features(training, population.settings, population.attributes, head)
    program = population.settings.learner().learn(training, unseen)
    matcher, vote = Matcher(unseen, unseen.encode(population.table)[held]), ballot(program)
    votes, (right, unmatched) = vote.tally(matcher), np.zeros((2, len(held)), dtype=bool)
    right[held] = vote.winners(votes)[matcher.states.of_row] == outcomes[held]
    unmatched[held] = (votes.sum(axis=1) == 0)[matcher.states.of_row]
    measures |= {"held_out_accuracy": (right, held), "unmatched": (unmatched, held)}
    commonest = np.bincount(outcomes[learned], population.weights[learned]).argmax()
    guessing = _figures(_everyone(population), {"": (outcomes == commonest, held)}, population)[""][
        0
    ]
    return _reliability(population, measures, held, guessing)


def given_reliability(population: Population, unmatched: Flags) -> Reliability:
    """Measure a program that made the decisions, and so can only fail to match."""
    nobody = np.zeros(len(unmatched), dtype=bool)
    measures = dict.fromkeys(FIGURES, (nobody, nobody)) | {"unmatched": (unmatched, ~nobody)}
    return _reliability(population, measures, nobody, None)


def _reliability(
    population: Population, measures: Measures, held: Flags, guess: float | None
) -> Reliability:
    def lines(groups: Groups) -> tuple[GroupReliability, ...]:
        figures = _figures(groups, measures, population).values()
        return tuple(
            GroupReliability(
                group=group, held_out_rows=rows, **dict(zip(FIGURES, own, strict=True))
            )
            for group, rows, *own in zip(groups.labels, groups.count(held), *figures, strict=True)
        )

    overall = {key: x for key, x in vars(lines(_everyone(population))[0]).items() if key != "group"}
    by_group = {}
    for name, groups in population.groups.items():
        few = (
            population.sample.headcounts(groups.codes, len(groups)) < population.settings.hide_below
        )
        by_group[name] = tuple(compress(lines(groups), ~few))
    return Reliability(**overall, groups=by_group, guessing_accuracy=guess)


def _figures(
    groups: Groups, measures: Measures, population: Population
) -> dict[str, list[float | None]]:
    return {
        name: [rate.value if rate else None for rate in shares(groups, *rows, population.sample)]
        for name, rows in measures.items()
    }


def _everyone(population: Population) -> Groups:
    return Groups((), (None,), np.zeros(len(population.frame), dtype=np.int32))
