"""Any build of SWI-Prolog gives the right answer or none."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from io_tests.export.cases import build

import lfitx
from lfitx._engines import swipl

ROOT = Path(__file__).parents[2]


def test_no_prolog_of_ours_uses_getbit():
    files = [*ROOT.glob("prolog/**/*.pl"), *ROOT.glob("lfitx/**/*.pl")]
    assert len(files) > 10
    assert [file.name for file in files if "getbit(" in file.read_text()] == []


def test_the_export_holds_no_raw_bidirectional_mark():
    for case in map(build, ["awkward values", "awkward names"]):
        text = case.program.export("prolog") + case.program.facts(case.rows)
        assert "8235" in text
        assert not re.search("[\u202a-\u202e\u2066-\u2069]", text)


@pytest.mark.prolog
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        # pride.pl loads on first use, and still learns without the clause that is added here.
        ("pride.pl", "silent(_).", "silent(_).\nsilent(_ :- .", "pride.pl did not load whole"),
        ("arithmetic_check.pl", "popcount(A), Size", "msb(A), Size", "computes popcount wrongly"),
    ],
)
def test_a_damaged_file_or_wrong_arithmetic_stops_learning(
    file, old, new, message, cli, tmp_path, monkeypatch
):
    shutil.copytree(ROOT / "prolog", tmp_path / "prolog")
    source = tmp_path / "prolog" / "lfit" / file
    source.write_text(source.read_text().replace(old, new))
    monkeypatch.setattr(swipl, "source_folder", lambda language: tmp_path / language)
    monkeypatch.setattr(swipl, "_MOST_IDLE", 0)
    swipl.stop_idle()
    table = pd.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "y": list("pqqq")})
    with pytest.raises(lfitx.EngineError, match=message):
        lfitx.learn(table, "y", engine="prolog")
    assert re.search(f"prolog engine: not available.*{message}", cli("doctor").out)
