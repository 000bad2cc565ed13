"""The robustness value of a direct effect, and its bounds by the recorded merits."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from workflows.audit.helpers import asked

from lfitx._audit.findings import findings
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._stats.sensitivity import Sensitivity, Strength

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")


def staff(rows=800, seed=0, effect=-1.0):
    """Men have more of two equally strong merits, ``skill`` and ``drive``."""
    rng = np.random.default_rng(seed)
    skill, drive, years, noise = rng.normal(size=(4, rows))
    female = 0.3 * (skill + drive) < rng.normal(size=rows)
    pay = 2 * (skill + drive) + 3 * years + effect * female + 3 * noise
    merits = {"skill": skill, "drive": drive, "years": years}
    return pd.DataFrame({"sex": np.where(female, "f", "m"), **merits, "pay": pay})


def gap_of(frame, **options):
    (gap,) = asked("gaps", frame, "pay", reference="m", **options).of(Gaps, "sex").gaps
    return gap


def test_the_wages_of_1985_give_the_worked_values(data):
    frame = pd.read_csv(data / "cps1985.csv")
    controls = ("education", "experience", "occupation", "sector", "union", "region")
    report = asked("gaps", frame, "wage", ("gender",), reference="male", controls=controls)
    (gap,) = report.of(Gaps, "gender").gaps
    figures = gap.robustness_effect, gap.robustness, gap.robustness_significant
    assert figures == pytest.approx((-0.2123, 0.1987, 0.1269), abs=6e-5)
    assert gap.robustness_unit == "logarithm"


def test_a_merit_of_just_the_robustness_value_removes_the_effect():
    frame = staff(300).drop(columns="drive").assign(female=lambda rows: 1.0 * (rows["sex"] == "f"))
    share = gap_of(frame.drop(columns="female"), controls=("skill", "years")).robustness

    def unit(formula):
        left = smf.ols(formula, frame.assign(noise=np.cos(frame.index))).fit().resid
        return left / left.std()

    group, outcome = unit("female ~ skill + years"), unit("pay ~ female + skill + years")
    rest = share**0.5 * outcome + (1 - share) ** 0.5 * unit("noise ~ pay + female + skill + years")
    frame["merit"] = (1 - share) ** 0.5 * rest - share**0.5 * group
    after = smf.ols("pay ~ female + skill + years + merit", frame).fit().params["female"]
    assert after == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("controls", [None, ("skill", "years")])
def test_the_bound_holds_the_true_effect_when_a_merit_is_left_out(controls):
    found = []
    for seed in range(6):
        gap = gap_of(staff(seed=seed).drop(columns="drive"), controls=controls)
        once, twice, _ = gap.benchmarks[:3]
        assert (once.attribute, once.times, twice.times) == ("skill", 1, 2)
        found.append((gap.robustness_effect, once.direct, twice.direct))
    seen, once, twice = np.array(found).T
    assert seen.mean() < -1.7
    assert once.mean() == pytest.approx(-1, abs=0.3)
    assert ((seen < -1) & (twice > -1)).all()


def test_an_effect_that_may_be_chance_needs_no_merit_to_lose_its_significance():
    gap = gap_of(staff(effect=0))
    assert gap.low < 0 < gap.high
    assert gap.robustness_significant == 0 < gap.robustness < 0.1


def test_no_merit_can_explain_more_than_all_of_the_group():
    found = Sensitivity(1.0, 1.0, {"job": Strength(0.3, 0.1)})
    assert found.left("job", 1) > found.left("job", 2)
    assert found.left("job", 3) is None


def test_the_finding_says_what_an_omitted_merit_would_leave():
    def said(frame):
        report = asked("groups amounts gaps direct", frame, "pay", reference="m")
        return next(x.headline for x in findings(report) if x.kind == "gaps")

    frame = staff(effect=-6).drop(columns="drive")
    gap = gap_of(frame)
    left = f"{gap.benchmarks[2].direct / gap.direct:.0%}"
    assert f"an unrecorded merit three times as strong as skill would leave {left}" in said(frame)
    assert "as skill could explain that" in said(staff(effect=-0.5).drop(columns="drive"))
    assert "unrecorded" not in said(staff(effect=0))


def test_the_strongest_benchmark_is_found_among_many_columns():
    """The jobs' parts of the gap cancel, although the job tells both the sex and the pay."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(800, 9)), columns=[f"x{k}" for k in range(9)])
    job = np.arange(800) % 4
    female = 0.1 * frame.sum(axis=1) + job % 2 - 0.5 > rng.normal(size=800)
    pay = frame.sum(axis=1) / 3 + 5 * (job // 2) - female + rng.normal(size=800)
    frame = frame.assign(job=np.array(list("abcd"))[job], sex=np.where(female, "f", "m"), pay=pay)
    assert gap_of(frame).benchmarks[0].attribute == "job"


def test_columns_that_cannot_be_told_apart_are_one_benchmark_under_all_their_names():
    frame = staff(effect=-6)
    frame["merit"] = frame["skill"] + frame["drive"]
    report = asked("groups amounts gaps direct", frame, "pay", reference="m")
    first = report.of(Gaps, "sex").gaps[0].benchmarks[0]
    assert {first.attribute, *first.shared_with} == {"skill", "drive", "merit"}
    said = next(x.headline for x in findings(report) if x.kind == "gaps")
    assert "as strong as drive, merit and skill together" in said


@pytest.mark.parametrize("controls", [None, ("skill", "test", "years")])
@pytest.mark.parametrize("noise", [0, 0.1])
def test_a_near_copy_of_a_merit_does_not_make_it_a_weak_benchmark(controls, noise):
    frame = staff(effect=-6).drop(columns="drive")
    alone = gap_of(frame, controls=controls and ("skill", "years")).benchmarks[0]
    frame["test"] = frame["skill"] + noise * np.random.default_rng(1).normal(size=len(frame))
    both = gap_of(frame, controls=controls).benchmarks[0]
    assert {both.attribute, *both.shared_with} == {"skill", "test"}
    assert both.direct == pytest.approx(alone.direct, rel=0.05)


def test_a_shared_part_is_led_by_a_column_that_reveals_the_group():
    frame = staff()
    frame["skill"] -= frame["sex"] == "f"
    frame["a_level"] = np.random.default_rng(1).integers(10, 20, len(frame))
    frame["sum"] = frame["skill"] + frame["a_level"]
    (shared,) = (part for part in gap_of(frame).parts if part.shared_with)
    assert (shared.attribute, shared.proxy) == ("skill", True)


def test_age_which_is_schooling_plus_experience_does_not_take_the_strength_of_occupation(data):
    frame = pd.read_csv(data / "cps1985.csv")
    (gap,) = asked("gaps", frame, "wage", protected=["gender"]).of(Gaps, "gender").gaps
    shared = {part.attribute: part.shared_with for part in gap.parts}
    assert (shared["age"], shared["occupation"]) == (("experience",), ())
    assert gap.benchmarks[0].attribute == "occupation"
    assert all(x.direct < 0 for x in gap.benchmarks if x.times == 1)
