"""Build transition tables, from time series or from states beside their next states."""

from collections.abc import Hashable, Iterable
from datetime import timedelta

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.cells import Flags
from lfitx._core.checks import check_count, names_of
from lfitx._core.delays import lagged
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.network import SUFFIX
from lfitx.dynamics._steps import moments, single_steps


def transitions(
    series: pd.DataFrame | Iterable[pd.DataFrame],
    *,
    by: Hashable | Iterable[Hashable] = None,
    time: Hashable = None,
    delay: int = 1,
    step: float | timedelta | None = None,
) -> pd.DataFrame:
    """Pair each row of a time series with the row one step after it.

    Rows on either side of a missed time point are not paired, and a warning counts them.

    Parameters
    ----------
    series : DataFrame or list of DataFrames
        One row for each step, and one column for each variable. The end of one series is never
        paired with the start of another.
    by : name or list of names, optional
        The columns that tell several series in one table apart.
    time : name, optional
        The column to order each series by. Without it, the rows are in order already.
    delay : int
        The most steps that an effect may take. With 2, each variable ``x`` also gets a column
        ``x[t-1]`` for its value one step earlier. With 3 it gets ``x[t-2]`` too, and so on.
    step : number or timedelta, optional
        The length of one step, in the units of ``time``. By default it is the shortest gap that
        is common between neighboring rows.

    Examples
    --------
    >>> transitions(pd.DataFrame({"p": [0, 1, 1]})).to_dict("list")
    {'p': [0, 1], 'p_next': [1, 1]}
    >>> transitions(pd.DataFrame({"p": [0, 1, 1]}), delay=2).to_dict("list")
    {'p': [1], 'p[t-1]': [0], 'p_next': [1]}
    """
    delay = check_count("delay", delay, 1)
    if step is not None and time is None:
        raise InputError("step is a length of time, so name the column of times in time=.")
    keys = list(names_of(by))
    rows, follows = _in_order(_frames(series), keys, None if time is None else str(time), step)
    follows &= _both_measured(rows)
    # Keep each row that is followed by a step and has delay - 1 unbroken steps before it.
    unbroken = np.concatenate([[0], np.cumsum(follows)])
    (starts,) = (unbroken[delay:] - unbroken[:-delay] == delay).nonzero()
    if not len(starts):
        count = "two" if delay == 1 else f"{delay + 1:,}"
        raise InputError(f"A transition needs {count} steps in a row, and no series has so many.")

    def back(lag: int) -> pd.DataFrame:
        return rows.iloc[starts + delay - 1 - lag].reset_index(drop=True)

    windows = [back(lag).add_suffix(lagged("", lag)) for lag in range(delay)]
    states = pd.concat(windows, axis="columns")
    if len(taken := states.columns[states.columns.duplicated()]):
        raise InputError(f"The name {listing(taken)} is needed for an earlier value. Rename it.")
    return side_by_side(states, back(-1))


def side_by_side(states: pd.DataFrame, next_states: pd.DataFrame) -> pd.DataFrame:
    """Join states to their next states. Columns that only the states have are inputs."""
    if len(states) != len(next_states):
        raise InputError(
            f"There are {len(states):,} states and {len(next_states):,} next states. "
            "Each state needs one."
        )
    if not states.index.equals(next_states.index):
        raise InputError(
            "The index of the next states differs from that of the states, so their rows cannot "
            "be paired. To pair them by position, use .reset_index(drop=True) on both."
        )
    strays = [name for name in next_states if name not in states]
    if strays:
        raise InputError(
            f"The next states have {listing(strays)}, which the states lack. "
            f"Both must name the variables alike: {listing(states.columns)}."
        )
    taken = [f"{name}{SUFFIX}" for name in states if f"{name}{SUFFIX}" in states]
    if taken:
        raise InputError(f"The name {listing(taken)} is needed for a next value. Rename it.")
    return pd.concat([states, next_states.add_suffix(SUFFIX)], axis="columns")


def _frames(series: object) -> list[pd.DataFrame]:
    given = cells.as_pandas(series)
    several = isinstance(given, Iterable) and not isinstance(given, pd.DataFrame | str)
    if isinstance(given, np.ndarray):
        several = given.ndim > 2
    frames = [cells.as_frame(frame) for frame in (given if several else [given])]
    for frame in frames[1:]:
        unshared = frames[0].columns.symmetric_difference(frame.columns)
        if len(unshared):
            raise InputError(f"Every series needs the same columns. Some lack {listing(unshared)}.")
    if not any(len(frame) > 1 for frame in frames):
        raise InputError("A transition needs two steps, and no series has more than one row.")
    return [frame for frame in frames if len(frame) > 1]


def _in_order(
    frames: list[pd.DataFrame], by: list[str], time: str | None, step: object
) -> tuple[pd.DataFrame, Flags]:
    """Give the variables of all series end to end, and flag the rows that the next one follows."""
    rows = pd.concat(frames, ignore_index=True)
    keys = [*by, *([] if time is None else [time])]
    found = {name: cells.categories(cells.column(rows, name)) for name in keys}
    ticks, clock = np.arange(len(rows)), False
    if time is not None and None not in found[time][1]:
        ticks, clock = moments(rows[time])
    for name in keys:
        if None in found[name][1] or (name == time and np.isnan(ticks).any()):
            raise InputError(f"Column {name!r} has empty cells, so those rows cannot be placed.")
    sources = np.repeat(np.arange(len(frames)), [len(frame) for frame in frames])
    runs = np.array([sources, *(found[name][0] for name in by)])
    order = np.lexsort((ticks, *runs[::-1]))
    follows: Flags = np.count_nonzero(np.diff(runs[:, order]), axis=0) == 0
    if time is not None and follows.any():
        gaps = np.diff(ticks[order])[follows].astype(np.float64)
        follows[follows.nonzero()] = single_steps(gaps, time, step, clock=clock)
    return rows.drop(columns=keys).iloc[order], follows


def _both_measured(rows: pd.DataFrame) -> Flags:
    """Flag the neighbors of which neither is a row with all of its several variables empty."""
    lost = np.full(len(rows), rows.shape[1] > 1)
    for name in rows:
        codes, values = cells.categories(rows[name])
        lost &= (codes == len(values) - 1) & (None in values)
    if lost.any():
        warn(
            f"Every variable is empty in {lost.sum():,} of {len(rows):,} rows. Such a row counts "
            "as a missed time point, and no transition leads to it, from it or across it."
        )
    return ~(lost[:-1] | lost[1:])
