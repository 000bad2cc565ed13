"""The full program and its statistics, arranged for reading."""

from collections import defaultdict
from typing import NamedTuple

from lfitx._audit.naming import label
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.questions.rules.record import Figures, FullProgram
from lfitx._audit.report import Report
from lfitx._core.condition import value_text
from lfitx._core.text import printable
from lfitx._pages.wording import percent

MOST_RULES = 1_000
FIRST_RULES = 25
_MOST_GROUPS = 6


def highest_first(figures: Figures) -> list[str]:
    """Order attributes by a statistic, with those for which it is undefined last."""
    return sorted(figures, key=lambda name: (figures[name] is None, -(figures[name] or 0), name))


class GroupWeights(NamedTuple):
    """A value's PW over the favorable outcomes and over the others, and its GW."""

    good: float
    other: float
    overall: float


def group_weights(
    program: FullProgram, attribute: str, *, weighted: bool
) -> dict[str, GroupWeights]:
    """Give the weights of each of an attribute's values, by its text."""
    sums: dict[tuple[str, bool], float] = defaultdict(float)
    for part in program.pw:
        if part.attribute == attribute:
            sums[value_text(part.value), part.favorable] += (
                part.weighted if weighted else part.counted
            )
    overall = {value_text(x.value): x for x in program.gw if x.attribute == attribute}
    return {
        value: GroupWeights(
            sums[value, True], sums[value, False], x.weighted if weighted else x.counted
        )
        for value, x in overall.items()
    }


def rule_lines(report: Report) -> list[tuple[str, str, str, str]]:
    """Write the cells of the rule table. There are thousands, which a template writes slowly."""
    labels = {
        name: [printable(label(report, name, line.group)) for line in found.groups]
        for name, found in report.each(Rates).items()
    }
    return [
        (
            printable(rule.rule),
            f"{rule.rows:,}",
            percent(rule.confidence),
            "\n".join(_coverage(labels[k], shares) for k, shares in (rule.coverage or {}).items()),
        )
        for rule in report.of(FullProgram).rules[:MOST_RULES]
    ]


def _coverage(labels: list[str], shares: tuple[float | None, ...]) -> str:
    """Write the share of each group that a rule matches, from the highest."""
    shown = [(x, label) for x, label in zip(shares, labels, strict=True) if x]
    shown.sort(key=lambda pair: -pair[0])
    parts = [f"{label} {percent(share)}" for share, label in shown[:_MOST_GROUPS]]
    return ", ".join(parts) + ", …" * (len(shown) > _MOST_GROUPS)
