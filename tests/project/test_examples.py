import runpy
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "examples" / "published"
FINDINGS = {
    "a_wine_accuracy": "k=10",
    "b_wine_np": "with the columns reversed: 0\n",
    "c_hiring_aip": "10  ethnicity  ethnicity",
    "d_adult_pw": "Female",
    "e_adult_groupings": "age+hours",
    "f_adult_weighted_pw": "Female",
}


@pytest.mark.parametrize("name", FINDINGS)
def test_a_published_experiment_prints_its_table_and_draws_its_plot(
    name, request, tmp_path, monkeypatch, capsys
):
    arguments = [name, "--quick", "--out", str(tmp_path)]
    if "adult" in name:
        arguments += ["--adult", str(request.getfixturevalue("data") / "adult")]
    monkeypatch.setattr(sys, "argv", arguments)
    monkeypatch.syspath_prepend(FOLDER)
    runpy.run_path(str(FOLDER / f"{name}.py"), run_name="__main__")
    assert FINDINGS[name] in capsys.readouterr().out
    (plot,) = tmp_path.glob("*.png")
    assert plot.stat().st_size > 10_000
