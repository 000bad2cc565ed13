"""Learn a compact program: a few rules whose votes are fitted together."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from lfitx._core.cells import Codes
from lfitx._core.condition import Condition
from lfitx._core.errors import InputError, LimitError, listing, warn
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, ballot
from lfitx._core.origin import Fidelity, Origin
from lfitx._core.outcomes import wanted_codes
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._core.vote import ODDS_PER_VOTE
from lfitx._core.weights import share
from lfitx._discretize import fit_schema
from lfitx._engines.choice import choose_engine
from lfitx._engines.compact import compact
from lfitx._engines.problem import Problem, encode_problem
from lfitx._learn.compact_task import Encoded, encode_task
from lfitx._learn.fine_cuts import fine_bins
from lfitx._learn.learner import Learner
from lfitx._learn.monotone import barred_conditions, check_monotone, directions
from lfitx._learn.weighing import Learned, build_program
from lfitx._program import Program

DEFAULT_RULES = 20
DEFAULT_BODY = 4

_OUTVOTED = "Its probabilities still rank the rows, and with_cutoff can act on a lower one."
_ONLY_NOISE = (
    "No rule stands out from the noise. If the table is small and has no noise, use an exact "
    "algorithm."
)


class Boosted(NamedTuple):
    """One target's rows, and the vote of each rule by its head's code and its body."""

    problem: Problem
    outcomes: Codes
    votes: Mapping[tuple[int, frozenset[Condition]], int]


class Compact(Learner):
    """Finds at most ``max_rules`` rules in all, shared equally among the targets."""

    algorithm = "compact"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, reason in (
            ("conflicts", "which always follows the weight of the evidence"),
            ("heads", "whose rules for each outcome vote against the others"),
            ("rule_limit", "whose size is set by max_rules"),
            ("partial", "whose votes are fitted once all its rules are found"),
        ):
            if getattr(self, name) not in (None, getattr(Learner, name)):
                raise InputError(f"{name} does not apply to a compact program, {reason}.")
        if self.monotone is not None:
            check_monotone(self.monotone)

    def schema(self, table: Table, discretizer: Any, bins: Any, supervisor: object) -> Schema:
        """Cut numbers finely, since the rules choose their own thresholds."""
        if not isinstance(discretizer, Model):
            bins = self._fine_bins(table, discretizer, bins, supervisor)
        schema = super().schema(table, discretizer, bins, supervisor)
        for target in schema.targets:
            if len(table[target.name].values) > 1 and not np.ptp(target.codes_in(table)):
                raise InputError(
                    f"Every row has the same {target.name!r} once it is cut into bins. "
                    "Learning needs two outcomes."
                )
        return schema

    def _fine_bins(self, table: Table, discretizer: Any, bins: Any, supervisor: object) -> Any:
        guide = table.targets[0] if len(table.targets) == 1 else str(supervisor)
        classes = None
        if guide in table.targets:
            alone = replace(table, features=(), targets=(guide,))
            options = {"discretizer": discretizer, "bins": bins, "random_state": self.random_state}
            classes = fit_schema(alone, **options).target().codes_in(table)
        return fine_bins(table, discretizer, bins, classes)

    def learn(self, table: Table, schema: Schema) -> Program:
        most = self.max_rules or DEFAULT_RULES
        if most < len(table.targets):
            raise InputError(
                f"max_rules counts the rules of all {len(table.targets)} targets. Raise it."
            )
        engine = self.chosen_engine()
        deadline = None if self.seconds is None else time.monotonic() + self.seconds
        matcher, good = Matcher(schema, schema.encode(table)), self._favored(schema)
        outcomes = {target.name: target.codes_in(table) for target in schema.targets}
        varied = sorted(name for name, codes in outcomes.items() if np.ptp(codes))
        shared = most - (len(outcomes) - len(varied))
        parts = []
        for name, codes in outcomes.items():
            problem = encode_problem(schema.features, matcher.states, codes, table.weights.units)
            if name not in varied:
                parts.append(Boosted(problem, codes, {(int(codes[0]), frozenset()): 1}))
                continue
            room = len(range(varied.index(name), shared, len(varied)))
            encoded = self.encode(table, matcher, problem, codes, room)
            encoded.check_size()
            barred = [self.barred(schema, encoded, code in good) for code in encoded.codes]
            try:
                found = compact(encoded.task._replace(barred=barred), engine, deadline)
            except TimeoutError:
                raise LimitError(
                    f"The compact algorithm passed its time limit of {self.seconds:g} seconds. "
                    "Raise time_limit, or lower max_rules."
                ) from None
            votes = {
                (encoded.codes[head], encoded.body(schema.features, body)): vote
                for head, vote, body in found
            }
            parts.append(Boosted(problem, codes, votes))
        return self.program(table, matcher, parts, engine)

    def chosen_engine(self) -> str:
        """Resolve the ``engine`` option."""
        return choose_engine(self.engine, "the compact algorithm")

    def encode(
        self, table: Table, matcher: Matcher, problem: Problem, classes: Codes, room: int
    ) -> Encoded:
        """Give the task of telling each row's class with at most ``room`` rules."""
        limits = (room, self.max_body or DEFAULT_BODY, self.min_support)
        return encode_task(matcher.schema.features, problem, matcher.states, classes, table, limits)

    def barred(self, schema: Schema, encoded: Encoded, favorable: bool) -> list[int]:
        """List the conditions that ``monotone`` denies to the rules of an outcome."""
        ways = directions(schema.features, self.monotone or {})
        return barred_conditions(schema.features, encoded.tests, ways, favorable)

    def program(
        self, table: Table, matcher: Matcher, parts: Sequence[Boosted], engine: str
    ) -> Program:
        """Weigh each target's rules, and measure how often their vote is right."""
        schema = matcher.schema
        origin = Origin(
            "compact",
            credit=self.credit,
            max_rules=self.max_rules or DEFAULT_RULES,
            max_body=self.max_body or DEFAULT_BODY,
            min_support=self.min_support,
            monotone=directions(schema.features, self.monotone or {}) or None,
        )
        learned = [Learned.of(list(p.votes), p.problem, matcher, p.outcomes) for p in parts]
        program = build_program(schema, learned, table.weights, "approximate", engine, origin)
        votes = {
            (target.condition(code), body): vote
            for target, part in zip(schema.targets, parts, strict=True)
            for (code, body), vote in part.votes.items()
        }
        voting = tuple(replace(r, vote=votes[r.head, frozenset(r.body)]) for r in program.rules)
        return _measured(replace(program, rules=voting), table, matcher, parts)

    def _favored(self, schema: Schema) -> set[int]:
        if self.favorable is None and not self.monotone:
            return set()
        if len(schema.targets) > 1:
            raise InputError("monotone and favorable need a single target.")
        (target,) = schema.targets
        if self.favorable is None:
            raise InputError(
                "monotone needs to know the good outcome. Name it with favorable= (--favorable): "
                f"{target.name!r} holds {listing(target.labels)}."
            )
        return wanted_codes(target, self.favorable)


def _measured(
    program: Program, table: Table, matcher: Matcher, parts: Sequence[Boosted]
) -> Program:
    fidelity, odds = {}, dict.fromkeys(program.targets, ODDS_PER_VOTE)
    for name, part in zip(program.targets, parts, strict=True):
        vote = ballot(program, name)
        predicted = vote.elect(matcher)
        fidelity[name] = Fidelity(share(predicted == part.outcomes, table.weights.units))
        if np.ptp(part.outcomes) and not np.ptp(predicted):
            label = program.schema.target(name).labels[predicted[0]]
            cause = _OUTVOTED if any(rule.body for rule, _ in vote.rules) else _ONLY_NOISE
            warn(
                f"The compact program predicts {name} = {label!r} for every training row, so its "
                f"fidelity is only that outcome's share. {cause}"
            )
    return replace(program, origin=replace(program.origin, fidelity=fidelity, odds_per_vote=odds))
