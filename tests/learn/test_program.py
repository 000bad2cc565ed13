import dataclasses
import json
import pickle
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from oracle import matches, random_table, records

import lfitx
from lfitx._core import storage

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def program():
    return lfitx.learn(random_table(5, numeric=True), "y", weight="w")


@pytest.mark.parametrize("seed", range(15))
def test_predict_is_the_stated_vote(seed):
    train, new = random_table(seed, numeric=True), random_table(seed, numeric=True)
    new = new.apply(lambda column: np.random.default_rng(len(column.name)).permutation(column))
    new["x"] = new["x"][::-1].to_numpy()
    program = lfitx.learn(train, "y", weight="w")
    rules, totals = program.to_dict()["rules"], train.groupby("y")["w"].sum()
    expected = []
    for row in records(new):
        votes = dict.fromkeys(totals.index, 0)
        for rule in rules:
            votes[rule["head"]["value"]] += rule["vote"] * matches(row, rule["body"])
        expected.append(max(votes, key=lambda value, v=votes: (v[value], totals[value])))
    assert list(program.predict(new)) == expected
    shares = program.predict_proba(new)
    assert list(shares.idxmax(axis=1)) == expected
    assert np.allclose(shares.sum(axis=1), 1)


def test_a_tie_goes_to_the_heavier_outcome():
    frame = pd.DataFrame({"a": list("xyy"), "b": list("uvw"), "y": list("pqq")})
    program = lfitx.learn(frame, "y")
    rules = tuple(dataclasses.replace(rule, body=(), vote=7) for rule in program.rules)
    tied = dataclasses.replace(program, rules=rules)
    assert len(rules) == 2
    assert set(tied.predict(frame)) == set(tied.predict_proba(frame).idxmax(axis=1)) == {"q"}


def test_several_targets_give_a_frame_and_no_rows_give_no_rows():
    frame = random_table(5, targets=("y", "z"))
    both = lfitx.learn(frame, ["y", "z"], weight="w")
    assert both.predict(frame)["z"].equals(
        lfitx.learn(frame, "z", weight="w", ignore="y").predict(frame)
    )
    assert both.predict(frame.head(0)).shape == (0, 2)
    with pytest.raises(lfitx.InputError, match="several targets"):
        both.predict_proba(frame)


def test_a_program_is_immutable_plain_data(program, tmp_path):
    program.save(tmp_path / "model.json")
    assert lfitx.load(tmp_path) == pickle.loads(pickle.dumps(program)) == program
    assert json.loads((tmp_path / "model.json").read_text()) == program.to_dict()
    with pytest.raises(dataclasses.FrozenInstanceError):
        program.rules = ()


def test_a_reformatted_file_still_opens(program, tmp_path):
    whole = json.loads(
        json.dumps(program.to_dict()),
        parse_float=lambda x: int(f) if (f := float(x)) % 1 == 0 else f,
    )
    (tmp_path / "m.json").write_text(json.dumps(whole, indent=3, sort_keys=True), "utf-8-sig")
    assert lfitx.load(tmp_path / "m.json") == program


@pytest.mark.parametrize("name", ["exact", "grouped", "joined", "compact"])
def test_format_1_files_open_whole_and_predict_as_they_did(name):
    path = FIXTURES / "format-1" / f"{name}.json"
    program = lfitx.load(path)
    written = {"format": 2, "checksum": program.to_dict()["checksum"]}
    assert program.to_dict() == json.loads(path.read_text()) | written
    rows = pd.read_csv(FIXTURES / "format-1" / "rows.csv")
    assert list(program.predict(rows)) == list(rows[f"predicted by {name}"])


@pytest.mark.parametrize("name", ["compact", "twin", "repaired"])
def test_format_2_files_open_whole_and_predict_as_they_did(name):
    path = FIXTURES / "format-2" / f"{name}.json"
    program, document = lfitx.load(path), json.loads(path.read_text())
    assert document["format"] == 2
    assert program.to_dict() == document
    assert lfitx.read_rules(FIXTURES / "format-2" / f"{name}.rules").to_dict() == document
    rows = pd.read_csv(FIXTURES / "format-2" / "rows.csv")
    assert list(program.predict(rows)) == list(rows[f"predicted by {name}"])
    chances = list(program.predict_proba(rows)["yes"])
    assert chances == pytest.approx(list(rows[f"yes by {name}"]), abs=1e-9)


def test_an_export_in_format_1_stays_whole_though_format_2_would_be_written_now():
    program = lfitx.read_rules(FIXTURES / "format-1" / "ratings.rules")
    assert (program.kind, [rule.support for rule in program.rules]) == ("exact", [1, 1, 2])
    assert program.to_dict()["format"] == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "", "cut off"),
        (lambda text: text.replace('"vote": ', '"vote": 1', 1), "altered or damaged"),
        (lambda text: text.replace('"format": ', '"format": 9'), "newer lfitx"),
        (lambda text: "[1]", "not a model.json"),
        (lambda text: "[" * 100_000, "not a model.json"),
    ],
)
def test_a_damaged_file_gets_a_clear_message(program, tmp_path, change, message):
    (tmp_path / "m.json").write_text(change(storage.to_json(program)))
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.load(tmp_path / "m.json")


def test_a_full_disk_leaves_the_earlier_files_whole(tmp_path):
    random_table(5).to_csv(tmp_path / "t.csv", index=False)
    (tmp_path / "out").mkdir()
    for name in ("model.json", "program.pl"):
        (tmp_path / "out" / name).write_text("earlier")
    size = len(storage.to_json(lfitx.learn(random_table(5), "y"))) + 500  # Room for the first only.
    result = subprocess.run(
        [sys.executable, "-B", "-m", "lfitx", "learn", "t.csv", "--target", "y", "--out", "out"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert result.returncode == 2
    assert "Cannot write out/program.pl" in result.stderr
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["earlier"] * 2
