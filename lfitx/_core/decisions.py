"""Get one decision for each row from any kind of model."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import frames
from lfitx._core.cells import as_frame, as_pandas
from lfitx._core.errors import InputError, listing
from lfitx._core.model import Model
from lfitx._core.names import respellings
from lfitx._core.weights import aligned

_WHOLE_TABLE = (
    "A function given as the model takes the whole table and returns one decision for each row. "
    "Wrap one that takes a single row: lambda X: X.apply(function, axis=1)."
)


def decisions(model: Any, X: Any, unread: Collection[str] = ()) -> pd.Series:
    """Ask an estimator, a pipeline, a Program or a function of the whole table.

    The model gets a copy of ``X`` in the form that it came in, any library's frame or a 2-D array.
    An estimator that names its columns gets those, in its own order, and any other gets all but
    the ``unread``. The result has the index of ``X``, and is named "decision" unless the model is
    a Program.
    """
    rows = as_frame(X)
    if isinstance(model, type):
        raise InputError(f"model must be a fitted instance, not the class {model.__name__}.")
    X = frames.copied(X)
    if hasattr(model, "predict"):
        names = list(rows.columns)
        if (fitted := fitted_columns(model)) and not isinstance(X, np.ndarray):
            X = frames.columns_at(X, _places(fitted, names), fitted)
        elif unread:
            X = frames.columns_at(X, [at for at, name in enumerate(names) if name not in unread])
        answer = model.predict(X)
    elif callable(model):
        try:
            answer = model(X)
        except Exception as error:
            error.add_note(_WHOLE_TABLE)
            raise
    else:
        raise InputError(
            f"model must have a predict method or be a function, got {type(model).__name__}."
        )
    answer = as_pandas(answer)
    if isinstance(answer, pd.DataFrame) and answer.shape[1] == 1:
        answer = answer.iloc[:, 0]
    elif isinstance(answer, list | tuple):
        answer = np.array(answer, dtype=object)  # Otherwise one text turns the numbers into text.
    elif not isinstance(answer, pd.Series | pd.Categorical):
        answer = np.asarray(answer)
    if answer.ndim == 0:
        raise InputError(f"The model gave one value for {len(rows):,} rows. {_WHOLE_TABLE}")
    if answer.ndim == 2 and answer.shape[1] == 1:
        answer = answer[:, 0]
    if answer.ndim > 1:
        raise InputError(
            f"The model gave an answer of shape {answer.shape}, and not one decision for each row. "
            "Pass a function that picks one, such as lambda X: model.predict(X)[:, 0]."
        )
    if isinstance(answer, pd.Categorical) and len(answer) == len(rows):
        answer = pd.Series(answer, index=rows.index)
    series = aligned(rows, answer, "the model's answer").infer_objects()
    return series.rename(model.targets[0] if isinstance(model, Model) else "decision")


def fitted_columns(model: Any) -> list[Any]:
    """Give the columns that a model was fitted on, in its order, or none if it knows no names."""
    if callable(getattr(model, "feature_name", None)):  # A LightGBM Booster.
        names = list(model.feature_name())
    else:
        names = np.asarray(getattr(model, "feature_names_in_", ()), dtype=object).tolist()
    # LightGBM makes up names for the columns of an array.
    return [] if names == [f"Column_{at}" for at in range(len(names))] else names


def _places(fitted: Sequence[Any], names: Sequence[str]) -> list[int]:
    """Find each fitted column, in any letter case, and with LightGBM's underscores for spaces."""
    wanted = [str(name) for name in fitted]
    scored = [name.replace(" ", "_") for name in names]
    places: dict[str, int] = {}
    for spellings in (scored, names):  # The table's own spelling comes last, and wins.
        changes = respellings(spellings, wanted)
        places |= {changes.get(name, name): at for at, name in enumerate(spellings)}
    if lacking := [name for name in wanted if name not in places]:
        raise InputError(f"The table lacks {listing(lacking)}, which the model reads.")
    return [places[name] for name in wanted]
