"""The first screen in a terminal: its lines of text and its tables."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from lfitx._audit.first_screen import first_screen, subject
from lfitx._audit.naming import label
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.groups.record import GroupRate, Rates
from lfitx._audit.questions.groups.sentences import ratio_span, reading
from lfitx._audit.questions.rules.record import FullProgram
from lfitx._audit.questions.rules.weights import group_weights, highest_first
from lfitx._audit.report import Report
from lfitx._audit.wording import level
from lfitx._core.text import figure, printable
from lfitx._pages.wording import amount, count, group_text, p_cell, percent, shortened

WIDTH = 100
_GROUP_LINES = 12
_ATTRIBUTE_LINES = 3


class TextTable(NamedTuple):
    """A table of text."""

    header: list[str]
    rows: list[list[str]]


def screen(report: Report) -> Iterator[str | TextTable]:
    """Give the parts in order. Whatever has no room here is in report.html."""
    first, full = first_screen(report), report.of(FullProgram)
    yield from _lines(f"Bias audit of {report.target}: {subject(report)}")
    if full.program.kind in ("approximate", "partial"):
        yield from _lines(full.program.promise)
    yield from ("", *_lines(first.headline))
    for caution in first.cautions:
        yield from _lines(f"CAUTION: {caution.headline}")
    for line in first.lines:
        yield from ("", *_lines(f"{line.attribute}: {line.lead}."))
        for text in line.story:
            yield from _lines(f"  {text}")
        if line.attribute in report.protected:
            yield _groups(report, line.attribute, full)
    if full.aip_noise:
        yield from ("", _attributes(report, full))
        yield "PW, GW, freq, NP and AIP count the rules that name a group or a column."
    yield ""
    if first.unshown:
        yield f"The report holds {count(first.unshown, 'more finding', 'more findings')}."
    for text in first.untested:
        yield from _lines(text)
    yield "None of this proves cause, or is a legal finding."
    for words, command in first.steps:
        yield from _lines(f"Next: {words}")
        yield from [f"    {command}"] * bool(command)


def _lines(text: str) -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _groups(report: Report, name: str, full: FullProgram) -> TextTable:
    lines = report.of(Rates, name).groups
    shown, room = list(lines), max(_GROUP_LINES // len(report.protected), 3)
    if len(lines) > room:
        found = (
            x
            for x in lines
            if report.verdict("gap", name, x.group) == "found" and x.group is not None
        )
        largest = sorted(lines, key=lambda line: -line.rows)
        ranked = [*(x for x in lines if x.is_reference), largest[0], *found, *largest]
        shown = list(dict.fromkeys(ranked))[:room]
    title = shortened(name, 20) + f" ({len(shown)} of {len(lines)})" * (len(shown) < len(lines))
    header, figures = _amounts(report, name, shown) or _rates(shown)
    if full.aip_noise:
        weights = group_weights(full, name, weighted=False)
        header += ["PW good", "PW bad", "GW"]
        for line, own in zip(shown, figures, strict=True):
            own += (
                map(amount, weights[text])
                if (text := group_text(line.group)) in weights
                else [""] * 3
            )
    rows = [
        [
            shortened(label(report, name, x.group), 20),
            f"{x.rows:,}",
            *own,
            _reading(report, name, x),
        ]
        for x, own in zip(shown, figures, strict=True)
    ]
    return TextTable([title, "rows", *header, ""], rows)


def _reading(report: Report, name: str, line: GroupRate) -> str:
    words = reading(report, name, line)
    # The other readings are of the ratio, which a table of amounts does not show.
    return words * (not report.favorable.by_amount or words == "gap found" or bool(line.not_judged))


def _rates(lines: list[GroupRate]) -> tuple[list[str], list[list[str]]]:
    return ["rate", "ratio", "95% interval", "p"], [
        [""] * 4
        if x.favorable_rows is None
        else [
            percent(x.favorable_rate),
            figure(x.impact_ratio),
            ratio_span(x),
            "" if x.p_value is None else p_cell(x.p_value),
        ]
        for x in lines
    ]


def _amounts(
    report: Report, name: str, lines: list[GroupRate]
) -> tuple[list[str], list[list[str]]] | None:
    if not report.favorable.by_amount or (found := report.get(Amounts, name)) is None:
        return None
    own = {x.group: [level(x.mean), level(x.median)] for x in found.quartiles}
    return ["mean", "median"], [own.get(line.group, ["", ""]) for line in lines]


def _attributes(report: Report, full: FullProgram) -> TextTable:
    ranked = highest_first(full.weighted_aip or full.weighted_np)
    shown = [a for i, a in enumerate(ranked) if i < _ATTRIBUTE_LINES or a in report.protected]
    header = [f"attribute ({len(shown)} of {len(ranked)})", "freq", "NP", "weighted NP"]
    rows = [
        [shortened(a, 20), f"{full.freq[a]:,}", percent(full.np[a]), percent(full.weighted_np[a])]
        for a in shown
    ]
    if full.aip and full.weighted_aip and full.aip_noise:
        header += ["AIP", "weighted AIP", "noise up to"]
        for name, row in zip(shown, rows, strict=True):
            columns = full.aip, full.weighted_aip, full.aip_noise.weighted_high
            row += [figure(column[name], ".2f") for column in columns]
    return TextTable(header, rows)
