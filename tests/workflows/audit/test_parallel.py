import pickle
import threading
import warnings

import lfitx
from lfitx._cli.options import WorkerOptions


def test_a_dask_cluster_gives_the_report_of_a_local_run(hiring, options, report, cluster):
    before = cluster.scheduler.n_tasks
    with WorkerOptions(scheduler=cluster.scheduler_address).running() as jobs:
        remote = lfitx.audit(hiring, "score", **options, n_jobs=jobs)
    assert cluster.scheduler.n_tasks >= before + 20
    assert remote.to_dict() == report


def test_threads_give_the_report_of_a_lone_run_and_leave_the_warning_filters_alone(
    hiring, options, report, monkeypatch
):
    # Two threads that swap the filters at once can leave the user's warnings switched off.
    swappers, enter = set(), warnings.catch_warnings.__enter__

    def watched(self):
        swappers.add(threading.current_thread())
        return enter(self)

    monkeypatch.setattr(warnings.catch_warnings, "__enter__", watched)
    assert lfitx.audit(hiring, "score", **options, n_jobs=2).to_dict() == report
    assert swappers == {threading.current_thread()}


def test_a_head_start_changes_nothing_when_the_weights_have_to_be_dropped():
    frame = lfitx.datasets.make_hiring(600)[["gender", "education", "gender_biased_score"]]
    frame["weight"] = frame["gender"].map({"female": 2.0, "male": 1.0})
    asked = {"target": "gender_biased_score", "protected": "gender", "weight": "weight"}
    lone, threaded = (lfitx.audit(frame, **asked, n_jobs=n).to_dict() for n in (1, 2))
    assert threaded["protected"]["gender"]["direct"]["weighted"] is False
    assert threaded == lone


def test_neither_row_order_nor_column_order_nor_engine_changes_a_finding(hiring, options, result):
    shuffled = hiring.sample(frac=1, random_state=0).iloc[:, ::-1]
    again = lfitx.audit(shuffled, "score", **options, engine="python")
    assert str(again) == str(result)
    assert again.to_dict()["aip_noise"] == result.to_dict()["aip_noise"]


def test_a_result_pickles(result):
    assert pickle.loads(pickle.dumps(result)) == result
