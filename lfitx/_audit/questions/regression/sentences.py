"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.questions.regression.record import RegressionFit, TermEstimate, WholeRegression
from lfitx._audit.report import Report
from lfitx._pages.wording import count, joined, plural
from lfitx._stats.regression import as_ratio

_ERRORS = {
    "classical": "The standard errors are the model's own.",
    "robust": "The standard errors are robust ones (HC1).",
    "clustered by person": "The standard errors are clustered by person.",
}


def findings(report: Report) -> Iterator[Finding]:
    for name, found in report.each(WholeRegression).items():
        fit = found.regression
        headline, *more = _sentences(report.target, name, fit)
        yield Finding(
            severity="note", headline=headline, more=" ".join(more), attribute=name, detail=fit
        )


def odds_ratios(line: TermEstimate) -> list[float | None]:
    """Give a logistic term's odds ratio and the ends of its interval."""
    logs = line.estimate, line.low, line.high
    return [None if x is None else as_ratio(x) for x in logs]


def digits(number: float | None) -> str:
    """Write a figure of a regression to four digits, and a large one whole."""
    if number is None:
        return ""
    return f"{number:,.0f}" if 1_000 <= abs(number) < 1e12 else f"{number:#.4g}"


def _sentences(target: str, name: str, fit: RegressionFit) -> Iterator[str]:
    model = {
        "logistic": f"The logistic regression of the favorable outcome on {name} and the controls",
        "least squares": f"The regression of {target} on {name} and the controls",
        "least squares of the logarithm": (
            f"The regression of the logarithm of {target} on {name} and the controls"
        ),
    }[fit.model]
    if fit.fit is None:
        reason = next((x.reason for x in fit.groups), "there is only one group")
        yield f"{model} cannot be fitted: {reason}."
        return
    measure = "McFadden's R²" if fit.model == "logistic" else "R²"
    yield f"{model} has {fit.rows:,} rows, and its {measure} is {fit.fit:.3f}."
    yield f"It has {count(fit.freedom, 'degree', 'degrees')} of freedom left."
    yield _ERRORS[fit.errors]
    if fit.coded:
        yield f"The numbers in {joined(fit.coded)} enter as categories, as no line fits them."
    if fit.set_aside:
        yield (
            f"It leaves out {count(fit.set_aside, 'row', 'rows')} from categories in which "
            "everyone has the same outcome."
        )
    if fit.hidden:
        yield (
            f"{count(fit.hidden, 'category', 'categories')} of few people "
            f"{plural(fit.hidden, 'is', 'are')} held equal too, but not listed."
        )
