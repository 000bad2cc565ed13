"""Learn a program from transitions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lfitx._core import cells
from lfitx._core.attributes import Categories
from lfitx._core.delays import lags_among
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.limits import check_categories
from lfitx._core.network import SUFFIX, variables
from lfitx._core.schema import Schema
from lfitx._core.states import find_states
from lfitx._core.table import Table
from lfitx._learn.compact import Compact
from lfitx._learn.learn import learner_for
from lfitx._program import Program
from lfitx.dynamics._noise import learn_noisy
from lfitx.dynamics._tables import side_by_side

_MOST_LEVELS = 10

_MOST_NOISE = 0.2
"""A vote that gets more of a variable's next values wrong points to a cause besides noise."""


def learn(
    table: pd.DataFrame,
    next_states: pd.DataFrame | None = None,
    *,
    algorithm: str = "pride",
    max_body: int | None = None,
    smallest: bool = False,
    engine: str = "auto",
    time_limit: float | str | None = "auto",
    rule_limit: int | str | None = "auto",
    partial: bool = False,
) -> Program:
    """Learn rules that give each variable's next value from the present state.

    Values are taken as they are, with no binning. A state may have several next states. A
    warning then says so, unless the transitions are those of an asynchronous system.

    Parameters
    ----------
    table : DataFrame
        A transition table, as :func:`transitions` makes. With ``next_states``, the states alone.
    next_states : DataFrame, optional
        The state after each row of ``table``, under the same column names.
    algorithm : {"pride", "gula", "compact"}
        Enough minimal rules to explain every transition, or all of them. "compact" is for
        synchronous transitions with measuring errors: it keeps the few rules that the data bears
        out, and their vote gives each next value.
    max_body, smallest, engine, time_limit, rule_limit, partial
        As in :func:`lfitx.learn`.

    Examples
    --------
    >>> print(*learn(pd.DataFrame({"p": [0, 1], "p_next": [1, 0]})).rules, sep="; ")
    p_next = 0 if p = 1; p_next = 1 if p = 0
    """
    learner = learner_for(
        algorithm,
        max_body=max_body,
        smallest=smallest,
        engine=engine,
        time_limit=time_limit,
        rule_limit=rule_limit,
        partial=partial,
    )
    frame = cells.as_frame(table)
    if next_states is not None:
        frame = side_by_side(frame, cells.as_frame(next_states))
    if len(frame) == 0:
        raise InputError("The table has no transitions.")
    features, targets = _roles(list(frame.columns))
    steps = Table.of(frame, features=features, targets=targets)
    schema = _schema(frame, features, targets)
    if isinstance(learner, Compact):
        program = learn_noisy(learner, steps, schema)
        _warn_of_poor_fit(program)
    else:
        program = learner.learn(steps, schema)
        _warn_of_contradictions(program, steps)
    return program


def _warn_of_contradictions(program: Program, steps: Table) -> None:
    torn = [each for each in program.summaries if each.conflicting_rows]
    if not torn or _is_asynchronous(program, steps):
        return
    worst = max(torn, key=lambda each: each.conflicting_rows)
    warn(
        "Some transitions contradict each other: one state is followed by different values of "
        f"{listing(each.name.removesuffix(SUFFIX) for each in torn)}. That concerns "
        f"{worst.conflicting_rows:,} of {worst.rows:,} transitions for "
        f"{worst.name.removesuffix(SUFFIX)!r}. The rules allow every value that was seen, which "
        "is right only if the system is random. If noise is the cause, learn with "
        f"algorithm='compact'. {_delay_advice(program)}"
    )


def _is_asynchronous(program: Program, steps: Table) -> bool:
    """Tell whether variables change one at a time, and a state that can change always does."""
    changes = np.zeros(len(steps.frame), dtype=np.intp)
    for feature, target in variables(program):
        changes += feature.codes_in(steps) != replace(feature, name=target.name).codes_in(steps)
    states = find_states(program.schema.encode(steps)).of_row
    wavers = np.isin(states[changes == 0], states[changes > 0]).any()
    return len(program.targets) > 1 and changes.max() == 1 and not wavers


def _warn_of_poor_fit(program: Program) -> None:
    fits = program.origin.fidelity or {}
    if poor := [name for name, fit in fits.items() if 1 - fit.training > _MOST_NOISE]:
        warn(
            f"Over {_MOST_NOISE:.0%} of the transitions contradict the rules for "
            f"{listing(name.removesuffix(SUFFIX) for name in poor)}. Heavy noise or a variable "
            f"that was not measured may be why. {_delay_advice(program)}"
        )


def _delay_advice(program: Program) -> str:
    lags = lags_among(program.features, program.targets).values()
    delay = 1 + max((lag for _, lag in lags), default=0)
    return f"If an effect comes with a delay, try transitions(..., delay={delay + 1})."


def _roles(names: list[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    present = set(names)
    targets = tuple(name + SUFFIX for name in names if name + SUFFIX in present)
    if not targets:
        raise InputError(
            f"A transition table has a column 'x{SUFFIX}' for each variable 'x', but the columns "
            f"are {listing(names)}. For a time series, call transitions() first."
        )
    both = [name for name in targets if name + SUFFIX in present]
    if both:
        raise InputError(f"{listing(both)} is both a variable and a next value. Rename it.")
    features = tuple(name for name in names if name not in targets)
    orphans = [name for name in features if name.endswith(SUFFIX) and name + SUFFIX not in present]
    if orphans:
        raise InputError(
            f"{listing(orphans)} is named as a next value, but there is no column for its present "
            "value. Add that column, or rename this one."
        )
    return features, targets


def _schema(frame: pd.DataFrame, features: tuple[str, ...], targets: tuple[str, ...]) -> Schema:
    """A variable's domain holds its values at all times. Its heads are the values it moved to."""
    lags = lags_among(features, targets)
    domains: dict[str, Categories] = {}
    heads = []
    for name in (name for name in features if name not in lags):
        earlier = [other for other, (variable, _) in lags.items() if variable == name]
        later = [name + SUFFIX] * (name + SUFFIX in targets)
        joined = pd.concat([frame[side] for side in (name, *earlier, *later)], ignore_index=True)
        codes, values = cells.categories(joined.rename(name))
        ordered = isinstance(joined.dtype, pd.CategoricalDtype) and bool(joined.dtype.ordered)
        domains |= {side: Categories(side, values, ordered) for side in (name, *earlier)}
        if later:
            reached = sorted(set(codes[-len(frame) :].tolist()))
            heads.append(Categories(later[0], tuple(values[code] for code in reached), ordered))
    bodies = [domains[name] for name in features if name not in lags]
    check_categories({one.name: one.size for one in bodies})
    if gapped := [body.name for body in bodies if None in body.values]:
        warn(f"{listing(gapped)} has empty cells. (missing) counts as one more of its values.")
    measured = [
        body.name
        for body in bodies
        if body.size > _MOST_LEVELS and any(isinstance(value, float) for value in body.values)
    ]
    if measured:
        warn(
            f"{listing(measured)} looks like a measurement, and each distinct number counts as a "
            "level of its own. Cut it into a few levels first, as with pandas.cut."
        )
    return Schema(tuple(domains[name] for name in features), tuple(heads))
