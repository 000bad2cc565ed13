"""Write report.json, and open one of any format."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import msgspec

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.conclusions import concluded
from lfitx._audit.questions.groups.raw_gaps import tested
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Heading, Report, Scope
from lfitx._core.errors import InputError
from lfitx._core.files import read_stored
from lfitx._core.records import load, plain, record

FORMAT = 2
_LONG_LISTS = ("pw", "gw", "rules")


def report_dict(report: Report) -> dict[str, Any]:
    """Give the content of report.json. The fields of a scope's records are its keys."""

    def keys(scope: Scope) -> dict[str, Any]:
        records = report.answers.get(scope, {}).values()
        return {key: value for each in records for key, value in plain(each).items()}

    crossed = [scope for scope in report.answers if len(scope) > 1]
    return {
        "format": FORMAT,
        **plain(Heading(**{each.name: getattr(report, each.name) for each in fields(Heading)})),
        "conclusions": plain(report.conclusions),
        "protected": {name: keys((name,)) for name in report.protected},
        "intersections": [{"attributes": list(scope), **keys(scope)} for scope in crossed],
        **keys(()),
    }


def report_json(report: Report) -> str:
    """Write strict JSON, with one line for each entry of a long list."""
    parts = []
    for key, value in report_dict(report).items():
        if key in _LONG_LISTS and value:
            lines = ",\n ".join(json.dumps(entry, allow_nan=False) for entry in value)
            parts.append(f'"{key}": [\n {lines}\n]')
        else:
            parts.append(f'"{key}": {json.dumps(value, allow_nan=False, indent=1)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def as_report(source: Any) -> Report:
    """Give the records of an audit, or of the content of its report.json."""
    source = getattr(source, "_report", source)
    if isinstance(source, Report):
        return source
    if not isinstance(source, dict) or not {"format", "protected"} <= source.keys():
        raise InputError(f"Expected the result of lfitx.audit, got {type(source).__name__}.")
    if source["format"] not in (1, FORMAT):
        raise InputError(f"The report has format {source['format']!r:.20}, from a newer lfitx.")
    try:
        if source["format"] == FORMAT:
            return concluded(_loaded(source))
        return concluded(_with_tests(_loaded(_from_format_1(plain(source)))))
    except (msgspec.ValidationError, TypeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The report is damaged: {error!s:.200}.") from None


def earlier_report(since: Any) -> Report:
    """Open an audit, its report.json, or the folder that holds that."""
    if isinstance(since, str | os.PathLike):
        path = Path(since, "report.json") if os.path.isdir(since) else Path(since)
        content = read_stored(path)
        try:
            since = json.loads(content)
        except (ValueError, RecursionError):
            since = None
        if not isinstance(since, dict) or "protected" not in since:
            raise InputError(f"{path} is not an audit's report.json, which since (--since) needs.")
    return as_report(since)


@record
class _Scopes:
    protected: dict[str, dict[str, Any]]
    intersections: tuple[dict[str, Any], ...]


def _loaded(document: dict[str, Any]) -> Report:
    parts = msgspec.convert(document, _Scopes)
    scopes: dict[Scope, dict[str, Any]] = {(k,): own for k, own in parts.protected.items()}
    scopes |= {load(Scope, own.get("attributes")): own for own in parts.intersections}
    answers: dict[Scope, dict[type, Any]] = {}
    for scope, own in {**scopes, (): document}.items():
        answers[scope] = {}
        for question in QUESTIONS:
            if (cls := question.record if scope else question.overall) is None:
                continue
            needed = question.always and (len(scope) < 2 or question.crossed)
            if needed or any(each.name in own for each in fields(cls)):
                answers[scope][cls] = load(cls, own)
    heading = {each.name: document[each.name] for each in fields(Heading) if each.name in document}
    return Report(**vars(load(Heading, heading)), protected=tuple(parts.protected), answers=answers)


def _with_tests(report: Report) -> Report:
    """Format 1 lacks the tests of the raw gaps, which follow from its rates and intervals."""
    for title, rates in report.each(Rates, crossed=True).items():
        report = report.with_answer(title, tested(report, report.scopes[title], rates))
    return report


def _from_format_1(value: Any) -> Any:
    """Format 1 says that a group is ``too_small``, and may lack the reason in ``not_judged``."""
    if isinstance(value, list):
        return [_from_format_1(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get("too_small") is True and "favorable_rows" in value:
        return {"not_judged": "too small", **value}
    return {
        key: item if key in _LONG_LISTS else _from_format_1(item) for key, item in value.items()
    }
