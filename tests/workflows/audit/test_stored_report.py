"""A report that ``pay_review().save`` wrote, with bias rules, amounts, strata and changes.

Users hold files like it, so once it is released it is never written again.
"""

import json
import re
from pathlib import Path

import pytest
from release.probes import differences, migrated
from workflows.audit.helpers import key_paths, pay_review

from lfitx._audit.findings import TABLES, findings
from lfitx._audit.logic import findings_text
from lfitx._audit.page import audit_page
from lfitx._audit.stored import earlier_report, report_dict

FILE = Path(__file__).with_name("report-format-1-findings.json")


@pytest.fixture(scope="module")
def stored():
    return json.loads(FILE.read_text("utf-8"))


@pytest.fixture(scope="module")
def opened():
    return earlier_report(FILE)


def test_it_opens_whole(stored, opened):
    assert differences(report_dict(opened), migrated(stored)) == []


def test_its_keys_are_still_written(stored):
    assert key_paths(migrated(stored)) - key_paths(pay_review().to_dict()) == set()


# A path under protected.sex, how people read it, and the table, column and predicate that hold it.
FIGURES = [
    ("where 0 effect", ",.0f", "where", "effect", "bias_rule"),
    ("gaps 0 direct", ",.0f", "gaps", "effect", "gap"),
    ("gaps 0 odds_ratio", ".2f", "gaps", "odds_ratio", "adjusted_odds"),
    ("amounts 0 mean_gap", ".1%", "amounts", "mean_gap", "amount_gap"),
    ("amounts 0 median_gap", ".1%", "amounts", "median_gap", "amount_gap"),
    ("amounts 0 adjusted_share", ".1%", "amounts", "adjusted_share", "adjusted_amount"),
    ("quartiles 1 lowest_quarter", ".1%", "quartiles", "lowest_quarter", "group_amount"),
    ("strata pooled 0 odds_ratio", ".2f", "strata_pooled", "odds_ratio", "pooled_odds"),
    ("strata pooled 0 shortfall", ".0f", "strata_pooled", "shortfall", "pooled_odds"),
    ("strata tables 1 amounts 0 mean_gap", ".1%", "strata_amounts", "mean_gap", "stratum_mean_gap"),
    (
        "errors 1 false_negative_rate rate",
        ".1%",
        "errors",
        "false_negative_rate_rate",
        "error_rate",
    ),
    ("changes 0 after", ".2f", "changes", "after", "change"),
]


@pytest.mark.parametrize(("path", "spec", "table", "column", "predicate"), FIGURES)
def test_a_figure_reaches_every_output(stored, opened, path, spec, table, column, predicate):
    figure = stored["protected"]["sex"]
    for step in path.split():
        figure = figure[int(step) if step.isdigit() else step]
    words = format(abs(figure), spec)
    assert words in " ".join(map(str, findings(opened)))
    assert words in audit_page(opened)
    assert figure in list(TABLES[table](opened)[column])
    assert re.search(rf"^{predicate}\(.*{re.escape(repr(figure))}", findings_text(opened), re.M)
