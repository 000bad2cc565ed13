"""The ``review`` function."""

from collections.abc import Hashable
from inspect import signature
from typing import Any

import pandas as pd

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.conduct import answer
from lfitx._audit.findings import TABLES
from lfitx._audit.run import audit, inquire
from lfitx._core import cells
from lfitx._core.checks import names_of
from lfitx._core.errors import InputError
from lfitx._core.names import find_column, matches
from lfitx._core.source import source_of
from lfitx._learn.learn import Columns
from lfitx._population import headers
from lfitx._population.population import Population
from lfitx._population.settings import one_column
from lfitx._review import sentences
from lfitx._review.files import Overview
from lfitx._review.harm import better, is_pass_mark
from lfitx._review.payroll import payroll_of
from lfitx._review.people import find_listings, ids_of, people_tables
from lfitx._review.result import Review
from lfitx._stats.threads import one_thread

_PROGRAMS = ("summary", "rules")  # These questions learn programs, and conclude nothing.


def review(
    frame: pd.DataFrame,
    target: Hashable = None,
    *,
    protected: Columns,
    favorable: Any = None,
    controls: Columns = None,
    by: Columns = None,
    reference: Any = None,
    id: Hashable = None,
    **options: Any,
) -> Review:
    """List the people whom an audit's findings bear on, most urgent first.

    For decisions they are the refused members of a group that fares worse with all else equal.
    For amounts, such as pay, they are its members who get less than expected. If the audit finds
    no such group, nobody is listed.

    Parameters
    ----------
    frame, target, protected, controls, reference
        As in :func:`lfitx.audit`.
    favorable : value, list of values or threshold
        The good outcome. For an amount, ``"higher"`` or ``"lower"``. It may be left out only where
        the target's name says that it is pay.
    by : name or list of names, optional
        Strata, such as the job. Comparators come from the person's own, and a plan of raises
        gives its cost for each.
    id : name, optional
        The column by which you know each person or file. By default, the row's number from 1.
    **options
        Any other option of :func:`lfitx.audit`, apart from ``count``.

    Examples
    --------
    >>> import lfitx
    >>> loans = lfitx.datasets.make_loans()
    >>> found = lfitx.review(loans, "approved", protected="sex", favorable="yes")
    >>> found.people["rule"][0]
    'age > 50 and region = north'
    """
    if strange := sorted(options.keys() - signature(audit).parameters.keys()):
        hint = " Give that to the result's raises, plan or save." * (
            strange[0] in ("cap", "budget")
        )
        raise TypeError(f"review() got an unexpected keyword argument {strange[0]!r}.{hint}")
    if options.get("count") is not None:
        raise InputError(
            "A review lists single people, so it needs a row for each. It cannot take a table of "
            "counts (count=, --count)."
        )
    options |= {"target": target, "protected": protected, "controls": controls, "by": by}
    if (name := one_column("id", id)) is not None:
        name = _id_column(name, cells.as_frame(frame).columns, options)
        options["ignore"] = (*names_of(options.get("ignore")), name)
    inquiry = inquire(frame, favorable=favorable, reference=reference, **options)
    population = inquiry.population
    _check_direction(population)
    ids = ids_of(population, name)
    report = answer(inquiry, [each.name for each in QUESTIONS if each.name not in _PROGRAMS])
    pay = population.amounts is not None and better(population) > 0 and not is_pass_mark(population)
    with one_thread():
        listings = find_listings(inquiry)
        people, beside = people_tables(population, listings, ids)
        payroll = payroll_of(inquiry, listings, ids) if pay else None
    summary = Overview(
        target=population.target,
        source=source_of(frame),
        rows=report.rows,
        sentences=tuple(sentences.findings(inquiry, listings, people)),
        cautions=report.cautions,
        notes=tuple(sentences.notes(inquiry, ids)),
    )
    return Review(people, beside, TABLES["conclusions"](report), summary, payroll)


def _id_column(name: str, columns: pd.Index, options: dict[str, Any]) -> str:
    name = find_column(name, columns, "id column")
    for role in ("target", "protected", "controls", "by", "stages", "components", "keep"):
        if [name] in matches(names_of(options.get(role)), columns).values():
            raise InputError(
                f"Column {name!r} cannot be the id, as it is named in {role} too. The id only says "
                "whose file a row is, and takes no part in the review."
            )
    return name


def _check_direction(population: Population) -> None:
    """An audit can say "higher" and "lower", but a list of the harmed must know which is worse."""
    unsaid = population.amounts is not None and population.settings.favorable is None
    if unsaid and not headers.says(population.target, headers.PAY):
        raise InputError(
            f"Say which way {population.target!r} is good for a person, with favorable='higher' or "
            "favorable='lower' (--favorable higher)."
        )
