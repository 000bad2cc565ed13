"""A program as a notebook shows it."""

from dataclasses import replace
from xml.etree import ElementTree

from analysis.verify.handmade import program, rule
from io_tests.export.cases import build

from lfitx._core.attributes import Categories


def tables(model):
    page = ElementTree.fromstring(model._repr_html_())
    return [[[cell.text for cell in row] for row in t.iter("tr")] for t in page.iter("table")]


def test_a_scorecard_shows_all_that_it_prints():
    model = build("compact").program.with_cutoff(">50K", 0.3)
    shown = " ".join(ElementTree.fromstring(model._repr_html_()).itertext())
    assert shown.lower().split() == str(model).lower().split()
    points, chances = tables(model)
    assert (len(points), chances[1][0]) == (1 + len(model.rules), "Chance")


def test_a_long_program_shows_its_heaviest_rules_and_counts_the_rest():
    values = tuple(f"v{n}" for n in range(60))
    rules = [replace(rule("yes", x=value), weight=n) for n, value in enumerate(values)]
    model = program([Categories("x", values)], rules)
    (table,) = tables(model)
    assert [line[:3] for line in table[1:]] == [
        [str(n + 1), "y = yes", f"x = v{n}"] for n in range(10, 60)
    ]
    assert "50 heaviest of 60 rules" in model._repr_html_()


def test_users_text_stays_text():
    word = "<script>&amp;\x1b"
    model = program([Categories("<b>", (word,))], [rule("yes", **{"<b>": word})])
    for each in (model, replace(model, origin=replace(model.origin, algorithm="compact"))):
        assert "<b> = <script>&amp;\\x1b" in tables(each)[0][1]
