"""library(lfit) installs as a pack, and goes from a CSV file to Python's own program.pl."""

import json
import os
import re
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine

import lfitx

pytestmark = [pytest.mark.prolog, pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")]

ROOT = Path(__file__).parents[2]


def swipl(goal, *files, cwd=None, home=None):
    strict = ["--on-error=status", "--on-warning=status"]
    homes = {name: str(home) for name in ("HOME", "XDG_DATA_HOME") if home}
    command = ["swipl", *strict, "-f", "none", "-g", goal, "-t", "halt", *files]
    done = subprocess.run(
        command, cwd=cwd, env=os.environ | homes, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def ask(goal):
    """Run a goal from a file, which keeps its text apart from the shell's locale."""
    Path("goal.pl").write_text(
        f":- encoding(utf8).\n:- use_module('{ROOT}/prolog/lfit').\ngoal :- {goal}.\n", "utf-8"
    )
    return swipl("goal", "goal.pl")


def code_of(text):
    """Leave out the comments for Python, and the fidelity that it measures."""
    lines = (line.partition(" Fidelity:")[0] for line in text.splitlines())
    return [line for line in lines if not line.startswith("%lfitx")]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_pack_installs_and_answers_questions_about_wine(tmp_path):
    packs = tmp_path / "home" / "swi-prolog" / "pack"
    packs.mkdir(parents=True)
    offline = "use_module(library(prolog_pack)), set_setting(prolog_pack:server, '')"
    install = "pack_install('.', [interactive(false), global(false), register(false)])"
    swipl(f"{offline}, {install}", cwd=ROOT, home=tmp_path / "home")
    assert [path.name for path in packs.iterdir()] == ["lfitx"]

    wine = load_wine(as_frame=True).frame
    wine.to_csv("wine.csv", index=False)
    Path("ask.pl").write_text("""
        :- use_module(library(lfit)).
        main :-
            learn_program('wine.csv', target, [], Program),
            save_program(Program, 'program.pl'),
            load_program(Program),
            load_table('wine.csv'),
            findall(Share, np(counted, _, Share), Shares), writeln(Shares),
            findall(Value, predict(_, target, Value), Values), writeln(Values),
            findall(Cuts, cuts(_, Cuts), All), writeln(All),
            once(proof(1, target, 0, proof(_, [_|_]))),
            forall(( module_property(M, file(File)), sub_atom(File, _, _, _, '/prolog/lfit') ),
                   sub_atom(M, 0, _, _, lfit)),
            \\+ exists_source(library(pride)).
    """)
    said = swipl("main", "ask.pl", home=tmp_path / "home")
    shares, predictions, cuts = map(json.loads, said.splitlines())

    ours = lfitx.learn(wine, "target", discretizer="caim", engine="python")
    assert cuts == [list(feature.cuts) for feature in ours.schema.features]
    assert cuts[0] == [12.78, 12.975]
    tested = [c.attribute for rule in ours.rules for c in rule.body]
    assert shares == pytest.approx([tested.count(name) / len(tested) for name in ours.features])
    assert predictions == wine["target"].tolist()
    assert lfitx.read_rules("program.pl").verify(wine).ok
    assert code_of(Path("program.pl").read_text()) == code_of(ours.export("prolog"))


def test_the_pack_has_one_library_and_this_version():
    assert [path.name for path in (ROOT / "prolog").glob("*.pl")] == ["lfit.pl"]
    assert f"version('{lfitx.__version__}')." in (ROOT / "pack.pl").read_text()


def test_every_export_has_its_pldoc_line_and_nothing_is_undefined():
    for file in (ROOT / "prolog").rglob("*.pl"):
        text = file.read_text()
        exports = re.findall(r"(\w+)//?\d", re.sub("%.*", "", text.partition(").\n")[0]))
        if text.startswith(":- module("):
            assert [x for x in exports if not re.search(rf"^%!  {x}\b", text, re.M)] == [], file
    swipl("list_undefined", ROOT / "prolog" / "lfit.pl")


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = 150
    table = pd.DataFrame(
        {
            "x": rng.normal(size=rows).round(seed % 4 * 3) * 10.0 ** (seed % 3 * 7 - 7),
            "it's é": rng.choice(["a", "B b", 'q"\\', "true", "10", None], rows),
            "n": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(-3, 9, rows)),
            "same": 1,
            "w": rng.integers(0, 400, rows) / (1, 100)[seed % 2],
        }
    )
    noise = rng.random(rows) < 0.1
    return table.assign(
        y=np.array(["lo", "mid", "hi"])[(table.x > 0) * 1 + ((table.n > 3) ^ noise)]
    )


CASES = [
    ("ignore([w])", {"ignore": "w"}),
    ("weight(w)", {"weight": "w"}),
    ("weight(w), algorithm(gula)", {"weight": "w", "algorithm": "gula"}),
    ("bins(5)", {"bins": 5}),
    ("bins([n=[0, 2.5], w=4]), max_body(1)", {"bins": {"n": [0, 2.5], "w": 4}, "max_body": 1}),
    ("algorithm(gula), min_support(4)", {"algorithm": "gula", "min_support": 4}),
    (
        "algorithm(compact), ignore([w]), bins(4)",
        {"algorithm": "compact", "ignore": "w", "bins": 4},
    ),
    ("algorithm(compact), weight(w)", {"algorithm": "compact", "weight": "w"}),
    ("algorithm(compact), max_rules(4)", {"algorithm": "compact", "max_rules": 4}),
    ("discretizer(none), ignore([x, w])", {"discretizer": "none", "ignore": ["x", "w"]}),
]


def test_the_same_options_give_the_same_file_as_in_python():
    cases = list(enumerate(CASES + CASES[:3]))
    for seed, _ in cases:
        random_table(seed).to_csv(f"{seed}.csv", index=False)
    ask(
        ", ".join(
            f"learn_program('{n}.csv', y, [{options}], P{n}), save_program(P{n}, '{n}.pl')"
            for n, (options, _) in cases
        )
    )
    for seed, (_, options) in cases:
        table = random_table(seed)
        engine = "asp" if options.get("algorithm") == "gula" else "python"
        ours = lfitx.learn(table, "y", **{"discretizer": "caim", "engine": engine} | options)
        theirs = lfitx.read_rules(f"{seed}.pl")
        assert code_of(Path(f"{seed}.pl").read_text("utf-8")) == code_of(ours.export("prolog")), (
            seed
        )
        assert any(rule.body for rule in theirs.rules) or theirs.kind == "partial"
        assert (theirs.rules, theirs.summaries) == (ours.rules, ours.summaries)


def test_a_compact_program_counts_a_crosstab_and_a_truth_table_as_python_does():
    cells = pd.DataFrame(product("pq", "rst", "ny"), columns=["a", "b", "y"])
    counts = cells.assign(w=[900, 50, 40, 700, 30, 20, 800, 60, 500, 90, 10, 300])
    truth = cells[(cells.y == "y") == ((cells.a == "p") & (cells.b != "r"))].assign(w=1)
    for table in (counts, truth):
        table.to_csv("table.csv", index=False)
        ask("learn_program('table.csv', y, [algorithm(compact), weight(w)], P), save_program(P, p)")
        ours = lfitx.learn(table, "y", algorithm="compact", weight="w", engine="python")
        assert lfitx.read_rules("p").rules == ours.rules
        assert any(rule.body for rule in ours.rules)


def test_two_programs_share_their_bins_for_aip():
    hiring = lfitx.datasets.make_hiring(300)[["gender", "experience", "suitability"]]
    scores = lfitx.datasets.make_hiring(300)
    blind, biased = (hiring.assign(score=scores[x]) for x in ("blind_score", "gender_biased_score"))
    blind.to_csv("blind.csv", index=False)
    biased.to_csv("biased.csv", index=False)
    said = ask("""
        learn_program('blind.csv', score, [bins([score=[0.3, 0.5]])], Blind),
        learn_program('biased.csv', score, [discretizer(Blind)], Biased),
        load_program(Blind), load_program(Biased), load_program(baseline:Blind),
        save_program(Biased, 'program.pl'),
        findall(X, aip(weighted, _, X), Increments), writeln(Increments)
    """)
    baseline = lfitx.learn(blind, "score", discretizer="caim", bins={"score": [0.3, 0.5]})
    audited = lfitx.learn(biased, "score", discretizer=baseline)
    assert code_of(Path("program.pl").read_text()) == code_of(audited.export("prolog"))
    expected = audited.query("aip(weighted, _, X)", baseline=baseline)
    assert json.loads(said) == pytest.approx([answer["X"] for answer in expected])


def test_a_program_with_background_knowledge_runs_on_new_rows():
    Path("new.csv").write_text("debt,income\n1,100\n90,100\n")
    options = f"[background('{ROOT}/examples/burden.pl'), ignore([debt, income])]"
    said = ask(f"""
        learn_program('{ROOT}/examples/loans.pl', approved, {options}, Program),
        save_program(Program, 'program.pl'), load_program(program),
        load_table([value(7, debt, 1), value(7, income, 1)]), load_table('new.csv'),
        forall(user:predict(Row, _, Value), writeln(Row-Value))
    """)
    assert said.split() == ["1-yes", "2-no"]
    assert lfitx.read_rules("program.pl").schema.background.features == ("burden",)


def test_new_rows_are_read_as_the_training_rows_were():
    Path("old.csv").write_text("grade,y\n1,a\n2,b\nx,a\nx,a\n")
    Path("new.csv").write_text("grade\n2\n1\n")
    said = ask("""
        learn_program('old.csv', y, [], Program), load_program(Program), load_table('new.csv'),
        forall(user:predict(_, _, Value), write(Value))
    """)
    assert said == "ba"


CLEAN = 'size,town,y\n0.5,Köln,a\n2,"Bath, UK",b\nNA,,a\n'


def test_a_file_as_people_save_it_gives_the_same_cells():
    saved = [
        CLEAN.replace("\n", ",\n").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("h\t", "h,").encode("utf-16"),
        CLEAN.replace(",", ";").replace("h;", "h,").replace("0.5", " .5 ").encode(),
        CLEAN.replace("2,", "2.0,").replace("NA,", "?,").encode() + b",,\n\n",
        CLEAN.replace(",", " ,").replace("h ,", "h,").replace('" ', '"').encode().rstrip(),
    ]
    for number, content in enumerate(saved):
        Path(f"{number}.csv").write_bytes(content)
    ask(f"""
        forall(( between(0, {len(saved) - 1}, N), atom_concat(N, '.csv', File) ),
               ( table_cells(File, [], Cells),
                 findall(V, member(value(_, _, V), Cells), Values),
                 assertion(Values == [0.5, 2, missing(value), 'Köln', 'Bath, UK', missing(value),
                                      a, b, a]) ))
    """)


COMMAS = "x;y\n" + "".join(f"{n},5;{n % 2}\n" for n in range(30))
MISTAKES = [
    ("x,y\n1,a\n2\n", "", "Row 2 of 0.csv has 1 cells"),
    ("x,x,y\n1,1,a\n", "", "a name of its own"),
    ("x,y\n", "", "no rows"),
    ("", "", "no rows"),
    ('x,y\n"1,a\n2,b\n', "", "not closed"),
    ('y,x\na, "1"\nb, "2"\n', "", "space before a quoted cell"),
    ("x,y\n1,a\n2,b\nTotal,3\n", "", "looks like a sum"),
    ("x,z\n1,a\n2,b\n", "", "no column y. The columns are [x,z]"),
    ("x,y\n1,a\n2,a\n", "", "only one value"),
    ("y\na\nb\n", "", "No column is left"),
    (COMMAS, "", "looks like numbers, but holds '0,5'"),
    ("x,y\n" + "".join(f"{n % 2},{n / 7}\n" for n in range(30)), "", "holds measurements"),
    ("x,w,y\n1,-1,a\n2,1,b\n", "weight(w)", "weight of zero or more"),
    ("x,y\np,a\nq,b\n", "bins([x=[1]])", "to be cut into bins"),
    ("x,y\n1,a\n2,b\n", "bins([x=[2, 1]])", "rising numbers"),
    ("x,y\n1,a\n2,b\n", "bins([z=2])", "no column z"),
    ("x,y\n1,a\n2,b\n", "max_rules(3)", "does not apply"),
    ("x,y\n1,a\n2,b\n", "algoritm(gula)", "algoritm"),
    ("x,y\nKöln,a\nBonn,b\n".encode("cp1252"), "", "not text in the encoding utf8"),
]


def test_a_table_or_an_option_that_cannot_be_used_is_named():
    goals = []
    for number, (text, options, _) in enumerate(MISTAKES):
        Path(f"{number}.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        goals.append(f"learn_program('{number}.csv', y, [{options}], _)")
    said = ask(f"""
        asserta(user:message_hook(io_warning(_, _), _, _)),
        forall(member(Goal, [{", ".join(goals)}]),
               ( catch(( Goal, Text = learned ), Error, lfit_loading:message_text(Error, Text)),
                 writeln(Text) ))
    """)
    for line, (*_, message) in zip(said.splitlines(), MISTAKES, strict=True):
        assert message in line
