"""What a review says. No sentence names a person."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from lfitx._audit import naming
from lfitx._audit.inquiry import Inquiry
from lfitx._audit.report import Report
from lfitx._pages.wording import count, joined
from lfitx._review.harm import better, is_pass_mark
from lfitx._review.people import Listing, falls_short
from lfitx._review.plan import gap_text, money

_FIRST = 100
_MOST_NAMED = 100


def findings(inquiry: Inquiry, listings: Sequence[Listing], people: pd.DataFrame) -> Iterator[str]:
    """Say how many are listed, and then what the audit found about each attribute."""
    if len(people):
        yield _headline(inquiry, people)
    for name in inquiry.report.protected:
        own = [each for each in listings if each.harm.attribute == name and len(each.listed)]
        for listing in own:
            yield from _of_listing(inquiry, listing)
        if not own:
            yield _nobody(inquiry.report, name)
    if twice := sum(len(each.listed) for each in listings) - len(people):
        yield f"Someone in two of these groups is listed once, which makes {twice:,} fewer."
    if len(people) and inquiry.population.amounts is None:
        chances = people["chance"]
        said = f"By their chances, the group made the difference for about {chances.sum():,.0f}"
        first = f", and for {chances[:_FIRST].sum():.0f} of the first {_FIRST}"
        yield f"{said} of those listed{first * (len(people) > 1.2 * _FIRST)}."


def _headline(inquiry: Inquiry, people: pd.DataFrame) -> str:
    population, listed = inquiry.population, count(len(people), "person", "people")
    if population.amounts is None:
        return f"The review lists {listed} whose group may have cost them the good outcome."
    side = "below" if better(population) > 0 else "above"
    missed = "who missed the good outcome, and " * is_pass_mark(population)
    return (
        f"The review lists {listed} {missed}whose {population.target} is {side} what is expected."
    )


def _of_listing(inquiry: Inquiry, listing: Listing) -> Iterator[str]:
    harm, population = listing.harm, inquiry.population
    labels, way = (
        population.groups[harm.attribute].labels,
        "less" if better(population) > 0 else "more",
    )
    ours, theirs = (
        naming.people(inquiry.report, harm.attribute, labels[code])
        for code in (harm.group, harm.reference)
    )
    if (regression := listing.regression) and better(population) * regression.gap < 0:
        size = gap_text(regression.gap, logs=regression.logs)
        yield (
            f"By a regression that holds the other columns equal, {ours} get {size} {way} than "
            f"{theirs}, and {len(listing.listed):,} of them are listed."
        )
        codes = population.groups[harm.attribute].codes[listing.figures.index]
        if share := round(100 * falls_short(listing.figures)[codes == harm.reference].mean()):
            yield (
                f"Among {theirs}, {share}% also get {way} than expected, so one person's shortfall "
                "proves nothing."
            )
        return
    places = [f"Where {rule}" for rule in harm.rules]
    places.append("Elsewhere" if harm.rules else "Overall")
    for part, (place, loss) in enumerate(zip(places, harm.losses.tolist(), strict=True)):
        listed = int((harm.parts[listing.listed] == part).sum())
        if not loss:
            if part == len(harm.rules):
                yield f"Elsewhere the audit confirms no loss for {ours}, so none is listed there."
        elif regression:
            yield (
                f"{place}, {ours} get {money(loss)} {way} in {population.target} than "
                f"{theirs} who are like them, and {listed:,} of them are listed."
            )
        else:
            yield (
                f"{place}, {ours} get the good outcome {100 * loss:.1f} points less often than "
                f"comparable {theirs}, and {listed:,} of them are listed."
            )


def _nobody(report: Report, name: str) -> str:
    """Say why nobody is listed for an attribute, and what the audit found all the same."""
    verdict, nobody = report.verdict("direct", name), f"so nobody is listed for {name}."
    if verdict == "found":
        return (
            f"The audit finds that {name} matters, but confirms no group that fares worse than the "
            f"reference, {nobody} Read the audit, and name the group that fares better as the "
            "reference (--reference)."
        )
    if verdict == "untested":
        said = (
            f"The audit could not settle whether {name} matters with the other columns held equal, "
            f"{nobody} That clears nobody: `lfitx audit` gives the reason."
        )
    else:
        said = f"The audit finds no effect of {name} with the other columns held equal, {nobody}"
    others = {"gap": "overall", "strata": "within the strata", "stages": "at a stage"}
    if found := [text for each, text in others.items() if report.verdict(each, name) == "found"]:
        said += f" Outcomes do differ by {name} {joined(found)}, as `lfitx audit` shows."
    settings = report.run.settings
    if report.verdict("strata", name) == "found" and settings.get("controls") is None:
        strata = ",".join(settings["by"])
        said += f" To review with only the strata held equal, add --controls {shlex.quote(strata)}."
    elif report.verdict("gap", name) == "found" and settings.get("controls") is None:
        said += (
            " A column that is held equal may itself be unfair. Name the fair ones with --controls."
        )
    if report.verdict("stages", name) == "found":
        said += " To review one stage, make it the target."
    return said


def notes(inquiry: Inquiry, ids: NDArray[Any]) -> Iterator[str]:
    """Say what was held equal, and what was assumed about the table."""
    population = inquiry.population
    held = dict.fromkeys(str(x) for name in population.groups for x in population.held_equal(name))
    yield f"Held equal: {joined(held, _MOST_NAMED) or 'no column'}."
    if population.amounts is None:
        yield f"The good outcome is {population.target} = {population.favorable}."
    if not pd.Index(ids).is_unique:
        yield "Some rows share an id. Each is a file of its own, so go by the row's number too."
    yield from population.notes
