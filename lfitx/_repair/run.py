"""The ``repair`` function."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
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
from lfitx._core.source import source_of
from lfitx._core.splits import assign_folds
from lfitx._core.weights import share
from lfitx._learn.compact import DEFAULT_RULES, Compact
from lfitx._learn.learn import Columns
from lfitx._population.settings import Settings, one_column
from lfitx._program import Program
from lfitx._repair.alternative import choose, compare
from lfitx._repair.directions import named_directions
from lfitx._repair.figures import held_out_figures
from lfitx._repair.population import GOALS, RepairRows, population_of
from lfitx._repair.proxies import strong_proxies
from lfitx._repair.report import ChangedRule, FrontPoint, HeldOutFigures, RepairReport
from lfitx._repair.result import Repair
from lfitx._repair.search import MOST_FITS, Offer, RepairSearch
from lfitx._repair.sentences import verdict_sentence
from lfitx._stats.shares import Estimate

_FOLDS, _FOLDS_AGAINST = 5, 3
"""One fold is the test rows. Telling a change of a point in accuracy takes more of them."""

_FRONT_STEPS = 20
_COST_OF_ROOM = 0.015
"""The MCC that may be given up for a safer ratio, beside the best cut-off of the baseline."""


def repair(
    frame: pd.DataFrame,
    target: Hashable,
    *,
    protected: Columns,
    favorable: Any = None,
    min_ratio: float = 0.8,
    against: Hashable = None,
    against_favorable: Any = None,
    tolerance: float = 0.01,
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

    With ``against``, it asks instead whether the decisions in use have a less discriminatory
    alternative: a program that gives as many good outcomes, is about as accurate, and has a
    clearly higher ratio. A third of the rows is then set aside. The answer is in
    ``report.against``, and "not found" gives a warning.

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
    against : name, optional
        A column of the decisions in use. ``target`` must then be what really happened.
    against_favorable : value, list of values or threshold, optional
        The good decision in that column. By default, the one that goes with good outcomes.
    tolerance : float
        The accuracy that an alternative may lose. 0.01 is one point.
    goal : {"selection", "opportunity", "odds"}
        The rate to compare: how often a group gets the good outcome from the program, the same
        among its rows that really had it, or that and the same among the rows that did not.
    proxies : {"exclude", "allow"}
        Whether to leave out the columns that give a group away.
    person : name, optional
        A column of ids, if one person can have several rows. Those rows are set aside together.
    monotone : dict, optional
        "up" for a column in which a higher value must never cost the good outcome, "down" for the
        reverse, or "any". A numeric column that is not named keeps any direction that it clearly
        has in the search rows.
    max_rules, weight, ignore, keep, engine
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
    if isinstance(tolerance, bool) or not (isinstance(tolerance, Real) and 0 <= tolerance < 0.5):
        raise InputError(
            "tolerance is a share of the rows, from 0 to under 0.5, such as 0.01 for one point of "
            f"accuracy. Got {tolerance!r}."
        )
    min_ratio, tolerance, seed = float(min_ratio), float(tolerance), check_seed(random_state)
    learner = Compact(max_rules=check_count("max_rules", max_rules), engine=engine)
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
    source, frame = source_of(frame), as_frame(frame)
    named = named_directions(monotone, frame.columns)
    settings = settings.spelled(frame.columns, decided=False)
    if (in_use := _column_in_use(against, against_favorable, settings, frame)) is not None:
        settings = replace(settings, ignore=names_of([*settings.ignore, in_use]))
    rows = population_of(frame, settings, goal, in_use, against_favorable)
    folds = _FOLDS if in_use is None else _FOLDS_AGAINST
    held = assign_folds(rows.cells, folds, seed, rows.people) == 0
    training, test = rows.take(~held), rows.take(held)

    with track("Searching for a fair program", MOST_FITS + 1) as advance:
        free = _search(training, learner, named, ())
        cutoffs = free.unconstrained()
        usual = _choice(cutoffs, 0, ())
        advance(1)
        strong = list(strong_proxies(training, free.matcher, exclude=proxies == "exclude"))
        excluded = tuple(proxy.attribute for proxy in strong if proxy.excluded)
        search = _search(training, learner, named, excluded) if excluded else free
        if in_use is None:
            if any(c.attribute in excluded for body in usual.points for c in body):
                cutoffs = search.unconstrained()
            offers = search.offers(min_ratio, advance) + cutoffs
            chosen = _choice(offers, min_ratio, excluded, cutoffs)
        else:
            offers = search.alternatives(min_ratio, advance)
            chosen = choose(search, offers, min_ratio, tolerance, int(held.sum()))
    program, baseline = search.program(chosen), free.program(usual)

    matcher = search.matcher_of(test)
    figures = _tested(search, chosen, test, matcher)
    commoner = share(training.favored, training.table.weights.units) > 0.5
    read = {condition.attribute for rule in program.rules for condition in rule.body}
    report = RepairReport(
        target=rows.table.targets[0],
        favorable=rows.favorable,
        protected=settings.protected,
        goal=goal,
        notes=rows.notes or None,
        min_ratio=min_ratio,
        search_rows=int((~held).sum()),
        test_rows=int(held.sum()),
        random_state=seed,
        verdict=_verdict(chosen.ratio, figures.ratio, min_ratio),
        search_ratio=chosen.ratio,
        majority_accuracy=share(test.favored == commoner, test.table.weights.units),
        repaired=figures,
        baseline=_tested(free, usual, test, free.matcher_of(test)),
        front=tuple(_front(search, offers, chosen, test, matcher)),
        proxies=tuple(replace(proxy, used=proxy.attribute in read) for proxy in strong),
        changes=_changes(baseline, program),
        source=source,
        monotone=program.origin.monotone or {},
        lopsided=chosen.lopsided,
        against=None
        if in_use is None
        else compare(search, offers, chosen, test, tolerance, in_use),
    )
    if not report.succeeded:
        warn(verdict_sentence(report))
    unread = {*settings.protected, *settings.ignore}
    program = _noted(
        program, ignored=sorted({*unread, *excluded}), repaired_for=list(settings.protected)
    )
    return Repair(program, _noted(baseline, ignored=sorted(unread)), report)


def _column_in_use(
    against: Hashable, good: Any, settings: Settings, frame: pd.DataFrame
) -> str | None:
    if (name := one_column("against", against)) is None:
        if good is not None:
            raise InputError(
                "against_favorable (--against-favorable) names the good one of the decisions in "
                "use. Name their column with against= (--against)."
            )
        return None
    name = find_column(name, frame.columns)
    if name == settings.target:
        raise InputError(
            f"{name!r} cannot be both the target and the decisions in use, which would then be "
            "right by definition. The target must be what really happened, such as repayment."
        )
    for role in ("protected", "weight", "person", "keep"):
        if name in settings.columns(role):
            raise InputError(f"{name!r} holds the decisions in use, so it cannot be in {role}=.")
    return name


def _search(
    rows: RepairRows, learner: Compact, named: Mapping[str, str], excluded: tuple[str, ...]
) -> RepairSearch:
    table = rows.table
    features = tuple(name for name in table.features if name not in excluded)
    if not features:
        raise InputError(f"No column is left to learn from.{_left_out(excluded)}")
    return RepairSearch(replace(rows, table=replace(table, features=features)), learner, named)


def _choice(
    offers: list[Offer], min_ratio: float, excluded: tuple[str, ...], cutoffs: Sequence[Offer] = ()
) -> Offer:
    """Take the best that meets the ratio with room to spare, or else just, or else the nearest.

    ``cutoffs`` are the baseline's own. If one meets the ratio, room to spare must come cheaply.
    """
    if not offers:
        raise InputError(
            "No rule tells the good outcome from the bad, so the only program is one that gives "
            f"everyone the same answer.{_left_out(excluded)}"
        )
    simplest = [offer.mcc for offer in cutoffs if offer.ratio >= min_ratio]

    def rank(offer: Offer) -> tuple[float, ...]:
        spare = offer.meets(min_ratio)
        nearness = 1 if spare else offer.ratio if simplest else min(offer.ratio, min_ratio)
        return offer.ratio >= min_ratio, not offer.lopsided, spare, nearness, offer.mcc

    least = max(simplest, default=-1) - _COST_OF_ROOM
    return max((offer for offer in offers if offer.mcc >= least), key=rank)


def _tested(
    search: RepairSearch, offer: Offer, test: RepairRows, matcher: Matcher
) -> HeldOutFigures:
    return held_out_figures(search.selected(offer, matcher), test, len(search.votes(offer)))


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
        reaching = [
            offer for offer in offers if offer.ratio >= step / _FRONT_STEPS and not offer.lopsided
        ]
        best = max(reaching, key=lambda offer: (offer.mcc, offer.ratio), default=chosen)
        if all((best.ratio, best.mcc) != (other.ratio, other.mcc) for other in shown):
            shown.append(best)
    for offer in sorted(shown, key=lambda offer: offer.ratio):
        figures = _tested(search, offer, test, matcher)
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
