"""Use the spare cores in a way that changes no sum."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from joblib import cpu_count, effective_n_jobs

# Imported for its OpenMP, since the controller knows only the libraries that are loaded by now.
from sklearn import ensemble  # noqa: F401
from threadpoolctl import ThreadpoolController

# The number of a library's threads changes the order of float sums, and so could change a verdict.
THREADS = ThreadpoolController()

Start = Callable[..., Future[Any]]
"""Takes a function and its arguments, and starts the call."""


def cores(jobs: int | None) -> int:
    """Give how many of this machine's cores ``n_jobs`` allows."""
    return int(min(effective_n_jobs(jobs), cpu_count()))


@contextmanager
def spare_threads(jobs: int | None) -> Iterator[Start]:
    """Hold each library to one thread, and give a way to run whole calls beside the caller.

    That suits work in NumPy and SciPy, which runs outside Python's lock and needs no copy of the
    table. It does not suit scikit-learn, which swaps the warning filters of the whole process.
    """
    with THREADS.limit(limits=1):
        pool = ThreadPoolExecutor(cores(jobs), initializer=partial(THREADS.limit, limits=1))
        try:
            yield pool.submit if cores(jobs) > 1 else _at_once
        finally:
            pool.shutdown(cancel_futures=True)


def _at_once(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    done = Future[Any]()
    done.set_result(function(*arguments))
    return done
