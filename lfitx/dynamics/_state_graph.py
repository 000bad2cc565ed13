"""Find the attractors in a set of states by listing every state and every step."""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lfitx._core import cells
from lfitx._core.cells import Codes
from lfitx._core.errors import InputError, listing
from lfitx._core.model import Model
from lfitx._core.network import variables
from lfitx.dynamics._updates import given_values

MOST_STATES = 2**18
MOST_STEPS = 2**24

State = tuple[int, ...]
"""A code for each feature."""

Space = Sequence[Sequence[int]]
"""The codes that each feature may have."""

_Rows = NDArray[np.intp]


def head_levels(program: Model) -> list[tuple[int, list[int]]]:
    """For each target, give its variable's position, and the code there of each next value."""
    found = []
    for feature, target in variables(program):
        codes = cells.locate(target.labels, feature.labels)
        if strays := [x for x, code in zip(target.labels, codes, strict=True) if code is None]:
            raise InputError(
                f"{target.name!r} can be {listing(strays)}, which is no value of {feature.name!r}, "
                "so what follows is unknown. Learn the program with lfitx.dynamics.learn."
            )
        found.append((program.features.index(feature.name), [c for c in codes if c is not None]))
    return found


def attractors_within(
    program: Model, space: Space, update: str, memory: Collection[str]
) -> Iterator[list[State]] | None:
    """Give the attractors in a space that no update leaves, or None if it is too large to list.

    The variables in ``memory`` hold earlier values, and move at every step under either update.
    """
    count = math.prod(map(len, space))
    if count > MOST_STATES:
        return None
    rows = np.arange(count)
    strides = count // np.cumprod([len(levels) for levels in space])
    codes = np.empty((count, len(space)), dtype=np.int32, order="F")
    for index, levels in enumerate(space):
        codes[:, index] = np.array(levels)[rows // strides[index] % len(levels)]

    # For each variable: the values that it may take, and how far each moves a row.
    together: _Moves = []
    singly: _Moves = []
    for (index, heads), flags in zip(
        head_levels(program), given_values(program, codes), strict=True
    ):
        levels = space[index]
        if len(levels) > 1:
            inside = [column for column, code in enumerate(heads) if code in levels]
            places = np.array([levels.index(heads[column]) for column in inside], dtype=np.intp)
            at_once = update == "synchronous" or program.features[index] in memory
            move = flags[:, inside], places, strides[index], len(levels)
            (together if at_once else singly).append(move)
    steps = _synchronous(rows, together)
    if steps is not None and singly:
        steps = _asynchronous(steps[1][np.argsort(steps[0])], singly)
    return None if steps is None else _closed_parts(codes, *steps)


_Moves = list[tuple[NDArray[np.bool_], _Rows, int, int]]


def _asynchronous(shifted: _Rows, moves: _Moves) -> tuple[_Rows, _Rows] | None:
    """Change one variable, or none if none can. ``shifted`` is each row once its memory moved."""
    if sum(int(flags.sum()) for flags, *_ in moves) > MOST_STEPS:
        return None
    starts, ends = [], []
    for flags, places, stride, size in moves:
        start, column = flags.nonzero()
        shift = (places[column] - start // stride % size) * stride
        starts.append(start[shift != 0])
        ends.append((shifted[start] + shift)[shift != 0])
    still = np.flatnonzero(np.bincount(np.concatenate(starts), minlength=len(shifted)) == 0)
    return np.concatenate([*starts, still]), np.concatenate([*ends, shifted[still]])


def _synchronous(rows: _Rows, moves: _Moves) -> tuple[_Rows, _Rows] | None:
    starts = ends = rows
    for flags, places, stride, size in moves:
        choices = flags.sum(axis=1)
        if np.maximum(choices, 1)[starts].sum() > MOST_STEPS:
            return None
        stays = choices[starts] == 0
        step, column = flags[starts].nonzero()
        moved = ends[step] + (places[column] - starts[step] // stride % size) * stride
        starts, ends = np.append(starts[stays], starts[step]), np.append(ends[stays], moved)
    return starts, ends


def _closed_parts(codes: Codes, starts: _Rows, ends: _Rows) -> Iterator[list[State]]:
    """Give the strongly connected parts that no step leaves, smallest first."""
    graph = coo_array((np.ones(len(starts), dtype=bool), (starts, ends)), shape=(len(codes),) * 2)
    _, part = connected_components(graph, connection="strong")
    members = np.flatnonzero(~np.isin(part, part[starts][part[starts] != part[ends]]))
    members = members[np.argsort(part[members], kind="stable")]
    groups = np.split(members, np.flatnonzero(np.diff(part[members])) + 1)
    choices = np.bincount(starts, minlength=len(codes))
    following = np.zeros(len(codes), dtype=np.intp)
    following[starts] = ends
    for rows in sorted(groups, key=lambda rows: (len(rows), rows[0])):
        if (choices[rows] == 1).all():  # A plain cycle goes in the order of its steps.
            for place in range(1, len(rows)):
                rows[place] = following[rows[place - 1]]
        yield [tuple(state) for state in codes[rows].tolist()]
