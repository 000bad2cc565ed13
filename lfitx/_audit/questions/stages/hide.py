"""Hide how a few people fare at each stage."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.privacy.shown import shown_rates
from lfitx._audit.questions.groups.hide import rates_shown
from lfitx._audit.questions.stages.record import StageRates, Stages


def hide(inquiry: Inquiry) -> Answers:
    """Give each attribute's stages as they are shown."""
    for name, found in inquiry.report.each(Stages).items():
        shows = partial(shown_rates(inquiry).shows, name)
        yield name, Stages(stages=tuple(_stage(stage, shows) for stage in found.stages))


def _stage(stage: StageRates, shows: Callable[..., bool]) -> StageRates:
    """A hidden group has no line, as the rows of a stage are those that passed the last."""
    rates = rates_shown(stage.rates, shows)
    rates = replace(rates, groups=tuple(x for x in rates.groups if shows(x.group)))
    cumulative = tuple(x for x in stage.cumulative if shows(x.group))
    return replace(stage, rates=rates, cumulative=cumulative)
