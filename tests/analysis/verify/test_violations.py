"""``find_violation`` agrees with trying every raw row."""

import operator
import random

import pandas as pd
import pytest
from analysis.verify.handmade import grid, program, random_program, rule

import lfitx
from lfitx import Condition, InputError, LfitxWarning, Rule
from lfitx._core.attributes import Categories, Intervals
from lfitx._core.hashes import Clusters

pytestmark = pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")

THREE = Categories("y", ("a", "b", "c"))
FEATURES = [
    Categories("c", ("p", "q", None)),
    Categories("n", (0, 1, 4), ordered=True),
    Intervals("x", (1.0, 2.5), missing=True),
]
SIGNS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
SIGNS |= {"=": operator.eq, "!=": operator.ne}


@pytest.fixture
def policy(tmp_path):
    def write(text):
        (tmp_path / "policy.txt").write_text(text)
        return tmp_path / "policy.txt"

    return write


def random_rule(rng):
    tests = [
        ("c", rng.choice(["=", "!="]), rng.choice("pq")),
        ("n", rng.choice([">", ">=", "<", "<=", "="]), rng.randrange(6)),
        ("x", rng.choice(list(SIGNS)), rng.choice([1, 2, 2.5, 3])),
        ("extra", rng.choice(["=", "!="]), "u"),
    ]
    return [("y", rng.choice(["=", "!=", "!="]), rng.choice("abc")), *rng.sample(tests, 3)]


def breaks(rules, rows):
    def meets(name, sign, value):
        column = rows[name].astype(float) if name == "x" else rows[name]
        return SIGNS[sign](column, value)

    return any((~meets(*head) & meets(*a) & meets(*b) & meets(*c)).any() for head, a, b, c in rules)


def test_a_violation_is_found_whenever_some_row_has_one(policy):
    numbers = [0, 1, 1.5, 2, 2.2, 2.5, 2.7, 3, 4, None]
    rows = grid(c=["p", "q", None], n=range(-1, 7), x=numbers, extra=["u", "v"])
    proofs = 0
    for seed in range(60):
        rng = random.Random(seed)
        model = random_program(rng, FEATURES, 6, THREE)
        rules = [random_rule(rng) for _ in range(rng.randint(1, 2))]
        texts = [[" ".join(map(str, test)) for test in tests] for tests in rules]
        found = model.find_violation(
            policy("".join(f"{h} :- {', '.join(b)}.\n" for h, *b in texts))
        )
        assert (found is not None) == breaks(rules, rows.assign(y=model.predict(rows))), seed
        if found is not None:
            row = pd.DataFrame([{"extra": "u"} | found.row])
            assert breaks(rules, row.assign(y=model.predict(row)))
            assert found.outcomes == tuple(model.predict(row))
        proofs += found is None
    assert 10 < proofs < 50


def lender(cut):
    body = (Condition("age", "in", low=cut),)
    return program([Intervals("age", (cut,))], [Rule(Condition("y", "=", "yes"), body, vote=1)])


def test_the_policy_may_cut_elsewhere_than_the_program(policy):
    young = policy("y(no) :- Age < 25.")
    assert lender(25.0).find_violation(young) is None
    found = lender(23.5).find_violation(young)
    assert found.row == {"age": 24}
    assert str(found).startswith('The policy says "y = no if age < 25", but the program predicts')
    assert 24.9 < lender(24.9).find_violation(young).row["age"] < 25
    assert lender(25.0).find_violation(policy("y(yes) :- age >= 25.")).row == {"age": 25}


def test_a_program_can_be_the_policy(policy):
    assert lender(20.0).find_violation(lender(30.0)) is None
    assert 20 < lender(30.0).find_violation(lender(20.0)).row["age"] <= 30
    # Read without a table, these rules know no job but the one that they name.
    written = lfitx.read_rules(policy("y(yes) :- job != cook."))
    model = program([Categories("job", ("clerk", "cook"))], [])
    assert model.find_violation(written).row == {"job": "clerk"}


def test_a_range_that_holds_no_known_count_is_no_empty_proof(policy):
    model = program([Categories("kids", (0, 1), ordered=True)], [rule("yes", kids=1)])
    assert model.find_violation(policy("y(no) :- kids > 5.")).row == {"kids": 6}
    assert model.find_violation(policy("y(yes) :- kids > 0.")) is None


def test_unseen_values_meet_a_negation(policy):
    model = program([Categories("job", ("clerk", "cook"))], [rule("yes", job="clerk")])
    path = policy("y(yes) :- job != cook.")
    assert model.find_violation(path) is None
    assert model.find_violation(path, unseen=True).row["job"] in ("(unseen)", None)
    model = program([Categories("kids", (0, 1), ordered=True)], [rule("yes", kids=1)])
    path = policy("y(no) :- kids != 1.")
    assert model.find_violation(path) is None
    assert model.find_violation(path, unseen=True).row["kids"] > 0.5


def test_a_column_that_the_program_does_not_read_takes_any_value(policy):
    with pytest.warns(LfitxWarning, match="'veteran', which the program does not know"):
        found = lender(20.0).find_violation(policy("y(yes) :- veteran(yes)."))
    assert found.row["veteran"] == "yes"
    assert found.row["age"] <= 20


def test_a_binned_outcome_must_lie_wholly_inside_the_demand(policy):
    rate = Intervals("y", (3.0, 6.0))
    rules = [Rule(rate.condition(1), (Condition("c", "=", "p"),), vote=1)]
    model = program([Categories("c", ("p", "q"))], rules, rate)
    verdicts = {"y <= 6": True, "y < 6": False, "y > 3": True, "y > 4": False, "y != 5": False}
    verdicts |= {"y != 7": True, "y('(3, 6]')": True, "y(5)": False}
    for head, proved in verdicts.items():
        assert (model.find_violation(policy(f"{head} :- c(p).")) is None) == proved, head


def test_a_policy_may_test_a_column_inside_a_cluster(policy):
    group = Clusters("a+b", ("a", "b"), (1.0, 1.0), ((0.0, 0.0), (4.0, 4.0)), ("0", "1"))
    model = program([group], [rule("yes", **{"a+b": "1"})])
    assert model.find_violation(policy("y(yes) :- a > 3, b > 3.")) is None
    row = model.find_violation(policy("y(yes) :- a > 3.")).row
    assert row["a"] > 3 >= row["a"] + row["b"] - 1
    assert model.find_violation(model) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rule"),
        ("z(yes) :- x > 1.", "demands a value of 'z'"),
        ("y(a) :- y(b).", "tests 'y', which the program predicts"),
        ("y(a) :- c > 1.", "compares 'c' with a number"),
        ("y > 1 :- c(p).", "compares 'y' with a number"),
        ("y(a) :- x(high).", "Compare it with a number"),
        ("y(a) :- x > 2, x < 1.", "no row can meet both x > 2 and x < 1"),
        ("y(a) :- c(p), c(q).", "no row can meet both"),
    ],
)
def test_a_policy_that_cannot_be_proved_is_refused(text, message, policy):
    with pytest.raises(InputError, match=message):
        program(FEATURES, [], THREE).find_violation(policy(text))


def test_the_command_proves_a_policy_or_exits_1(cli, policy, tmp_path):
    lender(23.5).save(tmp_path / "model.json")
    done = cli("verify", tmp_path, "--policy", policy("y(no) :- age < 21."))
    assert (done.code, done.out.count("breaks the policy: none (proved)")) == (0, 1)
    done = cli("verify", tmp_path, "--policy", policy("y(no) :- age < 25."))
    assert (done.code, done.out.count("State: age = 24")) == (1, 1)
