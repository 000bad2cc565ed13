"""Derive every verdict from the questions' evidence, by asp/conclusions.lp."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.evidence import Conclusion
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report
from lfitx._engines import asp
from lfitx._population.groups import Group

Atom = tuple[str, *tuple[Any, ...]]


def concluded(report: Report) -> Report:
    """Give a report its conclusions, and the standing of each of its tests."""
    every = (report.kept_evidence.get(x.name) or x.evidence(report) for x in QUESTIONS)
    tests = list(dict.fromkeys(x for own in every for x in own))
    titles = list(report.scopes)
    places: dict[tuple[str, Group], int] = {}

    def number(title: str, group: Group) -> int | str:
        return "all" if group is None else places.setdefault((title, group), len(places))

    facts: list[Atom] = [
        ("total", min(report.rows, 10**8)),
        *[("caution",)] * bool(report.cautions),
    ]
    facts += [("crossed", at) for at in range(len(report.protected), len(titles))]
    for title, rates in report.each(Rates, crossed=True).items():
        for line in rates.groups:
            if line.not_judged not in ("unknown", "no rows") and line.group is not None:
                group = titles.index(title), number(title, line.group)
                facts.append(("people", *group, min(max(line.rows, 0), 10**8)))
                facts += [("excluded", *group)] * (line.not_judged == "under min_share")
    for at, test in enumerate(tests):
        title = test.attribute
        facts.append(("test", at, test.question, titles.index(title), number(title, test.group)))
        facts += [("against", at, number(title, test.against))] * (test.against is not None)
        facts += [("shows", at, each) for each in test.shows]

    groups = [group for _, group in places]
    atoms, reasons = derive(facts), defaultdict(list)
    for *about, reason in sorted(atoms["because"], key=lambda atom: atom[-1]):
        reasons[tuple(about)].append(reason.replace("_", " "))
    order = list(dict.fromkeys(question.gate for question in QUESTIONS))
    verdicts = sorted(
        atoms["verdict"], key=lambda x: (x[1], order.index(x[0]), -1 if x[2] == "all" else x[2])
    )
    conclusions = tuple(
        Conclusion(
            question=question,
            attribute=titles[title],
            group=None if group == "all" else groups[group],
            verdict=verdict.replace("_", " "),
            because=tuple(reasons[question, title, group]),
        )
        for question, title, group, verdict in verdicts
    )
    standings = {tests[at]: standing for at, standing in atoms["standing"]}
    return replace(report, conclusions=conclusions, standings=standings)


def derive(facts: Iterable[Atom]) -> dict[str, list[tuple[Any, ...]]]:
    """Give the arguments of the atoms in the program's one answer set, by predicate."""
    atoms = defaultdict(list)

    def read(model: Any) -> None:
        for atom in model.symbols(shown=True):
            terms = map(str, atom.arguments)
            atoms[atom.name].append(tuple(int(x) if x.isdigit() else x for x in terms))

    asp.solve(["conclusions"], facts, on_model=read)
    return atoms
