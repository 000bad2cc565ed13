"""What the report says in answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from lfitx._audit.finding import Finding
from lfitx._audit.naming import body_text, people, place
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.gaps.sentences import only_strata
from lfitx._audit.questions.strata.record import WithinStrata
from lfitx._audit.questions.strata.sentences import confirmed_singles
from lfitx._audit.questions.where.evidence import of_rule
from lfitx._audit.questions.where.record import BiasRule, BiasRules
from lfitx._audit.report import Report
from lfitx._audit.wording import fares, interval, lead_or_lag
from lfitx._pages.wording import joined, p_text, plural


def numbered(report: Report) -> Iterator[tuple[int, str, BiasRule]]:
    """Give each rule with its attribute and its number from 1, the surest first."""
    rules = [(name, rule) for name, x in report.each(BiasRules).items() for rule in x.where]
    rules.sort(key=lambda pair: pair[1].p_value)
    return ((number, name, rule) for number, (name, rule) in enumerate(rules, start=1))


def findings(report: Report) -> Iterator[Finding]:
    """Give each confirmed rule. The first screen tells each attribute's surest that is new."""
    told = set()
    for _, name, rule in numbered(report):
        finding = _finding(report, name, rule)
        if name not in told and not _is_stratum(report, name, rule):
            finding = replace(finding, brief=finding.headline)
            told.add(name)
        yield finding
    for name, found in report.each(BiasRules).items():
        if not found.where and report.verdict("where", name) == "not found":
            yield Finding(
                severity="note",
                headline=f"No bias rule was confirmed for {name}.",
                more="No part of the table clearly differs from the rest in how it treats the "
                "groups. An effect that is the same everywhere gives no rule, nor does a weak one.",
                attribute=name,
            )


def _is_stratum(report: Report, name: str, rule: BiasRule) -> bool:
    """Tell whether a rule names just a stratum whose gap is confirmed, and told with its figure."""
    found, body = report.get(WithinStrata, name), body_text(report, rule.body)
    return found is not None and any(
        line.group == rule.group and place(report, found.strata.attributes, table.stratum) == body
        for table, line in confirmed_singles(found.strata)[:1]
    )


def _finding(report: Report, name: str, rule: BiasRule) -> Finding:
    headline = _headline(report, name, rule)
    gaps = (x for x in report.of(Gaps, name).gaps if x.group == rule.group)
    if _is_stratum(report, name, rule) and any(only_strata(report, name, x) for x in gaps):
        headline = (
            f"The search for bias rules singles out {body_text(report, rule.body)} as where "
            f"{people(report, name, rule.group)} are treated unlike elsewhere. The finding on that "
            "stratum gives the size."
        )
    if rule.reveals:
        gives = plural(len(rule.reveals), "gives", "give")
        headline += f" Note that {joined(rule.reveals)} all but {gives} {name} away."
    if rule.rivals:
        headline += f" {_rivals(rule)}"
    more = f"Chance would rarely make any subgroup differ so much ({p_text(rule.p_value)})."
    if rule.reveals:
        more += (
            f" A condition that reveals {name} is no neutral circumstance: it selects people by "
            "their group, and leaves few to compare them with."
        )
    return Finding(
        severity=report.standings[of_rule(name, rule)],
        headline=headline,
        more=more,
        attribute=name,
        group=rule.group,
        detail=rule,
    )


def _rivals(rule: BiasRule) -> str:
    """Say which other columns could stand in the rule."""
    own, others = {test.attribute for test in rule.body}, defaultdict[str, list[str]](list)
    for body in rule.rivals:
        names = {test.attribute for test in body}
        others[joined(sorted(own - names))] += sorted(names - own)
    swaps = (f"{joined(new, last='or')} in place of {old}" for old, new in others.items())
    return f"The data fit about as well with {', or with '.join(swaps)}."


def _headline(report: Report, name: str, rule: BiasRule) -> str:
    """Give the effect inside the rule and outside it, the larger one first."""
    who, others = (
        people(report, name, rule.group),
        f"comparable {people(report, name, rule.reference)}",
    )
    body, unclear = body_text(report, rule.body), rule.low < 0 < rule.high
    reach = f"{interval(rule.low, rule.high, rule.unit)}; {rule.rows:,} rows"
    verb = (
        "show no clear difference from"
        if unclear
        else f"{fares(report, rule.effect, rule.unit)} than"
    )
    inside = f"Where {body}, {who} {verb} {others} ({reach})."
    rest, low, high = rule.elsewhere, rule.elsewhere_low, rule.elsewhere_high
    if rest is None or low is None or high is None:
        return inside
    rules = report.of(BiasRules, name).where
    own = sum((x.group, x.unit) == (rule.group, rule.unit) for x in rules)
    place = "Elsewhere" if own == 1 else f"Outside the {own} subgroups found"
    if low <= 0 <= high:
        return f"{inside} {place}: no clear difference."
    if abs(rest) <= abs(rule.effect):
        return f"{inside} {place} they are {lead_or_lag(rest, rule.unit)}."
    place = f"Except where {body}" if own == 1 else place
    verb = "show no clear difference" if unclear else f"are {lead_or_lag(rule.effect, rule.unit)}"
    return (
        f"{place}, {who} {fares(report, rest, rule.unit)} than {others} "
        f"({interval(low, high, rule.unit)}). Where {body}, they {verb} ({reach})."
    )
