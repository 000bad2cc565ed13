"""What users stored with release 2d21a35 opens, whole, and gives the answers that it gave."""

import json
import pickle
import shutil

import pandas as pd
import pytest
from release import probes
from release.probes import STORED, differences, plain, recorded, without
from sklearn.base import clone

import lfitx

pytestmark = pytest.mark.filterwarnings(
    "ignore::lfitx.LfitxWarning", "ignore::sklearn.exceptions.InconsistentVersionWarning"
)
ANSWERS = recorded("answers.json")
PLOTS = ["impact_ratios", "direct_effects", "proxies", "normalized_percentage", "partial_weight"]


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


def assert_is_the_stored_program(program, name):
    assert isinstance(program, lfitx.Program)
    document = without(recorded(f"{name}.json"), "format", "checksum")
    assert differences(program.to_dict(), document) == []
    assert differences(probes.program_answers(program), ANSWERS["programs"][name]) == []


@pytest.mark.parametrize("name", ANSWERS["programs"])
def test_a_model_file_opens_and_can_be_saved_again(name, tmp_path):
    program = lfitx.load(STORED / f"{name}.json")
    assert_is_the_stored_program(program, name)
    program.save(tmp_path / "model.json")
    assert lfitx.load(tmp_path) == program


@pytest.mark.parametrize("name", ANSWERS["programs"])
def test_a_pickled_program_opens_and_can_be_pickled_again(name):
    program = unpickled(name)
    assert_is_the_stored_program(program, name)
    assert pickle.loads(pickle.dumps(program)) == lfitx.load(STORED / f"{name}.json")


def test_a_program_that_was_pickled_after_use_opens():
    for name, program in unpickled("used").items():
        assert_is_the_stored_program(program, name)


@pytest.mark.parametrize("name", ["exact", "grouped", "compact", "dynamics"])
def test_an_exported_rule_file_is_still_the_same_program(name):
    assert_is_the_stored_program(lfitx.read_rules(STORED / f"{name}.rules"), name)


@pytest.mark.parametrize("name", ANSWERS["rules"])
def test_rules_written_by_hand_mean_the_same(name):
    rows = probes.table("rows")[["sex", "region", "income", "granted"]]
    program = lfitx.read_rules(STORED / "policy.rules", rows if name == "weighed" else None)
    answers = plain([program.rules, program.predict(probes.table("new_rows"))])
    assert differences(answers, ANSWERS["rules"][name]) == []


@pytest.mark.prolog
def test_goals_over_a_stored_program_have_the_same_answers():
    assert differences(probes.query_answers(), ANSWERS["query"]) == []


def test_the_command_line_predicts_with_a_stored_program(tmp_path):
    out = tmp_path / "out.csv"
    assert (
        probes.command("predict", STORED / "exact.json", STORED / "new_rows.csv", "--out", out) == 0
    )
    assert ANSWERS["programs"]["exact"]["predict"] in plain(pd.read_csv(out)).values()


@pytest.mark.parametrize("name", ANSWERS["estimators"])
def test_a_pickled_estimator_opens_and_answers(name):
    estimator = unpickled(name)
    assert [key for key in ANSWERS["attributes"][name] if not hasattr(estimator, key)] == []
    assert clone(estimator).get_params().keys() == estimator.get_params().keys()
    ask = getattr(probes, f"{name.split('-')[0]}_answers")
    assert differences(ask(estimator), ANSWERS["estimators"][name]) == []


def test_a_pickled_search_can_be_summed_up_and_refitted():
    search = unpickled("search")
    assert search.summary()
    search.refit(**probes.balancing_data())
    assert differences(probes.search_answers(search), ANSWERS["estimators"]["search"]) == []


@pytest.mark.parametrize("lost", [0, 5])
def test_a_checkpoint_resumes_and_only_the_lost_fits_are_made_again(lost, tmp_path):
    lines = (STORED / "checkpoint.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "search.jsonl").write_bytes(b"".join(lines[: len(lines) - lost]))
    before = probes.NearestMean.fits
    search = probes.new_search(checkpoint=tmp_path / "search.jsonl").fit(**probes.balancing_data())
    baseline_and_winner = 2
    assert probes.NearestMean.fits - before == lost + baseline_and_winner
    assert differences(probes.search_answers(search), ANSWERS["estimators"]["search"]) == []


@pytest.mark.parametrize("name", ANSWERS["audits"])
def test_a_pickled_audit_opens_prints_and_saves(name, tmp_path):
    audit = unpickled(f"audit-{name}")
    report = probes.migrated(recorded(f"audit-{name}/report.json"))
    assert differences(audit.to_dict(), report) == []
    assert "women" in str(audit)
    audit.save(tmp_path)
    assert differences(json.loads((tmp_path / "report.json").read_bytes()), report) == []
    assert "female" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert lfitx.load(tmp_path) == audit.program


@pytest.mark.parametrize("name", ANSWERS["audits"])
def test_the_folder_of_an_audit_opens_as_its_program(name, tmp_path):
    program = lfitx.load(shutil.copytree(STORED / f"audit-{name}", tmp_path / "audit"))
    assert plain(program.predict(probes.table("new_rows"))) == ANSWERS["audits"][name]


@pytest.mark.parametrize("plot", [*PLOTS, "absolute_increment", "sweep"])
def test_a_stored_report_can_be_plotted(plot):
    figure = getattr(lfitx.plots, plot)(recorded("audit-baseline/report.json"))
    assert any(axes.has_data() for axes in figure.axes)
