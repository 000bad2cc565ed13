"""Hide how a few people fare at each stage."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lfitx._audit.evidence import Evidence
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import recount, shown_rates
from lfitx._audit.questions.groups.hide import rates_shown, recounted
from lfitx._audit.questions.groups.record import Rates, RawGap
from lfitx._audit.questions.stages.compute import answer
from lfitx._audit.questions.stages.evidence import of_stage
from lfitx._audit.questions.stages.record import StageRates, Stages


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's stages as they are shown."""
    again = dict(answer(fewer)) if (fewer := recount(inquiry)) else {}
    for name, found in inquiry.report.each(Stages).items():
        shows, stages = partial(shown_rates(inquiry).shows, name), found.stages
        if again:
            stages = tuple(map(partial(_recounted, name), stages, again[name].stages))
        yield name, Stages(stages=tuple(_stage(stage, shows) for stage in stages))


def _recounted(name: str, whole: StageRates, new: StageRates) -> StageRates:
    def evidence(rates: Rates, gap: RawGap) -> Evidence:
        return of_stage(name, replace(whole, rates=rates), gap)

    return replace(new, rates=recounted(whole.rates, new.rates, evidence))


def _stage(stage: StageRates, shows: Callable[..., bool]) -> StageRates:
    """A hidden group has no line, as the rows of a stage are those that passed the last."""
    rates = rates_shown(stage.rates, shows)
    rates = replace(rates, groups=tuple(x for x in rates.groups if shows(x.group)))
    cumulative = tuple(x for x in stage.cumulative if shows(x.group))
    return replace(stage, rates=rates, cumulative=cumulative)
