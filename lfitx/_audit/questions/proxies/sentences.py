"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.naming import member
from lfitx._audit.questions.proxies.record import PROXY_STRENGTH, Proxies
from lfitx._audit.report import Report
from lfitx._pages.wording import joined


def findings(report: Report) -> Iterator[Finding]:
    """Name each attribute's strongest proxy."""
    for name, found in report.each(Proxies).items():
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
                f"{example.condition} have {member(report, name, example.group)}."
            )
        more += f" Weaker proxies: {joined(x.attribute for x in others)}." * bool(others)
        said = f"The strongest proxy for {name} is {first.attribute}."
        yield Finding(severity="note", headline=said, more=more, attribute=name, detail=first)
