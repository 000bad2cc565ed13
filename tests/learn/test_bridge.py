"""The promises of the engine bridges. Most need a Python of their own."""

import os
import shutil
import signal
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import psutil
import pytest
from oracle import random_table

import lfitx
from lfitx._core.parallel import watched_workers
from lfitx._engines import swipl
from lfitx._engines.terms import Bits

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

SETUP = """
import warnings, numpy, pandas, psutil, lfitx
warnings.simplefilter("ignore")
small = pandas.DataFrame({"a": list("xxyy"), "b": list("xyxy"), "y": list("pqqq")})
def noise(rows):
    return pandas.DataFrame(numpy.random.default_rng(0).integers(3, size=(rows, 26))).astype(str)
"""

ENDLESS = """
from contextlib import nullcontext
from lfitx._core import progress
told = []
def advance(steps):
    if not told:
        told.append(print("working", flush=True))
try:
    with progress.shown_by(lambda label, total: nullcontext(advance)):
        lfitx.learn(noise({rows}), 0, engine={engine!r}, algorithm={algorithm!r}, rule_limit=None)
except KeyboardInterrupt:
    print("stopped with children:", len(psutil.Process().children()), flush=True)
print(len(lfitx.learn(small, "y", engine={engine!r}, algorithm={algorithm!r}).rules))
"""


def python(code, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", textwrap.dedent(code)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **environment},
    )


def output(code, **environment):
    with python(SETUP + textwrap.dedent(code), **environment) as process:
        out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    return out.strip()


def test_importing_starts_no_engine_and_changes_no_global_state():
    code = """
        import logging, os, signal, sys, threading, warnings
        def snapshot():
            return (sys.exit, signal.getsignal(signal.SIGINT), list(warnings.filters), os.getcwd(),
                    dict(os.environ), logging.root.handlers[:], threading.active_count(),
                    sys.getrecursionlimit(), sys.get_int_max_str_digits(), sys.path[:])
        before = snapshot()
        import lfitx
        assert snapshot() == before
        assert not {"pandas", "sklearn"} & set(sys.modules)
        lfitx.learn, lfitx.Program
        import psutil
        assert not {"pyswip", "clingo"} & set(sys.modules) and not psutil.Process().children()
    """
    with python(code) as process:
        assert process.communicate() == ("", "")


@pytest.mark.parametrize(
    ("engine", "algorithm", "rows"),
    [
        pytest.param("prolog", "pride", 100_000, marks=pytest.mark.prolog),
        pytest.param("prolog", "gula", 300, marks=pytest.mark.prolog),
        ("asp", "gula", 300),
    ],
)
def test_ctrl_c_stops_a_fit_and_leaves_python_usable(engine, algorithm, rows):
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    code = handler + SETUP + ENDLESS.format(engine=engine, algorithm=algorithm, rows=rows)
    with python(code) as process:
        assert process.stdout.readline() == "working\n"
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30) == ("stopped with children: 0\n3\n", "")


@pytest.mark.prolog
def test_an_engine_at_work_ends_when_its_parent_is_killed():
    with python(SETUP + ENDLESS.format(engine="prolog", algorithm="gula", rows=300)) as process:
        assert process.stdout.readline() == "working\n"
        (child,) = psutil.Process(process.pid).children()
        process.kill()

    def gone():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    deadline = time.monotonic() + 20
    while not gone() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert gone()


@pytest.mark.prolog
def test_a_passed_limit_leaves_no_process_behind():
    code = """
        try:
            lfitx.learn(noise(300), 0, algorithm="gula", engine="prolog", time_limit=0.5)
        except lfitx.LimitError:
            print(psutil.Process().children())
    """
    assert output(code) == "[]"


@pytest.mark.prolog
def test_fits_are_isolated_from_the_users_prolog(tmp_path):
    (tmp_path / "swi-prolog").mkdir()
    (tmp_path / "swi-prolog" / "init.pl").write_text("user:goal_expansion(_ is _, fail).")
    code = f"""
        import os, sys
        from pyswip import Prolog
        Prolog.assertz("lfit_pride:pride(_, _, _, _, [])")
        half_read = Prolog.query("between(1, 3, X)")
        next(half_read)
        os.environ["XDG_CONFIG_HOME"] = {str(tmp_path)!r}
        rules = lfitx.learn(small, "y", engine="prolog").rules
        print(len(rules), [a["X"] for a in half_read], list(Prolog.query("current_module(jobs)")))
    """
    assert output(code) == "3 [2, 3] []"


def fit(seed):
    return lfitx.learn(random_table(seed, numeric=True), "y", weight="w", engine="prolog")


@pytest.mark.prolog
def test_threads_and_joblib_workers_equal_a_lone_run():
    alone = [fit(seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit, range(16))) == alone
    tables = [random_table(seed, numeric=True) for seed in range(4)]
    jobs = (joblib.delayed(lfitx.learn)(t, "y", weight="w", engine="prolog") for t in tables)
    with watched_workers():  # The pool that other tests use too, as a new one takes seconds.
        assert joblib.Parallel(n_jobs=2)(jobs) == alone[:4]


@pytest.mark.prolog
def test_a_forked_child_starts_its_own_engine():
    code = """
        import multiprocessing
        def fit(_):
            return lfitx.learn(small, "y", engine="prolog")
        first = fit(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(fit, range(6)) == [first] * 6, fit(0) == first)
    """
    assert output(code) == "True True"


def test_without_swi_prolog_the_main_job_works_and_asking_for_it_gives_the_command(tmp_path):
    code = """
        print(*(len(lfitx.learn(small, "y", algorithm=name).rules) for name in ("pride", "gula")))
        try:
            lfitx.learn(small, "y", engine="prolog")
        except lfitx.EngineError as error:
            print(error)
    """
    said = output(code, PATH=str(tmp_path), LIBSWIPL_PATH="", SWI_HOME_DIR="")
    assert said.startswith("3 3\nSWI-Prolog was not found.")
    assert "apt-get install swi-prolog-nox" in said


def test_a_broken_swi_prolog_is_a_warning_and_not_a_crash(tmp_path):
    code = """
        with warnings.catch_warnings(record=True, action="always") as caught:
            print(len(lfitx.learn(small, "y").rules), caught[0].message)
    """
    (tmp_path / "libswipl.so").write_text("not a library")
    said = output(code, LIBSWIPL_PATH=str(tmp_path / "libswipl.so"), SWI_HOME_DIR=str(tmp_path))
    assert said.startswith("3 SWI-Prolog does not work")


@pytest.mark.prolog
def test_prolog_runs_from_a_non_ascii_folder_in_the_c_locale(tmp_path):
    home = tmp_path / "Perú o'neil"
    for name in ("lfitx", "prolog"):
        shutil.copytree(Path(__file__).parents[2] / name, home / name)
    code = "print(len(lfitx.learn(small, 'y', engine='prolog').rules), 'neil' in lfitx.__file__)"
    assert output(code, PYTHONPATH=str(home), PYTHONSAFEPATH="1", LC_ALL="C") == "3 True"


@pytest.mark.prolog
@pytest.mark.parametrize("width", [1, 1023, 1024, 1025, 5000, 500_000])
def test_bitsets_of_any_width_cross_whole(width):
    rows = 3**width % (1 << width) | 1 << (width - 1)
    low = rows & ((1 << width // 2) - 1)
    total = swipl.call("coverage", "weighted_count", [Bits(low), Bits(rows)], Bits(rows))
    assert total == low.bit_count() + 2 * rows.bit_count()


@pytest.mark.prolog
def test_a_prolog_error_is_short_and_the_next_call_works():
    with pytest.raises(lfitx.EngineError, match="separable_state"):
        swipl.call("pride", "pride", [], 1, 2)
    assert swipl.call("bitset", "bitset", [0, 2]) == 5
