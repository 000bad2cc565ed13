"""Tell which neighboring rows of a time series are one step apart."""

import numbers
from datetime import timedelta

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.cells import Floats
from lfitx._core.errors import InputError, listing, warn

_LEEWAY = 1.5
"""Calendar months differ by a tenth and samples come late, but a missed one doubles a gap."""

_RARE = 0.25
"""A gap that is rarer than this, beside the commonest, comes from a sample off the schedule."""


def moments(times: pd.Series) -> tuple[np.ndarray, bool]:
    """Give numbers that order the rows, and say whether they are seconds on a clock."""
    if isinstance(times.dtype, pd.CategoricalDtype) and times.dtype.ordered:
        return times.cat.codes.to_numpy(dtype=np.int64), False
    if times.dtype.kind in "iu":
        return times.to_numpy(dtype=np.int64), False
    if times.dtype.kind not in "mM":
        try:
            return cells.numbers(times), False
        except InputError:
            times = _dates(times)
    return (times - times.min()).dt.total_seconds().to_numpy(dtype=np.float64), True


def single_steps(gaps: Floats, name: str, step: object, *, clock: bool) -> cells.Flags:
    """Flag the gaps between neighboring rows that are one step long, and warn of the others."""
    if not gaps.all():
        raise InputError(
            f"Two rows of one series have the same {name!r}. If the table holds several series, "
            "name the columns that tell them apart in by=."
        )
    length = _usual_gap(gaps) if step is None else _given(step, clock)
    longer, shorter = gaps > length * _LEEWAY, gaps < length / _LEEWAY
    if longer.any() or shorter.any():
        shown = str(timedelta(seconds=length)) if clock else f"{length:g}"
        counts = {"longer, as where a sample was missed": longer, "shorter": shorter}
        faults = ". ".join(f"In {x.sum():,} it is {how}" for how, x in counts.items() if x.any())
        warn(
            f"The times in {name!r} are uneven. One step is {shown}, which is the gap in all but "
            f"{(longer | shorter).sum():,} of {len(gaps):,} pairs of neighboring rows. {faults}. "
            "Those pairs are left out."
            + " If a step has another length, give it in step=."
            * (step is None)
        )
    return ~(longer | shorter)


def _usual_gap(gaps: Floats) -> float:
    """Give the shortest gap that is common. Missed samples only ever make gaps longer."""
    gaps = np.sort(gaps)
    ends = np.searchsorted(gaps, gaps * _LEEWAY, side="right")
    counts = ends - np.arange(len(gaps))
    first = int((counts >= _RARE * counts.max()).argmax())
    # Where times jitter, the first common gap is a short one of its kind. Move to their middle.
    first += int(counts[first : ends[first]].argmax())
    return float(gaps[(first + ends[first] - 1) // 2])


def _given(step: object, clock: bool) -> float:
    length = 0.0
    if clock and isinstance(step, timedelta | np.timedelta64):
        length = pd.Timedelta(step).total_seconds()
    elif not clock and isinstance(step, numbers.Real) and not isinstance(step, np.timedelta64):
        length = float(step)
    if not 0 < length < np.inf:
        kind = "a duration, such as pandas.Timedelta(minutes=30)" if clock else "a number"
        raise InputError(f"For these times step must be above zero and {kind}, got {step!r}.")
    return length


def _dates(times: pd.Series) -> pd.Series:
    try:
        return pd.to_datetime(times, format="ISO8601", utc=True)
    except (ValueError, TypeError):
        raise InputError(
            f"Column {times.name!r} must hold numbers or dates such as 2024-03-31 to give an "
            f"order, but holds {listing(times.iloc[:2])}."
        ) from None
