"""Three well-known tables, each audited by one command on the file as it is published."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.contingency_tables import StratifiedTable


@pytest.fixture
def audited(cli, data, tmp_path):
    def run(name, flags):
        result = cli("audit", data / name, *flags.split(), "--jobs", 1, "--out", tmp_path)
        assert (result.code, "Warning" in result.err) == (0, False), result.err
        (found,) = json.loads((tmp_path / "report.json").read_bytes())["protected"].values()
        return found, " ".join(result.out.split())

    return run


def test_berkeleys_counts_give_the_pooled_figures_of_statsmodels(audited, data):
    flags = "--target Admit --favorable Admitted --protected Gender --by Dept --count Freq"
    found, _ = audited("berkeley.csv", flags)
    counts = pd.read_csv(data / "berkeley.csv").sort_values(["Gender", "Admit", "Dept"])
    peer = StratifiedTable(counts["Freq"].to_numpy(float).reshape(2, 2, 6))
    (women,) = found["strata"]["pooled"]
    ours = [women[key] for key in ("odds_ratio", "low", "high", "p_value", "uniform_p_value")]
    tests = peer.test_null_odds().pvalue, peer.test_equal_odds().pvalue
    assert ours == pytest.approx([peer.oddsratio_pooled, *peer.oddsratio_pooled_confint(), *tests])
    assert ours == pytest.approx([1.1053, 0.943, 1.295, 0.2169, 0.00207], rel=2e-3)
    assert [women["crude_odds_ratio"], women["shortfall"]] == pytest.approx([0.543, -15.36], 1e-3)
    (gap,) = found["gaps"]
    parts = gap["gap"], gap["parts"][0]["effect"], gap["direct"]
    assert parts == pytest.approx((-0.1416, -0.1601, 0.0184), abs=1e-3)
    assert women["reversed"]
    (rule,) = found["where"]
    assert [(x["attribute"], x["value"]) for x in rule["body"]] == [("Dept", "A")]
    assert rule["effect"] == pytest.approx(89 / 108 - 512 / 825, abs=0.01)


def test_bostons_mortgages_give_the_odds_ratio_of_statsmodels(audited, data):
    frame = pd.read_csv(data / "boston_hmda.csv")
    controls = frame.columns.drop(["deny", "afam"])
    flags = f"--target deny --favorable no --protected afam --controls {','.join(controls)}"
    found, _ = audited("boston_hmda.csv", flags)
    frame["approved"] = (frame["deny"] == "no") * 1
    fit = smf.logit(f"approved ~ afam + {' + '.join(controls)}", frame).fit(disp=0)
    theirs = np.exp([fit.params["afam[T.yes]"], *fit.conf_int().loc["afam[T.yes]"]])
    (gap,) = found["gaps"]
    assert [gap["odds_ratio"], gap["odds_low"], gap["odds_high"]] == pytest.approx(theirs, 1e-5)
    assert round(gap["gap"], 4) == -0.1906
    # The linear model's figures. The audit's own terms are curves, so they agree less closely.
    largest = {part["attribute"]: part["effect"] for part in gap["parts"][:3]}
    linear = {"chist": -0.033, "insurance": -0.025, "phist": -0.024}
    assert largest == pytest.approx(linear, abs=0.004)
    assert gap["low"] < -0.086 < gap["high"] < 0
    assert (found["direct"]["verdict"], found["where"]) == ("direct", [])


def test_the_wages_of_1985_give_the_regression_of_statsmodels(audited, data):
    frame = pd.read_csv(data / "cps1985.csv")
    controls = frame.columns.drop(["wage", "gender", "age"])
    flags = f"--target wage --protected gender --controls {','.join(controls)}"
    found, said = audited("cps1985.csv", flags)
    formula = f"np.log(wage) ~ I(gender == 'female') + {' + '.join(controls)}"
    fit = smf.ols(formula, frame).fit(cov_type="HC1")
    (women,) = found["amounts"]
    theirs = [fit.params.iloc[1], *fit.conf_int().iloc[1]]
    assert [women["log_adjusted"], *women["log_interval"]] == pytest.approx(theirs)
    assert (round(women["log_gap"], 4), round(women["log_adjusted"], 3)) == (-0.2312, -0.217)
    wages = frame.groupby("gender")["wage"].agg(["mean", "median"])
    gaps = wages.loc["female"] / wages.loc["male"] - 1
    assert [women["mean_gap"], women["median_gap"]] == pytest.approx(gaps.tolist())
    assert "21.2% lower" in said
