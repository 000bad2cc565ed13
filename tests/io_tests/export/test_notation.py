"""The propositional notation: written, read back, and written by hand."""

import re
import subprocess

import pandas as pd
import pytest
from io_tests.export.cases import build, matching_rules, predictions, quietly

import lfitx
from lfitx import Condition
from lfitx._learn.rule_file import open_program, read_rules

STAFF = pd.DataFrame(
    {
        "Age": [20, 30, 31, 45, 45, 60],
        "sex": ["Male", "Female", "Male", "Female", "Male", "Female"],
        "hours-per-week": [40, 40, 20, 20, 40, 20],
        "income": ["low", "low", "high", "low", "high", "low"],
    }
)
EXACT = """
    income(high) :- age > 30, sex(male).
    income(low) :- age <= 30.
    income(low) :- sex(female).
"""


def clauses(program):
    return sorted(str(rule) for rule in program.rules)


def test_an_export_reads_back_as_the_same_program(case, rule_file):
    path = rule_file(case.program.export("lfit"))
    assert read_rules(path) == case.program
    assert open_program(path, case.training.head(3)) == case.program


def test_a_prolog_export_reads_back_as_the_same_program(case, rule_file):
    assert read_rules(rule_file(case.program.export("prolog"))) == case.program


def test_the_rules_alone_read_back_without_any_comment(case, rule_file):
    lines = [line for line in case.program.export("lfit").split("\n") if not line.startswith("%")]
    text = "\n".join(re.sub(r"  % support [^%]*$", "", line) for line in lines)
    if case.program.rules:
        assert clauses(quietly(read_rules, rule_file(text))) == clauses(case.program)
    else:
        with pytest.raises(lfitx.InputError, match="It holds no rule"):
            read_rules(rule_file(text))


@pytest.mark.parametrize(
    "name", ["mixed", "awkward values", "grouped", "joined hash", "several targets", "chosen heads"]
)
def test_an_export_weighed_on_its_own_table_gets_the_same_rules_and_votes(name, rule_file):
    case = build(name)
    weight = "w" if "w" in case.training else None
    path = rule_file(case.program.export("lfit"))
    program = quietly(read_rules, path, case.training, weight=weight)
    assert (program.rules, program.kind) == (case.program.rules, case.program.kind)
    assert predictions(program, case.rows) == predictions(case.program, case.rows)


@pytest.mark.prolog
@pytest.mark.parametrize("name", ["awkward values", "awkward names", "ties, ranges and negations"])
def test_the_notation_loads_in_prolog_and_calls_no_built_in(name, rule_file):
    program = build(name).program
    path = rule_file(program.export("lfit"))
    goal = (
        f"load_files('{path}', [encoding(utf8)]), "
        "forall((source_file(Head, File), sub_atom(File, _, _, 0, lfit), clause(Head, Body)), "
        "  (forall((Body \\== true, comma_list(Body, Goals), member(G, Goals)), "
        "     (functor(G, Name, 1), \\+ current_predicate(system:Name/1))), writeln(rule)))"
    )
    command = ["swipl", "-q", "-f", "none", "-g", "use_module(library(prolog_code))"]
    result = subprocess.run([*command, "-g", goal, "-t", "halt"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("rule") == len(program.rules)


def test_hand_written_rules_are_weighed_on_the_table(rule_file):
    program = read_rules(rule_file(EXACT), STAFF, weight=[1, 2, 3, 4, 5, 6])
    assert {str(r): (r.support, r.weight, r.confidence) for r in program.rules} == {
        "income = high if Age > 30 and sex = Male": (2, 8, 1),
        "income = low if sex = Female": (3, 12, 1),
        "income = low if Age <= 30": (2, 3, 1),
    }
    assert program.predict(STAFF).tolist() == STAFF.income.tolist()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (EXACT, "exact"),
        (EXACT.replace("income(low) :- age <= 30.", ""), "partial"),
        (EXACT + "income(high) :- hours_per_week(20).", "approximate"),
        (EXACT + "income(low) :- sex(female), age > 30.", "approximate"),
        # Wrong only once the columns that it does not test tell the men apart.
        ("income(high) :- sex(male). income(low).", "approximate"),
    ],
)
def test_the_kind_is_earned_on_the_table_and_agrees_with_verify(text, kind, rule_file):
    program = read_rules(rule_file(text), STAFF)
    assert program.kind == kind
    assert program.verify(STAFF).ok == (kind == "exact")


def test_hand_written_rules_can_be_pruned_saved_and_exported(rule_file, tmp_path):
    program = read_rules(rule_file(EXACT + "income(low) :- sex(female), age > 30."), STAFF)
    assert clauses(program.prune()) == clauses(read_rules(rule_file(EXACT), STAFF))
    program.save(tmp_path / "model")
    assert open_program(tmp_path / "model") == program
    assert read_rules(rule_file(program.export("lfit"))) == program


def test_an_outcome_with_no_rules_is_the_otherwise(rule_file):
    program = read_rules(rule_file("income(low) :- sex(female)."), STAFF)
    assert program.predict(STAFF).tolist() == ["high", "low"] * 3
    assert program.kind == "partial"


def test_without_a_table_each_rule_has_one_vote_and_promises_nothing(rule_file):
    path = rule_file("income(high) :- 'Age' > 40. income(low) :- 'Age' =< 30.")
    with pytest.warns(lfitx.LfitxWarning, match="not been weighed"):
        program = read_rules(path)
    assert (program.kind, [rule.vote for rule in program.rules]) == ("approximate", [1, 1])
    assert program.predict(STAFF).tolist() == ["low", "low", None, "high", "high", "high"]


def test_a_table_without_the_outcome_still_spells_the_names(rule_file):
    rows = STAFF.drop(columns="income")
    program = quietly(open_program, rule_file(EXACT), rows)
    assert program.predict(rows).tolist() == STAFF.income.tolist()
    with pytest.raises(lfitx.InputError, match="no column 'income'"):
        read_rules(rule_file(EXACT), rows)


def test_an_edited_export_loses_its_figures_and_its_promise(rule_file):
    text = read_rules(rule_file(EXACT), STAFF).export("lfit")
    path = rule_file(text.replace("above(30)", "above(10)"))
    with pytest.warns(lfitx.LfitxWarning, match="were edited"):
        unweighed = read_rules(path)
    assert (unweighed.kind, {rule.support for rule in unweighed.rules}) == ("approximate", {0})
    weighed = open_program(path, STAFF)
    assert (weighed.kind, weighed.rules[0].confidence) == ("approximate", 2 / 3)
    with pytest.raises(lfitx.InputError, match="cut off, altered"):
        read_rules(rule_file(text.replace('"cuts": [30.0]', '"cuts": [35.0]')))


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("age(45)", [3, 4]),
        ("age >= 45", [3, 4, 5]),
        ("age < 31", [0, 1]),
        ("30 < age <= 45", [2, 3, 4]),
        ("45 > age >= 30", [1, 2]),
        ("age > 30, age =< 45, age > 20", [2, 3, 4]),
        ("age(within(20, 31))", [1, 2]),
        ("age(above(45))", [5]),
        ("age(at_most(20)), age(20)", [0]),
        ("age > -1.5e1", [0, 1, 2, 3, 4, 5]),
        ("Age(not(45)), age \\= 20", [1, 2, 5]),
        ("not sex(male)", [1, 3, 5]),
        ("not(sex(male))", [1, 3, 5]),
        ("\\+ sex('Male')", [1, 3, 5]),
        ('sex = "Male"', [0, 2, 4]),
        ("sex( Male ) /* men */ , % who work\n hours-per-week(40)", [0, 4]),
        ("true", [0, 1, 2, 3, 4, 5]),
        ("", [0, 1, 2, 3, 4, 5]),
    ],
)
def test_each_way_to_write_a_condition_picks_the_right_rows(body, rows, rule_file):
    program = quietly(read_rules, rule_file(f"income(high) :- {body}."), STAFF)
    assert [row for row, rules in enumerate(matching_rules(program, STAFF)) if rules] == rows


def test_the_missing_value_is_no_category(rule_file):
    frame = pd.DataFrame({"job": [None, "missing", "a"], "pay": [1.5, None, 2], "y": [1, 0, 0]})
    program = read_rules(rule_file("y(1) :- job(?), pay > 0. y(0) :- pay(missing(value))."), frame)
    assert [rule.body[0] for rule in program.rules] == [
        Condition("pay", "=", None),
        Condition("job", "=", None),
    ]
    assert [rule.support for rule in program.rules] == [1, 1]


def test_a_value_that_no_row_has_gets_a_warning(rule_file):
    with pytest.warns(lfitx.LfitxWarning) as caught:
        program = read_rules(rule_file("income(zenith) :- sex(male)."), STAFF)
    assert "'zenith' for 'income'" in str(caught[0].message)
    assert "gets no vote" in str(caught[1].message)
    assert (program.rules[0].confidence, program.kind) == (0, "approximate")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows_read_the_same(encoding, rule_file):
    text = "país('Perú') :- edad > 3.\r\n% año\r\npaís(otro).\r\n"
    assert clauses(quietly(read_rules, rule_file(text.encode(encoding)))) == [
        "país = Perú if edad > 3",
        "país = otro if always",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("income(high) :- sex(male)", "Line 1, column 26: found the end.*full stop"),
        ("income(high).\nincome(low) :- sex(male); age > 3.", "Line 2, column 25"),
        ("income(high) :- sex(male)\nincome(low).", "Line 2, column 1.*a comma or a full stop"),
        ("income(high) :- sex(\u2018Male\u2019).", "straight quotes"),
        ("income(high) :- agee > 3.", "Line 1: There is no column 'agee'"),
        ("income(high) :- sex > 3.", "'sex' must hold numbers"),
        ("income(high) :- age(>30).", "written as a comparison"),
        ("income(high) :- age > old.", "expected a number"),
        ("income(high) :- age > 40, age < 30.", "no row can meet both"),
        ("income(high) :- sex(male), sex(female).", "write two rules"),
        ("income(high) :- age(within(5, 3)).", "lower end first"),
        ("income(high) :- not age > 3.", "opposite comparison"),
        ("income(not(high)).", "one outcome"),
        ("income(high) :- sex(male). sex(male) :- age > 3.", "do not chain"),
        ("income('a\\qb').", "known escape"),
        ("% nothing", "It holds no rule"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message, rule_file):
    with pytest.raises(lfitx.InputError, match=message):
        read_rules(rule_file(text), STAFF)


def test_reading_a_file_never_runs_it(rule_file, tmp_path):
    trace = tmp_path / "ran"
    with pytest.raises(lfitx.InputError, match="nothing is run"):
        read_rules(rule_file(f":- shell('touch {trace}')."))
    program = quietly(read_rules, rule_file(f"halt(0) :- shell('touch {trace}')."))
    assert program.rules[0].body == (Condition("shell", "=", f"touch {trace}"),)
    assert not trace.exists()


def test_other_files_are_refused_by_name(rule_file, tmp_path):
    program = build("mixed").program
    program.save(tmp_path / "model.json")
    with pytest.raises(lfitx.InputError, match=r"name the model\.json"):
        open_program(rule_file(program.export("prolog").partition("%lfitx")[0]))
    with pytest.raises(lfitx.InputError, match="is a stored model"):
        read_rules(tmp_path / "model.json")
    with pytest.raises(lfitx.InputError, match=r"absent\.lfit.*No such file"):
        open_program(tmp_path / "absent.lfit")
