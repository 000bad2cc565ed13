"""Open an inquiry into a table, and put the questions."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Any

from lfitx._audit.catalog import QUESTIONS
from lfitx._audit.conclusions import concluded
from lfitx._audit.effects.fit import fit_of
from lfitx._audit.inquiry import Inquiry
from lfitx._audit.privacy.hiding import with_few_hidden
from lfitx._audit.provenance import provenance
from lfitx._audit.questions.rules.compute import measured_program
from lfitx._audit.questions.summary import compute as summary
from lfitx._audit.questions.where import compute as where
from lfitx._audit.report import GoodOutcome, Report
from lfitx._audit.stored import earlier_report
from lfitx._core import cells
from lfitx._core.errors import InputError, gathered_warnings
from lfitx._core.parallel import side_by_side
from lfitx._core.records import load
from lfitx._core.source import source_of
from lfitx._population.counts import expanded
from lfitx._population.decider import decide, possible_outcomes
from lfitx._population.meanings import is_whole
from lfitx._population.plan import announce
from lfitx._population.population import open_population
from lfitx._population.settings import Settings
from lfitx._program import Program
from lfitx._stats.threads import one_thread

_FIT_COST = 2  # An attribute's models take about as long as that many programs or searches.
_MOST_CELLS_SIDE_BY_SIDE = 6_000_000  # One fit of a larger table needs over a gigabyte.


def open_inquiry(
    frame: Any,
    asked: Settings,
    model: Any = None,
    program: Program | None = None,
    since: Any = None,
) -> Inquiry:
    """Settle the population, and tell the user what the audit will use."""
    earlier = None if since is None else earlier_report(since)
    source = source_of(frame)
    if asked.count is not None:
        frame, asked = expanded(frame, asked)
    rows = cells.as_frame(frame)
    table, settings, decider, possible = rows, asked, None, None
    if model is not None or program is not None:
        table, settings, decider = decide(frame, asked, model, program)
        possible = possible_outcomes(decider, table[settings.target], asked.favorable)
    elif asked.target is None:
        raise InputError("Name the column of decisions as target, or give a model or a program.")
    with gathered_warnings() as remarks:
        population = open_population(table.reset_index(drop=True), settings, possible)
    columns = announce(population, remarks)
    cut = [x for x in (*settings.protected, *settings.by) if population.table[x].numeric]
    report = Report(
        target=population.target,
        source="program" if program is not None else "model" if decider else "column",
        favorable=load(GoodOutcome, population.favorable.to_dict()),
        rows=len(population.frame),
        rows_without_outcome=int((~population.known).sum()),
        left_out=population.table.ids,
        outcome_copies=population.doubted,
        cautions=population.cautions,
        notes=population.notes,
        whole_numbers=tuple(x for x in cut if is_whole(population.table[x])),
        run=replace(provenance(rows, asked, population), table=source),
        protected=tuple(population.groups),
        answers={},
    )
    return Inquiry(population, columns, report, decider, program, earlier)


def answer(inquiry: Inquiry, only: Collection[str] | None = None) -> Report:
    """Put every question, or only some, and draw the conclusions."""
    questions = [each for each in QUESTIONS if only is None or each.name in only]
    for question in questions:
        question.check(inquiry)
    with one_thread():
        _do_long_work(inquiry, {each.name for each in questions})
        for question in questions:
            for about, found in question.answer(inquiry):
                # Loading makes it just what a stored report would give back.
                inquiry.report = inquiry.report.with_answer(about, load(type(found), found))
        inquiry.report = concluded(with_few_hidden(inquiry, questions))
    return inquiry.report


def _do_long_work(inquiry: Inquiry, asked: Collection[str]) -> None:
    """Run the fits and the searches that are asked for, side by side if memory allows."""
    population = inquiry.population
    tested = population.groups if "direct" in asked else {}
    names = sorted(tested, key=lambda name: len(tested[name]))
    cells_held = len(population.frame) * len(population.covariates.columns)
    jobs = population.settings.n_jobs if cells_held <= _MOST_CELLS_SIDE_BY_SIDE else 1
    # More groups take longer, and leave more in memory. So they go first, or alone go last.
    fits = [partial(fit_of, inquiry, name) for name in (names if jobs == 1 else names[::-1])]
    # The search for bias rules waits for the fits, so the summary is left to run beside it.
    others = {"rules": measured_program, "where": where.answer, "summary": summary.answer}
    if inquiry.decider is not None:  # Only the caller's own thread may ask a user's model.
        del others["where"]
    rest = [partial(work, inquiry) for name, work in others.items() if name in asked]
    costs = [_FIT_COST] * len(fits) + [1] * len(rest)
    side_by_side("Fitting models and rules", [*fits, *rest], jobs, costs)
