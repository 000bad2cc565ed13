"""Turn a choice of values into a raw row, or show that no row has them.

Where groups share a column, a row must lie near one centroid of each and inside the bins of that
column. Those are linear constraints, so a linear program finds the row or rules it out.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lfitx._reason.space import Cell, Space
from lfitx._schema import Clusters, cells
from lfitx._schema.cells import Value

Row = dict[str, Value]

_HAIR = 1e-6
"""A region that misses being real by less than this many standard deviations is left in doubt."""


class InDoubt(Exception):
    """The regions meet along an edge at most, where rounding decides."""


def real_row(space: Space, choice: Mapping[int, int]) -> Row | None:
    """Give a row in which each variable has its chosen value, or None if there is none."""
    row: Row = {}
    singles: dict[str, Cell] = {}
    near: list[tuple[Clusters, int]] = []
    empty: list[Clusters] = []
    for index, value in sorted(choice.items()):
        variable = space.variables[index]
        if not isinstance(variable, Clusters):
            singles[variable.name] = variable.cells[value]
            continue
        if value == len(variable.centroids):
            empty.append(variable)
            row = dict(zip(variable.members, variable.centroids[0], strict=True)) | row
        else:
            near.append((variable, value))
            row |= zip(variable.members, variable.centroids[value], strict=True)
    row |= {name: cell.value for name, cell in singles.items()}

    filled = {name for group, _ in near for name in group.members}
    if any(row[name] is None for name in filled):
        return None
    filled |= {name for name, cell in singles.items() if cell.value is not None}
    for group in empty:
        spare = [name for name in group.members if name in space.optional - filled]
        if not spare:
            return None
        row |= dict.fromkeys(spare)
    if not _fits(space, row, choice):
        moved = _inside(space, row, choice, singles, near)
        if moved is None:
            return None
        row = moved
    return {name: cells.plain(row[name]) for name in space.columns}


def as_table(row: Row) -> pd.DataFrame:
    """Make a table of one row."""
    return pd.DataFrame({name: [value] for name, value in row.items()}, index=[0])


def _fits(space: Space, row: Row, choice: Mapping[int, int]) -> bool:
    table = as_table(row)
    return all(
        attribute.encode(table)[0] == codes[choice[index]]
        for attribute, (index, codes) in space.readings.items()
        if index in space.linked or isinstance(attribute, Clusters)
    )


def _inside(
    space: Space,
    row: Row,
    choice: Mapping[int, int],
    singles: Mapping[str, Cell],
    near: list[tuple[Clusters, int]],
) -> Row | None:
    """Move the grouped numbers of a row as deep into all the chosen regions as they go."""
    from scipy.optimize import linprog

    scale_of = {n: s for group, _ in near for n, s in zip(group.members, group.scales, strict=True)}
    names = list(scale_of)
    scales = np.array(list(scale_of.values()))
    origin = np.array([float(row[name] or 0) for name in names])
    fixed = {name for name in names if name in singles and singles[name].span is None}

    # Each wall says: normal . step + depth <= offset, with steps in standard deviations.
    walls: list[tuple[Any, float]] = []
    for group, code in near:
        places = [names.index(name) for name in group.members]
        centres = (np.array(group.centroids) - origin[places]) / group.scales
        for rival in np.delete(centres, code, axis=0):
            normal = np.zeros(len(names))
            normal[places] = (rival - centres[code]) * scales[places] / group.scales
            length = np.linalg.norm(normal) or 1.0
            offset = (rival @ rival - centres[code] @ centres[code]) / 2
            walls.append((normal / length, offset / length))
    for place, name in enumerate(names):
        span = singles[name].span if name in singles else None
        for sign, edge in zip((-1, 1), span or (), strict=False):
            if math.isfinite(edge):
                normal = sign * np.eye(len(names))[place]
                walls.append((normal, sign * (edge - origin[place]) / scales[place]))
    solved = linprog(
        [0.0] * len(names) + [-1.0],
        A_ub=np.array([[*normal, 1.0] for normal, _ in walls]).reshape(-1, len(names) + 1),
        b_ub=[offset for _, offset in walls],
        bounds=[(0, 0) if name in fixed else (None, None) for name in names] + [(None, 0.25)],
    )
    if solved.success and solved.x[-1] < -_HAIR:
        return None
    if not solved.success:
        raise InDoubt
    # A nudge, too small to reach a wall, keeps the point off the round numbers that are categories.
    nudge = max(solved.x[-1], 0) / (math.pi * len(names))
    point = (origin + (solved.x[:-1] + nudge) * scales).tolist()
    for digits in (0, 1, 2, 4, 8, 300):
        numbers = zip(names, point, strict=True)
        moved = row | {name: round(x, digits) for name, x in numbers if name not in fixed}
        if _fits(space, moved, choice):
            return moved
    raise InDoubt
