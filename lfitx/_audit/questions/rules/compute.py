"""Learn the full program, and measure its rules."""

from dataclasses import replace
from typing import Any, NamedTuple

from lfitx._audit.effects.fit import fitted
from lfitx._audit.inquiry import Answers, Inquiry, shared
from lfitx._audit.questions.rules.noise import chance_share, compare_with_baseline
from lfitx._audit.questions.rules.record import (
    ChanceShare,
    FullProgram,
    ListedRule,
    ProgramOutline,
    RulesNeeding,
)
from lfitx._audit.questions.rules.reliability import given_reliability, learned_reliability
from lfitx._audit.questions.rules.statistics import rule_statistics
from lfitx._audit.questions.rules.witnesses import RuleCoverage
from lfitx._core.model import caveat
from lfitx._core.records import Ready, load
from lfitx._population.binning import fit_features, fit_head
from lfitx._program import Program


@shared
def full_program(inquiry: Inquiry) -> Program:
    """Give the program that made the decisions, or else learn one that accounts for them all."""
    if inquiry.program is not None:
        return inquiry.program
    population, settings = inquiry.population, inquiry.population.settings
    table = population.rule_table
    head = fit_head(table, settings, population.favorable)
    schema = fit_features(table, settings, population.attributes, head)
    return settings.learner().learn(table, schema)


class Measured(NamedTuple):
    """A program's rules as they are listed, and its statistics as fields of its record."""

    coverage: RuleCoverage
    rules: tuple[ListedRule, ...]
    figures: dict[str, Any]


@shared
def measured_program(inquiry: Inquiry) -> Measured:
    """Match the full program's rules against the rows. This needs no attribute's fit."""
    population, program = inquiry.population, full_program(inquiry)
    head = program.schema.target(population.target)
    coverage = RuleCoverage(population, program, learned=inquiry.program is None)
    figures = rule_statistics(
        program, head, population.favorable.codes(head), coverage.rare_values(), coverage.cuts
    )
    return Measured(coverage, Ready(coverage.rules()), figures)


def answer(inquiry: Inquiry) -> Answers:
    """Give the program's statistics, and the rules that need each protected attribute."""
    population, program = inquiry.population, full_program(inquiry)
    (evidence, rules, figures), learned = measured_program(inquiry), inquiry.program is None
    checked = learned and (population.settings.check_rules or bool(population.settings.baseline))
    for name, fit in fitted(inquiry).items():
        chance = None
        if checked and not isinstance(fit, str):
            chance = load(ChanceShare, chance_share(population, program.schema, name, fit))
        yield name, RulesNeeding(evidence=tuple(evidence.against(name)), chance=chance)
    if learned:
        trust = learned_reliability(population, program.schema, tested=checked)
    else:
        trust = given_reliability(population, evidence.unmatched)
    outline = ProgramOutline(
        kind=program.kind,
        promise=caveat(program),
        credit=program.origin.credit or "all",
        rules=len(evidence.listed) + evidence.hidden,
        hidden_rules=evidence.hidden,
        too_many_categories=population.too_fine if learned and population.too_fine else None,
    )
    if population.settings.baseline:
        figures = figures | compare_with_baseline(population, program)
    full = load(FullProgram, figures | {"program": outline, "trust": trust, "rules": ()})
    yield (), replace(full, rules=rules)
