"""Learn an exact program with PRIDE or GULA, within the user's restrictions and limits."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from lfitx._core import cells
from lfitx._core.bitsets import intersection
from lfitx._core.errors import InputError, LimitError, listing, warn
from lfitx._core.model import Kind
from lfitx._core.origin import Origin
from lfitx._core.progress import track
from lfitx._core.schema import Schema
from lfitx._core.states import find_states
from lfitx._core.table import Table
from lfitx._engines import induction
from lfitx._engines.budget import Budget
from lfitx._engines.choice import choose_engine
from lfitx._engines.gula import Bounds, gula
from lfitx._engines.induction import Bodies
from lfitx._engines.problem import Body, Problem, encode_problem
from lfitx._engines.smallest import smallest
from lfitx._learn.learner import Learner
from lfitx._learn.weighing import Learned, build_program
from lfitx._program import Program

# Roughly what it costs to weigh one rule and build it, which a time limit must leave room for.
_SECONDS_PER_RULE = 40e-6


class _Exact(Learner):
    remedy: ClassVar[str]
    default_rules: ClassVar[int | None] = None

    @property
    def most_rules(self) -> int | None:
        limit = self.default_rules if self.rule_limit == "auto" else self.rule_limit
        return None if limit is None else int(limit)

    @abstractmethod
    def _bodies(self, problems: Sequence[Problem], engine: str, budget: Budget) -> list[Bodies]: ...

    def learn(self, table: Table, schema: Schema) -> Program:
        budget = Budget(self.seconds, self.most_rules)
        engine = choose_engine(self.engine, self.algorithm.upper())
        parts = _encode(table, schema, self)
        problems = [part.problem for part in parts]
        found = self._bodies(problems, engine, budget)

        names = ("algorithm", "conflicts", "credit", "max_body", "min_support")
        origin = Origin(**{name: getattr(self, name) for name in names})
        if self.smallest:
            found, proved = _smallest(problems, found, budget)
            origin = replace(origin, optimal=proved and budget.passed is None)
            if not origin.optimal:
                warn("The program is the smallest found within the limits, not proved optimal.")
        kind: Kind = "majority" if self.conflicts == "majority" else "exact"
        if budget.passed is not None:
            kind, origin = "partial", replace(origin, limit=budget.passed)
            warn(f"{self._limit_passed(budget)} The program is partial.")
        elif (self.max_body or self.min_support) and (left := _uncovered(problems, found)):
            kind = "partial"
            limits = "max_body or min_support"
            warn(f"{limits} leaves {left:,} states unexplained. The program is partial.")
        if self.smallest and kind == "partial":
            origin = replace(origin, optimal=False)
        if kind == "exact" and any(
            part.omitted and part.problem.conflicting_rows for part in parts
        ):
            warn(
                "Some states have several outcomes, and only the chosen heads get rules, so those "
                "heads are predicted there however rare they are. Consider conflicts='majority'."
            )
        learned = [replace(part, bodies=bodies) for part, bodies in zip(parts, found, strict=True)]
        engine = "prolog" if engine == "prolog" else "python"
        return build_program(schema, learned, table.weights, kind, engine, origin)

    def _check_budget(self, budget: Budget) -> None:
        if budget.passed is not None and not self.partial:
            option = "time_limit" if budget.passed == "time" else "rule_limit"
            raise LimitError(
                f"{self._limit_passed(budget)} {self.remedy} You can also raise {option}, or ask "
                "for the rules found so far with partial=True (--partial)."
            )

    def _limit_passed(self, budget: Budget) -> str:
        name = self.algorithm.upper()
        if budget.passed == "time":
            return f"{name} cannot finish within its time limit of {self.seconds:g} s."
        return f"{name} passed its rule limit of {self.most_rules:,}."


class Pride(_Exact):
    """Finds enough minimal rules to explain every row."""

    algorithm = "pride"
    remedy = "Leave out columns, use fewer bins, or use algorithm 'compact'."

    def _bodies(self, problems: Sequence[Problem], engine: str, budget: Budget) -> list[Bodies]:
        return [self._target_bodies(problem, engine, budget) for problem in problems]

    def _target_bodies(self, problem: Problem, engine: str, budget: Budget) -> Bodies:
        found = induction.pride(problem, engine, budget)
        count = sum(map(len, found.values()))
        if self.max_body or self.min_support or count > budget.rules_left:
            weighed = induction.coverage(problem, found, engine)
            allowed = sorted(
                (-measure.units, len(body), body, code)
                for code, bodies in found.items()
                for body, measure in zip(bodies, weighed[code], strict=True)
                if len(body) <= (self.max_body or len(body)) and measure.support >= self.min_support
            )
            if len(allowed) > budget.rules_left:
                budget.passed, allowed = budget.passed or "rules", allowed[: budget.rules_left]
            found = {code: [entry[2] for entry in allowed if entry[3] == code] for code in found}
        if budget.rules is not None:
            budget.rules -= sum(map(len, found.values()))
        self._check_budget(budget)
        return found


class Gula(_Exact):
    """Finds every minimal rule. That takes exponential time, so it has limits by default."""

    algorithm = "gula"
    default_seconds, default_rules = 60.0, 500_000
    remedy = (
        "Its rules can be exponentially many: use algorithm 'pride', set max_body or "
        "min_support, or leave out columns."
    )

    def _bodies(self, problems: Sequence[Problem], engine: str, budget: Budget) -> list[Bodies]:
        found: list[dict[int, list[Body]]] = [{} for _ in problems]
        jobs = [
            (problem, head, bodies)
            for problem, bodies in zip(problems, found, strict=True)
            for head in problem.heads
        ]
        # The search for the smallest program needs the time itself, and builds few rules.
        reserve = 0.0 if self.smallest and not self.partial else _SECONDS_PER_RULE
        count = 0
        with track("Listing rules") as advance:
            for done, (problem, head, bodies) in enumerate(jobs):
                # The heads share the limits, so that a partial program has rules for each.
                sharers = len(jobs) - done if self.partial else 1
                bounds = Bounds(
                    max_body=self.max_body,
                    min_support=max(self.min_support, int(self.smallest)),
                    seconds=max(budget.seconds_left - reserve * count, 0) / sharers,
                    reserve=reserve,
                    rules=budget.rules_left - (0 if self.partial else count),
                )
                bodies[head.code], limit = gula(problem, head, bounds, engine, advance)
                budget.passed = budget.passed or limit
                count += len(bodies[head.code])
                self._check_budget(budget)
        if count > budget.rules_left:
            budget.passed, room = budget.passed or "rules", budget.rules_left
            lists = sorted((bodies[head.code] for _, head, bodies in jobs), key=len)
            for done, own in enumerate(lists):
                own.sort(key=lambda body: (len(body), body))
                del own[room // (len(lists) - done) :]
                room -= len(own)
        return list(found)


def chosen_heads(schema: Schema, heads: Any) -> dict[str, set[int]]:
    """Read the ``heads`` option: for each target, the codes to learn rules for."""
    chosen = {target.name: set(range(target.size)) for target in schema.targets}
    if heads is None:
        return chosen
    for name, values in heads.items() if isinstance(heads, Mapping) else [(None, heads)]:
        target = schema.target(name)
        several = isinstance(values, Iterable) and not isinstance(values, str)
        wanted = [cells.plain(value) for value in (values if several else [values])]
        codes = cells.locate(wanted, target.labels)
        if None in codes or not codes:
            raise InputError(
                f"heads must be among the values of {target.name!r}, which are "
                f"{listing(target.labels)}; got {listing(wanted) or 'none'}."
            )
        chosen[target.name] = {code for code in codes if code is not None}
    return chosen


def _encode(table: Table, schema: Schema, learner: Learner) -> list[Learned]:
    chosen = chosen_heads(schema, learner.heads)
    states = find_states(schema.encode(table))
    majority = learner.conflicts == "majority"
    parts = []
    for target in schema.targets:
        outcomes = target.codes_in(table)
        problem = encode_problem(
            schema.features, states, outcomes, table.weights.units, majority=majority
        )
        wanted = chosen[target.name]
        problem = replace(problem, heads=[head for head in problem.heads if head.code in wanted])
        conditions = [schema.features[index].condition(code) for index, code in problem.conditions]
        omitted = tuple(sorted(set(range(target.size)) - wanted))
        parts.append(Learned(problem, conditions, outcomes, {}, omitted))
    return parts


def _smallest(
    problems: Sequence[Problem], found: Sequence[Bodies], budget: Budget
) -> tuple[list[Bodies], bool]:
    kept: list[dict[int, list[Body]]] = [{} for _ in problems]
    left = sum(len(problem.heads) for problem in problems)
    proved = True
    with track("Finding the smallest program", left) as advance:
        for problem, bodies, chosen in zip(problems, found, kept, strict=True):
            for head in problem.heads:
                seconds = budget.seconds_left / left
                chosen[head.code], optimal = smallest(problem, head, bodies[head.code], seconds)
                proved, left = proved and optimal, left - 1
                advance(1)
    return list(kept), proved


def _uncovered(problems: Sequence[Problem], found: Sequence[Bodies]) -> int:
    count = 0
    for problem, bodies in zip(problems, found, strict=True):
        unexplained = 0
        for head in problem.heads:
            left = head.positives
            for body in bodies[head.code]:
                left ^= intersection((problem.masks[condition] for condition in body), left)
            unexplained |= left
        count += unexplained.bit_count()
    return count
