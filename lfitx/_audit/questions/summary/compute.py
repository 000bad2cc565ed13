"""A short program of the decisions, and its accuracy on rows that it never saw."""

from dataclasses import replace

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry, shared
from lfitx._audit.questions.rules.witnesses import RuleCoverage
from lfitx._audit.questions.summary.record import Summarized, Summary, SummaryRule
from lfitx._core.errors import LimitError, gathered_warnings
from lfitx._core.model import Model, predicted_codes
from lfitx._learn.learn import learner_for
from lfitx._population.population import Population
from lfitx._program import Program

MOST_RULES = 10
MOST_CONDITIONS = 3


@shared
def answer(inquiry: Inquiry) -> Answers:
    """Test the summary on the held-out rows."""
    population, program = inquiry.population, summary_program(inquiry)
    return [((), Summarized(summary=None if program is None else _tested(population, program)))]


@shared
def summary_program(inquiry: Inquiry) -> Program | None:
    """Learn a short program, if the table gives one. An amount is cut in two."""
    population, settings = inquiry.population, inquiry.population.settings
    learned, held = population.held_out
    if not len(held) or not np.ptp(population.favored[learned].astype(int)):
        return None
    training = replace(population.rule_table.take(learned), targets=(population.target,))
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
            return learner.learn(training, learner.schema(training, "auto", bins, None))
        except LimitError:
            return None


def _tested(population: Population, program: Program) -> Summary:
    (head,), (learned, held) = program.schema.targets, population.held_out
    outcomes, weights = head.encode(population.frame), population.weights
    commonest = np.bincount(outcomes[learned], weights[learned]).argmax()
    test, outcomes, weights = population.frame.iloc[held], outcomes[held], weights[held]
    predicted = predicted_codes(program, population.target, program.schema.encode(test))
    return Summary(
        rules=summary_rules(population, program),
        held_out_rows=len(test),
        held_out_accuracy=float(np.average(predicted == outcomes, weights=weights)),
        majority_accuracy=float(np.average(commonest == outcomes, weights=weights)),
    )


def summary_rules(population: Population, program: Model) -> tuple[SummaryRule, ...]:
    """List a program's rules from the largest vote, without those that rest on too few people."""
    coverage = RuleCoverage(population, program)
    shown, write = coverage.shown_rules(), coverage.cuts.rule
    return tuple(
        SummaryRule(rule=write(program, x), rows=x.support, confidence=x.confidence, vote=x.vote)
        for x in sorted(program.rules, key=lambda rule: -rule.vote)
        if x in shown and x.support >= population.settings.hide_below
    )
