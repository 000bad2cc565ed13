"""The files that ``lfitx balance`` writes."""

import json
from typing import Any

from matplotlib.figure import Figure

from lfitx import stats
from lfitx._balance.rules import RuleChange
from lfitx._balance.search import Balancing, with_flags
from lfitx._core.condition import value_text
from lfitx._core.model import describe
from lfitx._core.text import csv_text
from lfitx._pages.page import render

FORMAT = 1

_MOST_LINES = 12
_MOST_RULES = 5


def contents(balancing: Balancing, change: RuleChange, command: str) -> dict[str, str]:
    """Give the text of each output file by its name. ``command`` would run the search again."""
    search = balancing.search
    return {
        "results.csv": csv_text(search.results_),
        "front.csv": csv_text(search.pareto_front_),
        "scores.csv": csv_text(search.test_scores_.reset_index(names="model")),
        "groups.csv": csv_text(search.group_scores_.reset_index()),
        "sample.csv": csv_text(balancing.table.frame.iloc[search.sample_indices_]),
        "balance.json": json.dumps({"format": FORMAT, **search.report().to_dict()}, indent=1),
        "report.html": _page(balancing, change, command),
    }


def _page(balancing: Balancing, change: RuleChange, command: str) -> str:
    search, protected = balancing.search, balancing.protected
    figure = Figure(figsize=(7.5, 4.4), dpi=130, layout="constrained")
    search.plot_front(ax=figure.subplots())
    report = search.report()
    points = {line["point"]: line for line in (*report.convex, report.winner)}
    return render(
        "_balance/balance.html",
        balancing=balancing,
        report=report,
        points=sorted(points.values(), key=lambda line: line["mcc_loss"]),
        command=command,
        options=search.get_params(deep=False),
        notes=[with_flags(note) for note in search.notes_],
        figure=figure,
        change=change,
        attributes=_attribute_lines(change, protected),
        weights=_weight_lines(change, protected),
        rules=_heaviest_rules(change, protected),
    )


def _attribute_lines(change: RuleChange, protected: tuple[str, ...]) -> list[dict[str, Any]]:
    """List the attributes of highest AIP, and the protected ones in any case."""
    increments = change.increments()
    if increments is None:
        return []
    shares = {name: stats.normalized_percentage(t.program) for name, t in change.twins.items()}
    table = increments.assign(**{name: share["weighted"] for name, share in shares.items()})
    table = table.sort_values("weighted", ascending=False, kind="stable")
    return [
        {"name": name, **line}
        for rank, (name, line) in enumerate(table.iterrows())
        if rank < _MOST_LINES or name in protected
    ]


def _weight_lines(change: RuleChange, protected: tuple[str, ...]) -> list[dict[str, Any]]:
    """Set the twins' PW for each protected value and outcome side by side."""
    lines: dict[tuple[str, str], dict[str, Any]] = {}
    for name, twin in change.twins.items():
        weights = stats.partial_weight(twin.program)
        for line in weights[weights["attribute"].isin(protected)].to_dict("records"):
            value, outcome = value_text(line["value"]), value_text(line["outcome"])
            if len(protected) > 1:
                value = f"{line['attribute']} = {value}"
            lines.setdefault((outcome, value), {"value": value, "outcome": outcome})[name] = line
    return sorted(lines.values(), key=lambda line: line["outcome"])


def _heaviest_rules(
    change: RuleChange, protected: tuple[str, ...]
) -> dict[str, list[tuple[str, int]]]:
    """Give each twin's heaviest rules with a condition on the protected attribute."""
    return {
        name: [
            (describe(twin.program, rule), rule.support)
            for rule in sorted(twin.program.rules, key=lambda rule: -rule.weight)
            if any(condition.attribute in protected for condition in rule.body)
        ][:_MOST_RULES]
        for name, twin in change.twins.items()
    }
