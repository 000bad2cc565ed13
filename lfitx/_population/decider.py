"""Audit the decisions of a model or a program in place of a column."""

import logging
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Value
from lfitx._core.checks import names_of, spare_name
from lfitx._core.decisions import decisions
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.model import predicted_codes
from lfitx._core.table import Column
from lfitx._population.meanings import as_values
from lfitx._population.outcome import find_favorable
from lfitx._population.settings import Settings
from lfitx._program import Program

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Decider:
    """A model or a program, with the table as it came, so that it can be asked again.

    ``head`` is a program's audited target. ``unread`` names columns that an estimator is not given.
    """

    model: Any
    rows: Any
    head: Attribute | None = None
    unread: tuple[str, ...] = ()

    def ask(self, rows: Any) -> pd.Series:
        """Give a decision for each row. A program's bin stands as a number inside it."""
        if self.head is None:
            answer = decisions(self.model, rows, self.unread)
            # Numbered classes are still classes, however many there are.
            return answer.astype("category") if hasattr(self.model, "classes_") else answer
        rows = cells.as_frame(rows)
        states = self.model.schema.encode(rows)
        codes = predicted_codes(self.model, self.head.name, states)
        values = pd.Series(self.outcomes, dtype=object).infer_objects()
        return values.take(codes).set_axis(rows.index)

    @property
    def outcomes(self) -> tuple[Value, ...]:
        """The decisions that it is known to be able to give."""
        if isinstance(self.head, Intervals):
            beyond = float(np.nextafter(max(self.head.cuts, default=0.0), np.inf))
            return (*self.head.cuts, beyond, *[None] * self.head.missing)
        if self.head is not None:
            return self.head.labels
        return tuple(map(cells.plain, getattr(self.model, "classes_", ())))


def decide(
    rows: Any, settings: Settings, model: Any, program: Any
) -> tuple[pd.DataFrame, Settings, Decider]:
    """Add the decisions to the table as its target. A column named as target is the truth."""
    frame = cells.as_frame(rows)
    if len(frame) == 0:
        raise InputError("The table has no rows.")
    if model is not None and program is not None:
        raise InputError("Give model= or program=, not both.")
    _check_defined_features(model if program is None else program, frame)
    truth = settings.truth
    if settings.target in frame.columns and truth is None:
        truth = settings.target
        _log.info("The decisions are audited, and column %r serves as the truth.", truth)
    aside = [name for name in names_of(settings.target) if name in frame.columns]
    if program is None:
        others = (name for x in ("baseline", "weight", "person") for name in settings.columns(x))
        roles = (*aside, *names_of(truth), *others)
        decider = Decider(model, rows, unread=roles)
        name = spare_name("decision" if aside else settings.target or "decision", frame.columns)
    else:
        head = _program_head(program, settings)
        decider, name = Decider(program, rows, head), head.name
        if settings.target not in (None, name):
            cells.column(frame, str(settings.target))
        aside += [other for other in program.targets if other in frame.columns]
    if name in settings.protected:
        raise InputError(f"Column {name!r} cannot be both the target and protected.")
    decided = decider.ask(rows)
    if not decided.notna().any():
        raise InputError("The model gave no decision: every answer is missing.")

    if name in frame.columns:
        recorded = spare_name(f"{name} (recorded)", frame.columns)
        frame = frame.rename(columns={name: recorded})
        aside = [recorded if other == name else other for other in aside]
        truth = recorded if truth == name else truth
    ignore = (*(other for other in settings.ignore if other != name), *aside)
    favorable = settings.favorable
    if isinstance(decider.head, Intervals):
        favorable = _on_a_cut(decider.head, decided.rename(name), favorable)
    settings = replace(settings, target=name, truth=truth, ignore=ignore, favorable=favorable)
    return frame.assign(**{name: decided}), settings, decider


def possible_outcomes(decider: Decider, decided: pd.Series, favorable: Any) -> tuple[Value, ...]:
    """List the values that ``favorable`` may name."""
    given = cells.categories(decided)[1]
    if len(given) > 1:
        return decider.outcomes
    warn(f"Every row gets the same decision, {given[0]!r}, so there is nothing to compare.")
    asked = as_values(favorable)
    unseen = [x for x, code in zip(asked, cells.locate(asked, given), strict=True) if code is None]
    return decider.outcomes or tuple(unseen)


def _check_defined_features(program: Any, frame: pd.DataFrame) -> None:
    """As a column, such a feature would stand still when the flip test changes what it reads."""
    background = program.schema.background if isinstance(program, Program) else None
    if background is None:
        return
    if given := background.defines(program.schema.spelled(frame).columns):
        raise InputError(
            f"The table holds {listing(given)}, which the program's background knowledge computes. "
            "An audit must compute that anew for changed rows. Drop it from the table, and name "
            "the file with background= (--background)."
        )


def _program_head(program: Any, settings: Settings) -> Attribute:
    if not isinstance(program, Program):
        raise InputError(
            f"program must be a Program, got {type(program).__name__}. lfitx.load(path) opens "
            "one, and model= takes an estimator or a function."
        )
    if settings.baseline is not None:
        raise InputError(
            "A baseline is compared with rules that the audit learns itself, so it does not go "
            "with a given program. Pass that as model=, or use lfitx.stats.absolute_increment."
        )
    if settings.credit != "all":
        raise InputError("A given program keeps the credit that it was learned with.")
    return program.schema.target(settings.target if len(program.targets) > 1 else None)


def _on_a_cut(head: Intervals, decided: pd.Series, wanted: Any) -> str:
    """Read ``favorable`` for a program that predicts bins, which no threshold can split."""
    if wanted is None and head.cuts:
        return f">{min(float(decided.quantile(0.5, interpolation='lower')), head.cuts[-1])!r}"
    scores = pd.Series(np.arange(100) + 0.5, name=head.name)
    found = find_favorable(Column.of(scores), wanted, np.ones(len(scores), dtype=np.int64))
    if found.op not in (">", "<=") or found.threshold not in head.cuts:
        raise InputError(
            f"The program predicts bins of {head.name!r}, so favorable must be '>CUT' or '<=CUT' "
            f"with one of its cuts: {listing(head.cuts)}."
        )
    return f"{found.op}{found.threshold!r}"
