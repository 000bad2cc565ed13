"""Hold BLAS to one thread, as the number of threads changes the order of float sums."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

# SciPy has a BLAS of its own, and the controller knows only the libraries that are loaded.
import scipy.linalg  # noqa: F401
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[Any]:
    """Give a block the same sums, and so the same verdicts, on every machine."""
    return _controller().limit(limits=1, user_api="blas")
