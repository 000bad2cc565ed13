"""``lfitx verify`` reports on stdout, and tells by its exit status."""

from pathlib import Path

import pytest

TABLE = "sky,wind,walk\nsun,calm,yes\nsun,gale,no\nrain,calm,no\nrain,gale,no\n"


@pytest.fixture(autouse=True)
def learned(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("walks.csv").write_text(TABLE)
    assert cli("learn", "walks.csv", "--target", "walk", "--out", "out").code == 0


def test_a_sound_program_exits_0(cli):
    done = cli("verify", "out", "walks.csv", "--uncovered", "--overlap", "--against", "out")
    assert done.code == 0
    assert done.out.count(": yes") == done.out.count("none (proved)") == 3


def test_a_failed_check_exits_1_with_a_row_counted_from_1(cli):
    Path("other.csv").write_text(TABLE.replace("sun,gale,no", "sun,gale,yes"))
    done = cli("verify", "out/model.json", "other.csv")
    assert done.code == 1
    assert "correct: NO (wrong rules: 1)" in done.out
    assert "Row 2: sky = sun, wind = gale, walk = yes" in done.out


def test_a_state_that_is_found_exits_1_and_needs_no_table(cli):
    Path("other.csv").write_text(TABLE.replace("rain,gale,no", "rain,gale,yes"))
    cli("learn", "other.csv", "--target", "walk", "--out", "other")
    done = cli("verify", "out", "--against", "other")
    assert done.code == 1
    assert "State: sky = rain, wind = gale" in done.out


def test_rules_written_by_hand_are_checked(cli):
    Path("rules.txt").write_text("walk(yes) :- sky(sun).\nwalk(no) :- sky(rain).\n")
    done = cli("verify", "rules.txt", "walks.csv")
    assert done.code == 1
    assert "correct: NO" in done.out
    assert "complete: NO" in done.out


def test_a_cell_cannot_move_the_cursor(cli):
    Path("other.csv").write_text(TABLE + "sun\x1b[2J,calm,yes\n")
    done = cli("verify", "out", "other.csv")
    assert "sun\\x1b[2J" in done.out
    assert "\x1b" not in done.out + done.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a TABLE"),
        (["--overlap", "--weight", "w"], "needs a TABLE"),
        (["walks.csv", "--target", "walk"], "--target chooses"),
        (["--overlap", "--time-limit", "1e-9"], "has not proved"),
    ],
)
def test_a_mistake_or_a_limit_exits_2(cli, arguments, message):
    done = cli("verify", "out", *arguments)
    assert done.code == 2
    assert message in done.err
    assert "proved)" not in done.out


def test_the_rows_that_a_correct_rule_gets_wrong_are_counted(cli):
    Path("t.csv").write_text("veteran,ok\n" + "yes,yes\n" * 10 + "yes,no\n" * 90 + "no,no\n" * 200)
    Path("rules.txt").write_text("ok(yes) :- veteran(yes).\n")
    assert "In 90 of the 300 rows, a rule matches" in cli("verify", "rules.txt", "t.csv").out
    assert "a rule matches and" not in cli("verify", "out", "walks.csv").out
