"""Synthetic hiring decisions with a planted bias, in the shape of the FairCV data set."""

import numpy as np
import pandas as pd

from lfitx._core.checks import check_count
from lfitx._core.errors import InputError
from lfitx._core.source import SYNTHETIC

# Each merit's number of levels (None for years of experience), and its share of the score.
_MERITS: dict[str, tuple[int | None, float]] = {
    "suitability": (4, 0.25),
    "education": (5, 0.20),
    "experience": (None, 0.20),
    "recommendation": (2, 0.10),
    "availability": (5, 0.10),
    "language_1": (6, 0.05),
    "language_2": (6, 0.05),
    "language_3": (6, 0.05),
}
_MOST_YEARS = 30
_NOISE = 0.012


def make_hiring(
    n_rows: int = 24_000,
    *,
    penalty: float = 0.25,
    proxy: float = 0.0,
    confounding: float = 0.0,
    random_state: int | None = 0,
) -> pd.DataFrame:
    """Generate synthetic job applicants with one fair score and two biased ones.

    ``blind_score`` is a weighted sum of eight merits plus a little noise, between 0 and 1.
    ``gender_biased_score`` multiplies it by ``1 - penalty`` for women. ``ethnicity_biased_score``
    multiplies it by ``1 + penalty``, 1 and ``1 - penalty`` for groups A, B and C. When you learn
    one score, ignore the others.

    Parameters
    ----------
    n_rows : int
        Genders and ethnic groups are balanced across them.
    penalty : float from 0 to 1
        The size of the planted bias.
    proxy : float from 0 to 1
        Above 0, adds a column ``club`` that gives gender away in this share of the rows and is
        random in the rest. No score depends on it.
    confounding : float from 0 to 1
        How much more experience men have. The blind score then differs by gender, through merit.
    random_state : int or None
    """
    for name, share in (("penalty", penalty), ("proxy", proxy), ("confounding", confounding)):
        if not 0 <= share <= 1:
            raise InputError(f"{name} must be between 0 and 1, got {share!r}.")
    n_rows = check_count("n_rows", n_rows, 1)
    rng = np.random.default_rng(random_state)
    cell = rng.permutation(n_rows) % 6
    male, group = cell % 2, cell // 2
    frame = pd.DataFrame(
        {
            "gender": np.array(["female", "male"])[male],
            "ethnicity": np.array(["A", "B", "C"])[group],
        }
    )
    score = rng.normal(0, _NOISE, n_rows)
    for name, (levels, share) in _MERITS.items():
        if levels is None:
            lean = confounding * (2 * male - 1)
            frame[name] = np.round(_MOST_YEARS * rng.beta(2 + lean, 2 - lean), 1)
        else:
            frame[name] = rng.integers(levels, size=n_rows)
        score += share * frame[name].to_numpy() / (_MOST_YEARS if levels is None else levels - 1)
    if proxy > 0:
        club = np.where(rng.random(n_rows) < proxy, male, rng.integers(2, size=n_rows))
        frame["club"] = np.array(["north", "south"])[club]
    blind = np.clip(score, 0, 1)
    frame["blind_score"] = np.round(blind, 4)
    frame["gender_biased_score"] = np.round(blind * (1 - penalty * (1 - male)), 4)
    frame["ethnicity_biased_score"] = np.round(blind * (1 + penalty * (1 - group)), 4)
    frame.attrs[SYNTHETIC] = True
    return frame
