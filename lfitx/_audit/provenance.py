"""What a rerun needs."""

import hashlib
import json
import platform
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

from lfitx._audit.report import Provenance
from lfitx._core import cells
from lfitx._discretize.options import rest_of
from lfitx._population.population import Population
from lfitx._population.settings import Settings
from lfitx._version import __version__

_LIBRARIES = ("numpy", "pandas", "scikit-learn", "scipy")
_version = cache(metadata.version)


def provenance(frame: pd.DataFrame, settings: Settings, population: Population) -> Provenance:
    """Give the hash of the table as it came, the settings that shape a result, and versions."""
    given = {field.name: getattr(settings, field.name) for field in fields(settings)}
    if np.ndim(settings.weight):
        digest = hashlib.sha256(population.table.weights.units.astype("<i8").tobytes()).hexdigest()
        given["weight"] = f"one for each row, SHA-256 {digest}"
    unused = [name for name in settings.ignore if name in frame.columns]
    return Provenance(
        data_sha256=table_hash(frame.drop(columns=unused)),
        seed=given.pop("random_state"),
        settings={k: _plain(v) for k, v in given.items() if k not in ("engine", "n_jobs")},
        versions={
            "lfitx": __version__,
            "python": platform.python_version(),
            **{name: _version(name) for name in _LIBRARIES},
        },
    )


def table_hash(frame: pd.DataFrame) -> str:
    """Hash the names and the cells, whatever file or types they came in."""
    digest = hashlib.sha256()
    for name in sorted(frame.columns):
        codes, values = cells.categories(frame[name])
        digest.update(json.dumps([name, values]).encode() + codes.astype("<i4").tobytes())
    return digest.hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        rest = {} if rest_of(value) is None else {"(others)": rest_of(value)}
        return {str(key): _plain(item) for key, item in {**value, **rest}.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | range | np.ndarray | pd.Series | pd.Index):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return value
    return cells.plain(value) if value is None or np.isscalar(value) else repr(value)
