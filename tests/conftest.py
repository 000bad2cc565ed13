"""Shared fixtures, and the rule that a test may skip on a laptop but never in CI."""

import gc
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

# Several test processes share the cores, so numerical libraries get one thread each.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(name, "1")
# As in a command's own process, the garbage collector runs seldom.
gc.set_threshold(50_000)

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("LFITX_DATA", ROOT.parent / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of public tables."""
    if not DATA.is_dir():
        pytest.skip("the public tables are absent: set LFITX_DATA to their folder")
    return DATA


@pytest.fixture(params=["python", pytest.param("prolog", marks=pytest.mark.prolog)])
def engine(request):
    """Each engine that runs PRIDE."""
    return request.param


def pytest_collection_finish():
    # The libraries and the collected tests last to the end, so no collection need search them.
    gc.freeze()


def pytest_runtest_setup(item):
    programs = [name for mark in item.iter_markers("needs") for name in mark.args]
    if item.get_closest_marker("prolog"):
        programs.append("swipl")
    for program in programs:
        if shutil.which(program) is None:
            pytest.skip(f"{program} is not installed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # scikit-learn's own checks skip the array API one unless SciPy is set up for it.
    excused = "check_array_api_input" in item.name
    if report.skipped and os.environ.get("LFITX_NO_SKIPS") and not excused:
        report.outcome = "failed"
        report.longrepr = f"LFITX_NO_SKIPS is set, but this test skipped: {report.longrepr[2]}"
    return report


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    unchecked = [report for report in skipped if "check_array_api_input" not in report.nodeid]
    if unchecked:
        terminalreporter.write_sep(
            "!", f"{len(unchecked)} TESTS DID NOT RUN: the reasons follow", red=True, bold=True
        )


@pytest.fixture
def cli(capfd):
    """Run a command in this process, and give its ``code``, ``out`` and ``err``."""
    from lfitx._cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def cluster():
    """A Dask cluster on loopback whose worker is a process of its own."""
    import dask
    from distributed import LocalCluster

    # It lasts to the end of the run, and would watch itself a hundred times a second till then.
    quiet = {
        "distributed.admin.system-monitor.interval": "1h",
        "distributed.admin.tick.interval": "2s",
        "distributed.admin.tick.cycle": "1h",
        "distributed.worker.memory.monitor-interval": "1h",
        "distributed.worker.profile.enabled": False,
    }
    with (
        dask.config.set(quiet),
        LocalCluster(
            n_workers=1,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
    ):
        yield cluster
