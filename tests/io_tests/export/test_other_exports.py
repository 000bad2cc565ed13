"""The clingo, ProbLog, GraphML and CSV exports, each loaded in the real tool."""

import csv
import io
import math
import re
from dataclasses import replace

import clingo
import networkx as nx
import pytest
from io_tests.export.cases import build, label, matching_rules, predictions, quietly

import lfitx
from lfitx._core.model import caveat
from lfitx._io.export.notation import attribute_name
from lfitx._io.rule_syntax import parse

FORMATS = ["prolog", "asp", "lfit", "problog", "sql", "python", "graphml", "csv"]


def as_binned(value):
    """Floats, and integers past 32 bits, are text."""
    if isinstance(value, bool):
        return str(value).lower()
    wide = isinstance(value, float) or (isinstance(value, int) and abs(value) >= 2**31)
    return str(value) if wide else value


def from_clingo(symbol):
    if symbol.type == clingo.SymbolType.Number:
        return symbol.number
    if symbol.type == clingo.SymbolType.String:
        return symbol.string
    if symbol.name == "code_points":
        return "".join(chr(code.number) for code in symbol.arguments)
    return None if symbol.name == "missing" else symbol.name


def answer_sets(*texts):
    messages = []
    control = clingo.Control(["0"], logger=lambda code, message: messages.append(message))
    control.add("".join(texts))
    control.ground([("base", [])])
    with control.solve(yield_=True) as models:
        found = [
            {(s.name, *map(from_clingo, s.arguments)) for s in model.symbols(shown=True)}
            for model in models
        ]
    assert messages == []
    return found


def test_clingo_answers_as_python_does(case):
    program, rows = case.program, case.rows
    facts = quietly(program.facts, rows, format="asp")
    expected = {("predict", *key, as_binned(v)) for key, v in predictions(program, rows).items()}
    expected |= {
        ("outcome", row, rule.head.attribute, as_binned(label(program, rule.head)))
        for row, rules in enumerate(matching_rules(program, rows), start=1)
        for rule in rules
    }
    assert answer_sets(program.export("asp"), facts) == [expected]


def test_clingo_can_search_over_values_left_open():
    case = build("mixed")
    rows = case.rows.head(1).loc[[0] * 3].assign(job=["clerk", "nurse", "smith"])
    known = re.sub(r'.*"job".*\n', "", case.program.facts(rows.head(1), format="asp"))
    choice = '1 { value(1,"job",("clerk";"nurse";"smith")) } 1. #show value/3.'
    found = {
        next(a[3] for a in atoms if a[2] == "job"): next(a[3] for a in atoms if a[0] == "predict")
        for atoms in answer_sets(case.program.export("asp"), known, choice)
    }
    assert found == dict(zip(rows.job, case.program.predict(rows), strict=True))


def from_problog(term):
    text = str(term)
    if text.startswith("'"):
        return re.sub(r"\\u(....)", lambda match: chr(int(match[1], 16)), text[1:-1])
    return {"missing(value)": None, "true": "true", "false": "false"}.get(text, term.functor)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_problog_gives_each_outcome_the_chance_that_one_of_its_rules_fires(case):
    from problog import get_evaluatable
    from problog.program import PrologString

    program, rows = case.program, case.rows.tail(12) if len(case.rows.columns) > 2 else case.rows
    text = program.export("problog") + quietly(program.facts, rows, format="problog")
    chances = get_evaluatable().create_from(PrologString(text)).evaluate()
    misses = {}
    for row, rules in enumerate(matching_rules(program, rows), start=1):
        for rule in rules:
            key = row, rule.head.attribute, as_binned(label(program, rule.head))
            misses.setdefault(key, []).append(1 - (rule.confidence or 0))
    found = {tuple(map(from_problog, term.args)): chance for term, chance in chances.items()}
    assert found == pytest.approx({key: 1 - math.prod(each) for key, each in misses.items()})


def read_back(notation):
    (rule,) = parse(notation)
    head, *body = (
        replace(c, attribute=attribute_name(c.attribute)) for c in (rule.head, *rule.body)
    )
    return head, tuple(body)


def test_graphml_links_each_rule_to_its_conditions_and_its_outcome(case):
    graph = nx.read_graphml(io.BytesIO(case.program.export("graphml").encode()))
    names = [name for name, role in graph.nodes(data="role") if role == "rule"]
    for name, rule in zip(names, case.program.rules, strict=True):
        node = graph.nodes[name]
        before, after = (
            {read_back(graph.nodes[other]["notation"] + ".")[0] for other in others}
            for others in (graph.predecessors(name), graph.successors(name))
        )
        assert (before, after) == (set(rule.body), {rule.head})
        assert read_back(node["notation"]) == (rule.head, rule.body)
        figures = node["support"], node["weight"], node.get("confidence"), node["vote"]
        assert figures == (rule.support, rule.weight, rule.confidence, rule.vote)
    assert graph.graph["kind"] == case.program.kind


def test_the_rule_table_has_every_rule_and_no_formula(case):
    lines = list(csv.DictReader(io.StringIO(case.program.export("csv"), newline="")))
    assert {line["kind"] for line in lines} == {case.program.kind}
    for line, rule in zip([x for x in lines if x["rule"]], case.program.rules, strict=True):
        assert read_back(line["notation"]) == (rule.head, rule.body)
        assert (int(line["support"]), float(line["weight"])) == (rule.support, rule.weight)
        assert not any(re.match(r"[=@\t\r]|[+-](?![\d.]+$)", cell) for cell in line.values())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("name", ["no rules", "ties, ranges and negations"])
def test_every_export_says_when_it_is_partial_or_approximate(name, format):
    program = build(name).program
    assert caveat(program).startswith(("PARTIAL", "APPROXIMATE"))
    assert caveat(program) in program.export(format)


def test_an_unknown_format_lists_the_known_ones():
    case = build("mixed")
    with pytest.raises(lfitx.InputError, match=r"'prolog', 'asp', .*got 'xml'"):
        case.program.export("xml")
    with pytest.raises(lfitx.InputError, match="got 'csv'"):
        case.program.facts(case.rows, format="csv")
