"""Records of the regression on the auditor's controls."""

from typing import Literal

from lfitx._core.records import record

ModelName = Literal["logistic", "least squares", "least squares of the logarithm"]


@record
class TermEstimate:
    """A number's coefficient is for one of its units, and a category's is ``against`` another.

    In a logistic regression it is the logarithm of an odds ratio. ``reason`` says why a term has
    no figures.
    """

    term: str
    estimate: float | None = None
    error: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    against: str | None = None
    reason: str | None = None


@record
class RegressionFit:
    """``fit`` is R squared, or for a logistic regression McFadden's. It is None if none was fitted.

    ``coded`` names the columns of numbers that entered as categories. ``set_aside`` counts the rows
    that take no part, as everyone who shares a category with them has the same outcome. ``hidden``
    counts the terms that were fitted but are not listed, as they stand for too few people.
    """

    model: ModelName
    errors: Literal["classical", "robust", "clustered by person"]
    rows: int
    freedom: int
    fit: float | None
    set_aside: int
    coded: tuple[str, ...]
    groups: tuple[TermEstimate, ...]
    controls: tuple[TermEstimate, ...]
    hidden: int


@record
class WholeRegression:
    regression: RegressionFit
