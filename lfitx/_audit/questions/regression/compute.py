"""Give every term of the regression on the controls, so that nobody needs to fit it again."""

from collections import Counter

import numpy as np

from lfitx._audit.effects.controls import Scale, regressions
from lfitx._audit.inquiry import Answers, Inquiry
from lfitx._audit.questions.regression.record import (
    ModelName,
    RegressionFit,
    TermEstimate,
    WholeRegression,
)
from lfitx._core.condition import value_text
from lfitx._stats.regression import Coefficient
from lfitx._stats.terms import ControlTerm

_Fitted = tuple[ControlTerm, Coefficient | None, int]

_MODELS: dict[Scale, ModelName] = {
    "share": "logistic",
    "amount": "least squares",
    "logarithm": "least squares of the logarithm",
}
_REPEATED = "the other terms add up to it"
_TOO_FEW = "the group is too small to show"


def answer(inquiry: Inquiry) -> Answers:
    """Give each attribute's regression: logistic for a decision, and least squares for amounts."""
    population = inquiry.population
    for name, own in regressions(inquiry).items():
        odds, groups = own.scale == "share", population.groups[name]
        found, labels = own.logistic if odds else own.linear, [*map(value_text, groups.labels)]
        # The term of a few people would give their outcomes away.
        fewest = population.settings.hide_below
        shown = own.sample.headcounts(own.groups, len(groups)) >= fewest
        listed = _listed(found.controls, fewest)
        classical = odds and not np.ptp(own.sample.weights)
        regression = RegressionFit(
            model=_MODELS[own.scale],
            errors="clustered by person"
            if own.sample.people is not None
            else ("classical" if classical else "robust"),
            rows=found.rows,
            freedom=found.freedom,
            fit=found.fit,
            set_aside=found.set_aside,
            coded=found.coded,
            groups=tuple(
                _line(f"{name} = {labels[k]}", labels[own.reference], x if shown[k] else _TOO_FEW)
                for k, x in found.coefficients.items()
            ),
            controls=tuple(
                _line(term.label, term.against, x or _REPEATED) for term, x, _ in listed
            ),
            hidden=len(found.controls) - len(listed),
        )
        yield name, WholeRegression(regression=regression)


def _listed(terms: list[_Fitted], fewest: int) -> list[_Fitted]:
    """Leave out the terms of a few people. If theirs would follow from the rest, drop one more."""
    listed, hidden = [x for x in terms if x[2] >= fewest], Counter[str | None]()
    for term, _, people in terms:
        hidden[term.column] += people * (people < fewest)
    for column in (x for x, people in hidden.items() if 0 < people < fewest):
        if own := [x for x in listed if x[0].column == column and x[0].against is not None]:
            listed.remove(min(own, key=lambda x: x[2]))
    return listed


def _line(term: str, against: str | None, found: Coefficient | str) -> TermEstimate:
    if isinstance(found, str):
        return TermEstimate(term=term, against=against, reason=found)
    return TermEstimate(
        term=term,
        estimate=found.value,
        error=found.error,
        low=found.low,
        high=found.high,
        p_value=found.p_value,
        against=against,
    )
