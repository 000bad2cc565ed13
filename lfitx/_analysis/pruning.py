"""Dominance pruning."""

from collections.abc import Iterable
from dataclasses import replace
from typing import overload

from lfitx._core.condition import Condition
from lfitx._core.errors import InputError, warn
from lfitx._core.model import M, Model
from lfitx._core.rule import Rule
from lfitx._engines.choice import choose_engine
from lfitx._engines.dominance import undominated


@overload
def prune(rules: M, *, engine: str = "auto") -> M: ...
@overload
def prune(rules: Iterable[Rule], *, engine: str = "auto") -> tuple[Rule, ...]: ...
def prune(rules: Model | Iterable[Rule], *, engine: str = "auto") -> Model | tuple[Rule, ...]:
    """Drop each rule whose head another rule reaches with a subset of its conditions.

    The rest keep their order, and of equal rules the first stays. Each head fires in the same
    states as before. A dropped rule takes its votes with it, so where two heads compete the
    prediction may change.

    Parameters
    ----------
    rules : Program or iterable of Rule
        A Program gives a Program, and anything else a tuple of rules.
    engine : {"auto", "prolog", "asp"}
        Where it runs. The result is the same on each.

    Examples
    --------
    >>> from lfitx import Condition, Rule
    >>> wet, rain, cold = (Condition(name, "=", True) for name in ("wet", "rain", "cold"))
    >>> [str(rule) for rule in prune([Rule(wet, (rain, cold)), Rule(wet, (rain,))])]
    ['wet = True if rain = True']
    """
    if isinstance(rules, Model):
        kept = prune(rules.rules, engine=engine)
        origin = rules.origin
        if sum(rule.vote for rule in kept) < sum(rule.vote for rule in rules.rules):
            measured, origin = origin.fidelity is not None, replace(origin, fidelity=None)
            warn(
                "Pruned rules had votes, so predictions may change where two heads fire."
                + " The program's measured fidelity no longer holds, and was dropped." * measured
            )
        return replace(rules, rules=kept, origin=origin)
    engine = choose_engine(engine, "dominance pruning")
    given = tuple(rules) if isinstance(rules, Iterable) else None
    if given is None or not all(isinstance(rule, Rule) for rule in given):
        raise InputError("prune takes a Program, or a list in which every item is an lfitx.Rule.")
    numbers: dict[Condition, int] = {}

    def number(condition: Condition) -> int:
        return numbers.setdefault(condition, len(numbers))

    coded = [(number(rule.head), [number(test) for test in rule.body]) for rule in given]
    return tuple(given[position] for position in undominated(coded, engine))
