"""Intervals, verdicts and gates at their edges, against values from elsewhere."""

import pandas as pd
import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

from lfitx._audit.questions.direct import compute as direct
from lfitx._audit.questions.direct.record import Direct
from lfitx._stats.shares import difference, wilson


@pytest.mark.parametrize("counts", [(56, 70, 48, 80), (9, 10, 3, 10), (5, 56, 0, 29)])
def test_the_interval_of_a_difference_is_newcombes(counts):
    hits, rows, other_hits, other_rows = counts
    found = difference(wilson(hits / rows, rows), wilson(other_hits / other_rows, other_rows))
    assert found.interval == pytest.approx(confint_proportions_2indep(*counts, method="newcomb"))


@pytest.mark.parametrize(
    ("p_values", "verdicts"),
    [
        ([0.05], ["direct"]),
        ([0.055], ["none found"]),
        ([0.025, 0.055], ["direct", "none found"]),
        ([0.03, 0.04], ["none found", "none found"]),  # Holm doubles the smaller.
    ],
)
def test_a_direct_effect_needs_a_corrected_p_value_of_at_most_5_percent(
    p_values, verdicts, monkeypatch
):
    def tested(case, name, p_value):
        return Direct(verdict="direct", basis="randomization test", p_value=p_value)

    monkeypatch.setattr(direct, "_test", tested)
    found = direct.direct_effects(None, dict(enumerate(p_values)))
    assert [each.verdict for each in found.values()] == verdicts


@pytest.mark.parametrize(("decided", "code"), [(38, 0), (28, 1)])
def test_a_group_whose_outcomes_are_withheld_cannot_pass_the_gate(decided, code, cli, tmp_path):
    outcomes = ["yes", "no"] * (40 + decided // 2) + [None] * (40 - decided)
    frame = pd.DataFrame({"race": ["a"] * 40 + ["b"] * 40 + ["c"] * 40, "y": outcomes})
    frame.to_csv(tmp_path / "t.csv", index=False)
    flags = "--target y --favorable yes --protected race --fail-under 0.8 --redraws 19 --jobs 1"
    run = cli("audit", tmp_path / "t.csv", *flags.split(), "--out", tmp_path / "out")
    assert (run.code, "too few people have an outcome" in run.err) == (code, bool(code))
