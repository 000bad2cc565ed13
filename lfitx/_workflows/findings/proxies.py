"""Proxies: the other columns that stand in for a protected attribute."""

from collections.abc import Iterator

import pandas as pd

from lfitx._pages.wording import joined
from lfitx._workflows.findings.topic import Finding, Topic
from lfitx._workflows.findings.wording import member
from lfitx._workflows.report.report import Report

PROXY_STRENGTH = 0.2


def _findings(report: Report) -> Iterator[Finding]:
    for name, found in report.protected.items():
        strong = [proxy for proxy in found.proxies if proxy.strength >= PROXY_STRENGTH]
        if not strong:
            said = f"No single column is a strong proxy for {name}."
            yield Finding(severity="note", headline=said, attribute=name)
            continue
        first, *others = strong
        more = f"Its strength is {first.strength:.2f}, where 1 would give {name} away."
        if example := first.example:
            more += (
                f" For example, {example.group_rows:,} of the {example.rows:,} rows with "
                f"{example.condition} have {member(name, example.group)}."
            )
        more += f" Weaker proxies: {joined(x.attribute for x in others)}." * bool(others)
        said = f"The strongest proxy for {name} is {first.attribute}."
        yield Finding(severity="note", headline=said, more=more, attribute=name, detail=first)


def _lines(report: Report) -> list[tuple[str, str, float]]:
    return [(k, x.attribute, x.strength) for k, v in report.protected.items() for x in v.proxies]


TOPIC = Topic(
    name="proxies",
    title="Which columns stand in for the group?",
    findings=_findings,
    tables={
        "proxies": lambda r: pd.DataFrame(_lines(r), columns=["attribute", "proxy", "strength"])
    },
    facts={"proxy(Attribute, Column, Strength)": _lines},
)
