"""Audit each stage as if its pool were the whole table. The stages share one level."""

from dataclasses import replace

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.groups.compute import outcome_rates
from lfitx._audit.questions.groups.raw_gaps import tested
from lfitx._audit.questions.stages.record import Cumulative, StageRates, Stages
from lfitx._population.funnel import Stage
from lfitx._population.groups import Groups
from lfitx._population.judging import judge


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's stages, if the user named any."""
    if stages := inquiry.population.stages:
        for name, groups in inquiry.population.groups.items():
            yield name, Stages(stages=tuple(_stage(inquiry, groups, stage) for stage in stages))


def _stage(inquiry: Inquiry, groups: Groups, stage: Stage) -> StageRates:
    population, (rows,) = inquiry.population, stage.pool.nonzero()
    here = replace(population.outcomes, favored=stage.passed, known=stage.decided).take(rows)
    # A group that a stage has thinned out must not drop under min_share, and so out of sight.
    pool = judge(groups.take(rows), replace(here, min_share=0))
    aside = zip(groups.not_judged, pool.not_judged, strict=True)
    pool = replace(pool, not_judged=tuple(x if x == "under min_share" else y for x, y in aside))
    rates = tested(inquiry.report, groups.names, outcome_rates(pool, here), len(population.stages))

    through = stage.passed | stage.skipped
    so_far = replace(population.outcomes, favored=through, known=through | stage.out)
    cumulative = tuple(
        Cumulative(group=line.group, rate=line.favorable_rate, ratio=line.impact_ratio)
        for line in outcome_rates(judge(groups, so_far), so_far).groups
    )
    return StageRates(stage=stage.name, passing=stage.passing, rates=rates, cumulative=cumulative)
