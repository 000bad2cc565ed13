"""prolog/ and asp/ on their own: the plunit suites, and learning from a facts file."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def swipl(goal, file):
    strict = ["--on-error=status", "--on-warning=status"]
    command = ["swipl", *strict, "-f", "none", "-g", goal, "-t", "halt", file]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.mark.prolog
@pytest.mark.parametrize("suite", sorted(ROOT.glob("tests/plunit/*.plt")), ids=lambda p: p.name)
def test_plunit(suite):
    result = swipl("run_tests", suite)
    assert re.search(r"All \d+ .*tests passed", result.stdout + result.stderr)


@pytest.mark.prolog
@pytest.mark.parametrize(
    "module",
    sorted(ROOT.glob("prolog/lfit/*.pl")),
    ids=lambda p: p.name,
)
def test_each_module_loads_alone_with_no_warning_and_nothing_undefined(module):
    assert "Warning" not in swipl("list_undefined", module).stderr


@pytest.mark.prolog
@pytest.mark.parametrize("algorithm", ["pride", "gula"])
def test_prolog_learns_from_a_facts_file(algorithm):
    goal = f"print_program({algorithm}, 'examples/walks.pl', walk)"
    assert swipl(goal, "prolog/lfit.pl").stdout.splitlines() == [
        "walk=no if [sky=cloud,wind=strong].  % support 1",
        "walk=no if [sky=rain].  % support 2",
        "walk=yes if [sky=cloud,wind=calm].  % support 1",
        "walk=yes if [sky=sun].  % support 2",
    ]


def test_clingo_learns_from_a_facts_file():
    arguments = (
        "asp/gula.lp asp/table.lp examples/walks.pl -c target=walk -c outcome=yes "
        "0 --heuristic=Domain --enum-mode=domRec -V0"
    )
    command = [sys.executable, "-m", "clingo", *arguments.split()]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert sorted(sorted(line.split()) for line in lines) == [
        ["SATISFIABLE"],
        ["holds(sky,cloud)", "holds(wind,calm)"],
        ["holds(sky,sun)"],
    ]
