"""Write a review's page and workbook."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lfitx._core.condition import value_text
from lfitx._core.records import record
from lfitx._core.source import TableSource
from lfitx._pages.page import render
from lfitx._pages.workbook import workbook
from lfitx._review.plan import RaisePlan, money

PRIVATE = (
    "This file names people. It was saved so that only its owner can read it, but a copy may not "
    "keep that. Hand over the audit's report instead."
)
ADVICE = "The plan is arithmetic. Raises that go by group may need legal advice."
# Each goes into the workbook if a sheet has that column.
_MEANINGS = {
    "row": "'row' counts the table's rows from 1, without the header.",
    "chance": (
        "'expected' is the person's chance of the good outcome in the reference group, and "
        "'chance' is the chance that their group made the difference. Both run from 0 to 1."
    ),
    "shortfall": (
        "'expected' is what the person would get in the reference group, with a 95% range, and "
        "'shortfall' is how much worse their own outcome is."
    ),
    "comparators": (
        "Comparators are people of the reference group who are much like the listed person and no "
        "better qualified, and yet had a better outcome. They are examples, and no proof."
    ),
    "cost": "In 'cost by job', 'share' is the cost over all the pay in that job: 0.01 is 1%.",
    "before": (
        "In 'gaps', 'before' and 'after' are the adjusted gap. If all pay is above zero they are "
        "in logarithms, so -0.1 is 9.5% less."
    ),
}
_MOST_SHOWN = 100
_MOST_BESIDE = 500  # More files than anyone reopens. Each takes four long lines.
_OWN_COLUMNS = 9  # Of the comparators' table. Those that were held equal follow.
_MOST_JOBS = 30
_MOST_LINES = 1_000_000  # A sheet holds 1,048,576.
_EXACT_NUMBERS = 10**15  # A spreadsheet keeps fifteen digits.


@record
class Overview:
    """What a review says without naming anyone."""

    target: str
    source: TableSource
    rows: int
    sentences: tuple[str, ...]
    cautions: tuple[str, ...]
    notes: tuple[str, ...]


def page(
    summary: Overview,
    people: pd.DataFrame | None,
    beside: pd.DataFrame | None,
    plan: RaisePlan | None,
) -> str:
    """Give review.html. Without the two tables it names nobody."""
    jobs = [] if plan is None else list(plan.by_job.itertuples(index=False))
    return render(
        "_review/review.html",
        summary=summary,
        private=None if people is None else PRIVATE,
        listed=(listed := 0 if people is None else len(people)),
        in_workbook=_in_workbook(listed),
        amounts=people is not None and "shortfall" in people,
        files=[]
        if people is None or beside is None
        else list(_files(people, beside, summary.target)),
        plan=plan,
        advice=ADVICE,
        # The cost of one person's raise is that raise.
        jobs=[] if people is None else jobs[:_MOST_JOBS],
        more_jobs=len(jobs) > _MOST_JOBS,
        money=money,
    )


def _in_workbook(listed: int) -> str:
    if listed <= _MOST_BESIDE:
        return "review.xlsx holds every file."
    return (
        f"In review.xlsx, the sheet 'people' lists all {listed:,} with the ids of their "
        f"comparators. The sheet 'comparators' sets the first {_MOST_BESIDE:,} beside theirs."
    )


def _first_files(beside: pd.DataFrame, files: int) -> pd.DataFrame:
    return beside[beside["role"].eq("listed").cumsum() <= files]


def _files(
    people: pd.DataFrame, beside: pd.DataFrame, target: str
) -> Iterator[tuple[Any, str, list[list[str]]]]:
    """Give the first people's ids, what their figures say, and their tables with the headers."""
    start, held = 0, [*beside.columns[_OWN_COLUMNS:]]
    lines = _first_files(beside, _MOST_SHOWN).to_dict("records")
    for person in people.head(_MOST_SHOWN).to_dict("records"):
        end, own = start + 1 + len(person["comparators"]), person["attribute"]
        others = [name for name in held if name != own]
        names = ["id", "group", "outcome", *others]
        table = [["id", own, target, *others]]
        table += [[_cell(line[name]) for name in names] for line in lines[start:end]]
        if "chance" in person:
            said = f"The chance that their group made the difference is {person['chance']:.0%}."
        else:
            ends = " to ".join(money(person[f"expected_{end}"]) for end in ("low", "high"))
            said = f"Expected {money(person['expected'])} (95% range {ends})."
            said += f" The shortfall is {money(person['shortfall'])}."
        if isinstance(person["rule"], str):
            said += f" They meet the bias rule {person['rule']}."
        if not person["comparators"]:
            said += " No comparator is near enough."
        yield person["id"], said, table
        start = end


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return value_text(None) if pd.isna(value) else f"{value:.{10 if abs(value) >= 1e6 else 7}g}"
    return value_text(value)


def sheets(
    summary: Overview, people: pd.DataFrame, beside: pd.DataFrame, plan: RaisePlan | None
) -> bytes:
    """Give review.xlsx."""
    listed = people.assign(comparators=[", ".join(map(str, x)) for x in people["comparators"]])
    tables = {"people": listed, "comparators": _first_files(beside, _MOST_BESIDE)}
    said = [PRIVATE, *summary.sentences, *summary.cautions]
    if summary.source.synthetic:
        said.insert(1, "The data is synthetic.")
    if plan is not None:
        tables |= {"raises": plan.raises, "cost by job": plan.by_job, "gaps": plan.gaps}
        said += [*plan.sentences, ADVICE]
    said += [_in_workbook(len(people))] * (len(people) > _MOST_BESIDE)
    said += [
        f"The sheet {name!r} holds the first {_MOST_LINES:,} of {len(table):,} lines."
        for name, table in tables.items()
        if len(table) > _MOST_LINES
    ]
    ours = {name for key, table in tables.items() if key != "comparators" for name in table}
    meanings = [text for name, text in _MEANINGS.items() if name in ours]
    about = pd.DataFrame({"about": [*said, *summary.notes, *meanings]})
    return workbook({k: _kept(x.head(_MOST_LINES)) for k, x in tables.items()} | {"about": about})


def _kept(table: pd.DataFrame) -> pd.DataFrame:
    """Write ids as text if a spreadsheet would round them."""
    ids = [name for name in ("file", "id") if name in table]
    long = any(
        isinstance(x, int) and abs(x) >= _EXACT_NUMBERS for k in ids for x in table[k].tolist()
    )
    return table.astype(dict.fromkeys(ids, str)) if long else table
