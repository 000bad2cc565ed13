"""``--help`` offers exactly the values that a command takes."""

import re
import subprocess
import sys

import pytest

import lfitx
from lfitx._engines.names import ENGINES

ROLES = ["--target", "y", "--protected", "sex", "--favorable", "yes"]


def offered(cli, command, opening):
    text = " ".join(cli(command, "--help").out.split())
    return re.split(", | or ", re.search(rf"{opening} (.*?)\.", text)[1])


@pytest.mark.parametrize("command", ["export", "facts"])
def test_help_offers_the_formats_that_a_refusal_lists(cli, command, tmp_path):
    (tmp_path / "t.csv").write_text("x,y\na,yes\nb,no\n")
    lfitx.learn(lfitx.read_table(tmp_path / "t.csv"), "y", engine="python").save(tmp_path / "m")
    table = [tmp_path / "t.csv"] * (command == "facts")
    refusal = cli(command, tmp_path / "m", *table, "--format", "other").err.split("one of")[1]
    assert offered(cli, command, "--format FORMAT") == re.findall(r"'(\w+)'", refusal)[:-1]


@pytest.mark.parametrize("command", ["audit", "repair"])
def test_help_leaves_out_the_engine_that_a_command_refuses(cli, command, tmp_path):
    rows = (f"{'fm'[n % 2]},{n % 7},{'yes' if n % 7 > 2 else 'no'}\n" for n in range(200))
    (tmp_path / "t.csv").write_text("sex,x,y\n" + "".join(rows))
    (refused,) = set(ENGINES) - set(offered(cli, command, "What runs the learner:"))
    result = cli(command, tmp_path / "t.csv", *ROLES, "--engine", refused, "--out", tmp_path / "o")
    assert f"The {refused} engine does not run" in result.err


def test_learn_offers_every_engine(cli):
    assert offered(cli, "learn", "What runs the learner:") == list(ENGINES)


def test_help_waits_for_no_numerical_library():
    script = "import sys, lfitx._cli as c; c.build_app(); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
