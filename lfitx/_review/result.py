"""What ``review`` returns."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lfitx._core.errors import InputError, warn
from lfitx._core.files import PathLike, write_files
from lfitx._core.text import printable
from lfitx._pages.page import framed
from lfitx._pages.wording import count
from lfitx._review.files import Overview, page, sheets
from lfitx._review.plan import Payroll, RaisePlan, check_limits, plan_raises


@dataclass(frozen=True, repr=False, eq=False)
class Review:
    """Whom an audit's findings bear on. Get it from :func:`lfitx.review`.

    Its tables and files name people. What it prints, and shows in a notebook, names nobody.

    Attributes
    ----------
    people : DataFrame
        The most urgent first: ``row`` (from 1), ``id``, ``attribute``, ``group``, ``outcome``,
        ``expected``, the bias ``rule`` that they meet, and the ids of up to three ``comparators``.
        For a decision, ``expected`` is their chance of the good outcome in the reference group,
        and ``chance`` is the chance that their group made the difference. For an amount it is
        what they would get there, with a 95% range from ``expected_low`` to ``expected_high``, and
        ``shortfall`` is how much worse their own is.
    comparators : DataFrame
        Each listed person and then their comparators, with the columns that were held equal.
        ``file`` is the listed person's id.
    conclusions : DataFrame
        The audit's conclusions, as ``Audit.table("conclusions")`` gives them.
    """

    people: pd.DataFrame
    comparators: pd.DataFrame
    conclusions: pd.DataFrame
    _summary: Overview
    _payroll: Payroll | None

    def __repr__(self) -> str:
        listed = count(len(self.people), "person", "people")
        return printable(f"<Review of {self._summary.target}; {listed} listed>")

    def __str__(self) -> str:
        cautions = (f"Caution: {text}" for text in self._summary.cautions)
        return "\n".join(map(printable, (*self._summary.sentences, *cautions)))

    def _repr_html_(self) -> str:
        # A notebook keeps what it shows, and is often shared, so this page leaves the people out.
        return framed("Review", page(self._summary, None, None, self._plan(None, None)))

    def plan(self, cap: float | None = None, budget: float | None = None) -> RaisePlan:
        """Plan the raises that close the adjusted gap, with their cost and the gap that is left.

        Everyone listed gets the same share of their shortfall, and nobody's pay is cut. This is
        arithmetic: raises that go by group may need legal advice.

        Parameters
        ----------
        cap : float, optional
            The largest raise, as a share of the person's pay: 0.1 is a tenth.
        budget : float, optional
            The most that all the raises may cost, in the units of the pay.
        """
        check_limits(cap, budget)
        if self._payroll is None:
            raise InputError(
                "A plan of raises, and so a cap or a budget, needs an amount of which more is "
                f"better, such as pay. {self._summary.target!r} is not one."
            )
        return plan_raises(self._payroll, cap, budget)

    def raises(self, cap: float | None = None, budget: float | None = None) -> pd.DataFrame:
        """Give the ``row``, ``id``, ``pay`` and ``raise`` of each person in :meth:`plan`.

        If the cap or the budget cannot close the gap, a warning says how far the raises get.
        """
        if not (plan := self.plan(cap, budget)).closed:
            warn(" ".join(plan.sentences))
        return plan.raises

    def save(
        self, folder: PathLike, *, cap: float | None = None, budget: float | None = None
    ) -> None:
        """Write review.xlsx and review.html, which only their owner may read.

        For pay they hold the plan of raises too, within ``cap`` and ``budget``.
        """
        contents = self._summary, self.people, self.comparators, self._plan(cap, budget)
        html, xlsx = (Path(folder, name) for name in ("review.html", "review.xlsx"))
        write_files({html: page(*contents), xlsx: sheets(*contents)}, private=True)

    def _plan(self, cap: float | None, budget: float | None) -> RaisePlan | None:
        """Give the plan if there is a gap to close, or if the user's limits ask for one."""
        wanted = (self._payroll and self._payroll.gaps) or (cap, budget) != (None, None)
        return self.plan(cap, budget) if wanted else None
