"""asp/conclusions.lp on all possible evidence, and each kind of conclusion on made-up counts."""

from pathlib import Path

import clingo
import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.proportion import proportions_ztest
from workflows.audit.helpers import asked, counted

import lfitx
from lfitx._audit.first_screen import first_screen
from lfitx._audit.gates import finding_failures, ratio_failures
from lfitx._audit.naming import label, people
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.changes.compute import changes_since
from lfitx._audit.questions.gaps.record import Gaps
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.questions.strata.record import WithinStrata
from lfitx._core.sources import source_folder

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
PROGRAM = (source_folder("asp") / "conclusions.lp").read_text("utf-8")
WORLD = Path(__file__).with_name("any_evidence.lp").read_text("utf-8")


def some_evidence_gives(goal, program=PROGRAM):
    control = clingo.Control(["--warn=none"])
    control.add(f"{program}\n{WORLD}\n:- not {goal}.")
    control.ground([("base", [])])
    return control.solve().satisfiable


def test_no_evidence_clears_what_is_untested_or_gives_two_verdicts():
    assert not some_evidence_gives("fault(_)")


@pytest.mark.parametrize("verdict", ["found", "not_found", "untested"])
def test_the_evidence_that_was_tried_reaches_every_verdict(verdict):
    assert some_evidence_gives(f"verdict(direct,0,all,{verdict})")


@pytest.mark.parametrize(
    "start",
    [
        "obstacle(Q,A,G,E) :-",
        "obstacle(Q,A,G,a_caution_stands)",
        "owed(Q,A,G) :- test(_,Q,A,_)",
        "in_the_way(Q,A,E) :- obstacle(Q,A,_,E)",
        "ground(direct,",
        "obstacle(direct,",
        "excused(A,G) :- handful",
    ],
)
def test_that_proof_fails_without_any_of_these_rules(start):
    lines = PROGRAM.split("\n")
    (rule,) = [line for line in lines if line.startswith(start)]
    assert some_evidence_gives("fault(_)", PROGRAM.replace(rule, ""))


def said(report):
    screen = first_screen(report)
    return " ".join([screen.headline, *(text for line in screen.lines for text in line.story)])


def test_every_group_gets_z_an_exact_p_and_the_adverse_ratio():
    lines = asked("groups", counted(f=(3, 4), m=(180, 20))).of(Rates, "sex").groups
    assert lines[0].p_value == pytest.approx(fisher_exact([[3, 4], [180, 20]]).pvalue)
    assert lines[0].z == pytest.approx(proportions_ztest([3, 180], [7, 200])[0])
    assert lines[0].adverse_ratio == pytest.approx((4 / 7) / 0.1)


@pytest.mark.parametrize(
    ("groups", "verdict", "because"),
    [
        ({"f": (0, 8), "m": (160, 40)}, "found", "ratio below four fifths"),
        ({"f": (2, 18), "m": (16, 4)}, "found", "ratio below four fifths"),
        ({"f": (960, 40), "m": (990, 10)}, "found", "adverse ratio over five fourths"),
        ({"f": (970, 30), "m": (1000, 0)}, "found", "adverse ratio over five fourths"),
        ({"f": (4700, 5300), "m": (5000, 5000)}, "not found", "real but small"),
        ({"f": (15, 25), "m": (20, 20)}, "not found", "within chance"),
        ({"f": (0, 2), "m": (100, 100)}, "untested", "too few people can be compared"),
    ],
)
def test_a_raw_gap_is_found_if_it_is_beyond_chance_and_large(groups, verdict, because):
    conclusion = asked("groups", counted(**groups)).conclusion("gap", "sex")
    assert conclusion.verdict == verdict
    assert because in conclusion.because


def merits(size, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"sex": rng.choice(["f", "m"], size), "merit": rng.normal(size=size)})
    return frame.assign(hired=np.where(frame["merit"] + rng.normal(size=size) > 0, "yes", "no"))


def test_a_handful_of_people_does_not_fail_a_fair_table_but_a_group_does():
    frame, gates = merits(600), ["gap", "direct", "where"]
    frame.loc[:2, "sex"] = "x"
    report = asked("groups gaps direct where", frame)
    assert report.verdict("direct", "sex", "x") == "untested"
    assert [*finding_failures(report, gates), *ratio_failures(report, 0.8)] == []
    assert said(report).startswith("No serious difference was found in what could be tested.")
    frame.loc[:79, "sex"] = "x"
    report = asked("groups gaps direct where", frame.assign(club=frame["sex"] == "x"))
    assert "could not be checked" in next(finding_failures(report, ["direct"]))


def test_no_sign_of_bias_comes_with_the_size_that_could_have_been_missed():
    words = said(asked("groups gaps direct where", merits(600)))
    assert words.startswith("No sign of bias was found.")
    assert words.count("could have been missed") == 2


def test_a_gate_that_could_check_nothing_fails_and_says_why():
    frame = merits(400)
    report = asked("groups gaps direct where proxies", frame.assign(club=frame["sex"] + "s"))
    assert list(finding_failures(report, ["direct"])) == [
        "direct: sex could not be checked, because the other columns give the group away."
    ]
    assert "--ignore club" in first_screen(report).steps[0][1]


def test_a_caution_clears_nothing():
    frame = counted(f=(50, 50), m=(50, 50))
    frame.loc[[*range(20), *range(50, 70)], "hired"] = None
    report = asked("groups", frame)
    assert report.conclusion("gap", "sex").because == ("a caution stands",)
    assert list(ratio_failures(report, 0.8))


@pytest.mark.parametrize(("women", "fails"), [((6, 19), True), ((1, 3), False), ((0, 9), True)])
def test_a_small_group_fails_the_ratio_unless_it_is_a_handful_within_chance(women, fails):
    report = asked("groups", counted(f=women, m=(60, 40), x=(58, 42)))
    assert bool(list(ratio_failures(report, 0.8))) == fails


def test_a_small_best_group_hides_no_gap_between_large_ones():
    frame = counted(White=(1600, 400), Black=(210, 90), Asian=(34, 6))
    report = asked("groups gaps", frame.rename(columns={"sex": "race"}), protected=("race",))
    assert [x.group for x in report.of(Rates, "race").groups if x.is_reference] == ["Asian"]
    assert {x.group: x.reference for x in report.of(Gaps, "race").gaps}["Black"] == "White"
    assert "70.0% of Black people get the favorable outcome, against 80.0% of White" in said(report)


def test_one_attributes_findings_push_no_other_off_the_screen():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(list("ab"), 4000) for name in "pqrst"})
    frame["hired"] = np.where(
        rng.random(4000) < 0.95 - 0.15 * (frame == "a").sum(axis=1), "yes", "no"
    )
    lines = first_screen(asked("groups", frame, protected=tuple("pqrst"))).lines
    assert [(line.attribute, line.tag) for line in lines] == [(x, "found") for x in "pqrst"]


@pytest.fixture(scope="module")
def spreads():
    rng = np.random.default_rng(0)
    race = np.repeat(["White", "Black"], [250, 150])
    return pd.DataFrame(
        {"race": race, "rate": 0.35 * (race == "Black") + rng.normal(-0.15, 0.3, 400)}
    )


@pytest.mark.parametrize(
    ("favorable", "words"),
    [
        (None, "the rate of White people is lower than that of Black people"),
        ("lower", "favors White people over Black people"),
        ("Higher", "favors Black people over White people"),
    ],
)
def test_nobody_is_favored_until_someone_says_which_way_is_good(spreads, favorable, words):
    found = lfitx.audit(spreads, "rate", protected="race", favorable=favorable, redraws=39)
    assert words in str(found)
    assert ("favor" in str(found)) == (favorable is not None)
    (line,) = found._report.of(Amounts, "race").amounts
    assert (line.mean_gap, line.median_gap, line.adjusted_share) == (None, None, None)


def test_a_small_cut_in_every_job_is_found_within_jobs():
    rng = np.random.default_rng(1)
    job = np.repeat(np.arange(30), 20)
    woman = np.tile(np.arange(20), 30) < np.where(job < 15, 7, 13)
    pay = np.exp(10 + job / 10 + rng.normal(0, 0.04, 600)) * np.where(woman, 0.96, 1)
    frame = pd.DataFrame({"sex": np.where(woman, "f", "m"), "job": job, "pay": pay})
    report = asked("groups strata", frame, "pay", by=("job",), reference="m")
    (pooled,) = report.of(WithinStrata, "sex").strata.pooled_amounts
    assert pooled.low < np.log(0.96) < pooled.high < 0
    assert report.verdict("strata", "sex", "f") == "found"
    assert "Within the same job, the pay of women is on average" in said(report)


@pytest.mark.parametrize(
    ("options", "title"),
    [({"by": ("site",)}, "sex"), ({"protected": ("sex", "site")}, "sex & site")],
)
def test_a_change_in_a_stratum_or_a_combination_is_seen(options, title):
    def year(north, south):
        sites = (counted(f=x, m=x[::-1]).assign(site=y) for x, y in ((north, "n"), (south, "s")))
        return asked("groups strata proxies", pd.concat(sites, ignore_index=True), **options)

    level, apart = year((75, 75), (75, 75)), year((40, 110), (110, 40))
    assert "worse" in {x.verdict for x in dict(changes_since(apart, level))[title].changes}
    assert {x.verdict for x in dict(changes_since(apart, apart))[title].changes} == {
        "no clear change"
    }


def test_labels_name_and_merge_codes(cli, tmp_path):
    frame = counted(a=(80, 20), b=(20, 30), c=(20, 30))
    frame = frame.assign(**{"applicant_race-1": frame["sex"].map({"a": 5, "b": 21, "c": 22})})
    frame.drop(columns="sex").to_csv(tmp_path / "t.csv", index=False)
    flags = "--target hired --favorable yes --protected applicant_race-1 --reference 5 --jobs 1"
    labels = [
        f"--label=applicant_race-1:{x}" for x in ("5=White", "21=Asian", "22=Asian", "3=Black")
    ]
    run = cli("audit", tmp_path / "t.csv", *flags.split(), *labels, "--out", tmp_path / "out")
    assert "40.0% of Asian people get the favorable outcome" in " ".join(run.out.split())
    facts = (tmp_path / "out" / "findings.pl").read_text("utf-8")
    assert facts.count("group_condition('applicant_race-1', 'Asian', equals(") == 2
    assert "conclusion(gap, 'applicant_race-1', found, ['adverse ratio" in facts


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"sex": {"z": "Women"}}, "holds none of them"),
        ({"hired": {"yes": "Hired"}}, "no protected attribute or column of by 'hired'"),
        ({"sex": {"f": 1}}, "must be text"),
        ({"f": "Women"}, "maps a column to the names"),
    ],
)
def test_labels_that_cannot_apply_are_refused(labels, message):
    with pytest.raises(lfitx.InputError, match=message):
        lfitx.audit(
            counted(f=(9, 9), m=(9, 9)), "hired", protected="sex", favorable="yes", labels=labels
        )


def test_groups_are_named_as_a_person_would():
    frame = merits(200).assign(age=np.arange(200) % 50 + 18, race="Black", single="yes")
    frame.loc[::2, ["race", "single"]] = ["Other", "no"]
    roles = {"protected": ("sex", "age", "race", "single"), "bins": {"age": [30.5, 40.5]}}
    report = asked("groups", frame, **roles)
    ages = [x.group for x in report.of(Rates, "age").groups]
    assert [label(report, "age", x) for x in ages] == ["up to 30", "31 to 40", "over 40"]
    assert people(report, "sex & age", ("f", ages[1])) == "women aged 31 to 40"
    assert people(report, "sex & race", ("m", "Black")) == "Black men"
    assert people(report, "race", "Other") == "people with race = Other"
    assert label(report, "race & single", ("Black", "yes")) == "Black & single = yes"
