"""A model gets the columns that it was fitted on, in the kind of table that the user gave."""

import datetime

import lightgbm
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import lfitx
from lfitx._core.decisions import decisions

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

RNG = np.random.default_rng(0)
X = pd.DataFrame({"years worked": RNG.integers(30, size=200), "male": RNG.integers(2, size=200)})
HIRED = X["years worked"] > 12
SETTINGS = {"verbose": -1, "n_jobs": 1}
MODELS = {
    "booster": lambda rows: lightgbm.train(SETTINGS, lightgbm.Dataset(rows, HIRED), 5),
    "classifier": lambda rows: lightgbm.LGBMClassifier(**SETTINGS).fit(rows, HIRED),
    "pipeline": lambda rows: make_pipeline(lightgbm.LGBMClassifier(**SETTINGS)).fit(rows, HIRED),
    "linear": lambda rows: LogisticRegression().fit(rows, HIRED),
}
KINDS = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table}


@pytest.mark.parametrize("kind", ["pandas", "polars"])
@pytest.mark.parametrize("name", MODELS)
def test_an_estimator_gets_its_own_columns_in_its_own_order(name, kind):
    model = MODELS[name](X)
    table = KINDS[kind]({"id": range(200), "MALE": X["male"], "years worked": X["years worked"]})
    assert decisions(model, table).tolist() == model.predict(X).tolist()
    with pytest.raises(lfitx.InputError, match=r"lacks 'years.worked', which the model reads"):
        decisions(model, X[["male"]])


def test_a_booster_that_was_fitted_on_an_array_gets_all_columns_but_those_with_a_role():
    model = MODELS["booster"](X.to_numpy())
    answers = decisions(model, X.assign(truth=HIRED), unread=["truth"])
    assert answers.tolist() == model.predict(X.to_numpy()).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_a_twin_and_its_counterfactuals_ask_a_function_with_the_users_kind_of_frame(kind):
    days = [datetime.date(2024, 1, 1 + male) for male in X["male"]]
    table, seen = KINDS[kind]({"years": X["years worked"].tolist(), "day": days}), set()

    def hire(rows):
        seen.add((type(rows), *(str(getattr(rows[c], "dtype", None)) for c in ("years", "day"))))
        return np.asarray(rows["years"]) > 12

    hire(table)
    twin = lfitx.twin(hire, table, engine="python")
    row = table[HIRED.argmin() : HIRED.argmin() + 1]
    assert twin.why(row).outcome is False
    assert twin.counterfactuals(row, to=True, model=hire)[0].confirmed
    assert len(seen) == 1
