import numpy as np
import pandas as pd
import pytest
from oracle import random_table
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

import lfitx
from lfitx import LFITClassifier
from lfitx._core.parallel import watched_workers

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


@parametrize_with_checks([LFITClassifier()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_a_mixed_frame_gives_the_same_program_as_learn():
    frame = random_table(5, numeric=True)
    X = frame.drop(columns=["y", "w"])
    model = LFITClassifier().fit(X, frame["y"], sample_weight=frame["w"])
    program = lfitx.learn(frame, "y", weight="w")
    assert model.program_.rules == program.rules
    assert list(model.predict(X)) == list(program.predict(X))


def test_many_numbered_classes_stay_classes():
    X, y = pd.DataFrame({"a": [f"v{i % 15}" for i in range(60)]}), np.arange(60) % 15
    assert list(LFITClassifier().fit(X, y).predict(X)) == list(y)


def test_a_series_with_another_index_is_refused():
    frame = random_table(5)
    with pytest.raises(lfitx.InputError, match="index of y differs"):
        LFITClassifier().fit(frame[["a"]], frame["y"][::-1])


def test_cross_validation_is_the_same_in_parallel():
    X, y = load_wine(return_X_y=True, as_frame=True)
    with watched_workers():  # The pool that other tests use too, as a new one takes seconds.
        alone, parallel = (cross_val_score(LFITClassifier(), X, y, n_jobs=n) for n in (1, 2))
    assert list(alone) == list(parallel)
    assert alone.mean() > 0.8


def test_numbered_columns_are_found_by_name_and_a_frame_of_labels_by_its_index():
    X, y = load_wine(return_X_y=True)
    X = pd.DataFrame(X)
    model = LFITClassifier().fit(X, y)
    assert list(model.predict(X.iloc[:, ::-1])) == list(model.predict(X.to_numpy())) == list(y)
    with pytest.raises(lfitx.InputError, match="index of y differs"):
        model.fit(X, pd.DataFrame(y)[::-1])
