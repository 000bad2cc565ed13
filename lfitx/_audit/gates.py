"""The checks on which a pipeline may stop."""

from collections.abc import Collection, Iterator, Mapping

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.findings import findings
from lfitx._audit.report import Report
from lfitx._audit.wording import lowest_first
from lfitx._core.errors import InputError, listing, warn
from lfitx._pages.wording import group_text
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
    """Give each alert that one of the gates stops at, and warn of what they could not check."""
    watched = {question.name: question.gate for question in QUESTIONS if question.gate in gates}
    for finding in findings(report):
        if finding.kind in watched and finding.severity == "alert":
            yield f"{watched[finding.kind]}: {finding.headline}"
        elif finding.kind in watched and finding.severity == "untested":
            warn(f"--fail-on {watched[finding.kind]} cannot check everything. {finding.headline}")


def ratio_failures(report: Report, least: float) -> Iterator[str]:
    """Say where an impact ratio is below ``least``, or should be known and is not."""
    for name, rates in report.comparisons.items():
        judged = lowest_first(rates.groups)
        if judged and is_below(ratio := judged[0].impact_ratio or 0, least):
            group = group_text(judged[0].group)
            yield f"{name}: the ratio of {group} is {ratio:.4f}, below {least:g}."
        elif name not in report.protected:
            continue
        elif not judged:
            yield f"{name}: ratios are undefined, as {rates.groups[0].undefined}."
        elif blank := [line for line in rates.groups if line.not_judged == "too few outcomes"]:
            yield f"{name}: {group_text(blank[0].group)} has too few outcomes to judge."
        elif len(judged) == 1:
            warn(f"Only one group of {name} is large enough, so none was judged.")
