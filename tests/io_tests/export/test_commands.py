"""``lfitx export``, ``lfitx facts`` and ``lfitx query``."""

import json
import os
import pty
import select
import subprocess
import sys

import pandas as pd
import pytest

import lfitx

TABLE = "zip,age,income\n011,20,<=50K\n011,50,>50K\nA2,55,<=50K\nA2,25,<=50K\n"


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_text(TABLE)
    learned = lfitx.learn(pd.read_csv("table.csv"), "income", bins={"age": [30]}, engine="python")
    learned.save("model.json")
    return learned


def test_export_writes_to_stdout_or_to_a_file(cli, program):
    assert cli("export", ".", "--format", "asp").out == program.export("asp")
    assert cli("export", "model.json", "--format", "lfit", "--out", "rules.txt").code == 0
    assert cli("export", "rules.txt").out == program.export("prolog")
    refused = cli("export", "model.json", "--format", "xml", "--out", "out.xml")
    assert (refused.code, os.path.exists("out.xml")) == (2, False)
    assert "'graphml'" in refused.err


def test_export_hands_on_the_options_of_a_format_and_refuses_those_of_another(cli, program):
    query = cli("export", ".", "--format", "sql", "--dialect", "postgres").out
    assert query == program.export("sql", dialect="postgres") != program.export("sql")
    card = cli("export", ".", "--format", "pmml", "--to", "<=50K").out
    assert card == program.export("pmml", to="<=50K") != program.export("pmml")
    assert "--dialect must be left out" in cli("export", ".", "--dialect", "postgres").err
    assert "'duckdb'" in cli("export", ".", "--format", "sql", "--dialect", "mysql").err


def test_export_weighs_written_rules_on_a_table(cli, program, tmp_path):
    (tmp_path / "rules.txt").write_text("income(>50K) :- age > 30.")
    result = cli("export", "rules.txt", "--format", "csv", "--table", "table.csv")
    assert result.out.splitlines()[1].startswith("1,approximate,income,>50K,age > 30,1,1,1.0,0.5,")


def test_facts_read_a_table_in_the_programs_types(cli, program, tmp_path):
    (tmp_path / "new.csv").write_text("zip;age\n011;30,5\n")
    assert cli("facts", ".", "new.csv", "--format", "asp").out.splitlines() == [
        "row(1).",
        'value(1, "zip", "011").',
        'value(1, "age", "(30, inf)").',
    ]


@pytest.mark.prolog
def test_query_prints_a_line_for_each_answer(cli, program):
    goal = "predict(Row, income, V), value(Row, zip, Zip), format('row ~w~n', [Row])"
    result = cli("query", ".", goal, "--table", "table.csv", "--param", "Zip=011")
    assert result.out == "row 1\nrow 2\nRow = 1, V = '<=50K'\nRow = 2, V = '>50K'\n"
    assert cli("query", ".", "rule_head(_, income, V)", "--param", "V=a'). halt").out == "false\n"
    result = cli("query", ".", "rule_condition(1, age, C), write(x)", "--json")
    assert json.loads(result.out) == [{"C": ["within", "age", "open", 30]}]


@pytest.mark.prolog
def test_a_syntax_error_exits_2_with_no_traceback(cli, program):
    result = cli("query", ".", "rule_head(N")
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("Error: Syntax error")


def test_query_without_prolog_says_how_to_install_it(cli, program, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("LIBSWIPL_PATH", raising=False)
    for goal in ([], ["true"]):
        result = cli("query", ".", *goal)
        assert (result.code, "swi-prolog" in result.err) == (2, True)


@pytest.mark.prolog
def test_query_without_a_goal_opens_a_top_level(program, tmp_path):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "lfitx", "query", ".", "--table", "table.csv"]
    environment = os.environ | {"TERM": "dumb", "HOME": str(tmp_path)}
    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)

    def wait_for(text):
        seen = b""
        while text not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)
        return seen

    try:
        wait_for(b"?- ")
        os.write(ours, b'findall(R, (matches(N, R), rule_head(N, income, ">50K")), Rows).\n')
        wait_for(b"Rows = [2]")
        os.write(ours, b"halt.\n")
        assert process.wait(60) == 0
    finally:
        os.close(ours)
        process.kill()
