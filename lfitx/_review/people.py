"""List the people, most urgent first, and set each beside their comparators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._audit.inquiry import Inquiry
from lfitx._core.cells import Flags
from lfitx._core.checks import spare_name
from lfitx._core.table import Column
from lfitx._population.population import Population
from lfitx._review.chances import chances
from lfitx._review.comparators import MOST_COMPARATORS, Rows, find_comparators
from lfitx._review.harm import Harm, better, find_harms, is_pass_mark
from lfitx._review.shortfalls import Expectation, expectations

_LEAST_SHORTFALL = 1e-6  # As a share of the amount. Anything less is the fit's rounding.


@dataclass(frozen=True)
class Listing:
    """One harm's ``listed`` rows, with a line of ``comparators`` for each.

    ``figures`` holds the columns that :func:`figure_names` names, for both groups, by position.
    """

    harm: Harm
    figures: pd.DataFrame
    listed: Rows
    comparators: Rows
    regression: Expectation | None


def figure_names(population: Population) -> list[str]:
    """Name the figures of each person. The last says how urgent their file is."""
    if population.amounts is None:
        return ["expected", "chance"]
    return ["expected", "expected_low", "expected_high", "shortfall"]


def find_listings(inquiry: Inquiry) -> list[Listing]:
    """Give a listing for each group that fares worse."""
    population, harms = inquiry.population, find_harms(inquiry)
    if population.amounts is None:
        return [_listing(population, harm, None) for harm in harms]
    fits = zip(harms, expectations(inquiry, harms), strict=True)
    return [_listing(population, harm, regression) for harm, regression in fits]


def _listing(population: Population, harm: Harm, regression: Expectation | None) -> Listing:
    """Choose the group's people: those refused where it fares worse, or those who fall short."""
    sign = better(population)
    if regression is None or population.amounts is None:
        figures = chances(population, harm).sort_index()
        rows = figures.index.to_numpy()
        chosen = ~population.favored[rows] & (figures["chance"].to_numpy() > 0)
    else:
        rows, expected = regression.amounts.index.to_numpy(), regression.amounts["expected"]
        shortfalls = sign * (expected.to_numpy() - population.amounts[rows])
        figures = regression.amounts.assign(shortfall=shortfalls)
        chosen = falls_short(figures)
        if sign * regression.gap >= 0:  # The group fares worse in a part of the table alone.
            chosen &= harm.losses[harm.parts[rows]] > 0
        if is_pass_mark(population):
            chosen &= ~population.favored[rows]
    listed = rows[chosen & (population.groups[harm.attribute].codes[rows] == harm.group)]
    comparators = find_comparators(population, harm, figures["expected"], listed)
    return Listing(harm, figures, listed, comparators, regression)


def falls_short(figures: pd.DataFrame) -> Flags:
    """Flag those whose amount is worse than expected."""
    return np.array(figures["shortfall"] > _LEAST_SHORTFALL * figures["expected"].abs())


def row_numbers(population: Population) -> NDArray[np.int64]:
    """Number the rows from 1, as they stood in the user's table."""
    return population.frame.index.to_numpy() + 1


def ids_of(population: Population, name: str | None) -> NDArray[Any]:
    """Give each row's id. Without a column of ids that is its number, and for a blank "row 7"."""
    numbers = row_numbers(population)
    if name is None:
        return numbers
    ids = cells_of(population.table[name])
    blank = pd.isna(ids)
    ids[blank] = [f"row {number}" for number in numbers[blank]]
    return ids


def cells_of(column: Column) -> NDArray[np.object_]:
    """Give a column's cells as plain values."""
    return np.array(column.values, dtype=object)[column.codes]


def people_tables(
    population: Population, listings: list[Listing], ids: NDArray[Any]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give a line for each listed person, and then the same with their comparators under each.

    Someone in two disfavored groups is listed once, under the group that costs them more.
    """
    figures = figure_names(population)
    names = ["row", "id", "attribute", "group", "outcome", *figures, "rule"]
    parts = [_lines(population, each, ids) for each in listings]
    empty = pd.DataFrame(columns=["listing", "of", "place", "position", *names])
    lines = pd.concat([x.assign(listing=n) for n, x in enumerate(parts)]) if parts else empty
    own = lines[lines["place"] == 0].sort_values([figures[-1], "row"], ascending=[False, True])
    own = own.drop_duplicates("of").reset_index(drop=True)
    lines = lines.merge(own[["listing", "of"]].reset_index(names="rank"))
    lines = lines.sort_values(["rank", "place"]).reset_index(drop=True).infer_objects()

    others = lines[lines["place"] > 0]
    comparators: list[tuple[Any, ...]] = [()] * len(own)
    for rank, each in zip(others["rank"].tolist(), others["id"].tolist(), strict=True):
        comparators[rank] += (each,)
    people = own[names].infer_objects().assign(comparators=pd.Series(comparators, dtype=object))

    beside = lines[["row", "id", "attribute", "group", "outcome", "expected", figures[-1]]].copy()
    beside.loc[lines["place"] > 0, figures[-1]] = np.nan
    beside.insert(0, "role", np.where(lines["place"] > 0, "comparator", "listed"))
    beside.insert(0, "file", people["id"].to_numpy()[lines["rank"].to_numpy(np.intp)])
    held = (x for each in listings for x in population.held_equal(each.harm.attribute))
    positions = lines["position"].to_numpy(np.intp)
    columns = {
        spare_name(name, beside.columns): cells_of(population.table[name])[positions]
        for name in dict.fromkeys(map(str, held))
    }
    return people, pd.concat([beside, pd.DataFrame(columns)], axis=1).infer_objects()


def _lines(population: Population, listing: Listing, ids: NDArray[Any]) -> pd.DataFrame:
    """Give a line for each listed person, at ``place`` 0, and for each of their comparators."""
    harm, groups = listing.harm, population.groups[listing.harm.attribute]
    grid = np.column_stack([listing.listed, listing.comparators]).reshape(-1, MOST_COMPARATORS + 1)
    of, place = (grid >= 0).nonzero()
    rows = grid[of, place]
    rules = [*harm.rules, None]
    columns = {
        "of": listing.listed[of],
        "place": place,
        "position": rows,
        "row": row_numbers(population)[rows],
        "id": ids[rows],
        "attribute": harm.attribute,
        "group": np.array(groups.labels, dtype=object)[groups.codes[rows]],
        "outcome": cells_of(population.table[population.target])[rows],
        "rule": np.array(rules, dtype=object)[harm.parts[rows]],
    }
    return pd.DataFrame(columns | dict(listing.figures.loc[rows].reset_index(drop=True).items()))
