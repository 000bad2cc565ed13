"""The files to hand over give nobody's outcome away, and the conclusions rest on everyone."""

import json
import os
import re
import stat
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from workflows.audit.helpers import asked, counted

import lfitx
from lfitx._audit.findings import findings
from lfitx._audit.privacy.sums import PublishedSums
from lfitx._audit.stored import as_report, report_dict, report_json

SENT = ("report.html", "report.json", "findings.pl", "tables.xlsx")
NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?")
PLACES = ["own job", "only woman", "own group", "at the median", "few pay levels", "many rows"]


def planted(place, seed):
    """Give synthetic staff whose first person has a salary like nobody's, and the options."""
    rng = np.random.default_rng(seed)
    size = 2 * int(rng.integers(40, 70)) + 1
    staff = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], size),
            "race": rng.choice(["a", "b", "c"], size, p=[0.5, 0.4, 0.1]),
            "job": rng.choice(["clerk", "driver", "nurse"], size),
            "pay": rng.normal(40_000, 4_000, size).round(2),
        }
    )
    options = {"protected": ["sex", "race"][: 1 + seed % 2], "by": "job", "redraws": 39}
    staff.loc[0, ["sex", "pay"]] = "F", rng.integers(200_000, 900_000) + 0.37
    if place == "only woman":
        staff.loc[1:, "sex"] = staff["sex"].mask(staff["job"] == staff.loc[0, "job"], "M")
        options["controls"] = ["job"]
    elif place == "own group":
        staff.loc[0, "sex"], options["protected"] = "X", ["sex", "race"]
    elif place == "at the median":
        staff.loc[0, "pay"] = round(staff["pay"][1:].median(), 2)
    else:
        staff.loc[0, "job"] = "chief"
        staff["fair"], options["truth"] = staff["pay"].sample(frac=1, random_state=0).array, "fair"
    if place == "few pay levels":
        staff.loc[1:, ["pay", "fair"]] = rng.choice([30_000, 40_000, 50_000], (size - 1, 2))
    if place == "many rows":
        staff = pd.concat([staff.assign(who=staff.index)] * 5, ignore_index=True)
        options["person"] = "who"
    return staff, options | {"engine": "python", "n_jobs": 1}


def numbers_in(folder):
    sheets = pd.read_excel(folder / "tables.xlsx", None, engine="calamine")
    texts = [(folder / name).read_text("utf-8") for name in SENT[:3]]
    text = " ".join([*texts, *(sheet.to_csv() for sheet in sheets.values())])
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", re.sub("[0-9a-f]{64}|sha256-[^']*", "", text))
    return np.unique([float(x) for x in NUMBER.findall(f"{text} {plain}") if len(x) < 25])


def published(staff, report, key, shown):
    """Give, for each sum that a report states, the rows that it is over."""
    for name, found in report["protected"].items():
        tables = [(True, found)]
        tables += [(staff["job"] == x["stratum"], x) for x in found["strata"]["tables"]]
        for rows, table in tables:
            yield from (rows & (staff[name] == x["group"]) for x in table[key] if shown(x))


def follows(sums, rows):
    """Tell whether adding, subtracting and scaling some sums can give that over some rows."""
    matrix = np.array(sums, dtype=float).T
    return np.allclose(matrix @ np.linalg.lstsq(matrix, rows * 1.0)[0], rows)


def gives_away(staff, folder):
    """Name the ways in which the first person's pay can be had from the files."""
    pay, numbers = staff["pay"][0], numbers_in(folder)
    others = staff["pay"][staff["pay"] != pay]
    nearest = others.iloc[(others - pay).abs().argmin()]
    report = json.loads((folder / "report.json").read_bytes())
    lines = report["protected"]["sex"]["quartiles"]
    counted = staff["sex"].isin([x["group"] for x in lines])
    for name, found in report["protected"].items():  # The rows are those that the means are of.
        for x in found["quartiles"]:
            assert x["mean"] == pytest.approx(
                staff["pay"][counted & (staff[name] == x["group"])].mean()
            )
    sums = [x & counted for x in published(staff, report, "quartiles", lambda x: True)]
    ways = {
        "read": np.isclose(numbers, pay, rtol=0, atol=0.4).any(),
        "cut": pay > 1e5 and np.isclose(2 * numbers - nearest, pay, rtol=0, atol=300).any(),
        "sums": follows(sums, (staff["pay"] == pay).to_numpy()),
    }
    return {way for way, works in ways.items() if works}


@pytest.mark.parametrize("seed", range(int(os.environ.get("LFITX_PRIVACY_TABLES", len(PLACES)))))
def test_a_lone_salary_cannot_be_recovered_from_the_files_to_hand_over(seed, tmp_path):
    staff, options = planted(PLACES[(seed + seed // len(PLACES)) % len(PLACES)], seed)
    lfitx.audit(staff, "pay", **options).save(tmp_path)
    assert gives_away(staff, tmp_path) == set()


def test_with_nothing_hidden_the_same_search_finds_the_salary(tmp_path):
    staff, options = planted("own job", 0)
    lfitx.audit(staff, "pay", hide_below=0, **options).save(tmp_path)
    assert gives_away(staff, tmp_path) >= {"read", "sums"}


@pytest.mark.parametrize("seed", range(6))
def test_hiding_changes_no_conclusion_and_no_outcome_in_a_stratum_follows(seed):
    rng = np.random.default_rng(seed)
    staff = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], 150),
            "race": rng.choice(["a", "b", "c", "d"], 150, p=[0.55, 0.3, 0.13, 0.02]),
            "job": rng.choice(list("pqrstu"), 150, p=[0.4, 0.3, 0.2, 0.06, 0.03, 0.01]),
        }
    )
    pay = rng.normal(50, 3, 150) - 8 * (staff["sex"] == "F") - 20 * (staff["race"] == "d")
    staff["pay"], staff["fair"] = pay, rng.normal(46, 5, 150)
    options = {"by": ("job",), "truth": "fair", "favorable": [None, ">46"][seed % 2]}
    questions = "groups amounts strata errors"
    whole, hidden = (
        asked(questions, staff, "pay", ("sex", "race"), hide_below=x, **options) for x in (0, 5)
    )
    assert hidden.conclusions == whole.conclusions
    report = report_dict(hidden)
    sums = list(published(staff, report, "groups", lambda x: x["favorable_rows"] is not None))
    cells = [
        (staff["job"] == j) & (staff[k] == g)
        for k in ("sex", "race")
        for j, g in staff.groupby(["job", k]).groups
    ]
    small = [
        x
        for x in cells
        if x.sum() < 5 and x.sum() < (staff["race"] == staff["race"][x].iloc[0]).sum()
    ]
    assert len(small) > 5
    assert not any(follows(sums, x.to_numpy()) for x in small)


def test_a_gap_of_four_people_is_told_without_figures_and_survives_storage():
    frame = counted(male=(195, 5), female=(190, 10), other=(0, 4))
    options = {"protected": "sex", "favorable": "yes", "engine": "python", "redraws": 19}
    report = lfitx.audit(frame, "hired", **options)._report
    again = as_report(json.loads(report_json(report)))
    assert (again, again.verdict("gap", "sex", "other")) == (report, "found")
    lines = {x["group"]: x for x in report_dict(again)["protected"]["sex"]["groups"]}
    assert [lines["other"][x] for x in ("rows", "favorable_rows", "p_value")] == [4, None, None]
    assert not any("shortfall" in line for line in lines.values())
    said = " ".join(str(x) for x in findings(again) if x.kind == "groups")
    assert "found a difference for people with sex = other" in said
    assert "do not clearly differ" not in said


def test_no_published_sums_single_out_a_cell_and_none_is_refused_needlessly():
    rng = np.random.default_rng(0)
    for _ in range(40):
        sizes = rng.choice([1, 5], 7)
        sums = PublishedSums([set(range(9 * at, 9 * at + n)) for at, n in enumerate(sizes)], 2)
        kept, lone = [], np.eye(7)[sizes == 1]
        every = [x for n in (1, 2, 3, 5) for x in combinations(range(7), n)]
        for at in rng.permutation(len(every))[:9]:
            new = np.isin(range(7), every[at])
            safe = not any(follows([*kept, new], x) for x in lone)
            assert sums.publish(every[at]) == safe
            kept += [new] * safe


@pytest.mark.skipif(os.name != "posix", reason="Windows has no modes.")
def test_the_programs_are_their_owners_alone_and_the_command_says_what_to_send(cli, tmp_path):
    counted(male=(30, 10), female=(15, 25)).to_csv(tmp_path / "t.csv", index=False)
    (out := tmp_path / "out").mkdir()
    flags = "--target hired --favorable yes --protected sex --jobs 1 --engine python"
    run = cli("audit", tmp_path / "t.csv", *flags.split(), "--out", out)
    modes = {x.name: stat.S_IMODE(x.stat().st_mode) for x in out.iterdir()}
    usual = stat.S_IMODE((tmp_path / "t.csv").stat().st_mode)
    assert modes == dict.fromkeys(SENT, usual) | dict.fromkeys(
        ["model.json", "summary.json", "program.pl"], 0o600
    )
    assert all(name in run.err.partition("Safe to send")[2].partition("Keep")[0] for name in SENT)
