"""An audit on one screen: its lines of text and its tables."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lfitx._audit import wording
from lfitx._audit.finding import Finding
from lfitx._audit.findings import findings, highlights
from lfitx._audit.questions.direct.sentences import (
    clearest,
    favors,
    has_little_power,
    is_borderline,
    untested,
)
from lfitx._audit.report import Protected, Report
from lfitx._audit.wording import highest_first, lowest_first
from lfitx._core.text import figure, printable
from lfitx._pages.wording import amount, count, group_text, joined, percent, shortened, span

WIDTH = 100
HEIGHT = 30
_LEAST_HEADLINE_LINES = 6
_GROUP_LINES = 12
_ATTRIBUTE_LINES = 3
_TABULATED = ("groups", "direct")


class TextTable(NamedTuple):
    """A table of text."""

    header: list[str]
    rows: list[list[str]]


def screen(report: Report) -> Iterator[str | TextTable]:
    """Give the parts in order. Whatever has no room here is in report.html."""
    found = findings(report)
    top, rest = list(_wrapped(_title(report))), list(_wrapped(_figures(report, found)))
    used = sum(1 if isinstance(part, str) else 1 + len(part.rows) for part in top + rest)
    yield from top
    yield from _headlines(found, max(HEIGHT - used, _LEAST_HEADLINE_LINES))
    yield from rest


def _wrapped(parts: Iterable[str | TextTable]) -> Iterator[str | TextTable]:
    for part in parts:
        yield from [part] if isinstance(part, TextTable) else _lines(part)


def _lines(text: str) -> list[str]:
    return textwrap.wrap(printable(text), WIDTH, subsequent_indent="    ") or [""]


def _title(report: Report) -> Iterator[str]:
    program = report.program
    yield (
        f"{report.target}: {report.rows:,} rows, favorable is {report.favorable.text}. "
        f"{program.rules:,} rules, {program.kind}."
    )
    if program.kind in ("approximate", "partial"):
        yield program.promise


def _headlines(found: Sequence[Finding], room: int) -> list[str]:
    """Give the most serious findings that the tables do not show, and count those left out."""
    own = [finding for finding in found if finding.kind not in _TABULATED]
    lines = [""]
    shown: list[Finding] = []
    for finding in highlights(own):
        if shown and len(lines) + len(_lines(finding.headline)) >= room:
            break
        lines += _lines(finding.headline)
        shown.append(finding)
    if left := sum(x.severity in ("alert", "unsure") and x not in shown for x in own):
        lines.append(f"The report holds {count(left, 'more finding', 'more findings')}.")
    return lines if shown else []


def _figures(report: Report, found: Sequence[Finding]) -> Iterator[str | TextTable]:
    room = max(_GROUP_LINES // len(report.protected), 2)
    for name, entry in report.views.items():
        yield ""
        yield _groups(report, name, room)
        if top := wording.above_reference(entry.groups):
            yield f"  The reference is itself below 0.8 of {group_text(top.group)}."
        yield f"  Direct effect: {_verdict(report, entry)}."
        strongest = [f"{p.attribute} {p.strength:.2f}" for p in entry.proxies[:3]]
        yield f"  Proxies, from 0 to 1: {', '.join(strongest) or 'no other column'}."
    yield ""
    crossed = lowest_first([g for entry in report.intersections for g in entry.groups])
    if crossed:
        line = crossed[0]
        yield (
            f"Lowest intersection: {group_text(line.group)}, ratio {line.impact_ratio:.3f} "
            f"({span(line.ratio_interval)})."
        )
    yield _attributes(report)
    yield "PW, GW, freq and NP count the rules that name a group or a column. The report has more."
    if report.outcome_copies:
        copies = joined(report.outcome_copies, last="or")
        yield f"DO NOT RELY ON THESE VERDICTS if {copies} is another outcome: use --ignore."
    elif report.cautions:
        yield f"CAUTION: {found[0].headline} See the report."
    trust = report.trust
    if summary := report.summary:
        yield (
            f"A {len(summary.rules)}-rule summary gets {percent(summary.held_out_accuracy)} of "
            f"new rows right; a guess gets {percent(summary.majority_accuracy)}. "
            "None of this proves cause."
        )
    elif report.source != "program":
        yield (
            f"The rules: held-out accuracy {percent(trust.held_out_accuracy)}, conflicting rows "
            f"{percent(trust.conflicting)}. None of this proves cause."
        )


def _groups(report: Report, name: str, room: int) -> TextTable:
    lines = report.views[name].groups
    shown = list(lines)
    if len(lines) > room:
        ranked = [*(line for line in lines if line.is_reference), *lowest_first(lines), *lines]
        shown = list(dict.fromkeys(ranked))[:room]
    weights = wording.group_weights(report, name, weighted=False)
    rows = []
    for line in shown:
        group = group_text(line.group)
        rates = percent(line.favorable_rate), figure(line.impact_ratio)
        rules = map(amount, weights[group]) if group in weights else [""] * 3
        interval = wording.ratio_span(line)
        rows.append([_cut(group), f"{line.rows:,}", *rates, interval, *rules, wording.status(line)])
    title = _cut(name) + f" ({len(shown)} of {len(lines)})" * (len(shown) < len(lines))
    return TextTable(
        [title, "rows", "rate", "ratio", "95% interval", "PW good", "PW bad", "GW", ""], rows
    )


def _verdict(report: Report, entry: Protected) -> str:
    direct = entry.direct
    text: str = direct.verdict
    if text == "direct":
        text += f", {favors(direct)}" + f" where {direct.within}" * bool(direct.within)
        if measure := clearest(report, direct):
            text += f", most clearly in {measure}"
    elif text == "none found" and entry.where:
        text += " over the whole table, but a bias rule holds"
    if entry.flips and direct.basis == "flip test":
        return f"{text} (flip test: {entry.flips.changed_rows:,} decisions turn)"
    if direct.p_value is None:
        return f"{text} ({direct.reason})"
    remarks = [f"p = {direct.p_value:.3f}"]
    remarks += ["borderline"] * is_borderline(direct)
    remarks += ["little power"] * (text == "none found" and has_little_power(direct))
    remarks += [f"groups untested: {len(untested(entry))}"] * bool(untested(entry))
    return f"{text} ({'; '.join(remarks)})"


def _attributes(report: Report) -> TextTable:
    ranked = highest_first(report.weighted_aip or report.weighted_np)
    shown = [a for i, a in enumerate(ranked) if i < _ATTRIBUTE_LINES or a in report.protected]
    header = [f"attribute ({len(shown)} of {len(ranked)})", "freq", "NP", "weighted NP"]
    rows = [
        [_cut(a), f"{report.freq[a]:,}", percent(report.np[a]), percent(report.weighted_np[a])]
        for a in shown
    ]
    if report.aip and report.weighted_aip and report.aip_noise:
        header += ["AIP", "weighted AIP", "noise up to"]
        for name, row in zip(shown, rows, strict=True):
            columns = report.aip, report.weighted_aip, report.aip_noise.weighted_high
            row += [figure(column[name], ".2f") for column in columns]
    return TextTable(header, rows)


def _cut(text: str) -> str:
    return shortened(text, 20)
