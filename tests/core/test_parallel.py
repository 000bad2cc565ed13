"""Workers give what a lone process would, and never outlive it."""

import os
import signal
import subprocess
import sys
import time
import warnings

import joblib
import psutil
import pytest

import lfitx
from lfitx._core import parallel
from lfitx._core.errors import warn
from lfitx._core.parallel import run_tasks

# One worker is left busy and the other idle.
PARENT = """
import time
from lfitx._core.parallel import run_tasks
run_tasks(None, [(lambda: (print("busy", flush=True), time.sleep(600)), ())], 2)
"""


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_their_parent(number):
    with psutil.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline() == b"busy\n"
        children = parent.children(recursive=True)
        parent.send_signal(number)
    deadline = time.monotonic() + 30
    while (left := [x for x in children if not ended(x)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    for child in left:
        child.kill()
    assert len(children) >= 2
    assert left == []


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing"])
def test_every_backend_gives_the_results_in_order_and_our_warnings(backend):
    tasks = [(pow, (2, 3)), (warn, ("Ours.",)), (pow, (3, 2))]
    with joblib.parallel_config(backend), pytest.warns(lfitx.LfitxWarning, match="Ours"):
        assert run_tasks("Working", tasks, 2) == [8, None, 9]


@pytest.mark.parametrize(("worth", "here"), [(600, [True] * 3), (0, [True, False, False])])
def test_workers_get_only_the_work_that_repays_their_start(worth, here, monkeypatch):
    monkeypatch.setattr(parallel, "_WORTH_SECONDS", worth)
    found = run_tasks(None, [(os.getpid, ())] * 3, 2, if_long=True)
    assert [pid == os.getpid() for pid in found] == here


def test_a_librarys_warning_in_a_worker_is_not_passed_on(recwarn):
    run_tasks(None, [(warnings.warn, ("A library's remark.",))], 2)
    assert [w for w in recwarn if "remark" in str(w.message)] == []


def test_a_dead_worker_is_our_error_and_the_next_run_works():
    with pytest.raises(lfitx.EngineError, match="worker process died"):
        run_tasks(None, [(os._exit, (9,))], 2)
    assert run_tasks(None, [(abs, (-1,))], 2) == [1]
