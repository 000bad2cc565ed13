"""The data of a program, and prediction by vote."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import UNSEEN, Attribute, Categories
from lfitx._core.cells import Codes
from lfitx._core.errors import InputError, listing, warn
from lfitx._core.matcher import Matcher
from lfitx._core.origin import Origin
from lfitx._core.rule import Rule
from lfitx._core.schema import Schema
from lfitx._core.vote import Ballot, Votes

M = TypeVar("M", bound="Model")
Kind = Literal["exact", "majority", "approximate", "partial"]

_PROMISES: dict[Kind, str] = {
    "exact": "Exact: no rule matches a training state that lacks its outcome.",
    "majority": "Majority: exact for the heaviest outcome of each training state.",
    "approximate": "APPROXIMATE: its rules may be wrong for some rows.",
    "partial": "PARTIAL: rules are missing, so some rows may be unexplained.",
}


@dataclass(frozen=True)
class TargetSummary:
    """What the training rows said of one target.

    ``totals`` is the weight of each of its codes. ``conflicting_rows`` counts the rows whose
    state was seen with more than one value. ``omitted`` lists the codes for which no rules were
    sought, because the user chose other heads.
    """

    name: str
    rows: int
    conflicting_rows: int
    totals: tuple[float, ...]
    omitted: tuple[int, ...] = ()

    @property
    def fallback(self) -> list[float]:
        """The weights for a row with no votes. Omitted codes, if any, have no other way to win."""
        codes = self.omitted or range(len(self.totals))
        return [total if code in codes else 0.0 for code, total in enumerate(self.totals)]

    @property
    def preference(self) -> list[int]:
        """The codes, heaviest first. It breaks tied votes, and its first is the fallback."""
        return sorted(
            range(len(self.totals)), key=lambda code: (code not in self.omitted, -self.totals[code])
        )


@dataclass(frozen=True, repr=False)
class Model:
    """Rules over a fitted schema, in canonical order: by target, head, weight and body."""

    schema: Schema
    rules: tuple[Rule, ...]
    kind: Kind
    summaries: tuple[TargetSummary, ...]
    origin: Origin = field(default_factory=Origin)

    @property
    def features(self) -> tuple[str, ...]:
        """The attributes that rule bodies may test."""
        return tuple(feature.name for feature in self.schema.features)

    @property
    def targets(self) -> tuple[str, ...]:
        """The attributes that rule heads state."""
        return tuple(target.name for target in self.schema.targets)

    @property
    def conflict_share(self) -> dict[str, float]:
        """For each target, the share of training rows whose state was seen with two outcomes."""
        return {s.name: s.conflicting_rows / s.rows if s.rows else 0.0 for s in self.summaries}

    @property
    def details(self) -> dict[str, Any]:
        """How it was learned: the algorithm, its options and what it measured."""
        return self.origin.to_dict()

    def predict(self, frame: pd.DataFrame) -> pd.Series | pd.DataFrame:
        """Give each raw row's outcome: a Series, or for several targets a DataFrame.

        The matching rules vote. A tie goes to the outcome that had more weight in training, and
        then to the first in sorted order. A row with no votes gets the heaviest outcome. A
        binned target's outcome is the text of its interval. The table needs only the columns that
        the rules read.
        """
        frame = self.schema.rows(frame)
        matcher = match_rows(self, frame)
        columns = []
        for target in self.schema.targets:
            codes = ballot(self, target.name).elect(matcher)
            labels = pd.Series(target.labels, dtype=object if None in target.labels else None)
            columns.append(labels.take(codes).set_axis(frame.index).rename(target.name))
        return columns[0] if len(columns) == 1 else pd.concat(columns, axis="columns")

    def predict_proba(self, frame: pd.DataFrame, *, target: str | None = None) -> pd.DataFrame:
        """Give each outcome's probability, with a column for each. With several targets, name one.

        A compact program is a logistic model, in which each vote multiplies the odds by the same
        number. Its scorecard prints that number. The most probable outcome is the prediction,
        unless :meth:`with_cutoff` has moved the cut-off.

        Any other program gives each outcome's share of a row's votes, or of the training weight
        if the row has none. Those shares rank the outcomes, but are not calibrated.
        """
        frame, vote = self.schema.rows(frame), ballot(self, target)
        matcher = match_rows(self, frame)
        votes = vote.tally(matcher)
        if self.origin.repaired_for:
            warn(
                "This program's points were fitted to even out the groups. Its probabilities rank "
                "the rows, but are not the chances of the recorded outcomes."
            )
        if is_compact(self):
            shares = probabilities(self, vote, votes)
        else:
            shares = _vote_shares(self, vote, votes)
        return _by_outcome(shares[matcher.states.of_row], frame, vote.target)

    def decision_function(
        self, frame: pd.DataFrame, *, target: str | None = None
    ) -> pd.Series | pd.DataFrame:
        """Give a compact program's log odds. With several targets, name one.

        With two outcomes the result is a Series, named after the second outcome, and is above
        zero where that outcome is the likelier. With more it has a column for each, which holds the
        logarithm of its probability.
        """
        if not is_compact(self):
            raise InputError(
                "Only a compact program has log odds, because only its votes are fitted to be "
                "added up. Learn with algorithm='compact', or use predict_proba for vote shares."
            )
        frame, vote = self.schema.rows(frame), ballot(self, target)
        matcher = match_rows(self, frame)
        scores = log_odds(self, vote, vote.tally(matcher))[matcher.states.of_row]
        if vote.target.size == 2:
            return pd.Series(scores[:, 1] - scores[:, 0], frame.index, name=vote.target.labels[1])
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        return _by_outcome(scores, frame, vote.target)


def is_compact(model: Model) -> bool:
    """Tell whether the votes are points of a logistic model."""
    return model.origin.algorithm == "compact"


def log_odds(model: Model, vote: Ballot, votes: Votes) -> cells.Floats:
    """Give a compact program's scores. An outcome that no training row had has no chance."""
    name = vote.target.name
    totals, odds = summary(model, vote.target).totals, model.origin.odds(name)
    fitted = np.array(totals) > 0
    fitted[[vote.preference[0], *(code for _, code in vote.rules)]] = True
    evidence = votes - cutoff_votes(model, vote.target)
    return np.where(fitted, vote.scores(evidence, odds, totals), -np.inf)


def cutoff_votes(model: Model, target: Attribute) -> NDArray[np.int64]:
    """Give the votes of each outcome that only move the cut-off, and are no evidence."""
    votes = np.zeros(target.size, dtype=np.int64)
    if cutoff := (model.origin.cutoff or {}).get(target.name):
        votes[target.labels.index(cutoff.outcome)] = cutoff.votes
    return votes


def probabilities(model: Model, vote: Ballot, votes: Votes) -> cells.Floats:
    """Give a compact program's probability of each outcome, for each line of a tally."""
    odds = np.exp(log_odds(model, vote, votes))
    return odds / odds.sum(axis=1, keepdims=True)


def _vote_shares(model: Model, vote: Ballot, votes: Votes) -> cells.Floats:
    shares = votes.astype(np.float64)
    shares[votes.sum(axis=1) == 0] = summary(model, vote.target).fallback
    shares[shares.sum(axis=1) == 0] = 1
    shares /= shares.sum(axis=1, keepdims=True)
    # Lift the winner of a tie by one float step, so that argmax agrees with predict.
    chosen = vote.winners(votes)
    (tied,) = (shares.argmax(axis=1) != chosen).nonzero()
    shares[tied, chosen[tied]] = np.nextafter(shares[tied, chosen[tied]], 1)
    return shares


def _by_outcome(values: cells.Floats, frame: pd.DataFrame, target: Attribute) -> pd.DataFrame:
    columns = pd.Index(target.labels, dtype=object if None in target.labels else None)
    return pd.DataFrame(values, index=frame.index, columns=columns)


def check_program(program: object) -> None:
    """Refuse anything but a program."""
    if not isinstance(program, Model):
        hint = " Pass its program_." if hasattr(program, "program_") else ""
        raise InputError(f"Expected a Program, got {type(program).__name__}.{hint}")


def summary(model: Model, target: Attribute) -> TargetSummary:
    """Fetch a target's summary."""
    return next(each for each in model.summaries if each.name == target.name)


def narrowed(model: M, keep: Collection[str] = ()) -> M:
    """Drop the features that no rule reads, except those whose columns are all in ``keep``."""
    read = {condition.attribute for rule in model.rules for condition in rule.body}
    features = (
        feature
        for feature in model.schema.features
        if feature.name in read or all(name in keep for name in feature.columns)
    )
    return replace(model, schema=replace(model.schema, features=tuple(features)))


def check_changeable(model: Model, question: str) -> None:
    """Refuse a question about changing one column, if a defined feature might change with it."""
    background = model.schema.background
    if background is not None and (tested := background.defines(narrowed(model).schema.columns)):
        raise InputError(
            f"The rules test {listing(tested)}, which background knowledge computes. lfitx cannot "
            f"tell how that moves when a column changes, so it cannot {question}."
        )


def encode_rows(model: Model, frame: pd.DataFrame) -> Codes:
    """Encode raw rows, with a warning that counts the values that training never saw."""
    frame = model.schema.rows(frame)
    codes = model.schema.encode(frame)
    _note_nearest(model, frame)
    reports = []
    for feature, unseen in zip(model.schema.features, (codes == UNSEEN).T, strict=True):
        if unseen.any() and feature.size > 1:
            report = f"{unseen.sum():,} in {feature.name!r}"
            if feature.columns == (feature.name,):
                values = cells.categories(frame[feature.name][unseen])[1]
                report += f" ({listing(values, 3)})"
            reports.append(report)
    if reports:
        warn(f"Values that training never saw meet no condition: {', '.join(reports)}.")
    return codes


def match_rows(model: Model, frame: pd.DataFrame) -> Matcher:
    """Set raw rows against the rules. Columns that no rule reads are not looked at."""
    model = narrowed(model)
    return Matcher(model.schema, encode_rows(model, frame))


def ballot(model: Model, target: object = None) -> Ballot:
    """Give a target's rules and tie-break. The name may be left out when there is only one."""
    attribute = model.schema.target(target)
    return Ballot(attribute, model.rules, summary(model, attribute).preference)


def predicted_codes(model: Model, target: str, codes: Codes) -> NDArray[np.intp]:
    """Give the code that the rules vote for on each line of encoded features."""
    return ballot(model, target).elect(Matcher(model.schema, codes))


def describe(model: Model, rule: Rule) -> str:
    """Write a rule in the units of the raw table."""
    return f"{rule.head} if {describe_body(model, rule)}"


def describe_body(model: Model, rule: Rule) -> str:
    """Write a rule's conditions in the units of the raw table."""
    tests = [model.schema.attribute(c.attribute).describe(c) for c in rule.body]
    return " and ".join(tests) or "always"


def caveat(model: Model) -> str:
    """Say in one line, which holds no user's text, what the program promises.

    Every export carries it.
    """
    sentences = [_PROMISES[model.kind]]
    if any(each.omitted for each in model.summaries):
        sentences.append("It has rules for chosen outcomes only.")
    if model.origin.optimal is not None and model.kind != "partial":
        sentences.append(
            "It is the smallest" + (", proved." if model.origin.optimal else " found, unproved.")
        )
    for cutoff in (model.origin.cutoff or {}).values():
        sentences.append(f"Its cut-off was moved to a probability of {cutoff.probability:g}.")
    fidelity = model.origin.fidelity or {}
    for each in model.summaries:
        if figures := fidelity.get(each.name):
            shares = {"training": figures.training, "held-out": figures.held_out}
            parts = [f"{x:.1%} on {rows} rows" for rows, x in shares.items() if x is not None]
            sentences.append(f"Fidelity: {', '.join(parts)}.")
            baseline, rows = figures.baseline, "held-out"
            if baseline is None:
                baseline, rows = max(each.totals) / (sum(each.totals) or 1), "training"
            sentences.append(
                f"Always giving the majority outcome scores {baseline:.1%} on {rows} rows."
            )
    return " ".join(sentences)


def _note_nearest(model: Model, frame: pd.DataFrame) -> None:
    """A few whole numbers may be codes and not counts, so say when a new one joins a neighbour."""
    reports = []
    for feature in model.schema.features:
        if isinstance(feature, Categories) and feature.cuts:
            found = cells.categories(frame[feature.name])[1]
            places = zip(feature.find(found), feature.locate(found), strict=True)
            if new := [v for v, (own, near) in zip(found, places, strict=True) if own != near]:
                reports.append(f"{listing(new, 3)} in {feature.name!r}")
    if reports:
        warn(f"Numbers that training never saw go with the nearest it did: {', '.join(reports)}.")
