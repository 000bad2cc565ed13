"""Damaged rule text may raise only lfitx's own errors, and what does read must be usable."""

import random

import pandas as pd
import pytest
from fuzz.harness import capped, fuzz
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from io_tests.export.cases import AWKWARD, build, people, quietly

import lfitx
from lfitx._learn.rule_file import open_program, read_rules

WRITTEN = """
income('>50K') :- 30 < age <= 45.5, not sex(female), job(missing(value)).
income('<=50K') :- age(at_most(30)), owner(true), job(not(clerk)). % young
income('<=50K') :- hours >= 1e-5, age(missing(value)).
"""
PIECES = [
    *"()',.%\\\"\n\0 -?<>=",
    *(":-", "not ", "not(", "within(", "above(", "open", "missing(value)", "true", "/*", "*/"),
    *("1e999", "-1.7976931348623157e308", "9" * 5000, "9" * 308, "0", "\\x110000\\", "\\ud800"),
    *("age", "sex", "income", "owner", "hours", "%lfitx ", "(" * 3000),
]
NAMES = ["age", "hours", "sex", "job", "owner", "'age+hours'", "income", "pay"]
TERMS = ["30", "30.5", "male", "'Male'", "true", "?", "''", "'011'", "'01'", "1", "'1'", "9" * 300]
TERMS += ["above(30)", "at_most(30)", "within(open, open)", "above(1.7976931348623157e308)"]
TERMS += ["not(30)", "not(male)", "not(?)", "-1.7976931348623157e308", "'>50K'", "above(-1e308)"]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        piece = rng.choice([*PIECES, rng.choice(AWKWARD), "", "", text[rng.randrange(9) :][:60]])
        text = text[:start] + piece + text[start + rng.choice([0, 0, 1, 4, len(text)]) :]
    return text


def well_formed(rng):
    def literal(names):
        return f"{rng.choice(names)}({rng.choice(TERMS)})"

    heads = rng.choice([["income"], ["income"], ["pay"], NAMES])
    bodies = [[literal(NAMES[:6]) for _ in range(rng.randint(0, 2))] for _ in range(3)]
    return "".join(f"{literal(heads)} :- {', '.join(b)}.\n" for b in bodies[: rng.randint(1, 3)])


def use(path, frame):
    """What is read must export and read back. Only the first step may refuse."""
    program = open_program(path, frame)
    try:
        check(program, path, frame)
    except lfitx.LfitxError as error:
        raise AssertionError("A program that was read cannot be used.") from error


def check(program, path, frame):
    path.write_bytes(program.export("lfit").encode())
    assert read_rules(path) == program
    program.export("prolog").encode()
    program.export("asp").encode()
    if frame is not None and set(program.schema.columns) <= set(frame.columns):
        assert len(quietly(program.predict, frame)) == len(frame)


@pytest.mark.parametrize("source", ["written", "exported", "well formed", "added to an export"])
def test_any_text_is_read_or_refused_with_our_own_error(source, rule_file):
    export = build("grouped").program.export("lfit")
    frame = people(2, 30).assign(pay=lambda f: f.hours * 1e7)
    make = {
        "written": lambda rng: damaged(WRITTEN, rng),
        "exported": lambda rng: damaged(export, rng),
        "well formed": lambda rng: well_formed(rng),
        "added to an export": lambda rng: well_formed(rng) + export,
    }[source]
    counts = fuzz(lambda rng: use(rule_file(make(rng)), rng.choice([None, frame])), 60)
    assert counts.keys() == {"read", "refused"}


def test_random_bytes_are_refused(rule_file):
    rng = random.Random(0)
    for size in range(0, 400, 10):
        with pytest.raises(lfitx.InputError):
            quietly(read_rules, rule_file(rng.randbytes(size)))


TEXT = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from("'\\_$%.() "), max_size=6)


@settings(
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(TEXT, min_size=2, max_size=2, unique=True), TEXT)
def test_any_name_and_value_reads_back(rule_file, names, value):
    frame = pd.DataFrame([[value, "one"], ["another", "two"]], columns=names)
    program = quietly(lfitx.learn, frame, names[1], engine="python", keep=names[0])
    assert read_rules(rule_file(program.export("lfit"))) == program


def each(template, count):
    return "".join(template.format(number) for number in range(count))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: each("y(p) :- a > {}.\n", 10_001), "more than 10,000 values or thresholds"),
        (lambda: each("y{}(p).\n", 10_001), "more than 10,000 columns"),
    ],
)
def test_rules_past_a_limit_are_refused_before_the_work(rule_file, make, message):
    with capped(), pytest.raises(lfitx.LimitError, match=message):
        read_rules(rule_file(make()))


def test_long_rules_and_many_outcomes_take_no_quadratic_time(rule_file):
    with capped():
        (rule,) = read_rules(rule_file("y(p) :- " + each("a{}(x), ", 9000) + "b(x).")).rules
        assert len(rule.body) == 9001
        assert len(read_rules(rule_file(each("y{}(p).\n", 5000))).targets) == 5000
