"""What users stored with release c356de1 opens, whole, and gives the answers that it gave."""

import json
import pickle
import shutil

import pytest
from release import probes, second
from release.probes import differences, plain
from release.second import STORED, recorded
from sklearn.base import clone

import lfitx

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ANSWERS = recorded("answers.json")


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


def assert_holds(document, file):
    assert differences(document, probes.migrated(recorded(file))) == []


@pytest.mark.parametrize("name", ANSWERS["programs"])
def test_a_program_opens_from_its_model_file_its_rule_file_and_its_pickle(name, tmp_path):
    loaded, written = (
        lfitx.load(STORED / f"{name}.json"),
        lfitx.read_rules(STORED / f"{name}.rules"),
    )
    for program in (loaded, written, unpickled(name)):
        assert_holds(program.to_dict(), f"{name}.json")
        assert differences(second.program_answers(program), ANSWERS["programs"][name]) == []
    loaded.save(tmp_path / "model.json")
    assert lfitx.load(tmp_path) == pickle.loads(pickle.dumps(loaded)) == loaded


@pytest.mark.prolog
def test_stored_background_knowledge_still_defines_its_feature():
    loaded = lfitx.load(STORED / "background.json", background=STORED / "background.pl")
    for program in (loaded, unpickled("background")):
        predicted = program.predict(probes.table("new_rows"))
        assert plain(predicted) == ANSWERS["programs"]["background"]["predict"]


@pytest.mark.parametrize("name", ANSWERS["estimators"])
def test_a_pickled_estimator_opens_and_answers(name):
    estimator = unpickled(name)
    assert [key for key in ANSWERS["attributes"][name] if not hasattr(estimator, key)] == []
    assert clone(estimator).get_params().keys() == estimator.get_params().keys()
    ask = getattr(probes, f"{name.split('-')[0]}_answers")
    assert differences(ask(estimator), ANSWERS["estimators"][name]) == []


@pytest.mark.parametrize("name", ["two", "groups"])
def test_a_pickled_guided_search_can_be_summed_up_and_refitted(name):
    search = unpickled(f"search-{name}")
    assert search.summary()
    search.refit(**second.balancing_data(name))
    assert differences(probes.search_answers(search), ANSWERS["estimators"][f"search-{name}"]) == []


@pytest.mark.parametrize(("name", "lost"), [("two", 0), ("two", 5), ("groups", 3)])
def test_a_guided_checkpoint_resumes_and_only_the_lost_fits_are_made_again(name, lost, tmp_path):
    lines = (STORED / f"checkpoint-{name}.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "search.jsonl").write_bytes(b"".join(lines[: len(lines) - lost]))
    before = probes.NearestMean.fits
    search = second.new_search(name, checkpoint=tmp_path / "search.jsonl")
    search.fit(**second.balancing_data(name))
    baseline_and_winner = 2
    assert probes.NearestMean.fits - before == lost + baseline_and_winner
    assert differences(probes.search_answers(search), ANSWERS["estimators"][f"search-{name}"]) == []


@pytest.mark.parametrize("name", ANSWERS["audits"])
def test_a_pickled_audit_opens_prints_and_saves(name, tmp_path):
    audit = unpickled(f"audit-{name}")
    assert_holds(audit.to_dict(), f"audit-{name}/report.json")
    assert differences(second.audit_answers(audit), ANSWERS["audits"][name]) == []
    assert "women" in str(audit)
    # A user saves into the folder that the release wrote.
    folder = shutil.copytree(STORED / f"audit-{name}", tmp_path / "audit")
    assert lfitx.load(folder) == audit.program
    audit.save(folder)
    assert_holds(json.loads((folder / "report.json").read_bytes()), f"audit-{name}/report.json")
    assert "female" in (folder / "report.html").read_text(encoding="utf-8")


def test_the_stored_reports_hold_every_kind_of_finding():
    audit = unpickled("audit-pay")
    kinds = ("where", "gaps", "amounts", "strata", "errors", "changes")
    assert [kind for kind in kinds if audit.table(kind).empty] == []


@pytest.mark.parametrize("plot", ["impact_ratios", "direct_effects", "bias_rules", "gap_parts"])
def test_a_stored_report_can_be_plotted(plot):
    figure = getattr(lfitx.plots, plot)(recorded("audit-pay/report.json"))
    assert any(axes.has_data() for axes in figure.axes)


@pytest.mark.parametrize("name", ANSWERS["repairs"])
def test_a_pickled_repair_opens_prints_and_saves(name, tmp_path):
    repair = unpickled(f"repair-{name}")
    assert_holds(repair.to_dict(), f"repair-{name}/repair.json")
    assert differences(second.repair_answers(repair), ANSWERS["repairs"][name]) == []
    assert "female" in str(repair)
    folder = shutil.copytree(STORED / f"repair-{name}", tmp_path / "repair")
    assert lfitx.load(folder) == repair.program
    assert lfitx.load(folder / "baseline.json") == repair.baseline
    repair.save(folder)
    assert_holds(json.loads((folder / "repair.json").read_bytes()), f"repair-{name}/repair.json")
    assert "female" in (folder / "report.html").read_text(encoding="utf-8")


def test_pickled_findings_and_a_pickled_comparison_open():
    assert [str(finding) for finding in unpickled("findings")] == ANSWERS["findings"]
    comparison = unpickled("comparison")
    figures = plain([comparison.scores, comparison.np, comparison.baseline])
    assert differences(figures, ANSWERS["comparison"]) == []
