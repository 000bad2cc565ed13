import pickle

import lfitx
from lfitx._cli.options import WorkerOptions


def test_a_dask_cluster_gives_the_report_of_a_local_run(hiring, options, report, cluster):
    before = cluster.scheduler.n_tasks
    with WorkerOptions(scheduler=cluster.scheduler_address).running() as jobs:
        remote = lfitx.audit(hiring, "score", **options, n_jobs=jobs)
    assert cluster.scheduler.n_tasks >= before + 20
    assert remote.to_dict() == report


def test_two_jobs_change_nothing_even_when_the_weights_have_to_be_dropped():
    frame = lfitx.datasets.make_hiring(600)[["gender", "education", "gender_biased_score"]]
    frame["weight"] = frame["gender"].map({"female": 2.0, "male": 1.0})
    asked = {"target": "gender_biased_score", "protected": "gender", "weight": "weight"}
    lone, two = (lfitx.audit(frame, **asked, n_jobs=n).to_dict() for n in (1, 2))
    assert two["protected"]["gender"]["direct"]["weighted"] is False
    assert two == lone


def test_neither_row_order_nor_column_order_nor_engine_changes_a_finding(hiring, options, result):
    shuffled = hiring.sample(frac=1, random_state=0).iloc[:, ::-1]
    again = lfitx.audit(shuffled, "score", **options, engine="python")
    assert str(again) == str(result)
    assert again.to_dict()["aip_noise"] == result.to_dict()["aip_noise"]


def test_a_result_pickles(result):
    assert pickle.loads(pickle.dumps(result)) == result
