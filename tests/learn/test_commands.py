import subprocess
import sys

import pytest

import lfitx
from lfitx._cli import COMMANDS

TABLE = "sky,temp,w,walk\nsun,21.5,1,yes\nsun,35.5,2,no\nrain,20.5,1,no\nsun,18.5,3,yes\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path


def test_learn_prints_real_intervals_and_predict_gives_the_labels_back(cli, folder):
    arguments = ("--target", "walk", "--weight", "w", "--bins", "temp=30.0", "--out", "out")
    learned = cli("learn", "t.csv", *arguments)
    assert learned.code == 0
    assert "walk = yes if sky = sun and temp <= 30" in learned.out
    assert (folder / "out/program.pl").read_text() == lfitx.load("out").export("prolog")
    assert cli("predict", "out/model.json", "t.csv").out == "walk\nyes\nno\nno\nyes\n"
    shares = cli("predict", "out", "t.csv", "--shares").out
    assert shares.startswith("walk,walk=no,walk=yes\nyes,0.0,1.0\n")


def test_predict_reads_a_file_with_the_models_spellings(cli, folder):
    (folder / "t.csv").write_text("zip,sex,y\n007,Male,p\n7,Male,q\n7,Female,r\n007,Female,r\n")
    (folder / "new.csv").write_text("zip,sex\n7,MALE\n7,female\n")
    cli("learn", "t.csv", "--target", "y", "--out", "out")
    predicted = cli("predict", "out", "new.csv")
    assert predicted.out == "y\nq\nr\n"
    assert "'MALE' as 'Male'" in predicted.err


def test_cells_stay_text_in_the_terminal_and_in_spreadsheets(cli, folder):
    (folder / "t.csv").write_text("a,y\n[red]x,=1+1\n\x1b[2Jy,-5\n[red]x,=1+1\nz,-5\n")
    learned = cli("learn", "t.csv", "--target", "y", "--out", "out")
    assert "a = [red]x" in learned.out
    assert "\\x1b[2Jy" in learned.out
    assert "\x1b" not in learned.out + learned.err
    assert cli("predict", "out", "t.csv").out == "y\n'=1+1\n-5\n'=1+1\n-5\n"


@pytest.mark.parametrize("command", ["learn", "audit"])
@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE, ["--ignore", "skye"], "no column 'skye'. Did you mean 'sky'?"),
        ("", [], "empty"),
        ("sky,temp,w,walk\n", [], "no rows"),
        (TABLE.replace("no", "yes"), [], "only one class"),
        (TABLE.replace(",2,", ",-2,"), ["--weight", "w"], "negative"),
        (TABLE.replace(",2,", ",,"), ["--weight", "w"], "missing"),
        (TABLE, ["--bins", "temp=many"], "--bins takes"),
        (TABLE, ["--out", "t.csv/out"], "is a file"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_no_output(
    cli, folder, command, text, options, message
):
    (folder / "t.csv").write_text(text)
    more = ["--protected", "sky", "--favorable", "yes"] * (command == "audit")
    result = cli(command, "t.csv", "--target", "walk", "--out", "out", *more, *options)
    assert (result.code, result.out, result.err.count("Error:")) == (2, "", 1)
    assert message in result.err.splitlines()[-1]
    assert [path.name for path in folder.iterdir()] == ["t.csv"]


@pytest.mark.prolog
def test_doctor_tries_every_engine(cli):
    assert cli("doctor").out.count("engine: works") == 3


def test_the_demo_learns_wine_and_finds_the_planted_bias(cli, folder):
    result = cli("demo", "--out", "shown")
    assert result.code == 0
    assert "cultivar = " in result.out
    assert "The highest weighted AIP is gender's" in result.out
    assert "Where age > 50 and region = north, women" in result.out
    assert (folder / "shown" / "report.html").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_an_example(cli, command):
    assert f"Example: lfitx {command}" in " ".join(cli(command, "--help").out.split())


def test_help_imports_neither_pandas_nor_scikit_learn():
    command = [sys.executable, "-X", "importtime", "-m", "lfitx", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not {"pandas", "sklearn", "numpy"} & imported


def test_heads_are_named_by_column_under_several_targets(cli):
    arguments = ("learn", "t.csv", "--target", "walk", "--target", "sky", "--out", "out")
    assert "takes COL=VALUE" in cli(*arguments, "--head", "yes").err
    assert cli(*arguments, "--head", "Walk=yes").code == 0
    assert {rule.head.value for rule in lfitx.load("out").rules} == {"yes", "sun", "rain"}


def test_a_reader_that_has_left_changes_no_status_and_a_full_one_gets_a_message(cli):
    cli("learn", "t.csv", "--target", "walk", "--out", "out")
    command = [sys.executable, "-m", "lfitx", "verify", "out", "t.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.endswith("Cannot write to standard output: No space left on device.\n")
