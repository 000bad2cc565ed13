"""The one message that an audit gives before the long work."""

import logging
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx._core import progress

OPTIONS = {"protected": "sex", "favorable": "yes", "redraws": 19, "engine": "python"}


@pytest.fixture(scope="module")
def extract():
    rng, size = np.random.default_rng(0), 300
    sex, merit = rng.choice(["f", "m"], size), rng.normal(size=size).round(1)
    hired = rng.logistic(size=size) < merit
    return pd.DataFrame(
        {
            "applicant_id": np.arange(size) + 1000,
            "First Name": np.char.add(sex, rng.integers(40, size=size).astype(str)),
            "sex": sex,
            "title": np.where(sex == "f", "Ms", "Mr"),
            "club": np.where(sex == "f", "Lilies", "Oaks"),
            "merit": merit,
            "country": "NL",
            "hired": np.where(hired, "yes", "no"),
            "status": np.where(hired, "Hired", "Rejected"),
            "desk": np.where(hired, rng.choice(["east", "west"], size), None),
            "reason": np.where(hired, None, rng.choice(["skills", "other"], size)),
        }
    )


class LongWorkError(Exception):
    pass


def message(frame, **options):
    """Give the lines of the only warning that comes before the first long task."""

    def stop(label, total):
        raise LongWorkError

    with (
        pytest.warns(lfitx.LfitxWarning) as seen,
        progress.shown_by(stop),
        pytest.raises(LongWorkError),
    ):
        lfitx.audit(frame, "hired", **OPTIONS, **options)
    (only,) = seen
    return [line.strip() for line in str(only.message).split("\n")]


def test_each_doubtful_column_is_named_once_with_the_flag_that_changes_it(extract):
    first, held, *others = message(extract)
    assert first == "Auditing 'hired' by 'sex', in 300 rows."
    assert held.startswith("Held equal: 'club', 'merit'. ")
    expected = {
        "First Name": ("Left out 'applicant_id', ",),
        "country": ("every row has the same value",),
        "title": ("Left out",),
        "club": ("'sex' can be told from", "--ignore 'club'"),
        "status": ("repeats 'hired'",),
        "desk": ("outcome is favorable",),
        "reason": ("outcome is unfavorable", "--keep"),
    }
    assert len(others) == len(expected)
    for name, parts in expected.items():
        (line,) = (line for line in others if repr(name) in line)
        assert all(part in line for part in parts), line


def test_a_name_can_be_kept(extract):
    assert "'First Name'" in message(extract, keep="First Name")[1]


def test_a_clean_table_gets_a_note_and_every_long_step_shows_progress(extract, caplog):
    labels = []

    def display(label, total):
        labels.append(label)
        return nullcontext(lambda steps: None)

    with caplog.at_level(logging.INFO, "lfitx"), progress.shown_by(display):
        lfitx.audit(extract[["sex", "merit", "country", "hired"]], "hired", **OPTIONS)
    assert caplog.messages[0].startswith("Auditing 'hired' by 'sex', in 300 rows.\n  Held equal")
    assert labels == ["Fitting models and rules"]


def test_a_refusal_loses_no_warning(extract):
    with (
        pytest.warns(lfitx.LfitxWarning, match="No row of"),
        pytest.raises(lfitx.InputError, match="maybe"),
    ):
        lfitx.audit(extract, "hired", **OPTIONS | {"favorable": "maybe", "unknown": "x"})
