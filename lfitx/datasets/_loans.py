"""Synthetic loan decisions with a bias planted in one subgroup."""

import numpy as np
import pandas as pd
from scipy.special import expit

from lfitx._core.checks import check_count
from lfitx._core.errors import InputError
from lfitx._core.source import SYNTHETIC

_LEAST_CHANCE = 0.3


def make_loans(
    n_rows: int = 6_000, *, penalty: float = 0.25, random_state: int | None = 0
) -> pd.DataFrame:
    """Generate synthetic loan applications, in which one subgroup of women is treated worse.

    The chance that ``approved`` is "yes" rises with ``income`` (in thousands) and falls with
    ``debt`` (as a percentage of income). Men earn more, so they are approved more often even with
    no penalty. ``sex``, ``age`` and ``region`` play no other part than through the penalty.

    Parameters
    ----------
    n_rows : int
    penalty : float from 0 to 0.3
        How much lower the chance is for women over 50 in the north: 0.25 is 25 points.
    random_state : int or None
    """
    n_rows = check_count("n_rows", n_rows, 1)
    if not 0 <= penalty <= _LEAST_CHANCE:
        raise InputError(f"penalty must be between 0 and {_LEAST_CHANCE}, got {penalty!r}.")
    rng = np.random.default_rng(random_state)
    female = rng.random(n_rows) < 0.5
    age = rng.integers(21, 81, n_rows)
    region = rng.choice(["north", "south", "west"], n_rows)
    income = rng.lognormal(np.log(50) - 0.25 * female, 0.35).round()
    debt = rng.integers(60, size=n_rows)
    merit = expit(5 * np.log(income / 45) - (debt - 30) / 15)
    chance = _LEAST_CHANCE + 0.65 * merit - penalty * (female & (age > 50) & (region == "north"))
    columns = {
        "sex": np.where(female, "female", "male"),
        "age": age,
        "region": region,
        "income": income.astype(int),
        "debt": debt,
        "approved": np.where(rng.random(n_rows) < chance, "yes", "no"),
    }
    frame = pd.DataFrame(columns)
    frame.attrs[SYNTHETIC] = True
    return frame
