"""Hold the numerical libraries to one thread, as their number changes the order of float sums."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Literal

from threadpoolctl import ThreadpoolController


def one_thread(only: Literal["blas"] | None = None) -> AbstractContextManager[Any]:
    """Give a block the same sums, and so the same verdicts, on every machine."""
    return _controller().limit(limits=1, user_api=only)


@cache
def _controller() -> Any:
    # Imported for its OpenMP, since the controller knows only the libraries that are loaded by now.
    from sklearn import ensemble  # noqa: F401

    return ThreadpoolController()
