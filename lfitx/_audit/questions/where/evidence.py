"""The search for bias rules, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence, shown
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.where.record import BiasRule, BiasRules
from lfitx._audit.report import Report


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each confirmed rule, and say for each other group whether it was searched."""
    for name, found in report.each(Gaps).items():
        rules = report.get(BiasRules, name)
        yield from (of_rule(name, rule) for rule in (rules.where if rules else ()))
        for gap in found.gaps:
            shows = shown(False)
            if rules is None or gap.direct is None:
                shows = TOO_FEW
            elif gap.group in rules.unsearched:
                shows = ("no_column_splits_the_group_into_parts_large_enough",)
            yield Evidence("where", name, gap.group, gap.reference, shows)
        if not found.gaps:
            yield Evidence("where", name, None, None, TOO_FEW)


def of_rule(name: str, rule: BiasRule) -> Evidence:
    """Give the test that confirmed a rule."""
    shows = shown(True, p_at_most_one_percent=rule.p_value <= 0.01)
    return Evidence("where", name, rule.group, rule.reference, shows)
