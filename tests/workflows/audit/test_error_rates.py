"""Error rates, precision and calibration by group."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import fisher_exact
from workflows.audit.helpers import asked, population_of

import lfitx
from lfitx._audit.questions.errors.record import Errors

CELLS = [("yes", 0), ("yes", 1), ("no", 0), ("no", 1)]
TRUTH = {"truth": "failed", "truth_favorable": 0}


def judged(**groups):
    rows = [
        (g, *cell)
        for g, ns in groups.items()
        for cell, n in zip(CELLS, ns, strict=True)
        for _ in range(n)
    ]
    return pd.DataFrame(rows, columns=["sex", "hired", "failed"])


def errors(frame, *target, **options):
    found = asked("errors", frame, *target, **TRUTH, **options).of(Errors, "sex")
    return found.errors, {gap.measure: gap for gap in found.error_gaps}


def test_each_rate_is_a_share_of_its_own_rows():
    (women, men), gaps = errors(judged(f=(30, 10, 30, 30), m=(54, 18, 6, 22)))
    figures = [women.false_negative_rate, women.false_positive_rate, women.precision]
    assert [(x.rate, x.rows) for x in figures] == [(0.5, 60), (0.25, 40), (0.75, 40)]
    assert [(x.band, x.rate) for x in men.calibration] == [("no", 6 / 28), ("yes", 0.75)]
    missed = gaps["false_negative_rate"]
    assert (missed.group, missed.reference, missed.gap) == ("f", "m", pytest.approx(0.4))
    assert missed.p_value == pytest.approx(4 * fisher_exact([[30, 30], [6, 54]]).pvalue)
    assert (gaps["precision"].gap, gaps["precision"].p_value) == (0, 1)


def test_the_widest_gap_need_not_involve_the_reference_and_never_involves_the_unknown():
    frame = judged(a=(50, 40, 5, 5), b=(10, 30, 40, 20), c=(60, 1, 1, 38), Unknown=(0, 9, 90, 1))
    gap = errors(frame)[1]["false_negative_rate"]
    assert (gap.group, gap.reference) == ("b", "c")


def test_a_truth_in_other_words_is_refused_with_the_option_that_reads_it():
    with pytest.raises(
        lfitx.InputError, match=r"It holds 0, 1\. Name its good values with truth_fav"
    ):
        population_of(judged(f=(9, 9, 9, 9), m=(9, 9, 9, 9)), truth="failed")


@pytest.mark.parametrize(("shift", "found"), [(0, False), (0.5, True)])
def test_calibration_fails_for_a_shifted_score_and_not_for_a_riskier_group(shift, found):
    rng = np.random.default_rng(0)
    women = rng.random(6000) < 0.5
    danger = rng.normal(women * 1.0)
    frame = pd.DataFrame({"sex": np.where(women, "f", "m"), "risk": danger + shift * women})
    frame["failed"] = (rng.random(6000) < expit(danger)) * 1
    lines, gaps = errors(frame, "risk", favorable="<0.5")
    assert (gaps["calibration"].p_value < 0.05 and gaps["calibration"].low > 0) == found
    assert gaps["false_negative_rate"].p_value < 0.05
    assert [a.rows + b.rows for a, b in zip(*(x.calibration for x in lines), strict=True)] == [
        600
    ] * 10


def test_an_error_gap_reaches_the_sentences_tables_and_gate(cli, tmp_path):
    frame = judged(f=(30, 10, 30, 30), m=(54, 18, 6, 22))
    frame.to_csv(tmp_path / "t.csv", index=False)
    flags = "--target hired --favorable yes --protected sex --truth failed --truth-favorable 0"
    ran = cli(
        "audit",
        tmp_path / "t.csv",
        *flags.split(),
        "--jobs=1",
        "--fail-on=errors",
        "--out",
        tmp_path / "o",
    )
    assert ran.code == 1
    assert "true outcome is good, 50.0% of women are refused, against 10.0% of men" in ran.err
    sheets = pd.read_excel(tmp_path / "o" / "tables.xlsx", None, engine="calamine")
    assert sheets["errors"]["precision rate"].tolist() == [0.75, 0.75]
    assert sheets["calibration"]["rate"].tolist() == pytest.approx([0.5, 0.75, 6 / 28, 0.75])
