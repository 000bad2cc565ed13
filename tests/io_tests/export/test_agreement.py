"""Every export gives the answers of ``predict``, over every kind of column, in its real runtime.

A seed makes a table, and a program with a rule for each value of each column and some longer
rules. The new rows reach a runtime twice: in the types of their frame, and as the text of a CSV
file. They lie on the cuts, lack values, and hold values that training never saw.
"""

import datetime
import io
import random
from dataclasses import replace
from functools import cache

import pandas as pd
import pytest
from analysis.verify.handmade import random_condition
from io_tests.export.runtimes import in_clingo, in_module, in_prolog, in_python, module_of

import lfitx
from lfitx import Rule
from lfitx._core.model import ballot, match_rows
from lfitx._core.origin import Origin

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

TENTHS = [0.1, 0.3, 0.7, 1.1, 2.6, -1.1]
DAYS = ["2024-01-05", "2024-02-05", "2023-12-31"]
STAMPS = ["2024-01-05 09:30:00", "2024-01-05 00:00:00", "2024-07-01 23:59:59"]

# Each kind of column has a dtype, the values of training, and further values for the new rows.
KINDS = {
    "measurement": ("float64", [*TENTHS, 1e-5, 12.78, None], [1e30, -1e30, 1.1001]),
    "never empty": ("float64", TENTHS, [None, 0.0]),
    "single measurement": ("float32", [*TENTHS, None], [1.1001]),
    "single category": ("float32", TENTHS, [0.2, None]),
    "count": ("float64", [0, 1, 2, 5, None], [-3, 3, 4, 40]),
    "code": ("int64", [-1, 7, 2**31, 10**12], [8]),
    "long code": ("int64", [2**60, 2**60 + 1, 2**62], [2**60 + 2]),
    "word": ("object", ["a", "A", "NA", "O'Neil", "<&>", "é\\", " pad ", None], ["new", "?"]),
    "digits": ("object", ["007", "011", "65+", "E5"], ["7", None]),
    "grade": (pd.CategoricalDtype(["low", "high", "top"], True), ["low", "high"], ["top", None]),
    "flag": ("boolean", [True, False, None], []),
    "day": ("object", [*map(datetime.date.fromisoformat, DAYS), None], [datetime.date(2020, 1, 1)]),
    "moment": ("datetime64[us]", [*STAMPS, None], ["2024-01-05 09:31:00"]),
    "zoned moment": ("datetime64[us, Asia/Tokyo]", [*STAMPS, None], ["2024-01-05 18:30:00"]),
}
CUTS = {name: sorted(TENTHS)[:-1] for name in ("measurement", "never empty", "single measurement")}
GROUPS = [["measurement", "never empty"], ["single measurement"]]


def table(rng, size, *, is_new):
    columns = {}
    for name, (dtype, values, further) in KINDS.items():
        cells = ((values + further * is_new) * size)[:size]
        columns[name] = pd.Series(rng.sample(cells, size), dtype=dtype)
    return pd.DataFrame(columns)


def random_scorecard(rng, fitted, odds):
    features, (target,) = list(fitted.schema.features), fitted.schema.targets
    bodies = [(f.condition(code),) for f in features for code in range(min(f.size, 8))]
    sizes = [rng.randint(1, min(3, len(features))) for _ in range(8)]
    bodies += [tuple(random_condition(rng, f) for f in rng.sample(features, n)) for n in sizes]
    rules = [
        Rule(target.condition(place % 2), body, 9, rng.uniform(1, 9), 0.75, rng.randint(1, 4))
        for place, body in enumerate(bodies)
    ]
    origin = Origin(algorithm="compact", odds_per_vote={"y": odds})
    return replace(fitted, rules=tuple(rules), kind="approximate", origin=origin)


@cache
def example(name, seed, odds, moved):
    rng = random.Random(f"{name} {seed}")
    training, rows = table(rng, 36, is_new=False), table(rng, 48, is_new=True)
    options = {"bins": CUTS, "discretizer": dict.fromkeys(["single category", "code"], "none")}
    options["discretizer"]["long code"] = "none"
    if name != "columns":
        training, rows = training[list(CUTS)], rows[list(CUTS)]
        hashing = lfitx.BiometricHashDiscretizer(
            n_clusters=3, groups=GROUPS, joined=name == "joined groups", random_state=seed
        )
        options = {"discretizer": hashing}
    y = rng.choices(["no", "yes"], [2, 1], k=len(training))
    fitted = lfitx.learn(training.assign(y=y), "y", keep=list(training), engine="python", **options)
    assert set(fitted.schema.columns) == set(rows)
    program = random_scorecard(rng, fitted, odds)
    if moved:
        program = program.with_cutoff(moved, program.predict_proba(rows)[moved].quantile(0.7))
    return program, rows


# The first release stored lower odds per vote. The last entry is an outcome whose cut-off is moved.
EXAMPLES = [
    ("columns", 1, 1.21, "yes"),
    ("groups", 0, 1.1, None),
    ("joined groups", 0, 1.1, "no"),
]


@pytest.fixture(params=EXAMPLES, ids=str)
def case(request):
    program, rows = example(*request.param)
    assert program.predict(rows).nunique() == 2
    return program, rows


def as_text(rows):
    """Give the cells of a CSV file, in which an empty number is NA, as R writes it."""
    text = pd.read_csv(io.StringIO(rows.to_csv(index=False)), dtype=object, na_filter=False)
    numbers = rows.select_dtypes("number").columns
    return text.assign(**text[numbers].replace("", "NA"))


def margins(program, rows):
    """Give the votes for "yes" less those for "no". Nearly any misread cell changes them."""
    votes = ballot(program).tally(matcher := match_rows(program, rows))[matcher.states.of_row]
    return (votes[:, 1] - votes[:, 0]).tolist()


def assert_has_the_probabilities(result, program, rows):
    for outcome, chances in program.predict_proba(rows).items():
        assert result[f"probability_y_{outcome}"].tolist() == pytest.approx(chances.tolist(), 1e-9)


def test_the_rows_mean_the_same_to_python_in_every_form(case):
    program, rows = case
    widened = pd.DataFrame(rows.to_dict("records"))
    for other in (as_text(rows), widened):
        assert program.predict_proba(other).equals(program.predict_proba(rows))


def test_sql_agrees(case, database):
    program, rows = case
    for deliver, cells in ((database.take, rows), (database.load, as_text(rows))):
        deliver(cells)
        result = database.result(program)
        assert result.iloc[:, -1:].to_numpy().tolist() == in_python(program, rows)
        assert (result["lfitx votes 1.2"] - result["lfitx votes 1.1"]).tolist() == margins(*case)
        assert_has_the_probabilities(result, *case)


def test_pmml_agrees(case, decision_engine):
    program, rows = case
    for cells, to in ((rows, None), (as_text(rows), "yes")):
        result = decision_engine.result(program.export("pmml", to=to), cells)
        assert result[["predicted_y"]].to_numpy().tolist() == in_python(program, rows)
        assert result["points"].tolist() == margins(*case)
        assert_has_the_probabilities(result, *case)
        reasons = program.reasons(rows, to=to)
        assert result[list(reasons)].equals(reasons)


def test_the_module_agrees(case):
    program, rows = case
    for cells in (rows, as_text(rows)):
        assert in_module(program, cells) == in_python(program, rows)
        votes = map(module_of(program)["votes"], cells.to_dict("records"))
        assert [each["yes"] - each["no"] for each in votes] == margins(*case)


@pytest.mark.parametrize("run", [pytest.param(in_prolog, marks=pytest.mark.prolog), in_clingo])
def test_the_logic_programs_agree(case, run):
    program, rows = case
    forms = [rows, as_text(rows), pd.DataFrame(rows.to_dict("records"))]
    for cells in forms:
        assert run(program, cells) == in_python(program, rows)
