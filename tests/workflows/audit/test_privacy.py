"""The files to hand over give nobody's outcome away, and the conclusions rest on everyone."""

import json
import os
import re
import stat
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import null_space
from workflows.audit.helpers import asked, counted, inquiry_into

import lfitx
from lfitx._audit.conduct import answer
from lfitx._audit.findings import findings
from lfitx._audit.privacy.sums import PublishedSums
from lfitx._audit.stored import as_report, report_dict, report_json

SENT = ("report.html", "report.json", "findings.pl", "tables.xlsx")
NUMBER = re.compile(r"\d+(?:\.\d+)?(?:e[+-]?\d+)?")
PLACES = ["own job", "only woman", "own group", "at the median", "few pay levels", "many rows"]
TABLES = int(os.environ.get("LFITX_PRIVACY_TABLES", "0"))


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


@pytest.mark.parametrize("seed", range(TABLES or len(PLACES)))
def test_a_lone_salary_cannot_be_recovered_from_the_files_to_hand_over(seed, tmp_path):
    staff, options = planted(PLACES[(seed + seed // len(PLACES)) % len(PLACES)], seed)
    lfitx.audit(staff, "pay", **options).save(tmp_path)
    assert gives_away(staff, tmp_path) == set()


def test_with_nothing_hidden_the_same_search_finds_the_salary(tmp_path):
    staff, options = planted("own job", 0)
    lfitx.audit(staff, "pay", hide_below=0, **options).save(tmp_path)
    assert gives_away(staff, tmp_path) >= {"read", "sums"}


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


def few_exposed(sums, people, fewest=5):
    """Try every set of cells of a few people, for some combination of the sums over it alone."""
    # Such a combination cancels in all that the sums leave open, so its cells are dependent there.
    unknown, people = null_space(np.array(sums, dtype=float)), np.array(people)
    products = unknown @ unknown.T
    for size in range(1, fewest):
        sets = np.array([*combinations(np.flatnonzero(people <= fewest - size), size)], dtype=int)
        sets = sets.reshape(-1, size)
        sets = sets[people[sets].sum(axis=1) < fewest]
        if (np.linalg.det(products[sets[:, :, None], sets[:, None]]) < 1e-12).any():
            return True
    return False


def test_no_published_sums_give_a_few_people_away_and_none_is_refused_needlessly():
    rng = np.random.default_rng(0)
    for _ in range(60):
        sizes, kept = rng.choice([1, 1, 1, 2, 5], 9).tolist(), []
        sums = PublishedSums([set(range(9 * at, 9 * at + n)) for at, n in enumerate(sizes)], 5)
        for new in rng.random((8, 9)) < 0.55:
            safe = new.any() and not few_exposed([*kept, new], sizes)
            assert sums.publish(new.nonzero()[0].tolist()) == safe
            kept += [new] * int(safe)


def test_a_search_that_runs_too_long_hides(monkeypatch):
    people = [{x} for x in range(6)]
    assert PublishedSums(people, 5).publish(range(6))
    monkeypatch.setattr("lfitx._audit.privacy.sums._MOST_TRIES", 2)
    assert not PublishedSums(people, 5).publish(range(6))


def scattered(seed):
    """Give synthetic staff with many small cells, and in two tables of three a tiny group."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(45, 75)) if seed % 3 == 0 else int(rng.integers(90, 200))
    staff = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], size),
            "race": rng.choice(["a", "b", "c"], size, p=[0.55, 0.35, 0.1]),
            "job": rng.choice(list("pqrs"), size, p=[0.45, 0.3, 0.17, 0.08]),
            "pay": rng.normal(40_000, 4_000, size).round(2),
        }
    )
    staff["fair"] = rng.normal(40_000, 4_000, size)
    staff["pay"] -= 3_000 * (staff["sex"] == "F")
    staff["faith"] = np.where((staff["sex"] == "F") ^ (rng.random(size) < 0.2), "u", "v")
    if seed % 3:
        staff.loc[: rng.integers(4), ["sex", "race"][seed % 3 - 1]] = "tiny"
    return staff


def sums_shown(staff, report, names, key, figure, outcome):
    """Give the rows of each sum that a report states, after checking that it is of those rows."""
    counted = np.ones(len(staff), dtype=bool)
    for name in names * 2:
        tiny = counted & (staff[name].map(staff[name][counted].value_counts()) < 5)
        counted &= ~tiny.to_numpy() | (tiny.sum() >= 5)
    tables = [([x], True, report["protected"][x]) for x in names]
    for name in names:
        own = report["protected"][name]["strata"]["tables"]
        tables += [([name], staff["job"] == x["stratum"], x) for x in own]
    tables += [(x["attributes"], True, x) for x in report["intersections"]]
    for scope, rows, table in tables:
        for line in (x for x in table.get(key, ()) if x[figure] is not None):
            members = counted & rows & (staff[scope] == line["group"]).all(axis=1)
            assert line[figure] == pytest.approx(outcome[members].mean())
            yield members


# In the first three, a few people's sum takes several subtractions, each of which looks harmless.
@pytest.mark.parametrize("seed", [23, 45, 72, *range(TABLES or 2)])
def test_no_sum_over_a_few_people_follows_wherever_they_are(seed):
    staff, names = scattered(seed), ["sex", "race", "faith"][: 3 - (seed % 3 == 1)]
    line = 40_000 if seed % 2 else staff["pay"].median()
    favorable, questions = ">40000" if seed % 2 else None, "groups amounts strata errors"
    options = {"by": ("job",), "favorable": favorable, "truth": "fair", "redraws": 59}
    whole, hidden = (
        asked(questions, staff, "pay", tuple(names), hide_below=x, **options) for x in (0, 5)
    )
    assert hidden.conclusions == whole.conclusions
    cells = staff.groupby(["job", *names]).ngroup()
    for figures in (
        ("quartiles", "mean", staff["pay"]),
        ("groups", "favorable_rate", staff["pay"] > line),
    ):
        sums = list(sums_shown(staff, report_dict(hidden), names, *figures))
        by_cell = [x.groupby(cells).any() for x in sums]
        assert len(sums) >= 4
        assert not few_exposed(by_cell, cells.value_counts().sort_index().tolist())


def test_the_groups_shown_in_a_stratum_never_leave_a_lone_person_over():
    jobs = {"chief": "M", "driver": "F" + "M" * 7, "clerk": "FM" * 20, "nurse": "FM" * 20}
    staff = pd.DataFrame([(k, x) for k, own in jobs.items() for x in own], columns=["job", "sex"])
    staff["pay"] = np.random.default_rng(0).normal(40_000, 4_000, len(staff))
    report = report_dict(asked("groups amounts strata", staff, "pay", by=("job",)))
    tables = report["protected"]["sex"]["strata"]["tables"]
    assert {x["stratum"]: len(x["quartiles"]) for x in tables}.items() >= {
        ("clerk", 2),
        ("driver", 0),
    }


def applicants(tiny):
    """Give synthetic applicants, two of whom are a group of their own and get ``tiny``."""
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(
        {x: rng.choice(list(y), 300) for x, y in (("sex", "FM"), ("race", "ab"), ("job", "pq"))}
    )
    frame["screened"] = rng.random(300) < 0.8
    frame["hired"] = frame["screened"] & (
        rng.random(300) < np.where(frame["race"] == "a", 0.8, 0.4)
    )
    frame["fair"], frame["bonus"] = rng.random(300) < 0.5, rng.choice([0, 100, 250], 300)
    frame.loc[:1, ["sex", "screened", "hired", "fair"]] = "X", tiny, tiny, tiny
    frame.loc[:1, "bonus"] = 100 * tiny
    return frame


def test_no_count_or_rate_depends_on_the_outcomes_of_a_tiny_group():
    options = {"by": ("job",), "truth": "fair", "favorable": True, "redraws": 39}
    options |= {"stages": ("screened",), "components": ("bonus",)}
    questions = "groups stages gaps strata components errors proxies changes"

    def report(tiny, earlier=None):
        inquiry = inquiry_into(applicants(tiny), "hired", ("sex", "race"), **options)
        return answer(replace(inquiry, earlier=earlier), questions.split())

    def figures(report):
        own = report_dict(report)["protected"]["race"]
        return [
            *(own[x] for x in ("groups", "raw_gaps", "stages", "errors", "components_by_stratum")),
            *(own[x] for x in ("strata", "gaps")),
            [x["after"] for x in own["changes"] if x["measure"] == "impact_ratio"],
        ]

    earlier = report(True)
    hired, refused = (report(x, earlier) for x in (True, False))
    assert all(figures(hired))
    assert figures(hired) == figures(refused)
    told = [str(x) for x in findings(hired)]
    assert any(x.startswith("Outcomes differ by race: ") for x in told)
    assert any("leave out 2 rows" in x for x in told)


@pytest.mark.parametrize("controls", [None, ("job", "years")])
def test_no_adjusted_figure_of_another_attribute_depends_on_a_lone_persons_pay(controls):
    def figures(pay):
        staff = applicants(True)[["sex", "race", "job"]].assign(years=np.arange(300) % 23)
        staff["pay"] = 40_000 + 500 * staff["years"] + 6_000 * (staff["race"] == "a")
        staff["pay"] += np.random.default_rng(0).normal(0, 2_000, 300).round()
        staff.loc[:1, "pay"] = pay
        options = {"by": ("job",), "controls": controls, "favorable": "higher"}
        questions = "groups amounts gaps regression strata"
        report = asked(questions, staff, "pay", ("sex", "race"), **options)
        own = report_dict(report)["protected"]["race"]
        assert own["amounts"][0]["confirmed"]
        assert own["gaps"][0]["parts"]
        pooled = own["strata"]["pooled_amounts"]
        return own["amounts"], own["gaps"], own.get("regression"), pooled

    assert figures(70_000) == figures(90_000)


def test_a_gap_within_chance_is_still_shown_when_a_lone_salary_would_make_it_large():
    staff = applicants(True)[["sex", "race"]]
    staff["pay"] = np.random.default_rng(0).normal(50_000, 2_000, 300).round()
    staff.loc[:1, ["race", "pay"]] = "a", 400_000
    report = asked("groups amounts", staff, "pay", ("sex", "race"), favorable="higher")
    (line,) = report_dict(report)["protected"]["race"]["amounts"]
    assert abs(line["mean_gap"]) < 0.01


def test_with_one_attribute_the_pooled_shortfall_does_not_depend_on_a_tiny_group():
    def pooled(tiny):
        frame = applicants(tiny)[["sex", "job", "hired"]]
        report = asked("groups strata", frame, by=("job",), favorable=True)
        return report_dict(report)["protected"]["sex"]["strata"]["pooled"]

    assert pooled(True) == pooled(False) != []


def test_the_summary_counts_nobody_of_a_tiny_group():
    def summary(*other):
        frame = counted(male=(60, 40), female=(50, 50), other=other)
        return report_dict(asked("summary", frame, engine="python"))["summary"]

    assert summary(2, 0)["rules"]
    assert summary(2, 0) == summary(0, 2)


def rules_listed(frame, **options):
    report = report_dict(asked("rules", frame, engine="python", **options))
    return {x["rule"]: x["rows"] for x in report["rules"]}


def test_no_rule_is_listed_that_counts_somebody_of_a_tiny_group():
    frame = counted(male=(60, 40), female=(50, 50), other=(2, 0))
    assert rules_listed(frame, hide_below=0)["hired = yes if always"] == 112
    assert rules_listed(frame) == {"hired = no if sex = male": 40, "hired = no if sex = female": 50}


def test_no_rule_is_listed_that_is_the_rest_of_a_lone_womans_stratum():
    jobs = {"p": ((30, 20), (20, 30)), "q": ((9, 8), (0, 1)), "r": ((9, 9), (9, 9))}
    frame = pd.concat([counted(male=x, female=y).assign(job=k) for k, (x, y) in jobs.items()])
    whole, shown = (rules_listed(frame, by=("job",), hide_below=x) for x in (0, 5))
    assert whole["hired = yes if sex = male"] == 48
    assert shown["hired = yes if job = p"] == 50
    frame.loc[(frame["job"] != "q") & (frame["sex"] == "male"), "hired"] = "no"
    whole, shown = (rules_listed(frame, by=("job",), hide_below=x) for x in (0, 5))
    assert [whole[x] for x in whole.keys() - shown.keys() if "job = q" in x] == [9]


def test_a_gate_reads_the_ratio_of_a_group_that_is_hidden(cli, tmp_path):
    counted(male=(195, 5), female=(190, 10), other=(0, 4)).to_csv(tmp_path / "t.csv", index=False)
    flags = "--target hired --favorable yes --protected sex --jobs 1 --engine python --redraws 19"
    run = cli(
        "audit", tmp_path / "t.csv", *flags.split(), "--fail-under", "0.8", "--out", tmp_path / "o"
    )
    assert (run.code, "the ratio of other is" in run.err) == (1, True)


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
