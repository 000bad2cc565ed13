"""Move the probability from which a compact program gives an outcome."""

from bisect import bisect_left
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from lfitx._core.errors import InputError, listing, warn
from lfitx._core.model import M, Model, ballot, cutoff_votes, is_compact, probabilities, summary
from lfitx._core.origin import Cutoff
from lfitx._core.outcomes import wanted_code
from lfitx._core.rule import VOTE_TOTAL, Rule
from lfitx._core.vote import Ballot

_LEADS = range(-VOTE_TOTAL // 4, VOTE_TOTAL // 4)


def with_cutoff(program: M, /, outcome: Any, probability: float, *, target: str | None = None) -> M:
    """Give a program that predicts ``outcome`` wherever its probability is at least this high.

    Only the points that every row gets change. So reasons, proofs and exports follow the new
    cut-off, and ``predict_proba`` gives what it gave before. The program must be compact and have
    two outcomes. Its stored fidelity was measured at the old cut-off, and is dropped.

    Parameters
    ----------
    outcome
        One of the two outcomes.
    probability : float between 0 and 1
    target : name, optional
        Needed when the program has several.

    Examples
    --------
    >>> import lfitx
    >>> loans = lfitx.datasets.make_loans(1000)
    >>> program = lfitx.learn(loans, "approved", algorithm="compact")
    >>> cautious = program.with_cutoff("no", 0.25)
    >>> (cautious.predict(loans) == "no").equals(program.predict_proba(loans)["no"] >= 0.25)
    True
    """
    vote = ballot(program, target)
    _check(program, vote, probability)
    name, code = vote.target.name, wanted_code(vote.target, outcome)
    signs = np.where(np.arange(2) == code, 1, -1)

    def chance(lead: int) -> float:
        return float(probabilities(program, vote, np.maximum(signs * lead, 0)[None])[0, code])

    # A tie goes to the heavier outcome, so the other needs a lead of one.
    least_lead = _LEADS.start + bisect_left(_LEADS, probability, key=chance)
    step = int(vote.preference[0] != code) - least_lead
    base = step + sum(rule.vote * int(signs[head]) for rule, head in vote.rules if not rule.body)
    rules = [rule for rule in program.rules if rule.body or rule.head.attribute != name]
    if base:
        rules.insert(0, _default_rule(program, vote, code if base > 0 else 1 - code, abs(base)))
    heads = [each.condition(c) for each in program.schema.targets for c in range(each.size)]
    rules.sort(key=lambda rule: heads.index(rule.head))

    added = step + int(cutoff_votes(program, vote.target) @ signs)
    cutoff = Cutoff(vote.target.labels[code], float(probability), added)
    fidelity = {key: x for key, x in (program.origin.fidelity or {}).items() if key != name}
    origin = replace(
        program.origin,
        cutoff={**(program.origin.cutoff or {}), name: cutoff},
        fidelity=fidelity or None,
    )
    return replace(program, rules=tuple(rules), origin=origin)


def _check(program: Model, vote: Ballot, probability: object) -> None:
    if not is_compact(program):
        raise InputError(
            "Only a compact program has probabilities to cut at. Learn with algorithm='compact'."
        )
    if program.origin.repaired_for:
        warn(
            "This program's cut-off was chosen to even out the groups, and its probabilities are "
            "not true chances. At another cut-off its ratio is unknown, so audit it again."
        )
    if vote.target.size != 2 or not all(summary(program, vote.target).totals):
        raise InputError(
            f"A cut-off needs a program that was learned from two outcomes, and "
            f"{vote.target.name!r} has {listing(vote.target.labels)}. Learn one outcome against "
            "all the others."
        )
    if not (isinstance(probability, Real) and 0 < float(probability) < 1):
        raise InputError(
            f"The cut-off must be a probability between 0 and 1, such as 0.25, got {probability!r}."
        )


def _default_rule(program: Model, vote: Ballot, code: int, votes: int) -> Rule:
    """An earlier default rule tells how many training rows had each outcome."""
    training = summary(program, vote.target)
    share = training.totals[code] / sum(training.totals)
    known = (
        rule.support if head == code else training.rows - rule.support
        for rule, head in vote.rules
        if not rule.body
    )
    support = next(known, round(training.rows * share))
    return Rule(vote.target.condition(code), (), support, training.totals[code], share, votes)
