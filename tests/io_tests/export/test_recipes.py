"""The manual's commands for other tools, taken from the page and run as they stand."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import lfitx

DOCS = Path(__file__).parents[3] / "docs"
STAFF = pd.DataFrame({"sex": ["Male", "Female"], "income": ["high", "low"]})


def recipe(word, page="exports.md"):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    (line,) = [x for b in blocks for x in b.replace("\\\n", "").splitlines() if word in x]
    return line


def run(command, folder, format, rows=STAFF):
    program = lfitx.learn(STAFF, "income", engine="python")
    suffix = {"prolog": "pl"}.get(format, format)
    (folder / f"program.{suffix}").write_text(program.export(format))
    with (folder / f"facts.{suffix}").open("a") as file:
        file.write(program.facts(rows, format=format))
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"capture_output": True, "text": True, "input": "", "timeout": 200}
    return subprocess.run(
        command, shell=True, cwd=folder, env=os.environ | {"PATH": path}, **options
    )


def test_problog_sees_the_rows(tmp_path):
    done = run(recipe("-m problog"), tmp_path, "problog")
    assert "outcome(1,'income','high'):1" in re.sub(r"[ \t]", "", done.stdout).splitlines()


@pytest.mark.needs("gprolog")
def test_gnu_prolog_predicts_a_table_with_more_ids_than_its_default_atoms(tmp_path):
    ids = {name: [f"{name}{i}" for i in range(3_400)] for name in "abcdefghij"}
    rows = pd.DataFrame({"sex": ["Male", "Female"] * 1_700, **ids})
    done = run(recipe("gprolog"), tmp_path, "prolog", rows)
    answers = re.findall(r"^\d+-income-(\w+)$", done.stdout, re.MULTILINE)
    assert (done.returncode, answers) == (0, ["high", "low"] * 1_700)


@pytest.mark.parametrize(
    "prolog", [pytest.param(name, marks=pytest.mark.needs(name)) for name in ("swipl", "gprolog")]
)
def test_a_file_that_does_not_load_gives_no_answer(prolog, tmp_path):
    assert "2-income-low" in run(recipe(prolog), tmp_path, "prolog").stdout
    (tmp_path / "facts.pl").write_text("value(3, sex, .\n")
    done = run(recipe(prolog), tmp_path, "prolog")
    assert done.returncode != 0
    assert "-income-" not in done.stdout
