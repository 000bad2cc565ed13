"""The checks on which a pipeline may stop."""

from collections.abc import Collection, Iterator, Mapping

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.evidence import CAUTION, HANDFUL
from lfitx._audit.findings import findings
from lfitx._audit.naming import label
from lfitx._audit.questions.groups.record import GroupRate, Rates
from lfitx._audit.report import Report
from lfitx._core.errors import InputError, listing
from lfitx._pages.wording import joined
from lfitx._stats.shares import is_below


def check_gates(gates: Collection[str], options: Mapping[str, object]) -> None:
    """Refuse, before the long work, a gate that does not exist or that could never fail."""
    for gate in gates:
        needs = [question.needs for question in QUESTIONS if question.gate == gate]
        if not needs:
            known = listing(dict.fromkeys(question.gate for question in QUESTIONS if question.gate))
            raise InputError(f"--fail-on takes one of {known}, got {gate!r}.")
        if not any(need is None or options.get(need) for need in needs):
            raise InputError(f"--fail-on {gate} needs --{needs[0]}. Without it, it cannot fail.")


def finding_failures(report: Report, gates: Collection[str]) -> Iterator[str]:
    """Say why each gate fails. One passes only where its conclusion is "not found"."""
    gate_of = {question.name: question.gate for question in QUESTIONS}
    alerts = [finding for finding in findings(report) if finding.severity == "alert"]
    for gate in dict.fromkeys(gates):
        watched = (gate, "where") if gate == "direct" else (gate,)
        for title in report.scopes:
            if any(report.verdict(question, title) == "found" for question in watched):
                own = (x for x in alerts if x.attribute == title and gate_of[x.kind] in watched)
                yield f"{gate}: {next((x.headline for x in own), title)}"
            else:
                yield from (f"{gate}: {text}" for text in _unchecked(report, gate, title))


def ratio_failures(report: Report, least: float) -> Iterator[str]:
    """Say where an impact ratio is below ``least``, or should be known and is not.

    A handful of people, or a small intersection, counts only if chance does not explain its gap.
    """
    for title, rates in report.each(Rates, crossed=True).items():
        sure = {gap.group for gap in rates.raw_gaps if gap.confirmed}
        ratios = {
            line.group: line.impact_ratio
            for line in rates.groups
            if line.impact_ratio is not None
            and (line.not_judged is None or line.group in sure or _counts(report, title, line))
        }
        lowest = min(ratios, key=ratios.__getitem__, default=None)
        if ratios and is_below(ratios[lowest], least):
            group = label(report, title, lowest)
            yield f"{title}: the ratio of {group} is {ratios[lowest]:.4f}, below {least:g}."
        elif not ratios and title in report.protected:
            yield f"{title}: ratios are undefined, as {rates.groups[0].undefined}."
        elif title in report.protected and (why := _ratio_obstacles(report, title, rates)):
            yield f"{title} could not be checked, because {joined(why)}."


def _ratio_obstacles(report: Report, title: str, rates: Rates) -> list[str]:
    """A gap that was found can be above the limit, and then says nothing of the other groups."""
    own = report.conclusion("gap", title)
    if own is not None and own.verdict == "untested":
        return list(own.because)
    withheld = bool(rates.withheld)
    return [CAUTION] * bool(report.cautions) + ["too few people have an outcome"] * withheld


def _counts(report: Report, title: str, line: GroupRate) -> bool:
    own = report.conclusion("gap", title, line.group)
    small = line.not_judged != "under min_share" and title in report.protected
    return small and own is not None and HANDFUL not in own.because


def _unchecked(report: Report, question: str, title: str) -> Iterator[str]:
    """An intersection's cells are often too small to test, so only the attributes must be."""
    if title in report.protected and report.verdict(question, title) == "untested":
        own = report.conclusion(question, title)
        why = joined(own.because) if own else "no test ran"
        yield f"{title} could not be checked, because {why}."
