"""The rules as evidence: whom each one covers, and witnesses to a protected condition."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lfitx._audit.privacy.rounding import ShownCuts
from lfitx._audit.questions.rules.record import ListedRule, WitnessedRule, WitnessRow
from lfitx._core import cells
from lfitx._core.cells import Value
from lfitx._core.condition import Condition
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, encode_rows
from lfitx._core.rule import Rule
from lfitx._population.population import Population

MOST_EVIDENCE = 6


class RuleCoverage:
    """Sets a program's rules against the audited rows.

    ``listed`` leaves out the rules that rest on fewer people than ``hide_below``. Those of a
    learned program are written with its ``cuts`` rounded.
    """

    def __init__(self, population: Population, program: Model, *, learned: bool = True) -> None:
        schema = program.schema
        self.cuts = ShownCuts(population, (*schema.features, *schema.targets) if learned else ())
        self._case, self._program = population, program
        self._head = head = program.schema.target(population.target)
        self._code_of = head.head_codes()
        self._good = population.favorable.codes(head)
        self._outcomes = head.codes_in(population.table)
        # That the summary's own rows lacked a rare value is no news to warn of.
        codes = (
            schema.encode(population.table) if learned else encode_rows(program, population.frame)
        )
        self._matcher = Matcher(schema, codes)
        self._own = [rule for rule in program.rules if rule.head.attribute == head.name]

        states = self._matcher.states
        covers = [self._matcher.matches(rule) for rule in self._own]
        starts = np.cumsum([0, *map(len, covers)])
        matches = np.concatenate([np.zeros(0, dtype=np.intp), *covers])
        self._covers = sparse.csr_array(
            (np.ones(len(matches)), matches, starts), shape=(len(covers), len(states))
        )
        self.unmatched = (np.bincount(matches, minlength=len(states)) == 0)[states.of_row]
        own = np.arange(len(covers)), [self._code_of[rule.head] for rule in self._own]
        # An outcome that the program never saw has the code -1, and goes last.
        outcomes = self._outcomes % (head.size + 1), head.size + 1
        self._support = self._by(*outcomes, np.ones(len(population.frame)))[own]
        self._weight = self._by(*outcomes, population.weights)[own].round(6)
        heaviest = np.argsort(-self._weight, kind="stable")
        self.listed = heaviest[self._people()[heaviest] >= population.settings.hide_below].tolist()
        self.hidden = len(covers) - len(self.listed)

    def rules(self) -> list[ListedRule]:
        """List the rules, heaviest first, with the share of each group that they match."""
        coverage = {}
        for name, groups in self._case.groups.items():
            matched = self._by(groups.codes, len(groups), self._case.weights)
            shares = (matched / groups.total(self._case.weights)).round(6).astype(object)
            # For a group of one, the rules that match it would spell out that person's record.
            people = self._case.sample.headcounts(groups.codes, len(groups))
            shares[:, people < max(self._case.settings.hide_below, 1)] = None
            coverage[name] = shares.tolist()
        return [self._entry(i, {k: tuple(x[i]) for k, x in coverage.items()}) for i in self.listed]

    def rare_values(self) -> set[tuple[str, Value]]:
        """Give each attribute's values, and the outcomes, that too few people have."""
        states, least = self._matcher.states, self._case.settings.hide_below
        features = zip(self._program.schema.features, states.codes.T, strict=True)
        coded = [(self._head, self._outcomes), *((x, own[states.of_row]) for x, own in features)]
        rare: set[tuple[str, Value]] = set()
        for each, codes in coded:
            people = self._case.sample.headcounts(codes + 1, each.size + 1)[1:]
            few = (people < least) & ((people > 0) | (each is not self._head))
            rare.update((each.name, each.labels[code]) for code in np.flatnonzero(few))
        return rare

    def shown_rules(self) -> list[Rule]:
        """Give the rules that are listed."""
        return [self._own[index] for index in self.listed]

    def against(self, name: str) -> list[WitnessedRule]:
        """Give the heaviest rules that need a condition on an attribute, each with a witness."""
        schema = self._program.schema
        readers = {feature.name for feature in schema.features if name in feature.columns}
        found = []
        for index in self.listed:
            rule = self._own[index]
            needed = [condition for condition in rule.body if condition.attribute in readers]
            if needed and (witnessed := self._witness(rule, needed, name)):
                found.append(WitnessedRule(**vars(self._entry(index)), **witnessed))
                if len(found) == MOST_EVIDENCE:
                    break
        return found

    def _people(self) -> NDArray[Any]:
        """Count the separate people whose outcome each rule gives."""
        people, states = self._case.people, self._matcher.states
        if people is None or not self._case.settings.hide_below:
            return self._support
        counts = np.zeros(len(self._own))
        heads = np.array([self._code_of[rule.head] for rule in self._own])
        for code in np.unique(heads):
            rows, shape = self._outcomes == code, (len(states), int(people.max()) + 1)
            whose = sparse.csr_array((rows[rows] * 1.0, (states.of_row[rows], people[rows])), shape)
            own = np.flatnonzero(heads == code)
            counts[own] = np.diff((self._covers[own] @ whose).indptr)
        return counts

    def _by(self, codes: NDArray[Any], size: int, weights: NDArray[Any]) -> NDArray[np.float64]:
        """Add up the weight that each rule matches, by some code of the rows."""
        states = self._matcher.states
        table = sparse.csr_array((weights, (states.of_row, codes)), shape=(len(states), size))
        return (self._covers @ table).toarray()

    def _entry(self, index: int, coverage: dict[str, Any] | None = None) -> ListedRule:
        rule = self._own[index]
        return ListedRule(
            rule=self.cuts.rule(self._program, rule),
            favorable=bool(self._good[self._code_of[rule.head]]),
            rows=int(self._support[index]),
            support=rule.support,
            weight=float(rule.weight),
            confidence=rule.confidence,
            coverage=coverage,
        )

    def _rows(self, rule: Rule) -> NDArray[np.bool_]:
        flags = np.zeros(len(self._matcher.states), dtype=bool)
        flags[self._matcher.matches(rule)] = True
        return flags[self._matcher.states.of_row]

    def _witness(self, rule: Rule, needed: list[Condition], name: str) -> dict[str, Any] | None:
        population, code = self._case, self._code_of[rule.head]
        rest = replace(rule, body=tuple(c for c in rule.body if c not in needed))
        peers = self._rows(rest) & ~self._rows(rule)
        others = peers & (self._outcomes != code)
        if not others.any() or others.sum() < population.settings.hide_below:
            return None
        counts = {"peer_rows": int(peers.sum()), "witness_rows": int(others.sum())}
        if population.settings.hide_below:  # A witness is one person.
            return {**counts, "witness": None}
        opposite = others & population.known & (population.favored != self._good[code])
        row = int((opposite if opposite.any() else others).argmax())
        columns = (
            c for test in rest.body for c in self._program.schema.attribute(test.attribute).columns
        )
        groups = population.groups[name]
        witness = WitnessRow(
            row=int(population.frame.index[row]) + 1,
            group=groups.labels[groups.codes[row]],
            outcome=self._head.labels[self._outcomes[row]],
            values={column: cells.plain(population.frame[column].iloc[row]) for column in columns},
        )
        return {**counts, "witness": witness}
