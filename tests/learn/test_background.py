"""Features defined in Prolog: learned over, carried by the export, and run only when named."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lfitx
from lfitx import InputError, LfitxWarning
from lfitx._io.export.prolog import OWN_PREDICATES

pytestmark = [pytest.mark.prolog, pytest.mark.filterwarnings("error::lfitx.LfitxWarning")]

ROOT = Path(__file__).parents[2]
RATIO = """\
value(Row, ratio, Ratio) :-
    value(Row, debt, Debt), number(Debt),
    value(Row, income, Income), Income > 0,
    Ratio is Debt / Income.

parent(ann, bob).  parent(ann, cy).  parent(dee, eve).
siblings(X, Y) :- parent(P, X), parent(P, Y), X \\== Y.

value(Row, kin, Kin) :-
    Row > 0,
    value(Row, client, X), value(Row, clerk, Y),
    ( siblings(X, Y) -> Kin = sibling ; Kin = none ).
"""
RAW = ["debt", "income", "client", "clerk"]


def loans(seed, size=120):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.integers(0, 60, size) for name in RAW[:2]})
    frame = frame.assign(**{name: rng.choice(["bob", "cy", "eve"], size) for name in RAW[2:]})
    frame["debt"] = frame["debt"].where(rng.random(size) > 0.1)
    siblings = (frame.client + frame.clerk).isin(["bobcy", "cybob"])
    return frame.assign(granted=np.where(siblings | (frame.debt / frame.income <= 0.4), "y", "n"))


def learn(path, frame=None, **options):
    frame = loans(0) if frame is None else frame
    return lfitx.learn(frame, "granted", background=path, ignore=RAW, **options)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("background") / "ratio.pl"
    path.write_text(RATIO)
    return path


@pytest.fixture(scope="module")
def program(source):
    return learn(source, bins={"ratio": [0.4]})


def swipl(goal, *files):
    command = ["swipl", "--on-error=status", "--on-warning=status", "-g", goal, "-t", "halt"]
    return subprocess.run([*command, *files], cwd=ROOT, capture_output=True, text=True, timeout=60)


def test_plain_swipl_learns_a_rule_over_a_derived_feature():
    options = "[background('examples/burden.pl'), ignore([debt, income])]"
    goal = f"print_program(pride, 'examples/loans.pl', approved, {options})"
    assert swipl(goal, "prolog/lfit.pl").stdout.splitlines() == [
        "approved=no if [burden=heavy].  % support 4",
        "approved=yes if [burden=light].  % support 4",
    ]


def test_plain_swipl_never_drops_a_derived_value_in_silence(tmp_path):
    both = tmp_path / "both.pl"
    both.write_text("".join((ROOT / "examples" / n).read_text() for n in ("loans.pl", "burden.pl")))
    unnamed = swipl(f"print_program(pride, '{both}', approved)", "prolog/lfit.pl")
    assert (unnamed.returncode != 0, unnamed.stdout) == (True, "")
    assert "background(File)" in unnamed.stderr
    options = f"[background('{both}'), ignore([debt, income])]"
    named = swipl(f"print_program(gula, '{both}', approved, {options})", "prolog/lfit.pl")
    assert "approved=no if [burden=heavy].  % support 4" in named.stdout


def test_the_rules_are_the_true_ones_and_predict_new_rows(program):
    assert sorted(str(rule) for rule in program.rules if rule.head.value == "y") == [
        "granted = y if kin = sibling",
        "granted = y if ratio <= 0.4",
    ]
    new = loans(1)
    assert list(program.predict(new[RAW].rename(columns=str.upper))) == list(new.granted)
    ratio = (new.debt / new.income).where(new.income > 0)
    np.testing.assert_array_equal(program.with_features(new.assign(ratio=9))["ratio"], ratio)
    assert len(program.predict(new.head(0))) == 0
    assert pickle.loads(pickle.dumps(program)).why(new.iloc[0]).outcome == new.granted[0]


def test_a_column_keeps_the_kind_that_it_had_in_training(program):
    row = pd.DataFrame({"debt": ["1"], "income": ["10"], "client": ["bob"], "clerk": [7]})
    assert list(program.predict(row)) == ["y"]
    assert "value(1, debt, 1).\n" in program.facts(row)
    assert "value(1, clerk, '7').\n" in program.facts(row)
    with pytest.raises(InputError, match="reads 'income', which the table lacks"):
        program.predict(row.drop(columns="income"))


@pytest.mark.parametrize(
    "command",
    [
        ["swipl", "--on-error=status", "--on-warning=status", "-g"],
        pytest.param(["gprolog", "--init-goal"], marks=pytest.mark.needs("gprolog")),
    ],
    ids=lambda command: command[0],
)
def test_the_export_computes_the_features_from_raw_facts(command, source, tmp_path):
    new = loans(2)
    frame = loans(0, size=400)
    frame.loc[frame["debt"].isna(), "granted"] = "n"  # So that a rule asks for a missing ratio.
    compact = learn(source, frame, algorithm="compact", engine="python")
    assert any(c.value is None and c.op == "=" for r in compact.rules for c in r.body)
    (tmp_path / "program.pl").write_text(compact.export("prolog"))
    (tmp_path / "facts.pl").write_text(compact.facts(new[RAW]))
    assert "ratio" not in compact.facts(new[RAW])
    goal = "consult([program, facts]), forall(predict(_, _, V), (write(got(V)), nl)), halt"
    done = subprocess.run(
        [*command, goal], cwd=tmp_path, input="", capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (0, "")
    got = [line[4] for line in done.stdout.splitlines() if line.startswith("got(")]
    assert got == list(compact.predict(new))


def test_the_list_of_the_exports_own_predicates_is_true(tmp_path):
    path = tmp_path / "program.pl"
    path.write_text(lfitx.learn(loans(0), "granted").export("prolog"))
    own = "\\+ predicate_property(m:H, imported_from(_))"
    found = f"current_predicate(m:N/A), functor(H, N, A), {own}"
    listed = swipl(f"load_files(m:'{path}', []), forall(({found}), format('~w/~d~n', [N, A]))")
    assert set(listed.stdout.split()) == OWN_PREDICATES | {"value/3"}


def test_nothing_runs_the_file_until_it_is_named(tmp_path, cli):
    path, mark = tmp_path / "marked.pl", tmp_path / "ran"
    path.write_text(f":- open('{mark}', write, Out), close(Out), writeln('=[0]').\n{RATIO}")
    program, rows = learn(path, bins={"ratio": [0.4]}), loans(1, 5)
    program.save(tmp_path / "model.json")
    full = program.with_features(rows)
    mark.unlink()

    loaded = lfitx.load(tmp_path)
    assert loaded == program
    for ask in (loaded.predict, loaded.verify, loaded.with_features):
        with pytest.raises(InputError, match="runs only if you name its file"):
            ask(rows)
    assert list(loaded.predict(full)) == list(rows.granted)
    answers = loaded.query("predict(_, _, V)", full, baseline=loaded)
    assert [answer["V"] for answer in answers] == list(rows.granted)
    with pytest.warns(LfitxWarning, match="Prolog runs it on loading"):
        assert loaded.export("prolog").endswith(RATIO)
    (tmp_path / "rules.lfit").write_text(loaded.export("lfit"))
    assert lfitx.read_rules(tmp_path / "rules.lfit") == program
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert "--background" in cli("predict", tmp_path, tmp_path / "rows.csv").err
    assert not mark.exists()

    assert list(lfitx.load(tmp_path, background=path).predict(rows)) == list(rows.granted)
    assert mark.exists()
    path.write_text(RATIO)
    with pytest.raises(InputError, match="differs from the background knowledge"):
        lfitx.load(tmp_path, background=path)


def test_the_stored_format_still_opens(source):
    path = ROOT / "tests/fixtures/format-2/background.json"
    stored = lfitx.load(path, background=source)
    assert list(stored.predict(loans(3))) == list(loans(3).granted)
    assert stored.to_dict() == json.loads(path.read_text())


def test_the_command_line(source, tmp_path, cli):
    table, named = tmp_path / "loans.csv", ["--background", source]
    loans(0).to_csv(table, index=False)
    ignored = [f"--ignore={name}" for name in RAW]
    options = ["--target", "granted", "--bins", "ratio=0.4", "--out", tmp_path]
    assert "granted = y if ratio <= 0.4" in cli("learn", table, *options, *ignored, *named).out
    assert (tmp_path / "program.pl").read_text().endswith(RATIO)
    assert cli("predict", tmp_path, table, *named).out.split()[1:] == list(loans(0).granted)
    assert cli("verify", tmp_path, table, *named).code == 0
    assert "ratio" in cli("explain", tmp_path, table, *named).out
    assert 'value(1, "kin", ' in cli("facts", tmp_path, table, "--format", "asp", *named).out
    assert cli("query", tmp_path, "value(1, kin, _)", "--table", table, *named).out == "true\n"


def test_an_audit_sees_a_protected_column_through_a_definition(tmp_path, cli):
    path, frame = tmp_path / "score.pl", loans(0).assign(sex=["f", "m"] * 60)[["sex", "income"]]
    path.write_text(
        "value(R, score, S) :- value(R, income, I), (value(R, sex, m) -> S is I + 20 ; S = I)."
    )
    granted = np.where(frame.income + 20 * (frame.sex == "m") > 40, "y", "n")
    options = {"background": path, "ignore": ["sex", "income"], "bins": {"score": [40]}}
    program = lfitx.learn(frame.assign(granted=granted), "granted", **options)
    with pytest.raises(InputError, match=r"holds 'score'.*compute that anew"):
        lfitx.audit(program.with_features(frame), protected="sex", favorable="y", program=program)
    program.save(tmp_path / "scored.json")
    frame.to_csv(tmp_path / "rows.csv", index=False)
    asked = ["--protected", "sex", "--favorable", "y", "--jobs", "1", "--out", tmp_path / "out"]
    named = ["--program", tmp_path / "scored.json", "--background", path]
    assert cli("audit", tmp_path / "rows.csv", *asked, *named).code == 0
    report = json.loads((tmp_path / "out" / "report.json").read_text())
    assert report["protected"]["sex"]["flips"]["changed_rows"] == frame.income.between(21, 40).sum()


def test_no_proof_holds_a_defined_feature_still(program, tmp_path):
    for ask in (
        lambda: program.find_unequal_treatment("client"),
        lambda: program.find_non_monotone("income", "y"),
        lambda: program.counterfactuals(loans(1).iloc[0], to="y"),
    ):
        with pytest.raises(InputError, match="background knowledge computes"):
            ask()
    claim = 'same_but(x, y, "client"). :- predict(x, T, V), predict(y, T, V).'
    solve = [sys.executable, "-m", "clingo", "-V0"]
    text = program.export("asp") + claim
    answer = subprocess.run(solve, input=text, capture_output=True, text=True).stdout
    assert answer.split()[-1] == "SATISFIABLE"
    assert "unknown_column" not in answer

    (tmp_path / "other.pl").write_text(RATIO.replace("Debt / Income", "Debt / Income / 2"))
    with pytest.raises(InputError, match="define 'kin' in different files"):
        program.find_disagreement(learn(tmp_path / "other.pl", bins={"ratio": [0.4]}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("value(_, a, x).\nvalue(_, b, :- .", "Line 2 does not load"),
        (":- ensure_loaded('examples/burden').\nvalue(_, a, x).", "Line 1 does not load"),
        ("helper(1).", "defines no feature"),
        ("value(_, debt, 1).", "defines debt, which is already a column"),
        ("value(R, a, V) :- value(R, granted, V).", "granted, which .* is the target"),
        ("value(R, a, V) :- C = dept, value(R, C, V).", "column dept, which the table lacks"),
        ("value(R, a, V) :- value(R, income, X), V is X / 0.", "a for row 1 raised an error"),
        ("value(_, a, x). value(_, a, y).", "two values in row 1: x and y"),
        ('value(_, a, "text").', "no finite number and no atom"),
        ("value(R, a, V) :- R > 1 -> V = 1 ; V = low.", "both numbers and atoms"),
        ("value(_, a, ?).", "means an empty cell"),
        ("value(_, a, x). row(1).", "has its own 'row/1'"),
    ],
)
def test_a_mistake_in_the_file_is_named(text, message, tmp_path):
    (tmp_path / "bad.pl").write_text(text)
    with pytest.raises(InputError, match=f"bad.pl.*{message}"):
        learn(tmp_path / "bad.pl")


def test_a_definition_that_never_holds_gets_a_warning(tmp_path):
    text = f'{RATIO}value(R, bob, yes) :- value(R, client, "bob").'
    (tmp_path / "typo.pl").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    with pytest.warns(LfitxWarning, match="gives 'bob' no value in any row"):
        learn(tmp_path / "typo.pl")
