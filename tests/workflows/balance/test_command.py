import base64
import html
import json
import re
import runpy
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fairsample_tests.helpers import biased_table

from fairsample._intervals import _INTERVAL_DRAWS
from fairsample._report import BoundedScore, FinalScores
from lfitx import LimitError
from lfitx._balance import encoding
from lfitx._balance.report import contents
from lfitx._balance.rules import compare_rules
from lfitx._balance.search import balance
from lfitx._core.source import SYNTHETIC
from lfitx._core.text import csv_text

pytestmark = pytest.mark.filterwarnings("ignore:On the final split", "ignore:The balanced model")

FILES = [
    "balance.json",
    "front.csv",
    "groups.csv",
    "report.html",
    "results.csv",
    "sample.csv",
    "scores.csv",
]
ROLES = {"target": "hired", "protected": "sex", "privileged": "man", "favorable": "yes"}


def applicants(rows=1200):
    X, y, group = biased_table(rows)
    return pd.DataFrame(
        {
            "id": range(rows),
            "merit": X["merit"].mask(X.index % 50 == 0),
            "town": np.array(["north", "south", None])[np.arange(rows) % 3],
            "sex": group.map({"a": "man", "b": "woman"}),
            "hired": y,
        }
    )


def balanced(frame, **options):
    roles = ROLES | {
        "protected": ["sex"],
        "privileged": ["man"],
        "model": "nb",
        "step": 1,
        "radius": 0,
    }
    return balance(frame.drop(columns="id"), random_state=3, **roles | options)


def html_table(page, name):
    body = re.search(rf'<table id="{name}"[^>]*>(.*?)</table>', page, re.S)[1]
    return [re.findall(r"<td[^>]*>(.*?)</td>", row, re.S) for row in body.split("</tr>")[1:-1]]


@pytest.fixture
def run(cli, tmp_path):
    def run(*extra, frame=None, out="out", **changes):
        (applicants() if frame is None else frame).to_csv(tmp_path / "table.csv", index=False)
        flags = ROLES | {"out": tmp_path / out, "step": 1, "radius": 0, "jobs": 1} | changes
        words = [
            word
            for name, value in flags.items()
            if value is not None
            for word in (f"--{name}", value)
        ]
        result = cli("balance", tmp_path / "table.csv", *words, *extra)
        result.files = {path.name: path.read_text() for path in (tmp_path / out).glob("*.*")}
        return result

    return run


@pytest.mark.parametrize("model", ["lr", "rf", "svm", "nb"])
def test_each_model_searches_a_raw_table_and_writes_every_file(model, run, tmp_path):
    result = run(model=model)
    assert result.code == 0
    assert sorted(result.files) == FILES
    assert "Left out 'id'" in result.err
    assert "Privileged: 'man'. Unprivileged: 'woman'." in result.err
    scores = pd.read_csv(tmp_path / "out/scores.csv", index_col="model")
    assert scores.loc["balanced", "ratio"] > scores.loc["baseline", "ratio"]
    assert (scores["mcc"] > 0.3).all()
    for text in (result.out, result.files["report.html"]):
        assert "{mcc:.3f} ({mcc_low:.3f} to {mcc_high:.3f})".format(**scores.iloc[1]) in text

    sample = pd.read_csv(tmp_path / "out/sample.csv")
    source = pd.read_csv(tmp_path / "table.csv").iloc[sample["id"]].reset_index(drop=True)
    pd.testing.assert_frame_equal(sample, source)
    results = pd.read_csv(tmp_path / "out/results.csv")
    winner = results.loc[results["loss"].idxmin(), ["p_f", "p_uf", "up_f", "up_uf"]]
    counts = pd.crosstab(sample["sex"], sample["hired"])[["yes", "no"]]
    assert counts.to_numpy().ravel().tolist() == winner.tolist()


def test_the_report_gives_pw_and_aip_as_counted_from_the_twins_rules(run):
    page = run(model="nb", seed=3).files["report.html"]
    twins = compare_rules(balanced(applicants())).twins
    assert twins["baseline"].program.schema.features == twins["balanced"].program.schema.features
    assert all(twin.fidelity > twin.commonest for twin in twins.values())
    before, after = (
        [
            (rule.head.value, condition.value)
            for rule in twin.program.rules
            for condition in rule.body
            if condition.attribute == "sex"
        ]
        for twin in twins.values()
    )
    lines = html_table(page, "pw")
    assert len(lines) == 4
    for outcome, value, first, _, second, _ in lines:
        assert [int(first), int(second)] == [r.count((outcome, value)) for r in (before, after)]
    aip = {line[0]: line[1] for line in html_table(page, "aip")}
    assert aip["sex"] == f"{(len(before) - len(after)) / len(before):+.1%}"


def test_a_baseline_that_predicts_one_label_is_undefined_and_the_report_completes(run):
    frame = applicants().assign(hired=lambda rows: np.where(rows["id"] % 11 == 0, "yes", "no"))
    result = run(frame=frame)
    assert result.code == 0
    assert "Undefined for baseline: the model predicts one label only" in result.out
    assert "baseline model has no twin" in result.files["report.html"]
    assert html_table(result.files["report.html"], "pw")


def test_the_encoder_learns_from_the_searchs_training_rows_alone():
    frame = applicants()
    first = balanced(frame)
    train = first.search.splits_["train"]
    held_out = ~frame.index.isin(train)
    frame.loc[held_out, "merit"] += 1
    frame.loc[held_out, "town"] = "elsewhere"
    np.testing.assert_array_equal(balanced(frame).matrix[train], first.matrix[train])


def test_an_ignored_protected_column_still_defines_the_groups(run):
    assert balanced(applicants(), ignore=["sex"]).matrix.shape[1] == 2 + 3
    assert "does not see" in run(ignore="sex").files["report.html"]


def test_missing_and_constant_columns_are_encoded_without_harm():
    frame = pd.DataFrame({"some": [1, np.nan, 3, 2], "none": np.nan, "same": 7, "text": "a"})
    expected = [[-(2**0.5), 0], [0, 1], [2**0.5, 0], [0, 0]]
    matrix = encoding.encode(frame, np.arange(4))
    np.testing.assert_allclose(matrix[:, :2], expected)
    assert (matrix[:, 2:] == matrix[0, 2:]).all()


def test_a_table_too_large_to_encode_is_refused(monkeypatch):
    monkeypatch.setattr(encoding, "MOST_NUMBERS", 1000)
    with pytest.raises(LimitError, match="limit of 1,000"):
        balanced(applicants())


def test_notes_name_flags_and_are_given_once(run):
    result = run("--fixed", "gamma", "--min-ratio", "0.99")
    assert "Warning: No point reaches --min-ratio 0.99" in result.err
    assert result.err.count("may help") == 1
    for text in (result.err, result.files["report.html"]):
        assert "--size largest, --tune-threshold, --gamma-max 1.5" in text


def test_a_checkpoint_serves_other_weights_and_refuses_another_model(run, tmp_path):
    checkpoint = tmp_path / "fits.jsonl"
    options = "--tune-threshold", "--size", "largest", "--gamma-max", 1.5, "--draws", 2
    first = run(*options, checkpoint=checkpoint)
    stored = checkpoint.read_bytes()
    assert run(*options, checkpoint=checkpoint, c2=0).out != first.out
    assert checkpoint.read_bytes() == stored
    refused = run(*options, checkpoint=checkpoint, model="nb")
    assert refused.code == 2
    assert "differs in estimator" in refused.err


def test_a_dask_scheduler_gives_the_same_files(run, cluster):
    before = cluster.scheduler.n_tasks
    remote = run(scheduler=cluster.scheduler_address, jobs=-1, out="remote")
    assert cluster.scheduler.n_tasks >= before + 8
    assert remote.files == run().files


@pytest.mark.parametrize(
    ("labels", "favorable"), [((0, 1), "1"), ((0.5, 1.5), "1.5"), ((False, True), "true")]
)
def test_labels_of_any_type_are_found(labels, favorable, run):
    frame = applicants()
    frame["hired"] = np.array(labels)[(frame["hired"] == "yes").astype(int)]
    result = run(frame=frame, favorable=favorable, model="nb", seed=3)
    assert result.files["results.csv"] == csv_text(balanced(applicants()).search.results_)
    assert re.search(r"agrees with\s+the model on [789]\d\.", result.files["report.html"])


def test_rows_without_a_group_are_shown_as_their_own(run):
    result = run(frame=applicants().assign(sex=lambda rows: rows["sex"].mask(rows["id"] < 90)))
    assert result.err.count("missing in 90 rows") == 1
    assert "group missing" in result.out
    assert "(group missing)" in result.files["report.html"]


def test_users_text_stays_text(run):
    frame = applicants().replace({"woman": "=1+1", "man": "<script>", "yes": "$x^2$\x1b[2J"})
    frame = frame.rename(columns={"sex": "<b>"})
    result = run(frame=frame, protected="<b>", privileged="<script>", favorable="$x^2$\x1b[2J")
    page = result.files["report.html"]
    assert "&lt;script&gt;" in page
    assert not re.search("<script>|<b>|\x1b", page)
    assert "\x1b" not in result.out + result.err
    assert ",'=1+1," in result.files["sample.csv"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"privileged": "men"}, "'men' does not occur. The values found are .*'woman'"),
        ({"favorable": "1"}, "'1' does not occur. The values found are .*'yes'"),
        ({"target": "merit"}, "exactly two values, but has"),
        ({"protected": "gender"}, "no column 'gender'"),
        ({"protected": "hired"}, "both the target and protected"),
        ({"point": 8}, "--point must be from 0 to 7, got 8"),
        ({"model": "knn"}, "--model must be one of"),
        ({"min-ratio": 80}, "--min-ratio must be a number from 0 to 1"),
        (
            {"frame": applicants().query("sex == 'man' or hired == 'no'")},
            r"unprivileged rows: 0 favorable, \d+ unfavorable",
        ),
    ],
)
def test_a_mistake_exits_2_with_its_cause_and_writes_nothing(changes, message, run):
    result = run(**changes)
    assert (result.code, result.out, result.files) == (2, "", {})
    assert re.search(message, result.err)


GUIDED = {"privileged": None, "step": None, "radius": None, "model": "nb"}


def test_crossed_columns_are_balanced_and_every_file_tells_the_same(run, tmp_path):
    frame = applicants(3000).fillna({"town": "east"})
    frame.loc[:4, "town"] = "<b>"
    result = run("--protected", "town", frame=frame, **GUIDED)
    assert result.code == 0
    assert re.search(r"rows of each label.*'man & <b>' has", result.err)
    groups = pd.read_csv(tmp_path / "out/groups.csv", index_col="group")
    assert set(groups.index) == set(frame["sex"] + " & " + frame["town"])
    stored, page = json.loads(result.files["balance.json"]), result.files["report.html"]
    compared = groups.query("compared")["rate"]
    ratio = stored["models"]["balanced"]["estimates"]["ratio"]["value"]
    assert ratio == pytest.approx(compared.min() / compared.max())
    assert len(compared) == 6
    for line, rate in zip(html_table(page, "groups"), groups["rate"], strict=True):
        assert line[3].startswith("undefined" if pd.isna(rate) else f"{rate:.3f}")
    assert "<b>" not in page
    sample = pd.read_csv(tmp_path / "out/sample.csv")
    counts = pd.crosstab(sample["sex"] + " & " + sample["town"], sample["hired"])
    taken = {line["name"]: line["taken"] for line in stored["sample"] if sum(line["taken"])}
    assert counts[["yes", "no"]].T.to_dict("list") == taken


@pytest.mark.parametrize(
    "options",
    [
        GUIDED,
        GUIDED | {"step": 0.5, "radius": 0.01},
        {"model": "nb", "fixed": "alpha", "step": 0.5},
    ],
    ids=["guided", "grid", "grid with a privileged group"],
)
def test_each_numbered_point_has_a_command_that_gives_its_sample(
    options, run, cli, tmp_path, monkeypatch
):
    frame = applicants().rename(columns={"town": "<home> 'town'"})
    flags = ["--tune-threshold"] * (options["step"] is not None)
    page = run(*flags, frame=frame, ignore="<home> 'town'", seed=5, **options).files["report.html"]
    assert "The table table.csv has" in page
    assert "synthetic" not in page
    assert str(tmp_path) not in page
    numbers = [line[0] for line in html_table(page, "front")]
    drawing = base64.b64decode(re.search(r'base64,([^"]*)', page)[1]).decode()
    labels = re.findall(r">([\d, ]+)</text>", drawing)
    assert sorted(", ".join(labels).split(", ")) == sorted(numbers)

    commands = dict(zip(numbers, re.findall("<dd><code>(.*)</code>", page), strict=True))
    results = pd.read_csv(tmp_path / "out/results.csv")
    point = next(number for number in numbers if int(number) != results["loss"].idxmin())
    monkeypatch.chdir(tmp_path)
    assert cli(*shlex.split(html.unescape(commands[point]))[1:], "--jobs", 1).code == 0
    folder = tmp_path / f"point-{point}"
    assert pd.read_csv(folder / "results.csv").equals(results)
    sample = pd.read_csv(folder / "sample.csv")
    counts = pd.crosstab(sample["sex"], sample["hired"])[["yes", "no"]].to_numpy().ravel()
    assert counts.tolist() == results.filter(regex="_u?f$").iloc[int(point)].tolist()
    assert f"You chose point {point} " in (folder / "report.html").read_text()


def test_the_page_says_when_the_data_is_synthetic():
    frame = applicants()
    frame.attrs[SYNTHETIC] = True
    balancing = balanced(frame)
    page = contents(balancing, compare_rules(balancing), "lfitx balance")["report.html"]
    assert "The data is synthetic." in page


def leaves(value, path=()):
    if not isinstance(value, dict | list):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, item in items for at, leaf in leaves(item, (*path, key)).items()}


@pytest.mark.parametrize("strategy", ["grid", "guided"])
def test_balance_json_keeps_every_field_of_format_1(strategy, run, monkeypatch):
    monkeypatch.setattr("fairsample._intervals._INTERVAL_DRAWS", _INTERVAL_DRAWS)
    path = Path(__file__).with_name(f"balance-format-1-{strategy}.json")
    stored = json.loads(path.read_text())
    result = run(**GUIDED) if strategy == "guided" else run(model="nb")
    written = json.loads(result.files["balance.json"])
    for wording in ("titles", "notes"):
        assert type(written.pop(wording)) is type(stored.pop(wording))
    now, then = leaves(written), leaves(stored)
    assert {path: now[path] for path in then} == pytest.approx(then)


def test_a_crossed_group_may_be_privileged_and_the_goal_is_named(run):
    result = run("--protected", "town", privileged="man & north", goal="odds", model="nb")
    assert "Privileged: 'man & north'. Unprivileged: 'man & south', " in result.err
    assert "rows of each true label" in result.out
    assert "widest gap" in result.files["report.html"]


def test_the_input_is_never_overwritten(cli, tmp_path):
    applicants().to_csv(tmp_path / "sample.csv", index=False)
    words = [word for name, value in ROLES.items() for word in (f"--{name}", value)]
    assert (
        "would overwrite" in cli("balance", tmp_path / "sample.csv", *words, "--out", tmp_path).err
    )


@pytest.mark.parametrize(
    ("ratios", "words"),
    [
        ((0.5, 0.6, 0.7), "under 0.8, as is its whole"),
        ((0.6, 0.7, 0.9), "under 0.8, but"),
        ((0.7, 0.8, 0.9), "at least 0.8, but"),
        ((0.8, 0.9, 1.0), "at least 0.8, as is its whole"),
    ],
)
def test_the_verdict_heeds_the_interval(ratios, words):
    low, ratio, high = ratios
    assert FinalScores({"ratio": BoundedScore(ratio, low, high)}, "").verdict.startswith(words)


@pytest.mark.parametrize("source", ["synthetic claims", "the vehicle fraud table"])
def test_the_example_runs_and_draws_its_plots(source, request, tmp_path, monkeypatch, capsys):
    folder = tmp_path if source == "synthetic claims" else request.getfixturevalue("data")
    monkeypatch.setenv("LFITX_DATA", str(folder))
    monkeypatch.setattr(sys, "argv", ["example", "--quick", "--out", str(tmp_path)])
    runpy.run_path(Path(__file__).parents[3] / "examples/balance_search.py", run_name="__main__")
    printed = capsys.readouterr().out
    assert source in printed
    assert source == "synthetic claims" or "252 of 9,252 training rows" in printed
    assert len(list(tmp_path.glob("*.png"))) == 2
