"""Hide the rules whose counts, less the figures that are shown, would be a few people's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.rounding import ShownCuts
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.rules.compute import full_program
from lfitx._audit.questions.rules.record import FullProgram, RulesNeeding
from lfitx._core.matcher import Matcher
from lfitx._core.model import encode_rows


def hide(inquiry: Inquiry) -> Answers:
    """Give the lists of rules as they are shown."""
    if not shown_rates(inquiry).hidden:
        return
    report, telling = inquiry.report, set(_telling(inquiry))
    for name, found in report.each(RulesNeeding).items():
        kept = tuple(x for x in found.evidence if x.rule not in telling)
        yield name, replace(found, evidence=kept)
    full = report.of(FullProgram)
    rules = tuple(x for x in full.rules if x.rule not in telling)
    outline = replace(full.program, hidden_rules=full.program.rules - len(rules))
    yield (), replace(full, rules=rules, program=outline)


def _telling(inquiry: Inquiry) -> Iterator[str]:
    """Write each rule that matches somebody who counts in no total, or is one sum too many."""
    population, program, shown = inquiry.population, full_program(inquiry), shown_rates(inquiry)
    schema, settings, given = program.schema, population.settings, inquiry.program is not None
    cuts = ShownCuts(population, () if given else (*schema.features, *schema.targets))
    codes = encode_rows(program, population.frame) if given else schema.encode(population.table)
    everyone = Matcher(schema, codes)
    uncounted = Matcher(schema, codes[population.known & ~population.counted])
    of_cells = {*settings.protected, *settings.by}
    for rule in sorted(program.rules, key=lambda x: -x.weight):
        tells = bool(uncounted.cover(rule))
        if not tells and of_cells.issuperset(x.attribute for x in rule.body):
            tells = not shown.admits(np.isin(everyone.states.of_row, everyone.matches(rule)))
        if tells:
            yield cuts.rule(program, rule)
