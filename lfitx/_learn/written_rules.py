"""Make a program of written rules: weighed on a table, or with one vote each."""

from collections.abc import Sequence
from dataclasses import replace

from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.condition import Condition
from lfitx._core.matcher import Matcher
from lfitx._core.model import Kind, TargetSummary
from lfitx._core.origin import Origin
from lfitx._core.rule import Rule
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._engines.problem import encode_problem
from lfitx._learn.weighing import Learned, build_program
from lfitx._program import Program
from lfitx._written.schema import Clause

_WRITTEN = Origin("written")
_BEST_FIRST: tuple[Kind, ...] = ("exact", "majority", "partial", "approximate")


def weighed(
    schema: Schema, clauses: Sequence[Clause], table: Table, earlier: Program | None
) -> Program:
    """Weigh the rules, and give them the kind that they earn on the table.

    An export keeps its conventions, and one that was marked partial or approximate stays so.
    """
    before = _WRITTEN if earlier is None else earlier.origin
    origin = replace(_WRITTEN, conflicts=before.conflicts or "all", credit=before.credit or "all")
    majority = origin.conflicts == "majority"
    matcher = Matcher(schema, schema.encode(table))
    stated = {head for head, _ in clauses}
    learned = []
    for target in schema.targets:
        outcomes = target.codes_in(table)
        problem = encode_problem(
            schema.features,
            matcher.states,
            outcomes,
            table.weights.units,
            majority=majority,
            size=target.size,
        )
        rules = [(target.accepted(h)[0], body) for h, body in clauses if h.attribute == target.name]
        part = Learned.of(rules, problem, matcher, outcomes)
        learned.append(replace(part, omitted=_omitted(target, stated, earlier)))
    best: Kind = "majority" if majority else "exact"
    program = build_program(schema, learned, table.weights, best, "python", origin)
    # Only a learned program's kind never spoke for the outcomes that were left out.
    owed = tuple(s if _was_learned(earlier) else replace(s, omitted=()) for s in program.summaries)
    found = replace(program, summaries=owed).verify(table.frame, weight=table.weights.units)
    kind = best if found.ok else "partial" if found.correct and found.minimal else "approximate"
    return replace(program, kind=max(kind, (earlier or program).kind, key=_BEST_FIRST.index))


def with_votes_of(compact: Program, program: Program) -> Program:
    """Give back to a compact program's rules the votes that were fitted for them."""
    votes = {(rule.head, frozenset(rule.body)): rule.vote for rule in compact.rules}
    rules = tuple(replace(r, vote=votes[r.head, frozenset(r.body)]) for r in program.rules)
    origin = replace(compact.origin, conflicts=program.origin.conflicts, fidelity=None)
    return replace(program, rules=rules, origin=origin)


def unweighed(schema: Schema, clauses: Sequence[Clause], earlier: Program | None) -> Program:
    """Give each rule one vote. With no rows to check them on, the rules promise nothing."""
    stated = {head for head, _ in clauses}
    schema = replace(schema, targets=tuple(_open(t, stated, earlier) for t in schema.targets))
    places = {target.name: place for place, target in enumerate(schema.targets)}
    ordered = sorted(
        clauses,
        key=lambda c: (places[c[0].attribute], schema.attribute(c[0].attribute).accepted(c[0])),
    )
    summaries = []
    for target in schema.targets:
        known = _earlier_summary(target, earlier)
        totals = (0.0,) * target.size if known is None else known.totals
        summaries.append(
            TargetSummary(target.name, 0, 0, totals, _omitted(target, stated, earlier))
        )
    rules = tuple(Rule(head, body, vote=1) for head, body in ordered)
    return Program(schema, rules, "approximate", tuple(summaries), _WRITTEN)


def _open(target: Attribute, stated: set[Condition], earlier: Program | None) -> Attribute:
    """Where nothing says what a row that matches no rule should get, it gets the missing value."""
    if _earlier_summary(target, earlier) or _omitted(target, stated, earlier):
        return target
    if isinstance(target, Categories) and None not in target.values:
        return replace(target, values=(*target.values, None))
    return replace(target, missing=True) if isinstance(target, Intervals) else target


def _was_learned(earlier: Program | None) -> bool:
    return earlier is not None and earlier.origin.algorithm != _WRITTEN.algorithm


def _earlier_summary(target: Attribute, earlier: Program | None) -> TargetSummary | None:
    if earlier is None or target not in earlier.schema.targets:
        return None
    return earlier.summaries[earlier.targets.index(target.name)]


def _omitted(target: Attribute, stated: set[Condition], earlier: Program | None) -> tuple[int, ...]:
    """The outcomes that nobody wrote a rule for are the ones meant by "otherwise"."""
    codes: Sequence[int] = range(target.size)
    if _was_learned(earlier) and (summary := _earlier_summary(target, earlier)):
        codes = summary.omitted
    return tuple(code for code in codes if target.condition(code) not in stated)
