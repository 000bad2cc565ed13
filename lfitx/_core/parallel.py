"""Run tasks through joblib, with the same results on one core, on several and on a cluster."""

import copy
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, nullcontext
from typing import Any

from lfitx._core.errors import LfitxWarning, WorkerError, gathered_warnings, warn
from lfitx._core.progress import counted_as, shown_by, track

Task = tuple[Callable[..., Any], tuple[Any, ...]]
"""A function and its arguments. Whatever is random in it comes as a seed among them."""

_STEPS = 100
_WATCH_SECONDS = 0.2
_WORTH_SECONDS = 4.0
_DEATHS = ("TerminatedWorkerError", "KilledWorker")  # By name, since Dask may not be installed.


def run_tasks(
    label: str | None, tasks: Iterable[Task], n_jobs: int | None, if_long: bool = False
) -> list[Any]:
    """Give the tasks' results in order. With no label, the caller reports the progress.

    Worker processes take seconds to start. With ``if_long`` the first task runs here, and so do
    the others unless its time shows that they are worth the wait. A cluster still gets them all.
    """
    import joblib

    calls = [joblib.delayed(_run)(*task, os.getpid()) for task in tasks]
    backend = joblib.parallel.get_active_backend()[0]
    manner = "generator" if backend.supports_return_generator else "list"

    def answers() -> Iterator[tuple[Any, list[str]]]:
        rest, jobs = calls, n_jobs
        if if_long and isinstance(backend, joblib.parallel.LokyBackend):
            rest, started = calls[1:], time.perf_counter()
            yield from joblib.Parallel(1)(calls[:1])
            if (time.perf_counter() - started) * (len(rest) - 1) < _WORTH_SECONDS:
                jobs = 1
        yield from joblib.Parallel(jobs, return_as=manner)(rest)

    results = []
    with watched_workers(), track(label, len(calls)) as advance:
        for result, doubts in answers():
            results.append(result)
            for doubt in doubts:
                warn(doubt)
            advance(1)
    return results


def side_by_side(
    label: str | None,
    works: Sequence[Callable[[], Any]],
    n_jobs: int | None,
    costs: Sequence[int] | None = None,
) -> list[Any]:
    """Give the works' results in order, from threads of this process.

    That suits works of a few seconds that mostly run in NumPy or in an engine: threads start at
    once, and copy no table. ``costs`` says roughly how long each takes, for the progress.
    """
    import joblib

    steps = [_STEPS * cost for cost in costs or [1] * len(works)]
    turn, over = threading.Lock(), threading.Event()

    def run(work: Callable[[], Any], own: int) -> tuple[Any, list[str]]:
        with gathered_warnings() as doubts, counted_as(report, own):
            return work(), doubts

    def report(done: int) -> None:
        with turn:
            if over.is_set():  # After an error or Ctrl-C, the other threads end here.
                raise CancelledError
            advance(done)

    threads = min(joblib.effective_n_jobs(n_jobs), len(works))
    # Libraries swap the process's warning filters, which threads would leave in disorder.
    guard = warnings.catch_warnings(record=True, action="ignore") if threads > 1 else nullcontext()
    with track(label, sum(steps)) as advance, guard:
        try:
            calls = map(joblib.delayed(run), works, steps)
            found = joblib.Parallel(max(threads, 1), backend="threading", batch_size=1)(calls)
        finally:
            over.set()
    for doubt in (doubt for _, doubts in found for doubt in doubts):
        warn(doubt)
    return [result for result, _ in found]


@contextmanager
def watched_workers() -> Iterator[None]:
    """Have joblib's workers end with this process, and raise WorkerError if one of them dies.

    Only the default backend needs the first: its workers would wait minutes for a dead parent.
    """
    import joblib

    backend = joblib.parallel.get_active_backend()[0]
    settings = nullcontext()
    is_default = isinstance(backend, joblib.parallel.LokyBackend)
    # On Windows a process never learns that its parent has gone.
    if is_default and os.name == "posix" and "initializer" not in backend.backend_kwargs:
        watched = copy.copy(backend)
        ours = {"initializer": _start_worker, "initargs": (os.getpid(),)}
        watched.backend_kwargs = backend.backend_kwargs | ours
        settings = joblib.parallel_config(watched)
    try:
        with settings:
            yield
    except Exception as error:
        if type(error).__name__ not in _DEATHS:
            raise
        raise WorkerError(
            "A worker process died, most likely for lack of memory. Each worker holds a copy of "
            "the table, so try fewer of them: n_jobs=1 (--jobs 1)."
        ) from error


def _start_worker(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(0)

    warnings.simplefilter("ignore")
    threading.Thread(target=watch, daemon=True).start()


def _run(
    function: Callable[..., Any], arguments: tuple[Any, ...], caller: int
) -> tuple[Any, list[str]]:
    """Give the result and, from another process, our warnings, for the caller to issue."""
    with shown_by(None):
        # Warning filters belong to the whole process, so threads must leave them alone.
        if os.getpid() == caller or threading.current_thread() is not threading.main_thread():
            return function(*arguments), []
        with warnings.catch_warnings(record=True, action="always") as caught:
            result = function(*arguments)
    return result, [str(w.message) for w in caught if issubclass(w.category, LfitxWarning)]
