"""What the report says in answer."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from lfitx._audit.evidence import Severity
from lfitx._audit.finding import Finding
from lfitx._audit.naming import people
from lfitx._audit.questions.groups.record import GroupRate, RawGap
from lfitx._audit.questions.groups.sentences import chance_words, ratio_words, reading
from lfitx._audit.questions.stages.evidence import groups_found, of_stage
from lfitx._audit.questions.stages.record import StageRates, Stages
from lfitx._audit.report import Report
from lfitx._audit.wording import SEVERAL_TESTS, could_be_chance, magnitude
from lfitx._pages.wording import joined, p_text, percent
from lfitx._stats.raw_gaps import FOUR_FIFTHS
from lfitx._stats.shares import is_below


def findings(report: Report) -> Iterator[Finding]:
    """Tell each stage at which the groups differ, or else say that they do at none."""
    for name, found in report.each(Stages).items():
        worst = [(x, *own) for x in found.stages if (own := _worst(report, name, x))]
        notable = [each for each in worst if each[1] not in ("note", "untested")]
        alerts = [gap for _, severity, gap in notable if severity == "alert"]
        finding = partial(Finding, attribute=name)
        for stage, severity, gap in notable:
            said = _words(report, name, stage, severity, gap)
            first = bool(alerts) and gap is alerts[0]
            headline = f"{said} {_although(report, name, found, gap) * first}".strip()
            yield finding(
                severity=severity,
                headline=headline,
                more=f"The gap is {abs(gap.z):.1f} standard deviations, and an exact test gives "
                f"{p_text(gap.p_value)}.",
                brief=headline * (severity == "alert" or not alerts),
                group=gap.group,
                detail=stage,
            )
        cleared = not notable and report.verdict("stages", name) != "found"
        if cleared and (level := [x for x, severity, _ in worst if severity == "note"]):
            said = _level(name, level, everywhere=len(level) == len(found.stages))
            yield finding(severity="note", headline=said, brief=said, detail=found)


def _worst(report: Report, name: str, stage: StageRates) -> tuple[Severity, RawGap] | None:
    """Give a stage's most serious gap, with its standing."""
    own = [(report.standings[of_stage(name, stage, gap)], gap) for gap in stage.rates.raw_gaps]
    order = get_args(Severity)
    return min(own, key=lambda x: (order.index(x[0]), x[1].p_value, x[1].z), default=None)


def _words(report: Report, name: str, stage: StageRates, severity: Severity, gap: RawGap) -> str:
    rates = (
        f"{percent(gap.rate)} of the {people(report, name, gap.group)} who reach it pass, against "
        f"{percent(gap.reference_rate)} of {people(report, name, gap.reference)}"
    )
    where = f"the stage {stage.stage}"
    if severity == "unsure":
        return (
            f"Outcomes may differ at {where}: {rates}, {ratio_words(gap)}. That is below four "
            f"fifths, but {chance_words(gap)}."
        )
    if severity == "explanation":
        return f"There is a real but small gap at {where}: {rates}, {ratio_words(gap)}."
    said = f"Outcomes differ at {where}: {rates}"
    if gap.ratio is not None and is_below(gap.ratio, FOUR_FIFTHS):
        said += f", {ratio_words(gap)}."
    else:
        times = "more" if gap.adverse_ratio is None else f"{gap.adverse_ratio:.2f} times as"
        said += f". So they are refused {times} often."
    others = [people(report, name, x) for x in groups_found(report, name, stage) if x != gap.group]
    return said + f" A gap was also found there for {joined(others)}." * bool(others)


def _although(report: Report, name: str, found: Stages, gap: RawGap) -> str:
    """Say so if the total hides a stage's gap. A later stage is no remedy for those refused."""
    total = {line.group: line.rate or 0.0 for line in found.stages[-1].cumulative}
    who = people(report, name, gap.group)
    if total[gap.group] > total[gap.reference]:
        return f"That counts against this stage, although in total {who} are ahead."
    if report.verdict("gap", name, gap.group) != "found":
        return "That counts against this stage, although no such gap is confirmed in total."
    return ""


def _level(name: str, stages: list[StageRates], *, everywhere: bool) -> str:
    gaps = [gap for stage in stages for gap in stage.rates.raw_gaps if gap.decidable]
    alone = any(chance_words(gap) != could_be_chance() for gap in gaps)
    widest = max(max(-gap.low, gap.high) for gap in gaps)
    where = "any stage" if everywhere else joined((x.stage for x in stages), last="or")
    return (
        f"Outcomes do not clearly differ by {name} at {where}{f' {SEVERAL_TESTS}' * alone}. A gap "
        f"of up to {magnitude(widest, 'share')} points at one stage could have been missed."
    )


def stage_reading(report: Report, name: str, stage: StageRates, line: GroupRate) -> str:
    """Say how to read a group's line at one stage."""
    if line.group in groups_found(report, name, stage):
        return "gap found"
    return reading(report, None, line).replace("below 0.8", "below 0.8, unconfirmed")
