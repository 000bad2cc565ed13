"""Write programs as facts for asp/states.lp, and search for a real row."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from lfitx._analysis.proofs.rows import InDoubt, Row, real_row
from lfitx._analysis.proofs.space import Space
from lfitx._core.attributes import UNSEEN, Attribute
from lfitx._core.checks import check_seconds
from lfitx._core.condition import Condition, row_text
from lfitx._core.errors import EngineError, InputError, LimitError, listing
from lfitx._core.hashes import JoinedHash
from lfitx._core.model import Model, ballot
from lfitx._core.progress import track
from lfitx._core.rule import Rule
from lfitx._engines import asp

SECONDS = 60.0

MOST_FACTS = 3_000_000
"""Grounding cannot be stopped, so a larger question is refused before it starts."""


class Clock:
    """The time left for one question, over all its targets."""

    def __init__(self, limit: object) -> None:
        self._limit = check_seconds(limit)
        self._start = time.monotonic()

    def left(self) -> float | None:
        """Give the seconds left, or raise if there are none."""
        if self._limit is None:
            return None
        seconds = self._start + self._limit - time.monotonic()
        if seconds <= 0:
            raise self.expired()
        return seconds

    def expired(self) -> LimitError:
        """Build the error for a search that was cut short."""
        return LimitError(
            f"The search passed its time limit of {self._limit:g} s. It found no such state, but "
            "has not proved that there is none. Raise time_limit (--time-limit)."
        )


class Instance:
    """The facts of a state space and of the rule bodies added so far. Equal bodies are shared."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.facts: list[asp.Fact] = [("linked", index) for index in space.linked]
        for index, variable in enumerate(space.variables):
            self.facts += [("value", index, value) for value in range(variable.size)]
        for index, codes in space.readings.values():
            self.facts += [("unusual", index, x) for x, code in enumerate(codes) if code == UNSEEN]
        self._conditions: dict[int, dict[Condition, int]] = {}
        self._tests: dict[object, int] = {}
        self._options: dict[tuple[int, ...], int] = {}
        self._bodies: dict[frozenset[int], int] = {}

    def ballot_facts(
        self, side: int, model: Model, target: Attribute, heads: Sequence[int] = ()
    ) -> list[asp.Fact]:
        """Give a program to asp/vote.lp as number ``side``. ``heads`` renumbers its codes."""
        vote, heads = ballot(model, target.name), heads or range(target.size)
        votes: Counter[tuple[int, int]] = Counter()
        for rule, code in vote.rules:
            if rule.vote:
                votes[heads[code], self.body(model, rule)] += rule.vote
        ranks = [("outcome", side, heads[code], rank) for rank, code in enumerate(vote.preference)]
        return [*ranks, *(("vote", side, *key, count) for key, count in sorted(votes.items()))]

    def body(self, model: Model, rule: Rule) -> int:
        """Add the body of a program's rule, and give its number."""
        known = self._conditions.setdefault(id(model.schema), {})
        for condition in rule.body:
            if condition not in known:
                attribute = model.schema.attribute(condition.attribute)
                known[condition] = self.test(attribute, attribute.accepted(condition))
        return self.body_of(map(known.__getitem__, rule.body))

    def body_of(self, numbers: Iterable[int]) -> int:
        """Add the body that needs these tests, and give its number."""
        tests = frozenset(numbers)
        if tests not in self._bodies:
            number = self._bodies[tests] = len(self._bodies)
            self.facts.append(("body", number))
            self.facts += [("needs", number, test) for test in sorted(tests)]
        return self._bodies[tests]

    def test(self, attribute: Attribute, codes: Sequence[int]) -> int:
        """Number a test. Conditions that accept the same values share one, across programs."""
        if isinstance(attribute, JoinedHash):
            return self._numbered([self._option(attribute, code) for code in codes], [])
        index, reading = self.space.readings[attribute]
        accepted = set(codes)
        return self.value_test(index, [code in accepted for code in reading])

    def value_test(self, variable: int, passes: Iterable[bool]) -> int:
        """Number the test that a variable has one of the flagged values."""
        return self._numbered([], [(variable, x) for x, flag in enumerate(passes) if flag])

    def _numbered(self, options: list[int], values: list[tuple[int, int]]) -> int:
        key = (*options, *values)
        if key not in self._tests:
            number = self._tests[key] = len(self._tests)
            self.facts += [("option", number, option) for option in options]
            self.facts += [("accepts", number, index, x) for index, x in values]
            check_fact_count(len(self.facts))
        return self._tests[key]

    def _option(self, joined: JoinedHash, code: int) -> int:
        pairs = zip(joined.parts, joined.states[code], strict=True)
        tests = tuple(self.test(part, [own]) for part, own in pairs)
        if tests not in self._options:
            number = self._options[tests] = len(self._options)
            self.facts += [("part", number, test) for test in tests]
        return self._options[tests]

    def search(
        self, questions: Sequence[str], facts: Sequence[asp.Fact], clock: Clock, *, copies: int = 1
    ) -> Row | None:
        """Give a row that answers the question, or None once it is proved that none does.

        Grounding repeats each of the question's facts ``copies`` times.
        """
        check_fact_count(len(self.facts) + copies * len(facts))
        rows: list[Row] = []
        doubts = 0

        def consider(answer: Any) -> bool:
            nonlocal doubts
            atoms = (atom.arguments for atom in answer.symbols(shown=True))
            try:
                row = real_row(self.space, {index.number: x.number for index, x in atoms})
            except InDoubt:
                doubts += 1
                return True
            if row is not None:
                rows.append(row)
            return row is None

        with track("Searching the state space"):
            solution = asp.solve(
                ["states", "vote", *questions],
                [*self.facts, *facts],
                arguments=["--models=0", "--project=project", "--heuristic=Domain"],
                timeout=clock.left(),
                on_model=consider,
            )
        if rows:
            return rows[0]
        if not solution.finished:
            raise clock.expired()
        if doubts:
            names = [self.space.variables[index].name for index in self.space.linked]
            raise InputError(
                f"This cannot be decided: {listing(names)} share columns, and the only candidate "
                "states lie on the very edge between their clusters. Learn with groups that do "
                "not overlap. To compare two programs, give both the same (discretizer=program)."
            )
        return None


def confirm(holds: bool, row: Row) -> None:
    """Refuse an answer of clingo's that the code which predicts does not bear out."""
    if not holds:
        raise EngineError(f"clingo gave a state that the rules do not bear out: {row_text(row)}.")


def check_fact_count(facts: int) -> None:
    """Refuse a question that is too large to ground."""
    if facts > MOST_FACTS:
        raise LimitError(
            f"The question needs more than the limit of {MOST_FACTS:,} facts. "
            "Learn a program with fewer rules or fewer outcomes."
        )
