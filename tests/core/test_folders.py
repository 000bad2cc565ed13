"""One folder holds one result, and a rerun leaves no stale file."""

import pickle
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from release.second import STORED

import lfitx
from lfitx._core import folders
from lfitx._core.files import protecting, write_files

KINDS = ["AUDIT", "REPAIR", "REVIEW", "BALANCE", "PROGRAM"]


def write(folder, kind, text, without=()):
    files = getattr(folders, kind).files
    texts = {name: '{"format": 1}' if name == "report.json" else text for name in files}
    write_files({folder / name: text for name, text in texts.items() if name not in without})


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(("first", "second"), [*permutations(KINDS, 2), ("AUDIT", "GROUPINGS")])
def test_another_kind_of_result_is_refused_and_changes_nothing(first, second, tmp_path):
    write(tmp_path, first, "first")
    before = contents(tmp_path)
    with pytest.raises(lfitx.InputError, match=f"holds {getattr(folders, first).title}"):
        write(tmp_path, second, "second")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(("kind", "gone"), [("AUDIT", "summary.json"), ("COMPARISON", "bins.png")])
def test_a_rerun_removes_what_it_no_longer_writes_and_nothing_else(kind, gone, tmp_path):
    write(tmp_path, kind, "old")
    (tmp_path / "sample.csv").write_text("mine")
    write(tmp_path, kind, "new", without=[gone])
    assert set(contents(tmp_path)) == {*getattr(folders, kind).files, "sample.csv"} - {gone}
    assert b"old" not in contents(tmp_path).values()


def test_another_tools_report_is_no_audit(tmp_path):
    (tmp_path / "report.json").write_text('{"passed": 3}')
    write(tmp_path, "PROGRAM", "old")
    write_files({tmp_path / "model.json": "new"})
    assert (tmp_path / "model.json").read_text() == "new"


def test_a_first_run_removes_nothing_and_a_rerun_removes_no_input(tmp_path):
    (tmp_path / "summary.json").write_text("mine")
    write(tmp_path, "AUDIT", "new", without=["summary.json"])
    with protecting([tmp_path / "summary.json"]), pytest.raises(lfitx.InputError, match="reads"):
        write(tmp_path, "AUDIT", "newer", without=["summary.json"])
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_the_tables_that_help_to_choose_bins_may_stand_beside_a_program(tmp_path):
    for kind in ("PROGRAM", "COMPARISON", "GROUPINGS", "PROGRAM"):
        write(tmp_path, kind, kind)
    assert {*contents(tmp_path).values()} == {b"PROGRAM", b"COMPARISON", b"GROUPINGS"}


@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
def test_no_save_replaces_a_repaired_model(tmp_path):
    folder = shutil.copytree(STORED / "repair-selection", tmp_path / "repair")
    audit, before = pickle.loads((STORED / "audit-pay.pickle").read_bytes()), contents(folder)
    with pytest.raises(lfitx.InputError, match="holds a repair"):
        audit.save(folder)
    with pytest.raises(lfitx.InputError, match=r"model\.json is a part"):
        audit.program.save(folder / "model.json")
    assert contents(folder) == before
    audit.program.save(folder / "other.json")


@pytest.mark.parametrize("command", ["audit", "learn", "balance"])
def test_a_command_refuses_the_folder_before_it_reads_the_table(command, cli, tmp_path):
    write(tmp_path, "REPAIR", "first")
    roles = ["--favorable", "yes", "--protected", "sex"] * (command != "learn")
    result = cli(command, Path(tmp_path, "absent.csv"), "--target", "y", *roles, "--out", tmp_path)
    assert result.code == 2
    assert "holds a repair" in result.err
