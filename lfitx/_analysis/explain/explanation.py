"""Why a row gets its outcome."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from lfitx._analysis.explain.reasons import Reason, row_reasons
from lfitx._analysis.explain.scale import STRONGEST, Scale, scale_of
from lfitx._analysis.explain.subject import Subject
from lfitx._analysis.explain.words import Worded, beside_row, counted
from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.cells import Value
from lfitx._core.condition import Condition, value_text
from lfitx._core.model import Model, ballot, caveat, is_compact, narrowed, probabilities
from lfitx._core.names import matches
from lfitx._core.outcomes import outcome_code, wanted_code
from lfitx._core.rule import Rule
from lfitx._core.text import figure

_NEAREST = 3
_MOST_RULES_SHOWN = 10
_MOST_RIVALS_SHOWN = 3


@dataclass(frozen=True)
class WhyNot:
    """Why another outcome lost.

    Attributes
    ----------
    shortfall : int
        The votes that it would need on top of its own to win.
    nearest : tuple of (Rule, tuple of Condition)
        Up to three of its rules that miss the row by the fewest conditions, with those conditions.
    """

    shortfall: int
    nearest: tuple[tuple[Rule, tuple[Condition, ...]], ...]


@dataclass(frozen=True, repr=False)
class Explanation(Worded):
    """How the rules voted on one row. Printing it gives the account in words.

    Attributes
    ----------
    target : str
    outcome
        What ``predict`` gives.
    decided_by : {"votes", "tie", "fallback"}
        A tie, and a row with no votes, go to the outcome that was heavier in training.
    votes : dict
        Each outcome's votes, from the winner down.
    rules_for, rules_against : tuple of Rule
        The matching rules with that outcome and with any other, the largest vote first.
    why_not : dict
        A :class:`WhyNot` for each other outcome.
    wanted
        The outcome that ``reasons`` are about: ``to``, or else the runner-up.
    reasons : tuple of Reason
        At most four attributes that kept the row from ``wanted``, largest loss first. Each has
        its ``attribute``, the ``points`` that it cost and the row's ``values``.
    recorded
        The row's own cell in the target column, if it has one.
    disagrees : bool
        Whether the row records another outcome than the program gives.
    probability : float or None
        That of ``outcome``, for a compact program that is not a repaired one.
    """

    target: str
    outcome: Value
    decided_by: Literal["votes", "tie", "fallback"]
    votes: dict[Value, int]
    rules_for: tuple[Rule, ...]
    rules_against: tuple[Rule, ...]
    why_not: dict[Value, WhyNot]
    wanted: Value
    reasons: tuple[Reason, ...]
    recorded: Value
    disagrees: bool
    probability: float | None
    _program: Model = field(compare=False)
    _values: Mapping[str, Value] = field(compare=False)
    _scale: Scale = field(default=Scale(), compare=False)

    def _lines(self) -> Iterator[str]:
        if self.disagrees:
            yield (
                f"The program disagrees with the recorded decision, {self.target} = "
                f"{value_text(self.recorded)}. What follows explains the program's answer, and "
                "not that decision."
            )
        chance = "" if self.probability is None else f" Its probability is {self.probability:.1%}."
        yield f"{self.target} is {value_text(self.outcome)}. {self._verdict()}{chance}"
        yield caveat(self._program)
        if self._scale.unit != 1:
            yield f"Votes, also called points, are scaled so the strongest rule casts {STRONGEST}."
        if self.reasons:
            yield ""
            yield f"The main reasons for not getting {self.target} = {value_text(self.wanted)}:"
            yield from (f"  {n}. {reason}" for n, reason in enumerate(self.reasons, start=1))
        for title, rules in (("For", self.rules_for), ("Against", self.rules_against)):
            yield ""
            yield f"{title}:" if rules else f"{title}: no rule."
            for rule in rules[:_MOST_RULES_SHOWN]:
                yield from self._rule_lines(rule, "as", rule.body)
            if rest := rules[_MOST_RULES_SHOWN:]:
                votes = self._scale.votes(sum(rule.vote for rule in rest))
                yield f"  And {counted(len(rest), 'more rule')}, with {votes} in all."
        for outcome, loss in list(self.why_not.items())[:_MOST_RIVALS_SHOWN]:
            yield ""
            yield (
                f"Why not {value_text(outcome)}? It is {self._scale.votes(loss.shortfall)} short. "
                + ("Its nearest rules:" if loss.nearest else "It has no other rule to gain from.")
            )
            for rule, unmet in loss.nearest:
                yield from self._rule_lines(rule, "if only", unmet)
                if met := len(rule.body) - len(unmet):
                    yield f"    (the row meets its {counted(met, 'other condition')})"

    def _verdict(self) -> str:
        own, rival = [*self.votes.values(), 0][:2]
        if self.decided_by == "votes":
            return f"It wins by {self._scale.votes(own)} to {self._scale.number(rival)}."
        if self.decided_by == "tie":
            level = self._scale.number(own)
            return f"The vote is tied at {level}, and the program's tie-break picks this outcome."
        return "No rule votes on this row, so it gets the program's fallback."

    def _rule_lines(self, rule: Rule, link: str, conditions: Sequence[Condition]) -> Iterator[str]:
        schema = self._program.schema
        target = schema.target(self.target)
        (code,) = target.accepted(rule.head)
        yield (
            f"  {self._scale.votes(rule.vote)} for {value_text(target.labels[code])} "
            f"(support {counted(rule.support, 'row')}, precision {figure(rule.confidence, '.1%')})"
            + ("" if conditions else ", as every row gets")
        )
        for index, condition in enumerate(conditions):
            words = beside_row(schema.attribute(condition.attribute), condition, self._values)
            yield f"    {'and' if index else link} {words}"


def why(program: Model, /, row: Any, to: Any = None, *, target: str | None = None) -> Explanation:
    """Give the main reasons for a row's outcome, and the rules for and against it.

    Parameters
    ----------
    row : dict, Series, array or DataFrame of one row
        Raw values. If it holds the target too, a disagreement with the program is reported.
    to : optional
        The outcome that was hoped for. By default, the runner-up. A row that gets it has no
        ``reasons``.
    target : name, optional
        Needed when the program has several.

    Examples
    --------
    >>> import pandas as pd, lfitx
    >>> frame = pd.DataFrame({"sky": ["sun", "rain", "rain"], "walk": ["yes", "no", "no"]})
    >>> [str(rule) for rule in lfitx.learn(frame, "walk").why({"sky": "sun"}).rules_for]
    ['walk = yes if sky = sun']
    """
    vote, subject = ballot(program, target), Subject(narrowed(program), row)
    attribute, preference, tally = vote.target, vote.preference, vote.tally(subject.matcher)
    winner, votes = int(vote.winners(tally)[0]), tally[0].tolist()
    matching: list[tuple[Rule, int]] = []
    missed: list[list[tuple[Rule, tuple[Condition, ...]]]] = [[] for _ in votes]
    for rule, code in sorted(vote.rules, key=lambda pair: -pair[0].vote):
        if not (unmet := subject.unmet(rule)):
            matching.append((rule, code))
        elif rule.vote:
            missed[code].append((rule, unmet))
    ranking = vote.standing(tally)[0].tolist()
    why_not = {
        attribute.labels[code]: WhyNot(
            votes[winner] - votes[code] + (preference.index(code) > preference.index(winner)),
            tuple(heapq.nsmallest(_NEAREST, missed[code], key=lambda miss: len(miss[1]))),
        )
        for code in ranking[1:]
    }
    wanted = ranking[:2][-1] if to is None else wanted_code(attribute, to)
    recorded, disagrees = _recorded(subject, attribute, winner)
    calibrated = is_compact(program) and not program.origin.repaired_for
    tied = votes.count(votes[winner]) > 1
    return Explanation(
        attribute.name,
        attribute.labels[winner],
        "fallback" if not votes[winner] else "tie" if tied else "votes",
        {attribute.labels[code]: votes[code] for code in ranking},
        tuple(rule for rule, code in matching if code == winner),
        tuple(rule for rule, code in matching if code != winner),
        why_not,
        attribute.labels[wanted],
        () if wanted == winner else row_reasons(subject, vote, wanted, winner),
        recorded,
        disagrees,
        float(probabilities(program, vote, tally)[0, winner]) if calibrated else None,
        program,
        subject.values,
        scale_of(program, vote),
    )


def _recorded(subject: Subject, target: Attribute, winner: int) -> tuple[Value, bool]:
    """An empty cell records nothing, unless the missing value is one of the outcomes."""
    columns = matches([target.name], subject.frame.columns)[target.name]
    if len(columns) != 1:
        return None, False
    cell = cells.plain(subject.frame[columns[0]].iloc[0])
    stated = cell is not None or None in target.labels
    return cell, stated and outcome_code(target, cell) != winner
