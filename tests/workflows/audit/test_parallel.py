import pickle

import lfitx
from lfitx._cli.options import WorkerOptions


def test_a_dask_cluster_gives_the_report_of_a_local_run(hiring, options, report, cluster):
    before = cluster.scheduler.n_tasks
    with WorkerOptions(scheduler=cluster.scheduler_address).running() as jobs:
        remote = lfitx.audit(hiring, "score", **options, n_jobs=jobs)
    assert cluster.scheduler.n_tasks >= before + 20
    assert remote.to_dict() == report


def test_threads_give_the_report_of_a_lone_run(hiring, options, report):
    assert lfitx.audit(hiring, "score", **options, n_jobs=2).to_dict() == report


def test_neither_row_order_nor_column_order_nor_engine_changes_a_finding(hiring, options, result):
    shuffled = hiring.sample(frac=1, random_state=0).iloc[:, ::-1]
    again = lfitx.audit(shuffled, "score", **options, engine="python")
    assert str(again) == str(result)
    assert again.to_dict()["aip_noise"] == result.to_dict()["aip_noise"]


def test_a_result_pickles(result):
    assert pickle.loads(pickle.dumps(result)) == result
