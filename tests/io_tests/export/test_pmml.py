"""The PMML scorecard in a real engine. test_agreement.py covers the kinds of column."""

from dataclasses import replace
from xml.etree import ElementTree

import pandas as pd
import pytest
from analysis.verify.handmade import program, rule
from io_tests.export.cases import AWKWARD, build

import lfitx
from lfitx._core.attributes import Categories
from lfitx._core.model import caveat

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
REASONS = [f"reason_{rank}" for rank in range(1, 5)]
XML_CANNOT_HOLD = ("a\0b", "\x1b[2J", "\uffff")


def reason_codes(engine, model, rows, **options):
    lines = engine.result(model.export("pmml", **options), rows)[REASONS].to_numpy().tolist()
    return [[code for code in line if code is not None] for line in lines]


def reasons(model, rows, **options):
    lines = model.reasons(rows, **options).to_numpy().tolist()
    return [[name for name in line if name is not None] for line in lines]


@pytest.mark.parametrize(
    ("name", "to"), [("compact", None), ("compact", 1), ("mixed", 0), ("unsupported rules", None)]
)
def test_the_reason_codes_are_the_programs_reasons(name, to, decision_engine):
    case = build(name)
    model, rows = case.program, case.rows
    to = None if to is None else model.schema.targets[0].labels[to]
    expected = reasons(model, rows, to=to)
    assert any(expected)
    assert reason_codes(decision_engine, model, rows, to=to) == expected


@pytest.mark.parametrize("to", ["<=50K", ">50K"])
def test_the_probabilities_do_not_depend_on_which_way_the_points_count(to, decision_engine):
    case = build("compact")
    model = case.program.with_cutoff(">50K", 0.9)
    result = decision_engine.result(model.export("pmml", to=to), case.rows)
    expected = case.program.predict_proba(case.rows)[">50K"]
    assert result["probability_income_>50K"].tolist() == pytest.approx(expected.tolist())
    assert (result["predicted_income"] == ">50K").equals(expected >= 0.9)


def test_equal_costs_go_by_name_and_an_attribute_that_costs_nothing_is_no_reason(decision_engine):
    features = [Categories(name, ("bad", "good")) for name in "cabd"]
    model = program(features, [rule("no", 9), *(rule("yes", 2, **{x: "good"}) for x in "cabd")])
    rows = pd.DataFrame([dict.fromkeys("abc", "bad") | {"d": "good"}])
    assert reason_codes(decision_engine, model, rows) == reasons(model, rows) == [["a", "b", "c"]]


def test_a_refused_row_that_trails_the_average_in_nothing_still_has_reasons(decision_engine):
    features = [Categories(name, ("bad", "good")) for name in "ab"]
    rules = [rule("no", 5), rule("yes", 4, a="good"), rule("yes", 3, b="good")]
    weighed = [replace(r, weight=w, confidence=1.0) for r, w in zip(rules, (9, 5, 0), strict=True)]
    model = program(features, weighed, totals=(10.0, 10.0))
    rows = pd.DataFrame({"a": ["good", "bad"], "b": ["bad", "bad"]})
    assert reason_codes(decision_engine, model, rows) == reasons(model, rows) == [["b"], ["a"]]


@pytest.mark.parametrize(
    "labels", [("<=50K", " a&b "), (0, 1), (0.5, 2), (False, True), ("yes", None), (3, None)]
)
def test_the_prediction_keeps_the_outcomes_type(labels, decision_engine):
    target = Categories("y", labels)
    model = program([Categories("x", ("p", "q"))], [rule(labels[1], x="q")], target)
    for to in (None, labels[0]):
        result = decision_engine.result(
            model.export("pmml", to=to), pd.DataFrame({"x": ["p", "q"]})
        )
        assert tuple(result["predicted_y"]) == labels


def test_names_and_values_stay_text(decision_engine):
    words = [word for word in AWKWARD if word not in XML_CANNOT_HOLD] + ["]]>", "&amp;"]
    rules = [rule("yes", vote, x=word) for vote, word in enumerate(words, start=1)]
    model = program([Categories("x", tuple(words))], rules)
    result = decision_engine.result(model.export("pmml"), pd.DataFrame({"x": words}))
    assert result["points"].tolist() == list(range(1, len(words) + 1))

    names = ["points", "lfitx score", "lfitx unmet 1", "reason_1", "<a b='&'>\n", "日本"]
    rules = [rule("yes", 2**n, **{name: "q"}) for n, name in enumerate(names)]
    model = program([Categories(name, ("p", "q")) for name in names], [rule("no", 99), *rules])
    rows = pd.DataFrame([dict.fromkeys(names, "q") | {names[4]: "p"}])
    result = decision_engine.result(model.export("pmml"), rows)
    assert result[["points_", "reason_1_"]].to_numpy().tolist() == [[63 - 16 - 99, names[4]]]


def test_the_header_says_what_the_program_promises(decision_engine):
    case = build("no rules")
    document = case.program.export("pmml")
    assert caveat(case.program) in ElementTree.fromstring(document)[0].get("description")
    predicted = decision_engine.result(document, case.rows.head(1))["predicted_income"]
    assert predicted.tolist() == case.program.predict(case.rows.head(1)).tolist()


def test_what_a_scorecard_cannot_hold_is_refused():
    for name in ("several targets", "awkward values"):
        with pytest.raises(lfitx.InputError, match="one target with two outcomes"):
            build(name).program.export("pmml")
    for word in XML_CANNOT_HOLD:
        with pytest.raises(lfitx.InputError, match="XML cannot"):
            program([Categories("x", (word, "b"))], [rule("yes", x=word)]).export("pmml")
    with pytest.raises(lfitx.InputError, match="no outcome of 'income'"):
        build("compact").program.export("pmml", to="rich")
