"""The three checks: correct, complete and minimal."""

import logging
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from operator import and_
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lfitx._analysis.verify.columns import Flags, read_column
from lfitx._analysis.verify.result import Check, Failure, Verification
from lfitx._analysis.verify.states import Cases, RawStates, find_cases, lowest
from lfitx._analysis.verify.weights import heaviest, row_weights
from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.cells import Floats
from lfitx._core.condition import Condition
from lfitx._core.errors import InputError, warn
from lfitx._core.model import Model, caveat, describe
from lfitx._core.progress import track
from lfitx._core.rule import Rule

_log = logging.getLogger(__name__)


class _Fault(NamedTuple):
    check: Check
    head: Condition
    position: int | None
    rule: Rule | None = None
    condition: Condition | None = None


def verify(model: Model, frame: pd.DataFrame, *, weight: Any = None) -> Verification:
    """Check that a program is correct, complete and minimal for a table.

    Parameters
    ----------
    frame : DataFrame
        Raw rows, with the targets.
    weight : name or array-like, optional
        Row weights. Rows of weight zero are absent, and a majority program is judged against
        the heaviest outcomes of each state.
    """
    frame = model.schema.rows(frame)
    model.schema.require(frame, (*model.schema.columns, *model.targets), "the check needs")
    if len(frame) == 0:
        raise InputError("The table has no rows, so there is nothing to check against.")
    majority = "majority" in (model.kind, model.origin.conflicts)
    if majority and weight is None and any(math.fsum(s.totals) != s.rows for s in model.summaries):
        raise InputError(
            "This program explains the heaviest outcome of each state, and was learned with row "
            "weights. Give them with weight= (--weight)."
        )
    weights = row_weights(frame, weight)
    if not weights.all():
        frame, weights = frame[weights > 0], weights[weights > 0]

    states = RawStates(model.schema.features, frame)
    _warn_of_unseen(states)
    failures: list[Failure] = []
    exceptions = np.zeros(len(frame), dtype=bool)
    for target, summary in zip(model.schema.targets, model.summaries, strict=True):
        rules = [rule for rule in model.rules if rule.head.attribute == target.name]
        cases = find_cases(states, read_column(target, frame))
        excused = {target.condition(code) for code in summary.omitted}
        covered: dict[Condition, int] = defaultdict(int)
        for rule in rules:
            covered[rule.head] |= reduce(and_, map(states.meeting, rule.body), states.all)
        exceptions |= _exceptions(covered, states, cases)
        faults = _faults(rules, covered, states, cases, excused, weights if majority else None)
        failures += _failures(model, target, frame, list(faults))
    trained = model.summaries[0].rows
    if failures and trained not in (0, len(frame)):
        _log.info(
            f"The program was learned from {trained:,} rows, and this table has {len(frame):,}. "
            "Its promises are about the table and the weights that it was learned from."
        )
    counts = len(model.rules), len(frame), len(states)
    return Verification(model.kind, *counts, tuple(failures), caveat(model), int(exceptions.sum()))


def _warn_of_unseen(states: RawStates) -> None:
    counts = {name: int((~column.known).sum()) for name, column in states.columns.items()}
    reports = [f"{count:,} in {name!r}" for name, count in counts.items() if count]
    if reports:
        warn(f"Values that training never saw meet no condition: {', '.join(reports)}.")


def _exceptions(covered: Mapping[Condition, int], states: RawStates, cases: Cases) -> Flags:
    """Flag the rows that a rule for another of their state's outcomes matches."""
    stated = np.zeros(len(cases.rows), dtype=bool)
    for head, own in cases.by_head.items():
        stated[own] = states.flags(covered[head])[cases.states[own]]
    return (np.bincount(cases.states, stated)[cases.states] > stated)[cases.of_row]


def _faults(
    rules: Sequence[Rule],
    covered: Mapping[Condition, int],
    states: RawStates,
    cases: Cases,
    excused: set[Condition],
    weights: Floats | None,
) -> Iterator[_Fault]:
    """Check one target. ``excused`` heads are owed no rules, and ``weights`` ask for a majority."""
    explained = np.zeros(len(cases.rows), dtype=bool)
    for head, own in cases.by_head.items():
        explained[own] = head in excused or states.flags(covered[head])[cases.states[own]]
    positive = np.ones_like(explained) if weights is None else _leaders(weights, cases, explained)

    # A state is shown by its first row with a positive outcome, so never by one that was outvoted.
    shown = cases.rows[positive][np.unique(cases.states[positive], return_index=True)[1]]
    negatives = {
        head: states.all ^ states.set_of(cases.states[own[positive[own]]])
        for head, own in cases.by_head.items()
    }
    with track("Checking rules", len(rules)) as advance:
        for rule in rules:
            for condition, evidence in _flaws(rule, states, negatives.get(rule.head, states.all)):
                position = int(shown[lowest(evidence)]) if evidence else None
                check: Check = "correct" if condition is None else "minimal"
                yield _Fault(check, rule.head, position, rule, condition)
            advance(1)
    for head, own in cases.by_head.items():
        for position in cases.rows[own[positive[own] & ~explained[own]]].tolist():
            yield _Fault("complete", head, position)


def _leaders(weights: Floats, cases: Cases, explained: Flags) -> Flags:
    """Mark the heaviest cases. Where rounding decides, any of them that the program chose do."""
    leading, doubtful = heaviest(weights, cases.of_row, cases.states)
    chosen = (np.bincount(cases.states, doubtful & explained) > 0)[cases.states]
    return leading & (explained | ~chosen)


def _flaws(rule: Rule, states: RawStates, negatives: int) -> Iterator[tuple[Condition | None, int]]:
    """Give None if the rule is wrong, or each needless condition, with the states that show it."""
    masks = [states.meeting(condition) for condition in rule.body]
    before = list(accumulate(masks, and_, initial=negatives))
    if before[-1]:
        yield None, before[-1]
        return
    after = list(accumulate(reversed(masks[1:]), and_, initial=states.all))[::-1]
    for place, condition in enumerate(rule.body):
        if not before[place] & after[place]:
            wider = reduce(and_, masks[:place], after[place])
            yield condition, wider & ~masks[place] or wider


def _failures(
    model: Model, target: Attribute, frame: pd.DataFrame, faults: Sequence[_Fault]
) -> Iterator[Failure]:
    names = [*model.schema.columns, target.name]
    rows = frame[names].iloc[[fault.position for fault in faults if fault.position is not None]]
    lines = rows.itertuples(name=None)
    for fault in faults:
        label, values = None, {}
        if fault.position is not None:
            label, *raw = next(lines)
            values = dict(zip(names, map(cells.plain, raw), strict=True))
        message = _message(model, fault)
        yield Failure(fault.check, fault.head, fault.rule, fault.condition, label, values, message)


def _message(model: Model, fault: _Fault) -> str:
    if fault.rule is None:
        return f"No rule for {fault.head} matches a row that has it."
    rule = f'"{describe(model, fault.rule)}"'
    if fault.condition is None:
        return f"{rule} matches a state with another outcome."
    test = model.schema.attribute(fault.condition.attribute).describe(fault.condition)
    return f'{rule} is correct without "{test}".'
