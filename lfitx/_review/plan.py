"""A plan of raises that closes the adjusted gaps, in proportion to each person's shortfall.

A regression's coefficient is linear in the amounts, so what a plan leaves of a gap is exact.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from lfitx._core.cells import Floats
from lfitx._core.errors import InputError
from lfitx._core.text import printable
from lfitx._pages.wording import count, percent

_MOST_ROUNDS = 100
_SETTLED = 1e-9


@dataclass(frozen=True)
class PayGap:
    """One group's adjusted ``gap``, which is below zero, with a number for each listed person.

    ``shortfalls`` are on the regression's scale, and ``influence`` says how far a raise of 1 on
    that scale moves the gap. ``subject`` names the group in a sentence.
    """

    attribute: str
    group: object
    subject: str
    gap: float
    shortfalls: Floats
    influence: Floats


@dataclass(frozen=True)
class Payroll:
    """``people`` has the ``row``, ``id`` and ``pay`` of the listed, and ``jobs`` has their jobs.

    ``totals`` is everyone's pay by job, and ``job`` names the column that gives it.
    """

    people: pd.DataFrame
    jobs: pd.Series
    totals: pd.Series
    job: str | None
    logs: bool
    gaps: tuple[PayGap, ...]


@dataclass(frozen=True, repr=False)
class RaisePlan:
    """Who gets what raise. Get it from :meth:`Review.plan`, and print it for its sentences.

    Attributes
    ----------
    raises : DataFrame
        The ``row``, ``id``, ``pay`` and ``raise`` of each person who gets one, largest first.
    cost : float
        The sum of the raises, in the units of the pay.
    by_job : DataFrame
        For each ``job``: the ``people`` who get a raise, the ``cost``, and that as a ``share`` of
        the job's pay.
    job : str or None
        The column that gives the job: that of ``by``, or else the held category that best fits.
    gaps : DataFrame
        For each ``attribute`` and ``group``: the ``share`` of each shortfall that is made up, and
        the adjusted gap ``before`` and ``after``. If all pay is above zero they are in logarithms.
    closed : bool
        Whether the raises close every gap.
    sentences : tuple of str
        What the plan costs and achieves.
    """

    raises: pd.DataFrame
    cost: float
    by_job: pd.DataFrame
    job: str | None
    gaps: pd.DataFrame
    closed: bool
    sentences: tuple[str, ...]

    def __repr__(self) -> str:
        raises = count(len(self.raises), "raise", "raises")
        return f"<RaisePlan: {raises} that cost {money(self.cost)}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, self.sentences))


def check_limits(cap: object, budget: object) -> None:
    """Refuse a cap or a budget that makes no sense."""
    if cap is not None and not _between(cap, 0, 1):
        raise InputError(
            f"cap must be a share of a person's pay from 0 to 1, such as 0.1 for 10%, got {cap!r}."
        )
    if budget is not None and not _between(budget, 0, math.inf):
        raise InputError(
            f"budget must be an amount of 0 or more, in the units of the pay, got {budget!r}."
        )


def _between(value: object, low: float, high: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and low <= float(value) <= high


def plan_raises(payroll: Payroll, cap: float | None, budget: float | None) -> RaisePlan:
    """Give each group's people one share of their shortfalls: the least that closes its gap."""
    pay, gaps = payroll.people["pay"].to_numpy(), payroll.gaps

    def raised(shares: Floats) -> Floats:
        # Someone in two such groups gets the larger of the two raises.
        steps = np.max([0 * pay, *(x * g.shortfalls for x, g in zip(shares, gaps, strict=True))], 0)
        raises = pay * np.expm1(steps) if payroll.logs else steps
        return raises if cap is None else np.minimum(raises, cap * np.abs(pay))

    def left(raises: Floats) -> Floats:
        steps = np.log1p(raises / pay) if payroll.logs else raises
        return np.array([each.gap + each.influence @ steps for each in gaps])

    shares = np.zeros(len(gaps))
    for _ in range(_MOST_ROUNDS):  # One group's raises move the others' gaps a little.
        earlier = shares.copy()
        for at, own in enumerate(np.eye(len(gaps))):
            rest = shares * (1 - own)
            shares[at] = _reaching(lambda x: left(raised(rest + x * own))[at])  # noqa: B023
        if np.allclose(shares, earlier, 0, _SETTLED):
            break
    before, limit = np.array([each.gap for each in gaps]), None
    if (left(raised(shares)) < 1e-6 * before).any():
        capped = cap is not None and (raised(shares) >= cap * np.abs(pay)).any()
        limit = f"A cap of {100 * (cap or 0):g}%" if capped else "Making up every shortfall"
    if budget is not None and raised(shares).sum() > budget:
        shares *= max(_reaching(lambda x: raised(x * shares).sum() - budget) - _SETTLED, 0)
        limit = f"A budget of {money(budget)}"
    raises = _rounded_down(raised(shares), pay)
    table = pd.DataFrame(
        {
            "attribute": [each.attribute for each in gaps],
            "group": [each.group for each in gaps],
            "share": shares,
            "before": before,
            "after": left(raises),
        }
    )
    given = payroll.people.assign(**{"raise": raises})[raises > 0]
    return RaisePlan(
        raises=given.sort_values("raise", ascending=False, kind="stable").reset_index(drop=True),
        cost=float(raises.sum()),
        by_job=_by_job(payroll, given["raise"]),
        job=payroll.job,
        gaps=table,
        closed=limit is None,
        sentences=_sentences(payroll, given, table, cap, limit),
    )


def _reaching(excess: Callable[[float], float]) -> float:
    """Give the share from 0 to 1 at which a rising figure reaches zero, or else the nearer end."""
    if excess(0) >= 0:
        return 0.0
    return 1.0 if excess(1) <= 0 else float(brentq(excess, 0, 1))


def _rounded_down(raises: Floats, pay: Floats) -> Floats:
    """Round to cents, or finer for small amounts such as hourly pay, and never past a limit."""
    usual = float(np.abs(pay).mean()) if pay.any() else 1.0
    parts = 10.0 ** max(4 - math.floor(math.log10(usual)), 2)
    return np.minimum(np.floor(raises * parts) / parts, raises)


def _by_job(payroll: Payroll, raises: pd.Series) -> pd.DataFrame:
    own = raises.groupby(payroll.jobs[raises.index])
    jobs = pd.DataFrame({"people": own.size(), "cost": own.sum()})
    jobs["share"] = jobs["cost"] / payroll.totals[payroll.totals > 0].reindex(jobs.index)
    return jobs.sort_values("cost", ascending=False, kind="stable").rename_axis("job").reset_index()


def _sentences(
    payroll: Payroll, given: pd.DataFrame, gaps: pd.DataFrame, cap: float | None, limit: str | None
) -> tuple[str, ...]:
    if not payroll.gaps:
        return ("The audit found no overall gap against any group, so no raise is planned.",)
    said, cost, total = [], given["raise"].sum(), payroll.totals.sum()
    if limit is not None:
        said.append(f"{limit} cannot close {'the' if len(gaps) == 1 else 'every'} gap.")
    share = f", which is {cost / total:.2%} of all pay" if total > 0 else ""
    said.append(
        f"The plan gives {count(len(given), 'raise', 'raises')} at a cost of {money(cost)}{share}."
    )
    if len(given) and payroll.logs:
        largest = (given["raise"] / given["pay"]).max()
        said[-1] += f" The largest is {percent(largest)} of the person's pay."
    for each, made_up, left in zip(payroll.gaps, gaps["share"], gaps["after"], strict=True):
        before, after = (gap_text(x, logs=payroll.logs) for x in (each.gap, left))
        part = f"{made_up:.0%} of each shortfall" + " (in logarithms)" * payroll.logs
        part += " within the cap" * (cap is not None)
        if limit is None or left > 1e-3 * each.gap:
            effect = f"closes their adjusted gap of {before}"
        else:
            done = 1 - left / each.gap
            effect = f"takes their adjusted gap from {before} to {after}, {done:.0%} of the way"
        said.append(f"For {each.subject} it makes up {part}, which {effect}.")
    return tuple(said)


def gap_text(gap: float, *, logs: bool) -> str:
    """Write the size of a gap. One in logarithms becomes a percentage."""
    return percent(abs(math.expm1(gap))) if logs else money(abs(gap))


def money(amount: float) -> str:
    """Write an amount, whether a salary or an hourly wage."""
    return format(amount, ",.0f" if abs(amount) >= 1_000 else ".2f" if abs(amount) >= 1 else ".3g")
