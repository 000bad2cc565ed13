"""How well a review picks the files to reopen, and how well the audit's stages are tested.

    python benchmarks/review.py [--runs 10] [--first-seed 0] [PART ...]

The parts are ``files``, on the tables of subgroups.py, ``stages``, on synthetic funnels, and
``speed``. Apart from the last, the figures depend on the seeds alone.
"""

import argparse
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from common import adult, print_table, timed
from subgroups import KINDS, make

import lfitx
from lfitx._audit.conduct import answer
from lfitx._audit.run import inquire

FIRST = 100
ROLES: dict[str, Any] = {"protected": "sex", "favorable": "yes", "engine": "python"}
# Each has an effect, its size, and the share of the runs that it gets.
PENALTIES = {
    "25 points in a tenth of the rows": ("subgroup", 0.25, 1.0),
    "15 points in a tenth of the rows": ("subgroup", 0.15, 1.0),
    "10 points everywhere": ("points", 0.1, 1.0),
    "Half the odds everywhere": ("odds", 0.7, 1.0),
    "None": ("points", 0.0, 0.4),
}


def by_logistic(frame: pd.DataFrame) -> np.ndarray:
    """List the refused women whom a logistic regression thinks likeliest to pass as men."""
    inputs = pd.get_dummies(frame.drop(columns="decision"), drop_first=True, dtype=float)
    inputs = sm.add_constant(inputs)
    fit = sm.Logit(frame["decision"] == "yes", inputs).fit(disp=False)
    refused = (frame["sex"] == "female") & (frame["decision"] == "no")
    return fit.predict(inputs.assign(sex_male=1.0))[refused].nlargest(FIRST).index.to_numpy()


def files(seeds: range) -> None:
    """Score the first hundred files, the stated chances, and the comparators."""
    lines, bands = [], []
    for title, (effect, size, share) in PENALTIES.items():
        lists, peers, worse = [], [], []
        for kind in KINDS:
            for seed in seeds[: max(round(share * len(seeds)), 1)]:
                planted = make(kind, seed, effect, size)
                found = lfitx.review(planted.frame, "decision", **ROLES)
                rows = found.people["row"].to_numpy(int) - 1
                chances = found.people["chance"].to_numpy(float)
                lists.append(pd.DataFrame({"stated": chances, "true": planted.harmed[rows]}))
                peers.append(planted.harmed[by_logistic(planted.frame)].sum())
                pairs = found.comparators[found.comparators["role"] == "comparator"]
                own, other = (planted.fair[pairs[x].to_numpy(int) - 1] for x in ("file", "row"))
                worse += (other <= own + 0.02).tolist()
        # A list that is short or empty counts as so many misses.
        first = pd.DataFrame([each[:FIRST].sum() for each in lists])
        means = first["true"].mean(), first["stated"].mean(), np.mean(peers)
        listing = f"{sum(len(each) > 0 for each in lists)} of {len(lists)}"
        no_better = f"{np.mean(worse):.0%}" if worse else ""
        lines.append([title, listing, *(f"{x:.0f}" for x in means), no_better])
        everyone = pd.concat(lists)
        by_band = everyone.groupby(np.minimum(everyone["stated"] // 0.2, 4))
        cells = {
            at: f"{x['stated'].mean():.0%} and {x['true'].mean():.0%} of {len(x):,}"
            for at, x in by_band
        }
        bands += [[title, *(cells.get(at, "") for at in range(5))]] if size else []
    header = ["Penalty", "Runs that list anyone", "Harmed in the first 100", "As stated"]
    print_table([*header, "Logistic regression", "Comparators no better"], lines)
    print_table(["Stated and true", *(f"{x} to {x + 20}%" for x in range(0, 100, 20))], bands)


def funnel(seed: int, sizes: tuple[int, ...], rates: list[list[float]]) -> pd.DataFrame:
    """Draw three stages. ``rates`` has each stage's for the last group, and for all the others."""
    rng, group = np.random.default_rng([seed, *sizes]), np.repeat(range(len(sizes)), sizes)
    frame, passed = pd.DataFrame({"group": [f"g{x}" for x in group]}), np.ones(len(group), bool)
    for name, (last, others) in zip(("screen", "test", "hired"), rates, strict=True):
        now = rng.random(len(group)) < np.where(group == len(sizes) - 1, last, others)
        frame[name] = pd.Series(np.where(now, "yes", "no")).where(passed)
        passed &= now
    return frame


def stages(seeds: range) -> None:
    """Count the runs in which a stage is found. In the unfair funnel the total is level."""
    funnels = {
        "Fair": [[0.75, 0.75], [0.6, 0.6], [0.4, 0.4]],
        "A ratio of 2/3 at the first stage, made up at the last": [
            [0.5, 0.75],
            [0.6, 0.6],
            [0.6, 0.4],
        ],
    }
    roles = {"protected": "group", "favorable": "yes", "stages": ["screen", "test"]}
    lines = []
    for sizes in ((250, 50), (200, 200), (5_000, 5_000), (600, 200, 100, 40, 8, 100)):
        cells = []
        for rates, times in zip(funnels.values(), (40, 10), strict=True):
            runs = range(times * seeds.start, times * seeds.stop)
            inquiries = (inquire(funnel(x, sizes, rates), target="hired", **roles) for x in runs)
            verdicts = [
                answer(x, ["groups", "stages"]).verdict("stages", "group") for x in inquiries
            ]
            cells.append(f"{verdicts.count('found') / len(runs):.1%} of {len(runs)}")
        lines.append([", ".join(f"{x:,}" for x in sizes), *cells])
    print_table(["People in each group", *funnels], lines)


def speed(_: range) -> None:
    """Time an audit and a review of 30,000 rows: alone, with their files, and as commands."""
    census = adult().drop(columns=["fnlwgt", "relationship"]).head(30_000)
    hiring = lfitx.datasets.make_hiring(30_000)
    hiring = hiring.drop(columns=["blind_score", "ethnicity_biased_score"])
    cases = {
        "Adult, a decision": (census, "income", "sex", ">50K"),
        "Synthetic scores, an amount": (hiring, "gender_biased_score", "gender", "higher"),
    }

    def seconds(job: str, case: tuple[Any, ...]) -> tuple[float, float, float]:
        frame, target, protected, favorable = case
        work = partial(getattr(lfitx, job), protected=protected, favorable=favorable)
        roles = ["--target", target, "--protected", protected, "--favorable", favorable]
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(table := f"{folder}/table.csv", index=False)
            result, found = timed(partial(work, frame, target))
            saved = timed(partial(result.save, f"{folder}/saved"))[1]
            words = [sys.executable, "-m", "lfitx", job, table, *roles, "--out", f"{folder}/out"]
            command = timed(partial(subprocess.run, words, check=True, capture_output=True))[1]
        return found, found + saved, command

    lines = []
    for title, case in cases.items():
        # The first round pays for the imports, and does not count.
        rounds = [[seconds(job, case) for job in ("audit", "review")] for _ in range(4)]
        audit, review = np.median(rounds[1:], axis=0)
        lines.append([title, f"{audit[0]:.1f}", *(f"{x:.2f}" for x in review / audit)])
    print_table(["Table", "Audit, s", "Ratio", "With the files", "As commands"], lines)


def main() -> None:
    """Run the parts that are asked for."""
    parts = {"files": files, "stages": stages, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=0)
    asked = parser.parse_args()
    warnings.simplefilter("ignore", lfitx.LfitxWarning)
    for part in asked.parts:
        parts[part](range(asked.first_seed, asked.first_seed + asked.runs))


if __name__ == "__main__":
    main()
