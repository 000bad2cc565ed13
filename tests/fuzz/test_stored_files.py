"""A damaged model, report or checkpoint is refused with our error, or opens and can be used."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from fuzz.harness import capped, fuzz, mutate

import lfitx
from fairsample._checkpoint import Checkpoint
from lfitx._audit.conduct import answer, open_inquiry
from lfitx._audit.stored import earlier_report
from lfitx._core import storage
from lfitx._population.settings import Settings

STORED = Path(__file__).parents[1] / "release" / "stored"
PIECES = [*'{}[]",:\\\n\0-e', "null", "NaN", "1e999", "9" * 5000, "[" * 100_000, "\\ud800", ""]
JUNK = [None, True, -1, 0, 3, 2.5, 1e308, 10**400, "", "in", "x", "\ud800", "x" * 10_000]
JUNK += [[], [1], [[]], {}, {"type": "hash"}]


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def spoil(document, rng):
    """Delete or replace one part of a JSON document."""
    found = list(places(document))
    (node, key), (other, other_key) = rng.choice(found), rng.choice(found)
    if rng.random() < 0.2:
        del node[key]
    else:
        node[key] = json.loads(json.dumps(rng.choice([*JUNK, *[other[other_key]] * 5])))


def test_damaged_bytes_never_open_as_another_program(tmp_path):
    content, path = (STORED / "twin.json").read_bytes(), tmp_path / "model.json"
    original = lfitx.load(STORED / "twin.json")

    def attempt(rng):
        path.write_bytes(mutate(content, PIECES, rng))
        assert lfitx.load(path) == original

    assert fuzz(attempt, 75)["refused"]


@pytest.mark.parametrize("name", ["exact", "grouped", "joined", "compact", "twin", "heads"])
def test_an_edited_model_with_a_fresh_checksum_is_refused_or_usable(name, tmp_path):
    rows, path = pd.read_csv(STORED / "rows.csv").head(5), tmp_path / "model.json"

    def attempt(rng):
        document = json.loads((STORED / f"{name}.json").read_text())
        del document["checksum"], document["rules"][3:]
        spoil(document, rng)
        path.write_text(json.dumps(document | {"checksum": storage._checksum(document)}))
        program = lfitx.load(path)
        program.save(path)
        for format in ("prolog", "asp", "lfit"):
            program.export(format).encode()
        str(program).encode()
        assert len(program.predict(rows)) == len(program.predict_proba(rows)) == 5

    counts = fuzz(attempt, 40)
    assert counts["refused"] > counts["read"] > 0


def test_a_damaged_earlier_report_is_refused_or_compared(tmp_path):
    path = tmp_path / "report.json"
    rows = pd.read_csv(STORED / "rows.csv")
    options = {"protected": ("sex", "region"), "favorable": "yes", "truth": "repaid"}
    inquiry = open_inquiry(rows, Settings(target="granted", **options))
    found = lfitx.audit(rows, "granted", since=STORED / "audit-table", redraws=39, **options)
    whole = found.to_dict() | {"rules": [], "pw": [], "gw": [], "intersections": []}

    def attempt(rng):
        document = json.loads(json.dumps(whole))
        lines = document["protected"]["sex"]
        parts = [document, document["run"], lines["groups"], lines["gaps"], lines["errors"]]
        spoil(rng.choice(parts), rng)
        content = json.dumps(document).encode()
        path.write_bytes(mutate(content, PIECES, rng) if rng.random() < 0.1 else content)
        again = replace(inquiry, report=found._report, earlier=earlier_report(path))
        report = answer(again, ["changes"])
        json.dumps(replace(found, _report=report).to_dict(), allow_nan=False)

    assert fuzz(attempt, 50).keys() == {"read", "refused"}


def test_a_damaged_checkpoint_is_refused_by_name(tmp_path):
    content, path = (STORED / "checkpoint.jsonl").read_bytes()[:3000], tmp_path / "fits"

    def attempt(rng):
        path.write_bytes(mutate(content, PIECES, rng))
        try:
            Checkpoint(path)
        except ValueError as error:
            assert str(error).startswith(f"The checkpoint {path}")  # noqa: PT017
            raise

    assert fuzz(attempt, 150, ValueError)["refused"]


@pytest.mark.parametrize("read", [lfitx.load, lfitx.read_rules, earlier_report])
def test_a_file_past_the_limit_is_refused_unread(read, tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**31 + 1)
    with capped(), pytest.raises(lfitx.LimitError, match="huge is over the limit of 2 GiB"):
        read(tmp_path / "huge")


@pytest.mark.parametrize("read", [lfitx.load, lfitx.read_rules, earlier_report])
@pytest.mark.parametrize("name", ["a" * 5000, "a\0b", "absent"], ids=["long", "nul", "absent"])
def test_a_path_that_leads_nowhere_is_our_error(read, name):
    with pytest.raises(lfitx.InputError, match="Cannot read"):
        read(name)
