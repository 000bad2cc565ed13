"""Synthetic tables in which women are penalized inside one subgroup, everywhere alike, or nowhere.

In each of the three kinds, sex is tied to columns that the decision depends on. Each seed draws
its own subgroup: two conditions that together hold about a tenth of the rows.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import zscore

KINDS = ("claims", "grants", "promotions")
TWIN = 0.8


@dataclass(frozen=True)
class Planted:
    """``inside`` flags the rows of the subgroup, and ``harmed`` those that the penalty refused.

    ``fair`` is each row's chance without the penalty. The subgroup's conditions are on ``columns``.
    """

    frame: pd.DataFrame
    inside: np.ndarray
    harmed: np.ndarray
    fair: np.ndarray
    columns: tuple[str, ...]


def make(kind: str, seed: int, effect: str, size: float, rows: int = 10_000) -> Planted:
    """Lower women's chance by ``size``: in the "subgroup", in "points" or in log "odds" for all.

    "twin" is like "subgroup", with an idle column that is correlated with the subgroup's first.
    """
    rng = np.random.default_rng([seed, *kind.encode(), *effect.encode(), round(100 * size)])
    frame, lean, merit = {"claims": _claims, "grants": _grants, "promotions": _promotions}[kind](
        rng, rows
    )
    female = rng.random(rows) < expit(lean)
    inside, columns = _subgroup(frame, rng)
    while effect == "twin" and frame[columns[0]].dtype.kind not in "if":
        inside, columns = _subgroup(frame, rng)
    if effect == "twin":
        own = zscore(frame[columns[0]].to_numpy(float))
        twin = TWIN * own + (1 - TWIN**2) ** 0.5 * rng.normal(size=rows)
        frame["twin"] = (50 + 10 * twin).round(1)
    # The floor leaves room for the whole penalty in every row.
    chance = fair = 0.25 + 0.73 * expit(merit)
    if effect == "odds":
        chance = expit(logit(chance) - size * female)
    else:
        chance = chance - size * female * (1 if effect == "points" else inside)
    frame["sex"] = np.where(female, "female", "male")
    luck = rng.random(rows)
    frame["decision"] = np.where(luck < chance, "yes", "no")
    return Planted(frame, inside, (chance <= luck) & (luck < fair), fair, columns)


def _claims(rng: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    size, papers, cover = (
        rng.normal(size=rows),
        rng.binomial(6, 0.6, rows),
        rng.integers(4, size=rows),
    )
    frame = pd.DataFrame(
        {
            "amount": (1_800 * np.exp(0.9 * size)).round(-1),
            "papers": papers,
            "cover": np.array(["car", "health", "home", "travel"])[cover],
            "days_late": rng.geometric(0.08, rows),
            "age": rng.integers(18, 86, rows),
            "channel": rng.choice(["app", "broker", "phone"], rows),
        }
    )
    lean = -0.5 * size + np.array([-0.6, 0.7, 0, 0.2])[cover]
    merit = 1 - 1.1 * size + 0.6 * (papers - 3.6) - 0.04 * frame["days_late"].to_numpy()
    return frame, lean, merit + np.array([0.5, 0, 0.7, -0.3])[cover]


def _grants(rng: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    review, papers, field = (
        rng.normal(size=rows),
        rng.poisson(rng.gamma(3, 4, rows)),
        rng.integers(5, size=rows),
    )
    frame = pd.DataFrame(
        {
            "review": (6 + 1.3 * review).round(1),
            "papers": papers,
            "field": np.array(["arts", "biology", "law", "maths", "physics"])[field],
            "budget": rng.integers(20, 400, rows) * 1_000,
            "renewal": rng.choice(["no", "yes"], rows, p=[0.7, 0.3]),
            "panel": rng.choice(["autumn", "spring", "winter"], rows),
        }
    )
    lean = 0.4 - 0.05 * papers + np.array([0.9, 0.5, 0.3, -0.7, -0.9])[field]
    return frame, lean, 1.6 * review + np.log1p(papers) - 2.2 + 0.5 * (field >= 3)


def _promotions(rng: np.random.Generator, rows: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    hours, years, rating = (
        rng.normal(size=rows),
        rng.integers(0, 30, rows),
        rng.integers(1, 6, rows),
    )
    frame = pd.DataFrame(
        {
            "hours": (37 + 5 * hours).round(),
            "years": years,
            "rating": rating,
            "site": rng.choice(["depot", "factory", "office", "shop"], rows),
            "remote": rng.choice(["no", "yes"], rows),
            "courses": rng.poisson(3, rows),
        }
    )
    lean = 0.3 - 0.8 * hours - 0.02 * years
    merit = 1 + 0.8 * (rating - 3) + 0.7 * hours - ((years - 12) / 11) ** 2
    return frame, lean, merit + 0.2 * hours * (rating - 3)


def _subgroup(frame: pd.DataFrame, rng: np.random.Generator) -> tuple[np.ndarray, tuple[str, ...]]:
    def condition(values: pd.Series) -> np.ndarray:
        if values.dtype.kind not in "if":
            return (values == rng.choice(np.unique(values))).to_numpy()
        below = (values <= values.quantile(rng.uniform(0.15, 0.85), "lower")).to_numpy()
        return below if rng.random() < 0.5 else ~below

    while True:
        columns = tuple(rng.choice(frame.columns, 2, replace=False))
        first, second = (condition(frame[x]) for x in columns)
        if 0.09 <= (first & second).mean() <= 0.11 and max(first.mean(), second.mean()) <= 0.6:
            return first & second, columns
