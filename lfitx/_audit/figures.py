"""The charts of an audit as matplotlib figures, which :mod:`lfitx.plots` makes public."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

from matplotlib.figure import Figure

from lfitx._audit.questions.direct import charts as direct_charts
from lfitx._audit.questions.gaps import charts as gaps_charts
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.groups import charts as groups_charts
from lfitx._audit.questions.proxies import charts as proxies_charts
from lfitx._audit.questions.rules import charts as rules_charts
from lfitx._audit.questions.rules.record import FullProgram
from lfitx._audit.questions.stages import charts as stages_charts
from lfitx._audit.questions.stages.record import Stages
from lfitx._audit.questions.where import charts as where_charts
from lfitx._audit.questions.where.record import BiasRules
from lfitx._audit.report import Report
from lfitx._audit.stored import as_report
from lfitx._core.errors import InputError, listing, unknown
from lfitx._pages.drawing import draw
from lfitx._pages.wording import group_text


def bias_rules(audit: Any, attribute: Hashable = None) -> Figure:
    """Draw the effect inside each bias rule and the effect elsewhere, with 95% intervals."""
    report, name = _protected(audit, attribute)
    rules = found.where if (found := report.get(BiasRules, name)) else ()
    return draw(where_charts.bias_rules(report, name, rules[0].unit if rules else "share"))


def gap_parts(audit: Any, attribute: Hashable = None, group: Any = None) -> Figure:
    """Draw a group's gap and the parts that add up to it. By default it is the largest gap."""
    report, name = _protected(audit, attribute)
    gaps = found.gaps if (found := report.get(Gaps, name)) else ()
    if not gaps:
        raise InputError(f"This audit did not split any gap of {name!r} into parts.")
    chosen = [x for x in gaps if group in (None, x.group, group_text(x.group))]
    if not chosen:
        raise unknown("group with a gap", str(group), [group_text(x.group) for x in gaps])
    return draw(gaps_charts.gap_parts(report, name, max(chosen, key=lambda x: abs(x.gap))))


def impact_ratios(audit: Any, attribute: Hashable | Sequence[Hashable] = None) -> Figure:
    """Draw the lowest impact ratios with their 95% intervals. A list names an intersection."""
    if isinstance(attribute, list | tuple):
        attribute = " & ".join(map(str, attribute))
    report = as_report(audit)
    return draw(groups_charts.impact_ratios(report, _chosen(report, attribute, report.scopes)))


def stage_ratios(audit: Any, attribute: Hashable = None) -> Figure:
    """Draw the impact ratios at each stage of a funnel, with their 95% intervals."""
    report, name = _protected(audit, attribute)
    if report.get(Stages, name) is None:
        raise InputError("This audit has no stages. Name them with stages= (--stages).")
    return draw(stages_charts.stage_ratios(report, name))


def direct_effects(audit: Any, attribute: Hashable = None) -> Figure:
    """Draw each group's favorable rate less that of comparable rows, with its 95% interval."""
    return draw(direct_charts.direct_effects(*_protected(audit, attribute)))


def proxies(audit: Any, attribute: Hashable = None) -> Figure:
    """Draw the columns that best reveal a protected attribute."""
    return draw(proxies_charts.proxies(*_protected(audit, attribute)))


def normalized_percentage(audit: Any) -> Figure:
    """Draw NP, counted and weighted."""
    return draw(rules_charts.normalized_percentage(as_report(audit).of(FullProgram)))


def partial_weight(audit: Any, attribute: Hashable = None) -> Figure:
    """Draw each group's share of weighted PW, in the favorable rules and in the others."""
    report, name = _protected(audit, attribute)
    return draw(rules_charts.partial_weight(report.of(FullProgram), name))


def absolute_increment(audit: Any) -> Figure:
    """Draw AIP, counted and weighted, over its noise band. The audit needs a baseline."""
    return draw(rules_charts.absolute_increment(as_report(audit).of(FullProgram)))


def sweep(audit: Any) -> Figure:
    """Draw weighted AIP as inputs are added one at a time. The audit needs a baseline."""
    report = as_report(audit)
    return draw(rules_charts.sweep(report.of(FullProgram), report.protected))


def _protected(audit: Any, attribute: object) -> tuple[Report, str]:
    report = as_report(audit)
    return report, _chosen(report, attribute, report.protected)


def _chosen(report: Report, attribute: object, names: Collection[str]) -> str:
    if attribute is None and len(report.protected) > 1:
        raise InputError(f"Name one of the protected attributes: {listing(report.protected)}.")
    name = next(iter(names)) if attribute is None else str(attribute)
    if name not in names:
        raise unknown("protected attribute", name, names)
    return name
