"""Turn a raw table into the matrix of numbers that a classifier needs."""

import logging
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from lfitx._core import cells
from lfitx._core.errors import LimitError

MOST_CATEGORIES = 50
MOST_NUMBERS = 500_000_000
_SPARSE_BELOW = 0.25

_logger = logging.getLogger(__name__)


def encode(
    features: pd.DataFrame, training_rows: NDArray[np.int64], *, allow_sparse: bool = False
) -> Any:
    """Standardize the measurements and one-hot encode the rest.

    Means, medians and categories come from the training rows alone. A missing measurement takes
    the median and sets a flag; a missing category is one more category.
    """
    blocks = [_encode_column(features[name], training_rows) for name in features.columns]
    size = sum(block.size for block in blocks)
    if allow_sparse and sum(map(np.count_nonzero, blocks)) < _SPARSE_BELOW * size:
        pieces = [sparse.csr_array(block) for block in blocks]
        return sparse.hstack(pieces, format="csr", dtype=np.float64)
    if size > MOST_NUMBERS:
        raise LimitError(
            f"Encoded for the model, the table has {size:,} numbers, which passes the limit of "
            f"{MOST_NUMBERS:,}. Leave out columns with many categories, or use fewer rows."
        )
    return np.hstack(blocks, dtype=np.float64)


def _encode_column(column: pd.Series, training_rows: NDArray[np.int64]) -> NDArray[Any]:
    if cells.is_numeric(column):
        numbers = cells.numbers(column)[:, None]
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        scaler = make_pipeline(imputer, StandardScaler()).fit(numbers[training_rows])
        scaled, missing = scaler.transform(numbers), np.isnan(numbers)
        # The flag stays 0 or 1: standardized, a rare one would outweigh every other column.
        return np.hstack([scaled, missing]) if missing[training_rows].any() else scaled
    codes = cells.categories(column)[0][:, None]
    encoder = OneHotEncoder(
        handle_unknown="ignore", max_categories=MOST_CATEGORIES, sparse_output=False, dtype=np.int8
    ).fit(codes[training_rows])
    if (rare := encoder.infrequent_categories_[0]) is not None:
        _logger.info(f"The model sees the {len(rare):,} rarest values of {column.name!r} as one.")
    return encoder.transform(codes)
