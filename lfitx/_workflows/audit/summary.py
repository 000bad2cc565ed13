"""A short program of the decisions, and its accuracy on rows that it never saw."""

from dataclasses import replace

import numpy as np

from lfitx._core.errors import LimitError, gathered_warnings
from lfitx._core.model import predicted_codes
from lfitx._core.splits import assign_folds
from lfitx._learn.learn import learner_for
from lfitx._population.population import Population
from lfitx._program import Program
from lfitx._stats.crossfit import MOST_TRAINING_ROWS
from lfitx._workflows.report.summary import Summary, summary_rules

MOST_RULES = 10
MOST_CONDITIONS = 3
_FOLDS = 4


def summarize(population: Population) -> tuple[Program, Summary] | tuple[None, None]:
    """Learn from three quarters of the people, and test on the rest. An amount is cut in two."""
    rows, settings = population.random_order("summary"), population.settings
    people, favored = population.people_of(rows), population.favored[rows]
    if (len(rows) if people is None else people.max() + 1) < _FOLDS:
        return None, None
    held = assign_folds(favored.astype(np.int32), _FOLDS, settings.random_state, people) == 0
    if not np.ptp(favored[~held][:MOST_TRAINING_ROWS].astype(int)):
        return None, None
    training = replace(
        population.table.take(rows[~held][:MOST_TRAINING_ROWS]), targets=(population.target,)
    )
    bins = (
        {}
        if population.amounts is None
        else {population.target: [population.favorable.cut(population.amounts)]}
    )
    learner = learner_for(
        "compact",
        max_rules=MOST_RULES,
        max_body=MOST_CONDITIONS,
        min_support=settings.hide_below,
        engine=settings.engine,
        random_state=settings.random_state,
    )
    with gathered_warnings():  # The majority baseline says when the program predicts one outcome.
        try:
            program = learner.learn(training, learner.schema(training, "auto", bins, None))
        except LimitError:
            return None, None
    (head,), test = program.schema.targets, population.frame.iloc[rows[held]]
    outcomes, weights = head.encode(test), population.weights[rows[held]]
    predicted = predicted_codes(program, population.target, program.schema.encode(test))
    commonest = np.bincount(head.encode(training.frame), training.weights.units).argmax()
    return program, Summary(
        rules=summary_rules(program, settings.hide_below),
        held_out_rows=len(test),
        held_out_accuracy=float(np.average(predicted == outcomes, weights=weights)),
        majority_accuracy=float(np.average(commonest == outcomes, weights=weights)),
    )
