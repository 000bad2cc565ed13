"""Column names match in any letter case where only one fits."""

from functools import partial

import pandas as pd
import pytest

import lfitx
from lfitx import InputError, LfitxWarning

pytestmark = pytest.mark.filterwarnings("error")

FRAME = pd.DataFrame(
    {
        "Größe": [150.5, 160, 170, 180, 190, 200],
        "Sky": ["sun", "rain"] * 3,
        "Note": list("aabbcc"),
        "W": [1, 2, 1, 2, 1, 2],
        "Walk": ["yes", "no", "yes", "no", "no", "no"],
    }
)
SHOUTED = FRAME.rename(columns=str.upper)


def learn(frame=FRAME, target="Walk", **options):
    return lfitx.learn(frame, target, engine="python", **options)


@pytest.mark.parametrize("algorithm", ["pride", "compact"])
def test_options_find_their_columns(algorithm):
    many = partial(learn, pd.concat([FRAME] * 10), algorithm=algorithm)
    exact = many(weight="W", ignore="Note", bins={"Größe": [175]})
    loose = many(target="walk", weight="w", ignore="NOTE", bins={"GRÖSSE": [175]})
    assert loose.to_dict() == exact.to_dict()
    assert loose.features == ("Größe", "Sky")


def test_a_program_finds_its_columns():
    program = learn(weight="W")
    assert program.predict(SHOUTED).equals(FRAME["Walk"])
    assert program.predict_proba(SHOUTED).equals(program.predict_proba(FRAME))
    assert not program.verify(SHOUTED, weight="w").failures
    assert program.why(SHOUTED.iloc[[0]]).outcome == "yes"
    assert learn(SHOUTED, discretizer=program, weight="w").rules == program.rules


def test_estimators_find_their_columns():
    X, y = FRAME.iloc[:, :2], FRAME["Walk"]
    classifier = lfitx.LFITClassifier(engine="python").fit(X, y)
    assert classifier.predict(SHOUTED.iloc[:, :2]).tolist() == y.tolist()


def test_an_exact_name_wins_and_a_doubtful_one_is_refused():
    frame = FRAME.assign(WALK=FRAME["Note"])
    assert learn(frame, "WALK", ignore="Note").targets == ("WALK",)
    with pytest.raises(InputError, match="'walk' could mean 'Walk', 'WALK'"):
        learn(frame, "walk")


def test_one_column_never_stands_for_two():
    frame = pd.DataFrame({"a": [0, 0, 1, 1], "A": [0, 1, 0, 1], "y": list("nnny")})
    with pytest.raises(InputError, match="lacks 'A'"):
        learn(frame, "y").predict(frame[["a"]])


def test_one_refusal_names_every_absent_column():
    with pytest.raises(InputError, match=r"no column 'Skie'.* no 'Wind' either"):
        learn(ignore="Skie", keep="Wind")


def test_duplicate_names_are_told_apart_alike_in_learning_and_predicting():
    rows = [[0, 0, 5, "n"], [0, 1, 5, "y"], [1, 0, 5, "n"], [1, 1, 5, "y"], [0, 1, 6, "n"]]
    frame = pd.DataFrame(rows, columns=["a", "a", "a_2", "y"])
    with pytest.warns(LfitxWarning, match="later ones are called 'a_2_'"):
        program = learn(frame, "y")
    assert program.features == ("a", "a_2_", "a_2")
    with pytest.warns(LfitxWarning, match="More than one column is named 'a'"):
        assert program.predict(frame).tolist() == list("nynyn")
