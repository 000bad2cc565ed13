"""Digests that tell whether two searches had the same data and the same estimator."""

import hashlib
import inspect
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

_WITHOUT_EFFECT = ("n_jobs", "verbose", "memory")


def fingerprint(value: Any) -> str:
    """Digest a value by its content, which, unlike its pickle, outlasts a library upgrade."""
    digest = hashlib.sha256()
    for piece in _pieces(value):
        digest.update(piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece)
        digest.update(b"\0")
    return digest.hexdigest()


def _pieces(value: Any) -> Iterator[Any]:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | bytes | int | float | slice):
        yield repr(value)
    elif isinstance(value, list | tuple):
        yield f"list of {len(value)}"
        for item in value:
            yield from _pieces(item)
    elif isinstance(value, set | frozenset):
        yield from sorted(map(fingerprint, value))
    elif isinstance(value, Mapping):
        yield from _pieces(sorted(value.items(), key=lambda item: repr(item[0])))
    elif isinstance(value, pd.DataFrame):
        yield from _pieces(list(value.items()))
    elif isinstance(value, pd.Series | np.ndarray):
        yield from _array_pieces(np.asarray(value))
    elif sparse.issparse(value):
        matrix = value.tocsr()
        positions = [part.astype(np.int64) for part in (matrix.indices, matrix.indptr)]
        yield from _pieces([matrix.shape, matrix.data, *positions])
    else:
        yield from _object_pieces(value)


def _array_pieces(array: np.ndarray) -> Iterator[Any]:
    yield repr(array.shape)
    # In slices, so that a large table is never copied whole.
    array = np.atleast_1d(array)
    for start in range(0, len(array), 50_000):
        rows = array[start : start + 50_000]
        if array.dtype.kind in "biuf":
            yield np.ascontiguousarray(rows, dtype="<f8").tobytes()
        else:
            yield repr(rows.tolist())


def _object_pieces(value: Any) -> Iterator[Any]:
    if isinstance(value, type):
        yield value.__qualname__
    elif hasattr(value, "get_params"):
        params = value.get_params(deep=False)
        yield type(value).__qualname__
        yield from _pieces({name: params[name] for name in params if name not in _WITHOUT_EFFECT})
    elif isinstance(value, np.random.RandomState):
        yield from _pieces(value.get_state(legacy=False))
    elif inspect.isfunction(value):
        # A name is not enough, since every lambda has the same one.
        yield from _pieces([value.__qualname__, value.__code__, value.__defaults__])
        for cell in value.__closure__ or ():
            if not callable(cell.cell_contents):
                yield from _pieces(cell.cell_contents)
    elif isinstance(value, CodeType):
        yield from _pieces([value.co_code, value.co_consts, value.co_names])
    else:
        try:
            yield joblib.hash(value)
        except Exception:
            yield repr(value)  # It cannot be pickled. At worst, its own checkpoint is refused.
