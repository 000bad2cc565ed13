"""Learn from transitions that hold measuring errors, keeping the rules that the data bears out."""

import math
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from lfitx._core.condition import Condition
from lfitx._core.errors import LimitError
from lfitx._core.matcher import Matcher
from lfitx._core.rule import Rule
from lfitx._core.schema import Schema
from lfitx._core.table import Table
from lfitx._core.vote import Ballot
from lfitx._engines.compact import compact
from lfitx._engines.problem import encode_problem
from lfitx._learn.compact import DEFAULT_RULES, Boosted, Compact
from lfitx._learn.exact import Pride
from lfitx._program import Program
from lfitx.dynamics._regulators import regulators

_Votes = dict[tuple[int, frozenset[Condition]], int]
_ODDS = 1.21


def learn_noisy(learner: Compact, table: Table, schema: Schema) -> Program:
    """Choose each variable's regulators, and then the voting rules over them."""
    engine = learner.chosen_engine()
    deadline = None if learner.seconds is None else time.monotonic() + learner.seconds
    by_name = sorted(schema.features, key=lambda feature: feature.name)
    columns = [feature.encode(table.frame) for feature in by_name]
    matcher = Matcher(schema, schema.encode(table))
    parts = []
    for target in schema.targets:
        outcomes = target.codes_in(table)
        sources = tuple(by_name[index] for index in regulators(columns, outcomes))
        variable = _Variable(learner, table, Schema(sources, (target,)))
        try:
            votes = min(filter(None, variable.candidates(engine, deadline)), key=variable.length)
        except TimeoutError:
            raise LimitError(
                f"The compact algorithm passed its time limit of {learner.seconds:g} seconds."
            ) from None
        problem = encode_problem(schema.features, matcher.states, outcomes, table.weights.units)
        parts.append(Boosted(problem, outcomes, votes))
    bodies = [body for part in parts for _, body in part.votes]
    sized = replace(learner, max_rules=len(bodies), max_body=max(1, *map(len, bodies)))
    return sized.program(table, matcher, parts, engine)


class _Variable:
    """One target, with its regulators as the only features."""

    def __init__(self, learner: Compact, table: Table, schema: Schema) -> None:
        self._learner = replace(learner, max_body=learner.max_body or max(len(schema.features), 1))
        self._table, self._schema, self._target = table, schema, schema.targets[0]
        self._matcher = Matcher(schema, schema.encode(table))
        self._outcomes = self._target.encode(table.frame)
        self._totals = np.bincount(self._outcomes, minlength=self._target.size)

    def candidates(self, engine: str, deadline: float | None) -> Iterator[_Votes]:
        """Give programs of more and more rules, until one is as right as any can be."""
        states, units = self._matcher.states, self._table.weights.units
        code = int(self._totals.argmax())
        yield {(code, frozenset()): _vote(self._totals[code] / len(units), len(units))}
        if not self._schema.features:
            return
        counts = np.zeros((len(states), self._target.size), dtype=np.int64)
        np.add.at(counts, (states.of_row, self._outcomes), 1)
        fewest = len(units) - counts.max(axis=1).sum()
        problem = encode_problem(self._schema.features, states, self._outcomes, units)
        for room in range(2, DEFAULT_RULES + 1):
            encoded = self._learner.encode(
                self._table, self._matcher, problem, self._outcomes, room
            )
            votes = {
                (encoded.codes[head], encoded.body(self._schema.features, body)): vote
                for head, vote, body in compact(encoded.task, engine, deadline)
            }
            yield votes
            if self._errors(votes) == fewest:
                return
            if len(votes) < room - self._target.size:
                break
        # Boosting grows a rule by one condition at a time, and so misses a parity of three.
        # The rules for each cell's commonest value do not.
        exact = Pride(conflicts="majority", engine=engine).learn(self._table, self._schema)
        code_of = self._target.head_codes()
        yield {
            (code_of[r.head], frozenset(r.body)): _vote(r.confidence, r.support / r.confidence)
            for r in exact.rules
            if r.confidence and len(r.body) <= (self._learner.max_body or 0)
        }

    def length(self, votes: _Votes) -> float:
        """Give the length of a message, in nats, that states the rules and then their errors."""
        rows, errors = len(self._outcomes), self._errors(votes)
        where = -xlogy(errors, errors / rows) - xlogy(rows - errors, 1 - errors / rows)
        words = sum(len(body) + 1 for _, body in votes)
        choices = 1 + sum(feature.size for feature in self._schema.features)
        return where + xlogy(errors, max(self._target.size - 1, 1)) + words * math.log(choices + 1)

    def _errors(self, votes: _Votes) -> int:
        rules = (
            Rule(self._target.condition(code), tuple(body), vote=vote)
            for (code, body), vote in votes.items()
        )
        ballot = Ballot(self._target, rules, np.argsort(-self._totals, kind="stable").tolist())
        return int((ballot.elect(self._matcher) != self._outcomes).sum())


def _vote(share: float, rows: float) -> int:
    """Give the vote that states the odds of a rule that is right in this share of its rows."""
    odds = (share * rows + 1) / ((1 - share) * rows + 1)
    return max(round(math.log(odds, _ODDS)), 1)
