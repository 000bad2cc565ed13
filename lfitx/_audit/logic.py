"""findings.pl, which stands alone."""

from collections.abc import Callable, Iterable, Mapping
from importlib import resources
from typing import Any

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.report import Report
from lfitx._core.condition import Condition
from lfitx._io.export.prolog_syntax import atom, bracketed, constant, number

_CONCLUSIONS: Mapping[str, Callable[[Report], Iterable[tuple[Any, ...]]]] = {
    "conclusion(Question, Attribute, Verdict, Because)": lambda report: [
        (x.question, report.term(x.attribute), x.verdict, x.because)
        for x in report.conclusions
        if x.group is None
    ],
    "group_conclusion(Question, Attribute, Group, Verdict, Because)": lambda report: [
        (x.question, report.term(x.attribute), x.group, x.verdict, x.because)
        for x in report.conclusions
        if x.group is not None
    ],
}


def findings_text(report: Report) -> str:
    """Write the clauses that read the facts, and then each question's facts."""
    lines = [resources.files(__package__).joinpath("findings.pl").read_text(encoding="utf-8")]
    for own in (_CONCLUSIONS, *(question.facts for question in QUESTIONS)):
        for signature, facts in own.items():
            name, arity = signature.partition("(")[0], signature.count(",") + 1
            # To call a predicate that has no clauses would be an error, unless it is declared.
            lines += [f"% {signature}", f":- dynamic({name}/{arity})."]
            lines += [f"{name}({', '.join(map(_term, fact))})." for fact in facts(report)]
            lines.append("")
    return "\n".join(lines)


def _term(value: Any) -> str:
    if isinstance(value, tuple | list):
        return bracketed(map(_term, value))
    if not isinstance(value, Condition):
        return constant(value)
    if value.op == "in":
        low, high = ("open" if end is None else number(end) for end in (value.low, value.high))
        return f"within({atom(value.attribute)}, {low}, {high})"
    test = "equals" if value.op == "=" else "differs"
    return f"{test}({atom(value.attribute)}, {constant(value.value)})"
