"""The ``repair`` function."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, Literal

import pandas as pd

from lfitx._core.cells import as_frame
from lfitx._core.checks import check_choice, check_count, check_seed, names_of
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.matcher import Matcher
from lfitx._core.model import describe
from lfitx._core.names import find_column
from lfitx._core.progress import track
from lfitx._core.splits import assign_folds
from lfitx._core.weights import share
from lfitx._learn.compact import DEFAULT_RULES, Compact
from lfitx._learn.learn import Columns
from lfitx._population.settings import Settings
from lfitx._program import Program
from lfitx._repair.figures import held_out_figures
from lfitx._repair.population import GOALS, RepairRows, population_of
from lfitx._repair.proxies import strong_proxies
from lfitx._repair.report import ChangedRule, FrontPoint, RepairReport
from lfitx._repair.result import Repair
from lfitx._repair.search import MOST_FITS, Offer, RepairSearch
from lfitx._repair.sentences import verdict_sentence
from lfitx._stats.shares import Estimate

_FOLDS = 5
_FRONT_STEPS = 20


def repair(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    protected: Columns,
    favorable: Any = None,
    min_ratio: float = 0.8,
    goal: str = "selection",
    proxies: str = "exclude",
    monotone: Mapping[Any, str] | None = None,
    max_rules: int = DEFAULT_RULES,
    weight: Any = None,
    person: Hashable = None,
    ignore: Columns = (),
    keep: Columns = (),
    engine: str = "auto",
    random_state: int | None = 0,
) -> Repair:
    """Search for the most accurate short program that treats the groups about equally.

    The program never reads a protected column. A fifth of the rows is set aside first, and every
    reported figure comes from those. If the ratio is not met, there is a warning.

    Parameters
    ----------
    frame : DataFrame
        One row for each past case.
    target : name
        The column of outcomes.
    protected : name or list of names
        The column of groups. With several, each combination of their values is a group.
    favorable : value, list of values or threshold such as ">0.5"
        The good outcome. For a numeric score it is by default anything above the median.
    min_ratio : float above 0, at most 1
        The lowest group's rate must be at least this share of the highest group's.
    goal : {"selection", "opportunity", "odds"}
        The rate to compare: how often a group gets the good outcome from the program, the same
        among its rows that really had it, or that and the same among the rows that did not.
    proxies : {"exclude", "allow"}
        Whether to leave out the columns that give a group away.
    person : name, optional
        A column of ids, if one person can have several rows. Those rows are set aside together.
    monotone, max_rules, weight, ignore, keep, engine
        As in :func:`lfitx.learn`.
    random_state : int
        Picks the rows that are set aside.

    Returns
    -------
    Repair

    Examples
    --------
    >>> import lfitx
    >>> rows = lfitx.datasets.make_hiring(2000)[["gender", "education", "blind_score"]]
    >>> found = lfitx.repair(rows, "blind_score", protected="gender")
    >>> found.met, found.program.features
    (True, ('education',))
    """
    check_choice("goal", goal, tuple(GOALS))
    check_choice("proxies", proxies, ("exclude", "allow"))
    if isinstance(min_ratio, bool) or not (isinstance(min_ratio, Real) and 0 < min_ratio <= 1):
        raise InputError(f"min_ratio must be a number above 0 and at most 1, got {min_ratio!r}.")
    min_ratio, seed = float(min_ratio), check_seed(random_state)
    learner = Compact(
        max_rules=check_count("max_rules", max_rules), monotone=monotone, engine=engine
    )
    if len(targets := names_of(target)) != 1:
        raise InputError(f"target must name one column, got {listing(targets) or 'none'}.")
    settings = Settings(
        target=targets[0],
        protected=names_of(protected),
        favorable=favorable,
        weight=weight,
        person=None if person is None else str(person),
        ignore=names_of(ignore),
        keep=names_of(keep),
    )
    frame = as_frame(frame)
    settings = settings.spelled(frame.columns, decided=False)
    rows = population_of(frame, settings, goal)
    held = assign_folds(rows.cells, _FOLDS, seed, rows.people) == 0
    training, test = rows.take(~held), rows.take(held)

    with track("Searching for a fair program", MOST_FITS + 1) as advance:
        free = _search(training, learner, ())
        baseline = free.program(_choice(free.unconstrained(), 0, ()))
        advance(1)
        strong = list(strong_proxies(training, free.matcher, exclude=proxies == "exclude"))
        excluded = tuple(proxy.attribute for proxy in strong if proxy.excluded)
        search = _search(training, learner, excluded) if excluded else free
        offers = search.offers(min_ratio, advance)
    chosen = _choice(offers, min_ratio, excluded)
    program = search.program(chosen)

    matcher = Matcher(search.schema, search.schema.encode(test.table))
    figures = held_out_figures(program, test, matcher)
    usual = share(training.favored, training.table.weights.units) > 0.5
    read = {condition.attribute for rule in program.rules for condition in rule.body}
    report = RepairReport(
        target=rows.table.targets[0],
        favorable=rows.favorable,
        protected=settings.protected,
        goal=goal,
        min_ratio=min_ratio,
        search_rows=int((~held).sum()),
        test_rows=int(held.sum()),
        random_state=seed,
        verdict=_verdict(chosen.ratio, figures.ratio, min_ratio),
        search_ratio=chosen.ratio,
        majority_accuracy=share(test.favored == usual, test.table.weights.units),
        repaired=figures,
        baseline=held_out_figures(
            baseline, test, Matcher(free.schema, free.schema.encode(test.table))
        ),
        front=tuple(_front(search, offers, chosen, test, matcher)),
        proxies=tuple(replace(proxy, used=proxy.attribute in read) for proxy in strong),
        changes=_changes(baseline, program),
    )
    if report.verdict != "met":
        warn(verdict_sentence(report))
    unread = {*settings.protected, *settings.ignore}
    program = _noted(
        program, ignored=sorted({*unread, *excluded}), repaired_for=list(settings.protected)
    )
    return Repair(program, _noted(baseline, ignored=sorted(unread)), report)


def _search(rows: RepairRows, learner: Compact, excluded: tuple[str, ...]) -> RepairSearch:
    table = rows.table
    features = tuple(name for name in table.features if name not in excluded)
    if not features:
        raise InputError(f"No column is left to learn from.{_left_out(excluded)}")
    # A program is monotone in any column that it does not read.
    ways = {find_column(n, table.frame.columns): way for n, way in (learner.monotone or {}).items()}
    learner = replace(learner, monotone={n: way for n, way in ways.items() if n in features})
    return RepairSearch(replace(rows, table=replace(table, features=features)), learner)


def _choice(offers: list[Offer], min_ratio: float, excluded: tuple[str, ...]) -> Offer:
    """Take the best that meets the ratio with room to spare, or else just, or else the nearest."""
    if not offers:
        raise InputError(
            "No rule tells the good outcome from the bad, so the only program is one that gives "
            f"everyone the same answer.{_left_out(excluded)}"
        )
    return max(offers, key=lambda o: (o.meets(min_ratio), min(o.ratio, min_ratio), o.mcc))


def _left_out(excluded: tuple[str, ...]) -> str:
    advice = f" {listing(excluded)} gave the group away. proxies='allow' (--proxies) would use it."
    return advice if excluded else ""


def _verdict(
    searched: float, tested: Estimate, min_ratio: float
) -> Literal["met", "unconfirmed", "missed"]:
    if searched < min_ratio or tested.high < min_ratio:
        return "missed"
    return "met" if tested.value >= min_ratio else "unconfirmed"


def _front(
    search: RepairSearch, offers: list[Offer], chosen: Offer, test: RepairRows, matcher: Matcher
) -> Iterator[FrontPoint]:
    """Give the chosen program, and the most accurate one at each twentieth of the ratio."""
    shown = [chosen]
    for step in range(_FRONT_STEPS):
        reaching = [offer for offer in offers if offer.ratio >= step / _FRONT_STEPS]
        best = max(reaching, key=lambda offer: (offer.mcc, offer.ratio), default=chosen)
        if all((best.ratio, best.mcc) != (other.ratio, other.mcc) for other in shown):
            shown.append(best)
    for offer in sorted(shown, key=lambda offer: offer.ratio):
        figures = held_out_figures(search.program(offer), test, matcher)
        yield FrontPoint(
            search_ratio=offer.ratio,
            search_mcc=offer.mcc,
            ratio=figures.ratio.value,
            mcc=figures.mcc.value,
            accuracy=figures.accuracy.value,
            rules=figures.rules,
            chosen=offer is chosen,
        )


def _changes(baseline: Program, program: Program) -> tuple[ChangedRule, ...]:
    before, after = ({describe(p, r): r.vote for r in p.rules} for p in (baseline, program))
    return tuple(
        ChangedRule(rule=rule, before=before.get(rule, 0), after=after.get(rule, 0))
        for rule in after | before
        if before.get(rule) != after.get(rule)
    )


def _noted(program: Program, **details: Any) -> Program:
    return replace(program, origin=replace(program.origin, **details))
