"""The tests at each stage, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence
from lfitx._audit.questions.groups.evidence import of_gap
from lfitx._audit.questions.groups.record import RawGap
from lfitx._audit.questions.stages.record import StageRates, Stages
from lfitx._audit.report import Report
from lfitx._population.groups import Group

_HANDFUL = 10


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each gap at each stage, or say that a stage has none."""
    for name, found in report.each(Stages).items():
        for stage in found.stages:
            yield from (of_stage(name, stage, gap) for gap in stage.rates.raw_gaps)
            if not stage.rates.raw_gaps:
                yield Evidence("stages", name, None, None, ("only_one_group_reaches_a_stage",))


def of_stage(name: str, stage: StageRates, gap: RawGap) -> Evidence:
    """Say whether chance explains one gap, and whether it is large."""
    found = of_gap(name, stage.rates, gap, "stages")
    rows = next(line.rows for line in stage.rates.groups if line.group == gap.group)
    if found.shows == TOO_FEW and rows < _HANDFUL:
        return found._replace(shows=("only_a_handful_reach_a_stage",))
    return found


def groups_found(report: Report, name: str, stage: StageRates) -> list[Group]:
    """Give the groups for which the conclusions rest on a gap at this stage."""
    standings = ((x, report.standings[of_stage(name, stage, x)]) for x in stage.rates.raw_gaps)
    return list(dict.fromkeys(gap.group for gap, standing in standings if standing == "alert"))
