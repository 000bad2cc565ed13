"""A command harms none of its inputs, and a rerun opens no file to more readers."""

import os
import stat
import subprocess
import sys
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import get_args

import pytest
from typer import Context

from lfitx import InputError
from lfitx._cli import COMMANDS
from lfitx._cli.command import guarded
from lfitx._core import folders
from lfitx._core.files import write_files

TABLE = "sex,job,y\n" + "f,a,no\nm,a,yes\nf,b,yes\nm,b,no\n" * 20
LEARN = ("learn", "t.csv", "--target", "y", "--engine", "python", "--out")
GROUPS = ("--target", "y", "--favorable", "yes", "--protected", "sex")


@pytest.fixture(autouse=True)
def folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(TABLE)
    Path("r.lfit").write_text("y(yes) :- sex(m).")
    assert cli(*LEARN, "o").code == 0
    Path("soft.csv").symlink_to("t.csv")
    Path("hard.csv").hardlink_to("t.csv")
    Path("here").symlink_to(".")
    Path("trap").mkdir()
    for name in ("program.pl", "groupings.csv", "np.csv", "sample.csv"):
        Path("trap", name).symlink_to("../t.csv")


def everything():
    return {path: path.read_bytes() for path in Path().glob("**/*") if path.is_file()}


@pytest.mark.parametrize(
    "words",
    [
        *(
            ("predict", "o", "t.csv", "--out", out)
            for out in ("t.csv", "soft.csv", "hard.csv", "here/t.csv", "new/../t.csv")
        ),
        ("predict", "o", "soft.csv", "--out", "t.csv"),
        ("facts", "o", "t.csv", "--out", "o/model.json"),
        ("export", "o/model.json", "--out", "o/model.json"),
        ("export", "r.lfit", "--format", "lfit", "--out", "r.lfit"),
        ("export", "r.lfit", "--table", "t.csv", "--out", "t.csv"),
        (*LEARN, "trap"),
        ("groups", "t.csv", "--target", "y", "--out", "trap"),
        ("compare", "t.csv", "--target", "y", "--out", "trap"),
        ("audit", "t.csv", *GROUPS[2:], "--program", "o", "--jobs", "1", "--out", "o"),
        ("balance", "t.csv", *GROUPS, "--privileged", "m", "--jobs", "1", "--out", "trap"),
    ],
    ids=" ".join,
)
def test_no_command_writes_over_its_own_input(cli, words):
    before = everything()
    result = cli(*words)
    assert (result.code, everything()) == (2, before)
    assert "would overwrite" in result.err


def test_a_tilde_hides_no_input(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "would overwrite" in cli("predict", "o", "~/t.csv", "--out", "t.csv").err


def test_redirected_streams_count_as_files():
    command = [sys.executable, "-m", "lfitx", "predict", "o"]
    with open("t.csv") as reading, open("t.csv", "a") as appending:
        piped = subprocess.run([*command, "-", "--out", "t.csv"], stdin=reading, check=False)
        appended = subprocess.run([*command, "t.csv"], stdout=appending, check=False)
    assert (piped.returncode, appended.returncode, Path("t.csv").read_text()) == (2, 2, TABLE)


def test_a_result_may_stand_beside_an_input_or_replace_an_earlier_result(cli):
    assert cli("export", "o", "--out", "o/program.pl").code == 0
    assert cli("predict", "o", "t.csv", "--out", "o/predicted.csv").code == 0
    assert cli("predict", "o", "t.csv", "--out", os.devnull).code == 0
    assert cli(*LEARN, ".").code == 0


@pytest.mark.parametrize("name", COMMANDS)
def test_the_guard_sees_every_argument_that_names_a_file(name):
    parameters = signature(guarded(import_module(f"lfitx._cli.{name}"))).parameters
    for parameter in (each for each in parameters.values() if each.annotation is not Context):
        kind, option = get_args(parameter.annotation)
        if option.metavar in ("TABLE", "MODEL", "FILE", "DIR", "REPORT", "PATH"):
            assert parameter.name == "table" or "Path" in str(kind), parameter.name


@pytest.mark.parametrize("mode", [0o600, 0o640, 0o444, 0o666])
def test_a_rerun_keeps_each_files_permissions(cli, mode):
    other = Path("o/program.pl").stat().st_mode
    os.chmod("o/model.json", mode)
    os.utime("o/model.json", (0, 0))
    assert cli(*LEARN, "o").code == 0
    now = Path("o/model.json").stat()
    assert (stat.S_IMODE(now.st_mode), Path("o/program.pl").stat().st_mode) == (mode, other)
    assert now.st_mtime > 0


def test_a_rerun_keeps_the_group():
    group = 4242 if os.getuid() == 0 else max(os.getgroups(), default=os.getgid())
    os.chown("r.lfit", -1, group)
    write_files({Path("r.lfit"): "new"})
    assert Path("r.lfit").stat().st_gid == group


def test_a_new_file_follows_the_umask():
    previous = os.umask(0o027)
    try:
        write_files({Path("new.txt"): "new"})
    finally:
        os.umask(previous)
    assert stat.S_IMODE(Path("new.txt").stat().st_mode) == 0o640


def test_two_results_linked_to_one_file_are_refused():
    before = everything()
    with pytest.raises(InputError, match="another result"):
        write_files({Path("t.csv"): "one", Path("soft.csv"): "two"})
    assert everything() == before


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_that_fills_a_folder_names_its_kind_of_result(name):
    module = import_module(f"lfitx._cli.{name}")
    out = signature(guarded(module)).parameters.get("out")
    if out and get_args(out.annotation)[1].metavar == "DIR":
        kinds = [kind for kind in vars(folders).values() if isinstance(kind, folders.ResultKind)]
        assert set(module.WRITES) in [set(kind.files) for kind in kinds]
