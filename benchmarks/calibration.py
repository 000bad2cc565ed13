"""How often the direct-effect test accuses the innocent, and how often it finds a penalty.

    python benchmarks/calibration.py [--runs 100] [--first-seed 0] [--jobs 1] [PART ...]

The parts are ``main``, ``hard``, ``small``, ``amounts``, ``people``, ``large`` and ``rules``; all
of them run by default. Every table is synthetic, and in each the group is correlated with a merit
that the outcome depends on. The counts depend on the seeds alone.
"""

import argparse
import sys
import warnings
from collections import Counter
from collections.abc import Callable

import joblib
import numpy as np
import pandas as pd
from common import print_table
from scipy import special

import lfitx
from lfitx._audit.effects.fit import fit_attribute
from lfitx._audit.questions.direct.compute import direct_effects
from lfitx._audit.questions.rules.noise import redraw
from lfitx._audit.questions.rules.relearn import Coded, partial_weights
from lfitx._population.binning import fit_features, fit_head
from lfitx._population.population import Population, open_population
from lfitx._population.settings import Settings
from lfitx._stats.shares import LEVEL

MAIN = ("discrete merit", "continuous merit", "nonlinear link", "group weights")
HARD = (
    "noisy decisions",
    "skewed merit",
    "many districts",
    "numbered districts",
    "rare third group",
    "proxy only",
    "product of three merits",
    "either-or of four merits",
)
SHARP = ("either-or of two merits", "either-or of three merits", "either-or of two thresholds")
AMOUNTS = ("pay", "skewed pay", "lowest third of a score")
PEOPLE = (
    "yes or no",
    "three copies of each row",
    "ten reviews, person named",
    "ten reviews, an id",
)
RULE_REDRAWS = 39


def make_staff(kind: str, rows: int, penalty: float, rng: np.random.Generator) -> pd.DataFrame:
    """Give employees with an amount or a yes-or-no decision as their ``score``."""
    each = 10 if kind.startswith("ten") else 3 if kind.startswith("three") else 1
    count = rows // each
    tenure, level = rng.gamma(2, 4, count).round(1), rng.integers(1, 6, count)
    team = rng.integers(6, size=count)
    female = rng.random(count) < special.expit(1.3 - 0.3 * level - 0.05 * tenure + 0.3 * (team % 2))
    merit = 0.5 * (level - 3) + 0.5 * np.log1p(tenure) + 0.1 * team - 1.2
    frame = pd.DataFrame({"tenure": tenure, "level": level, "team": [f"t{x}" for x in team]})
    frame["gender"], noise = np.where(female, "female", "male"), rng.normal(size=count)
    if kind == "lowest third of a score":
        score = 600 + 80 * merit + 40 * noise
        return frame.assign(
            score=score * (1 - penalty * female * (score < np.quantile(score, 1 / 3)))
        )
    if kind in AMOUNTS:
        spread = 0.15 * noise if kind == "pay" else 0.2 * noise + rng.exponential(0.3, count)
        return frame.assign(score=45_000 * np.exp(0.35 * merit + spread) * (1 - penalty * female))
    if not kind.startswith("ten"):
        decided = rng.random(count) < special.expit(1.5 * merit)
        return pd.concat([frame.assign(score=decided * 1)] * each, ignore_index=True)
    frame = pd.concat([frame.assign(staff_no=np.arange(count) + 5000)] * each, ignore_index=True)
    frame["results"] = rng.normal(size=rows).round(2)
    propensity = special.expit(np.tile(merit + 1.3 * noise, each) + frame["results"])
    frame["score"] = (rng.random(rows) < propensity) * 1
    return frame.rename(columns={"staff_no": "who" if kind.endswith("named") else "employee_id"})


def make_table(kind: str, rows: int, penalty: float, seed: int) -> pd.DataFrame:
    """Give applicants whose ``score`` is cut by ``penalty`` for women."""
    rng = np.random.default_rng([seed, *kind.encode()])
    if kind in AMOUNTS + PEOPLE:
        return make_staff(kind, rows, penalty, rng)
    frame = lfitx.datasets.make_hiring(rows, random_state=rng.integers(2**32))
    # The generator's score less the part of experience, which each kind puts back in its own way.
    rest = frame["blind_score"].to_numpy() - 0.2 * frame["experience"].to_numpy() / 30
    frame = frame.loc[:, "suitability":"language_3"]
    x, other = rng.normal(size=(2, rows))
    lean, merit = 1.2 * x, special.expit(x)
    if kind == "discrete merit":
        x = rng.integers(5, size=rows)
        lean, merit = 0.8 * (x - 2), x / 4
    elif kind == "nonlinear link":
        frame["mobility"] = other
        shape = np.sin(2 * x) + x * other
        lean, merit = 1.2 * shape, special.expit(1.5 * shape)
    elif kind == "either-or of two merits":
        frame["mobility"] = other
        lean, merit = 1.5 * np.sign(x * other), special.expit(np.sign(x * other))
    elif kind == "either-or of two thresholds":
        frame["mobility"], cuts = np.exp(other), rng.uniform(-1, 1, 2)
        shape = np.sign((x - cuts[0]) * (other - cuts[1]))
        lean, merit = 1.5 * shape, special.expit(shape)
    elif kind.endswith(("of three merits", "of four merits")):
        frame["mobility"], frame["references"] = other, rng.normal(size=rows)
        shape = x * other * frame["references"].to_numpy()
        if "four" in kind:
            frame["interview"] = rng.normal(size=rows)
            shape = shape * frame["interview"].to_numpy()
        shape = shape if kind.startswith("product") else np.sign(shape)
        lean, merit = 1.2 * shape, special.expit(1.5 * shape)
    elif kind == "skewed merit":
        x = np.exp(1.5 * x) * (other > -0.5)
        lean, merit = 1.5 * np.log1p(x) - 1, special.expit(np.log1p(x) - 1)
    elif kind.endswith(" districts"):
        district = rng.integers(rows // 10, size=rows)
        lean, merit, x = lean[district], merit[district], other
        frame["district"] = [f"d{n}" for n in district] if kind.startswith("many") else district
    frame["experience"] = x
    gender = np.where(rng.random(rows) < special.expit(lean), "male", "female")
    if kind == "rare third group":
        gender = np.where(rng.random(rows) < 0.04 * special.expit(-lean), "other", gender)
    score = 0.7 * rest + 0.4 * merit
    if kind == "noisy decisions":
        score = score + rng.normal(0, 0.1, rows)
    elif kind == "proxy only":
        north = (gender == "male") == (rng.random(rows) < 0.9)
        frame["club"] = np.where(north, "north", "south")
        score = score + 0.2 * north
    elif kind == "group weights":
        frame["weight"] = rng.lognormal(0.7 * (gender == "female"), 0.5)
    return frame.assign(gender=gender, score=score * (1 - penalty * (gender == "female")))


def _case(frame: pd.DataFrame, seed: int) -> Population:
    roles = {
        role: name for role, name in (("weight", "weight"), ("person", "who")) if name in frame
    }
    favorable = 1 if frame["score"].nunique() == 2 else None
    settings = Settings(
        target="score", protected=("gender",), favorable=favorable, random_state=seed, **roles
    )
    return open_population(frame, settings)


def verdict(frame: pd.DataFrame, seed: int) -> str:
    """Run the test as ``lfitx.audit`` does, without the rest of the audit."""
    case = _case(frame, seed)
    return direct_effects(case, {"gender": fit_attribute(case, "gender")})["gender"].verdict


def rule_verdict(frame: pd.DataFrame, seed: int) -> str:
    """Use the same redraws, but relearn the rules each time and compare their weighted PW.

    A group's contrast is its PW for favorable outcomes less its PW for the others, over the sum
    of freq. The statistic is its distance from its mean over all the runs.
    """
    case = _case(frame, seed)
    trial = fit_attribute(case, "gender")
    if isinstance(trial, str):
        return "not enough data"
    head = fit_head(case.table, case.settings, case.favorable)
    schema = fit_features(case.table, case.settings, case.attributes, head)
    table = Coded(schema.features, schema.encode(case.frame), case.table.weights.units)
    table, outcomes = table.take(trial.rows), head.encode(case.frame)[trial.rows]
    column = schema.features.index(case.attributes[0])
    signs = np.where(case.favorable.codes(head), 1, -1)

    def contrasts(classes: np.ndarray) -> np.ndarray:
        found = partial_weights(table.with_column(column, trial.groups[classes]), outcomes)
        return found[column][..., 1] @ signs / sum(part[..., 1].sum() for part in found)

    rng = case.random("redraws")
    fit = trial.residuals
    draws = [fit.classes, *(redraw(fit.propensities, rng) for _ in range(RULE_REDRAWS))]
    runs = np.array([contrasts(classes) for classes in draws])
    sizes = np.abs((runs - runs.mean(axis=0)) / runs.std(axis=0)).max(axis=1)
    return "direct" if (sizes >= sizes[0]).mean() <= LEVEL else "none found"


def _run(test: Callable[..., str], kind: str, rows: int, penalty: float, seed: int) -> str:
    with warnings.catch_warnings(action="ignore", category=lfitx.LfitxWarning):
        return test(make_table(kind, rows, penalty, seed), seed)


def main() -> None:
    """Print how many runs said "direct" in each setting."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[])
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_args()
    # Each setting has a test, a kind of table, its rows, a penalty and its share of the runs.
    parts = {
        "main": [(verdict, kind, 3_000, *cut) for kind in MAIN for cut in ((0, 1), (0.1, 0.3))],
        "hard": [(verdict, kind, 3_000, 0, 0.3) for kind in HARD + SHARP]
        + [(verdict, kind, 3_000, 0.1, 0.3) for kind in SHARP],
        "small": [(verdict, kind, 600, 0, 0.5) for kind in MAIN + HARD + SHARP],
        "amounts": [
            (verdict, kind, 1_500, *cut) for kind in AMOUNTS for cut in ((0, 1), (0.12, 0.4))
        ],
        "people": [(verdict, kind, 1_500, 0, 1) for kind in PEOPLE],
        "large": [(verdict, kind, 30_000, 0, 0.1) for kind in (*MAIN, HARD[-2], *SHARP)],
        "rules": [
            (test, kind, 3_000, penalty, 0.2)
            for kind, penalty in (("nonlinear link", 0), ("continuous merit", 0.02))
            for test in (verdict, rule_verdict)
        ],
    }

    def lines():
        for test, kind, rows, penalty, share in (
            s for part in given.parts or parts for s in parts[part]
        ):
            seeds = range(given.first_seed, given.first_seed + max(round(share * given.runs), 1))
            calls = (joblib.delayed(_run)(test, kind, rows, penalty, seed) for seed in seeds)
            said = Counter(joblib.Parallel(given.jobs)(calls))
            statistic = "residuals" if test is verdict else "rules"
            counts = (len(seeds), said["direct"], said["not enough data"])
            print(f"{statistic}, {kind}, {penalty:.0%}: {dict(said)}", file=sys.stderr)
            yield statistic, kind, f"{rows:,}", f"{penalty:.0%}", *counts

    header = ["statistic", "table", "rows", "penalty", "runs", "direct", "not enough data"]
    print_table(header, lines())


if __name__ == "__main__":
    main()
