"""An audit does the work that was asked for, and no column makes it blow up."""

import threading
from concurrent.futures import CancelledError
from contextlib import nullcontext, suppress
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import lfitx
from lfitx._audit.inquiry import shared
from lfitx._cli.terminal import _so_far
from lfitx._core.errors import gathered_warnings, warn
from lfitx._core.parallel import side_by_side
from lfitx._core.progress import shown_by, track

ASKED = {"protected": "gender", "ignore": "fair", "redraws": 19}


def test_the_rules_are_checked_only_on_request(hiring):
    few = hiring.head(200)
    plain, checked = (lfitx.audit(few, "score", **ASKED, check_rules=x) for x in (False, True))
    before, after = plain.to_dict(), checked.to_dict()
    assert before["protected"]["gender"]["chance"] is None
    assert (before["trust"]["held_out_rows"], before["trust"]["held_out_accuracy"]) == (0, None)
    assert "--check-rules" in plain._repr_html_()
    assert after["protected"]["gender"]["chance"]["redraws"] == 19
    assert after["trust"]["held_out_rows"] == 50
    assert "Learned without a quarter" in str(checked)
    assert before["trust"]["conflicting"] == pytest.approx(after["trust"]["conflicting"])
    assert (before["conclusions"], before["rules"]) == (after["conclusions"], after["rules"])


def test_with_controls_the_rules_read_no_other_column(hiring):
    found = lfitx.audit(hiring, "score", **ASKED, controls="education", bins={"experience": 2})
    assert set(found.program.features) == set(found.summary.features) == {"gender", "education"}
    assert len(found.to_dict()["protected"]["gender"]["proxies"]) > 1


def neighborhoods(effect):
    """Each of 700 zip codes has its own share of women and its own rate of hiring."""
    rng = np.random.default_rng(0)
    zips = rng.integers(700, size=6000)
    lean = rng.normal(size=700)[zips]
    female = rng.random(6000) < expit(lean)
    hired = rng.random(6000) < expit(-1.2 * lean - effect * female)
    sex = np.where(female, "f", "m")
    return pd.DataFrame({"zip": np.char.mod("Z%03d", zips), "sex": sex, "hired": hired})


@pytest.mark.parametrize(("effect", "verdict"), [(0, "none found"), (0.5, "direct")])
def test_zip_codes_are_held_equal_though_the_programs_leave_them_out(effect, verdict):
    found = lfitx.audit(neighborhoods(effect), "hired", protected="sex", favorable=True, redraws=39)
    sex = found.to_dict()["protected"]["sex"]
    assert sex["groups"][0]["impact_ratio"] < 0.75
    assert (sex["direct"]["verdict"], sex["proxies"][0]["attribute"]) == (verdict, "zip")
    assert found.program.features == ("sex",)
    assert "over 500 categories: zip." in str(found)


def test_a_compact_program_finds_the_telling_one_among_many_categories():
    frame = neighborhoods(0).assign(hired=lambda x: x["zip"] == "Z623")
    frame = pd.concat([frame, *[frame[frame["hired"]]] * 3])
    program = lfitx.learn(frame, "hired", algorithm="compact", engine="python", ignore="sex")
    assert (program.predict(frame) == frame["hired"]).all()


def test_threads_give_results_warnings_and_progress_in_order():
    second_began, steps = threading.Event(), []

    def first():
        assert second_began.wait(30)
        warn("first")
        return 1

    def second():
        warn("second")
        with track("Inner", 4) as advance:
            advance(1)
            second_began.set()
        return 2

    shown = shown_by(lambda label, total: nullcontext(steps.append))
    with shown, gathered_warnings() as said:
        assert side_by_side("Both", [first, second], 2, costs=[3, 1]) == [1, 2]
    assert said == ["first", "second"]
    assert (steps[0], sum(steps)) == (25, 400)


def test_an_error_in_one_thread_ends_the_other():
    began, ended = threading.Event(), threading.Event()

    def endless():
        with track("Inner") as advance, suppress(CancelledError):
            began.set()
            while not ended.wait(0.01):
                advance(1)
        ended.set()

    def failing():
        began.wait(30)
        raise lfitx.InputError("refused")

    with pytest.raises(lfitx.InputError, match="refused"):
        side_by_side(None, [failing, endless], 2)
    assert ended.wait(30)


def test_shared_work_is_done_once_while_another_thread_waits_for_it():
    inquiry, began, asked, calls = (
        SimpleNamespace(done={}),
        threading.Event(),
        threading.Event(),
        [],
    )

    @shared
    def work(inquiry):
        calls.append(1)
        began.set()
        assert asked.wait(30)
        return object()

    def second():
        assert began.wait(30)
        threading.Timer(0.05, asked.set).start()
        return work(inquiry)

    one, other = side_by_side(None, [lambda: work(inquiry), second], 2)
    assert (one is other, calls) == (True, [1])


def test_a_users_model_is_asked_only_from_the_callers_thread(hiring):
    threads = set()

    def model(rows):
        threads.add(threading.current_thread())
        return rows["experience"] > 10

    rows = hiring.head(300)[["gender", "education", "experience"]]
    lfitx.audit(rows, model=model, protected="gender", favorable=True, redraws=19, n_jobs=2)
    assert threads == {threading.current_thread()}


def test_the_log_of_progress_says_how_long_is_left():
    assert _so_far(25, 100, 10) == "25%, about 30 s left"
    assert _so_far(1, 100, 10) == "1%, about 16 min left"
    assert (_so_far(0, 100, 10), _so_far(1200, None, 10)) == ("0%", "1,200")


def test_a_value_that_only_held_out_rows_have_brings_no_warning(hiring):
    few = hiring.head(120)[["gender", "education", "score"]]
    few = few.assign(team=[f"team {n}" if n < 16 else "main" for n in range(120)])
    with gathered_warnings() as said:
        found = lfitx.audit(few, "score", protected="gender", redraws=19)
    assert found.summary.schema.attribute("team").size < 17
    assert not [line for line in said if "training never saw" in line]
