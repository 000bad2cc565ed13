"""Reading and writing .bnet, checked against Python's own reading of each formula."""

import random
import warnings
from itertools import product

import pandas as pd
import pytest
from dynamics.networks import random_network

import lfitx
from lfitx import InputError, LfitxWarning, LimitError, dynamics

pytestmark = pytest.mark.filterwarnings("error::lfitx.LfitxWarning")


@pytest.fixture
def read(tmp_path):
    def run(content):
        path = tmp_path / "net.bnet"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return dynamics.read_bnet(path)

    return run


def evaluate(text, state):
    lines = (line.split(",") for line in text.splitlines() if line[0] not in "#t")
    words = {ord("!"): " not ", ord("&"): " and ", ord("|"): " or "}
    return {name: int(eval(f"({formula.translate(words)})", {}, state)) for name, formula in lines}


def formula(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice("abcdabcdabcd01")
    left, right = formula(rng, depth - 1), formula(rng, depth - 1)
    return rng.choice(
        [f"!{left}", f"!({left})", f"{left}&{right}", f"({left} | {right})"] * 2
        + [f"{left} | {right}"]
    )


@pytest.mark.parametrize("seed", range(25))
def test_a_file_means_what_its_formulas_say_and_survives_a_round_trip(seed, read):
    rng = random.Random(seed)
    text = "".join(f"{name}, {formula(rng, 4)}\n" for name in "abcd")
    program = read(text)
    written = program.export("bnet")
    states = [dict(zip("abcd", values, strict=True)) for values in product((0, 1), repeat=4)]
    edges = set()
    for state in states:
        after = evaluate(text, state)
        assert dynamics.next_states(program, state) == [after] == [evaluate(written, state)]
        for source in state:
            other = evaluate(text, state | {source: 1 - state[source]})
            edges |= {(source, name) for name in state if other[name] != after[name]}
    assert set(dynamics.influence_graph(program).edges) == edges


@pytest.mark.parametrize("algorithm", ["pride", "gula", "compact"])
@pytest.mark.parametrize("kind", [int, bool])
def test_a_learned_network_is_written_as_the_true_one(algorithm, kind):
    states, step = random_network(3)
    before, after = (pd.DataFrame(rows * 8).astype(kind) for rows in (states, [*map(step, states)]))
    text = dynamics.learn(before, after, algorithm=algorithm).export("bnet")
    assert text.startswith("targets, factors\n")
    assert [evaluate(text, state) for state in states] == [step(state) for state in states]


def test_a_file_as_people_save_it(read, tmp_path):
    typed = (
        "# A switch\r\n\r\nTargets ,\tFactors\r\n p53,\t!Mdm2 && DNA.damage # on\r\nMdm2,p53||FALSE"
    )
    for encoding in ("utf-8-sig", "utf-16"):
        program = read(typed.encode(encoding))
        assert program.features == ("p53", "Mdm2", "DNA.damage")
        state = {"p53": 0, "Mdm2": 0, "DNA.damage": 1}
        assert dynamics.next_states(program, state) == [state | {"p53": 1}]
    program.save(tmp_path / "model.json")
    assert lfitx.load(tmp_path) == program


def test_commands_take_a_bnet_file_as_their_model(cli, tmp_path):
    (tmp_path / "net.bnet").write_text("a, !b\nb, a\n")
    (tmp_path / "rows.csv").write_text("a,b\n0,0\n1,1\n")
    assert "a_next(1) :- b(0)." in cli("export", tmp_path / "net.bnet", "--format", "lfit").out
    result = cli("predict", tmp_path / "net.bnet", tmp_path / "rows.csv")
    assert result.out.split() == ["a_next,b_next", "1,0", "0,1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("targets, factors\n", "holds no formula"),
        ("a, b\n\nb = a", "Line 3: expected a name, a comma"),
        ("a, b\na, !b", "Line 2: 'a' has a formula already"),
        ("a, b c", "expected &, . or ., got 'c'"),
        ("a, b[-1]", "got '\\['"),
        ("a, b & 2", "expected a name.*got '2'"),
        ("a, b &", "ends too soon"),
        ("a, (b", "never closed"),
        ("a, b)", "never opened"),
        ("a, b, 0.5", "Probabilities"),
        ("a, a_next", "'a_next' is needed for a next value"),
    ],
)
def test_a_mistake_is_named(text, message, read):
    with pytest.raises(InputError, match=f"net.bnet.*{message}"):
        read(text)


def test_each_limit_is_refused_by_name(read):
    for text, message in [
        ("a, b" + " " * 10**6, "1,000,000 characters"),
        ("a, " + "|".join(f"x{i}" for i in range(201)), "200 variables"),
        ("".join(f"x{i}, 1\n" for i in range(5001)), "5,000 variables"),
        ("a, " + "&".join(f"(x{i}|y{i})" for i in range(40)), "1,000,000 steps"),
    ]:
        with pytest.raises(LimitError, match=message):
            read(text)


def test_deep_brackets_and_wide_formulas_are_read(read):
    assert len(read("a, " + "!(" * 20_000 + "b" + ")" * 20_000).rules) == 2
    assert len(read("a, " + "|".join(f"x{i}" for i in range(200))).rules) == 201


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"p": [0, 2], "p_next": [2, 0]}, "'p', 'p_next' has values other than 0 and 1"),
        ({"p, 1\nq": [0, 1], "p, 1\nq_next": [1, 0]}, "cannot hold the name"),
        ({"1": [0, 1], "1_next": [1, 0]}, "cannot hold the name '1'"),
        ({"p": [0, 0, 1], "p_next": [0, 1, 1]}, "give 'p_next' both 0 and 1"),
    ],
)
def test_what_bnet_cannot_say_is_refused(table, message):
    with warnings.catch_warnings(action="ignore"), pytest.raises(InputError, match=message):
        dynamics.learn(pd.DataFrame(table)).export("bnet")


def test_a_variable_keeps_its_value_where_no_rule_speaks():
    table = pd.DataFrame({"p": [0, 0, 1], "q": [0, 1, 0], "on": 1, "p_next": [1, 0, 0]})
    program = dynamics.learn(table, max_body=2)
    assert program.export("bnet").splitlines()[1:4] == ["p, !p & !q", "q, q", "on, 1"]
    with warnings.catch_warnings(action="ignore"):
        partial = dynamics.learn(table.assign(p_next=[0, 1, 1]), max_body=1)
    with pytest.warns(LfitxWarning, match="no rule gives the next value of 'p'"):
        assert partial.export("bnet").splitlines()[1] in ("p, p | q", "p, q | p")


@pytest.mark.parametrize("name", ["Cyc.D", "4EBP1", "all", "Maj", "timeis", "targets", "p\n"])
def test_no_name_is_written_that_another_tool_would_refuse(name):
    program = dynamics.learn(pd.DataFrame({name: [0, 1], f"{name}_next": [1, 0]}))
    with pytest.raises(InputError, match="cannot hold the name"):
        program.export("bnet")
