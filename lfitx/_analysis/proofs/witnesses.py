"""Three questions about every state that a program could meet.

Each gives a witness, or None when clingo has proved that there is none. The witness is worked out
again from its raw row by the code that predicts, so it never rests on the encoding alone.
"""

from dataclasses import dataclass, field

from lfitx._analysis.proofs.rows import Row, as_table, prediction
from lfitx._analysis.proofs.search import SECONDS, Clock, Instance, confirm
from lfitx._analysis.proofs.space import Space
from lfitx._core import cells
from lfitx._core.attributes import Attribute, Intervals
from lfitx._core.cells import Value
from lfitx._core.condition import row_text, value_text
from lfitx._core.errors import InputError, listing
from lfitx._core.matcher import Matcher
from lfitx._core.model import Model, ballot, describe
from lfitx._core.rule import Rule
from lfitx._core.text import printable


@dataclass(frozen=True)
class Witness:
    """A state that answers a question.

    Attributes
    ----------
    row : dict
        A raw row in that state. ``pandas.DataFrame([row])`` can go to ``predict``.
    target : str
    outcomes : tuple
        The heads that fire, or each program's prediction. Empty for an uncovered state.
    rules : tuple of Rule
        The first matching rule of each head that fires, or the rules of a policy that are broken.
        Empty for the other questions.
    message : str
    """

    row: Row = field(hash=False)
    target: str
    outcomes: tuple[Value, ...]
    rules: tuple[Rule, ...]
    message: str

    def __str__(self) -> str:
        return printable(f"{self.message} State: {row_text(self.row)}")


def find_uncovered(
    model: Model, *, target: str | None = None, time_limit: float | None = SECONDS
) -> Witness | None:
    """Find a state that no rule for some target matches. None is a proof that there is none.

    Raises :class:`LimitError` if ``time_limit`` seconds pass first.
    """
    return _find_by_heads(model, "uncovered", target, Clock(time_limit))


def find_overlap(
    model: Model, *, target: str | None = None, time_limit: float | None = SECONDS
) -> Witness | None:
    """Find a state where rules give one target two values. None is a proof that there is none.

    Raises :class:`LimitError` if ``time_limit`` seconds pass first.
    """
    return _find_by_heads(model, "overlap", target, Clock(time_limit))


def find_disagreement(
    model: Model, other: Model, *, target: str | None = None, time_limit: float | None = SECONDS
) -> Witness | None:
    """Find a state where two programs predict differently. None is a proof that there is none.

    Targets are paired by name, unless each program has only one. The programs may differ in their
    features and their cuts. Raises :class:`LimitError` if ``time_limit`` seconds pass first.
    """
    if not isinstance(other, Model):
        raise InputError(f"Expected a Program to compare with, got {type(other).__name__}.")
    clock = Clock(time_limit)
    pairs = _paired_targets(model, other, target)
    space = Space([model, other])
    for ours, theirs in pairs:
        instance = Instance(space)
        shared = cells.locate(theirs.labels, ours.labels)
        heads = [ours.size + code if at is None else at for code, at in enumerate(shared)]
        if len(set(heads)) < len(heads):
            raise InputError(f"The programs spell the outcomes of {ours.name!r} differently.")
        one = instance.ballot_facts(0, model, ours)
        two = instance.ballot_facts(1, other, theirs, heads)
        if [list(fact)[2:] for fact in one] == [list(fact)[2:] for fact in two]:
            continue  # A solver would have to rediscover this state by state.
        copies = 2 * max(ours.size, theirs.size) - 2
        row = instance.search(["disagree"], [*one, *two], clock, copies=copies)
        if row is not None:
            codes = prediction(model, ours, row), prediction(other, theirs, row)
            confirm(codes[0] != heads[codes[1]], row)
            first, second = ours.labels[codes[0]], theirs.labels[codes[1]]
            message = (
                f"The first program predicts {ours.name} = {value_text(first)}, "
                f"and the second {theirs.name} = {value_text(second)}."
            )
            return Witness(row, ours.name, (first, second), (), message)
    return None


def _find_by_heads(model: Model, question: str, name: str | None, clock: Clock) -> Witness | None:
    space = Space([model])
    for target in model.schema.targets if name is None else [model.schema.target(name)]:
        instance = Instance(space)
        rules = ballot(model, target.name).rules
        facts = [("concludes", instance.body(model, rule), code) for rule, code in rules]
        row = instance.search([question], facts, clock)
        if row is None:
            continue
        matcher = Matcher(model.schema, model.schema.encode(as_table(row)))
        firing: dict[Value, Rule] = {}
        for rule, code in rules:
            if matcher.cover(rule):
                firing.setdefault(target.labels[code], rule)
        confirm(not firing if question == "uncovered" else len(firing) > 1, row)
        quoted = " and ".join(f'"{describe(model, rule)}"' for rule in firing.values())
        message = f"These fire together: {quoted}." if firing else f"No rule gives {target.name}."
        return Witness(row, target.name, tuple(firing), tuple(firing.values()), message)
    return None


def _paired_targets(
    model: Model, other: Model, name: str | None
) -> list[tuple[Attribute, Attribute]]:
    if len(model.targets) == len(other.targets) == 1:
        pairs = [(model.schema.target(name), other.schema.target())]
    elif name is None and set(model.targets) != set(other.targets):
        raise InputError(
            f"The programs have different targets, {listing(model.targets)} and "
            f"{listing(other.targets)}. Name one that they share with target= (--target)."
        )
    else:
        names = model.targets if name is None else [name]
        pairs = [(model.schema.target(each), other.schema.target(each)) for each in names]
    for ours, theirs in pairs:
        if len({each.cuts if isinstance(each, Intervals) else None for each in (ours, theirs)}) > 1:
            raise InputError(
                f"The programs cut the target {ours.name!r} differently, so their predictions "
                "cannot be compared. Learn the second with discretizer=first_program."
            )
    return pairs
