"""How often the audit finds a planted subgroup, and how often it invents one.

    python benchmarks/bias_rules.py [--runs 90] [--first-seed 0] [--peers] [PART ...]

The parts are ``planted``, ``twin`` and ``fair``, on the tables of subgroups.py. With ``--peers``,
pysubgroup and AIF360's bias scan get those tables. The counts depend on the seeds alone.
"""

import argparse
import sys
import time
import warnings
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import print_table
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import cross_val_predict
from subgroups import KINDS, make

from lfitx._audit.conduct import answer, open_inquiry
from lfitx._audit.questions.where.record import BiasRules
from lfitx._population.settings import Settings

PARTS = {
    "planted": [("subgroup", 0.25), ("subgroup", 0.15)],
    "twin": [("twin", 0.25)],
    "fair": [("points", 0.0), ("points", 0.1), ("odds", 0.7)],
}
RIGHT = 0.7  # The least Jaccard index of a found subgroup and the planted one.


class Found(NamedTuple):
    """The rows of a tool's first subgroup, and the interval of the effect there if it gives one.

    ``columns`` has those of the subgroup, and then those of each of its rivals.
    """

    rows: np.ndarray
    interval: tuple[float, float] | None = None
    columns: tuple[set[str], ...] = ()


def ours(frame: pd.DataFrame, seed: int) -> Found | None:
    """Search as ``lfitx.audit`` does at its defaults, without the rest of the audit."""
    roles = {"target": "decision", "protected": ("sex",), "favorable": "yes", "reference": "male"}
    report = answer(open_inquiry(frame, Settings(**roles, random_state=seed)), ["where"])
    if not (rules := report.of(BiasRules, "sex").where):
        return None
    rows = np.ones(len(frame), dtype=bool)
    for test in rules[0].body:
        values = frame[test.attribute]
        if test.op == "in":
            ends = [-np.inf if test.low is None else test.low]
            rows &= values.between(*ends, np.inf if test.high is None else test.high, "right")
        else:
            rows &= (values == test.value) == (test.op == "=")
    columns = tuple({x.attribute for x in body} for body in (rules[0].body, *rules[0].rivals))
    return Found(np.asarray(rows), (rules[0].low, rules[0].high), columns)


def _women(frame: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, pd.Series, pd.Series]:
    """Give the peers an adjustment: each woman's decision, and her chance by a model of all rows.

    The model sees sex and no interaction with it, so an effect that holds everywhere is expected.
    """
    columns, female = frame.drop(columns=["sex", "decision"]), (frame["sex"] == "female").to_numpy()
    inputs = pd.get_dummies(columns).assign(female=female)
    apart = [range(inputs.shape[1] - 1), [inputs.shape[1] - 1]]
    model = HistGradientBoostingClassifier(max_depth=3, max_iter=60, interaction_cst=apart)
    decided = (frame["decision"] == "yes").astype(int)
    chance = cross_val_predict(model, inputs, decided, cv=3, method="predict_proba")[:, 1]
    return columns, female, decided[female].reset_index(drop=True), pd.Series(chance[female])


def pysubgroup(frame: pd.DataFrame, _: int) -> Found | None:
    """Find where women fall furthest short. It counts as a finding if a t-test gives p < 0.05."""
    import pysubgroup as ps

    columns, female, decided, chance = _women(frame)
    table = columns[female].reset_index(drop=True).assign(short=chance - decided)
    selectors = ps.create_selectors(table, nbins=10, intervals_only=False, ignore=["short"])
    task = ps.SubgroupDiscoveryTask(
        table, ps.NumericTarget("short"), selectors, ps.StandardQFNumeric(0.5), 1, depth=3
    )
    best = ps.BeamSearch().execute(task).results[0][1]
    inside = best.covers(table)
    p_value = stats.ttest_ind(table["short"][inside], table["short"][~inside]).pvalue
    return Found(best.covers(columns)) if p_value < 0.05 else None


def bias_scan(frame: pd.DataFrame, _: int) -> Found | None:
    """Scan the women, with numbers cut into fifths. Any subset that it returns is a finding."""
    from aif360.detectors.mdss_detector import bias_scan as scan

    columns, female, decided, chance = _women(frame)
    wide = [name for name in columns if columns[name].nunique() > 8]
    cut = columns.assign(**{x: pd.qcut(columns[x], 5, False, duplicates="drop") for x in wide})
    subset, score = scan(
        cut[female].reset_index(drop=True), decided, chance, 1, overpredicted=True, penalty=1
    )
    if not subset or score <= 0:
        return None
    return Found(cut[list(subset)].isin(subset).all(axis=1).to_numpy())


def tally(tool: Callable[..., Found | None], effect: str, size: float, seeds: range) -> list:
    """Count the runs with a subgroup, with the right one, and with an interval that holds."""
    found = right = held = named = listed = 0
    start = time.process_time()
    for seed in seeds:
        table = make(KINDS[seed % len(KINDS)], seed, effect, size)
        if (result := tool(table.frame, seed)) is None:
            continue
        found += 1
        right += (result.rows & table.inside).sum() / (result.rows | table.inside).sum() >= RIGHT
        held += result.interval is not None and result.interval[0] <= -size <= result.interval[1]
        named += any(table.columns[0] in columns for columns in result.columns[:1])
        listed += any(table.columns[0] in columns for columns in result.columns[:3])
    planted = [right, *((held, named, listed) if tool is ours else [""] * 3)]
    planted = planted if effect in ("subgroup", "twin") else [""] * 4
    line = [tool.__name__, effect, size, len(seeds), found, *planted]
    print(*line, f"{time.process_time() - start:.0f} s", file=sys.stderr)
    return line


def main() -> None:
    """Print a line for each tool and kind of penalty."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--runs", type=int, default=90)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--peers", action="store_true", help="run the peers in place of lfitx")
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    seeds = range(given.first_seed, given.first_seed + given.runs)
    tools = [pysubgroup, bias_scan] if given.peers else [ours]
    lines = [tally(x, *each, seeds) for x in tools for part in given.parts for each in PARTS[part]]
    header = ["tool", "penalty", "size", "runs", "found", "right", "interval holds"]
    print_table([*header, "rule has the first column", "or one of two rivals"], lines)


if __name__ == "__main__":
    main()
