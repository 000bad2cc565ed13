"""How a program was learned, and what was measured then. model.json stores it as ``details``."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from msgspec import Meta

from lfitx._core.cells import Value
from lfitx._core.vote import ODDS_PER_VOTE


@dataclass(frozen=True)
class GroupFidelity:
    """The share of one group's held-out rows on which a twin agrees with its model."""

    group: Value
    rows: int
    fidelity: float


@dataclass(frozen=True)
class Fidelity:
    """The share of the rows that get their own outcome. Only a twin has held-out figures.

    ``baseline`` is the held-out share of the outcome that was commonest in training.
    """

    training: float
    held_out: float | None = None
    baseline: float | None = None
    held_out_rows: int | None = None
    outcomes: list[GroupFidelity] | None = None
    groups: dict[str, list[GroupFidelity]] | None = None


@dataclass(frozen=True)
class ModelInput:
    """A column as a twin's model was given it, so that one row can be given the same way."""

    name: str
    dtype: str
    categories: list[Value] | None = None
    ordered: bool | None = None


@dataclass(frozen=True)
class Cutoff:
    """An outcome is given from this probability up, because it has ``votes`` added to its lead.

    Those votes decide and are no evidence, so probabilities leave them out.
    """

    outcome: Value
    probability: Annotated[float, Meta(gt=0, lt=1)]
    votes: Annotated[int, Meta(gt=-(2**31), lt=2**31)]


@dataclass(frozen=True)
class Origin:
    """The learner, its options and its results. What does not apply is None.

    ``ignored`` names the columns that were left out on purpose, and ``repaired_for`` those whose
    groups the votes were fitted to even out.
    """

    algorithm: str | None = None
    conflicts: str | None = None
    credit: str | None = None
    max_rules: int | None = None
    max_body: int | None = None
    min_support: int | None = None
    ignored: list[str] | None = field(default=None, compare=False)
    monotone: dict[str, str] | None = field(default=None, hash=False)
    repaired_for: list[str] | None = field(default=None, hash=False)
    optimal: bool | None = None
    limit: str | None = None
    twin_of: str | None = None
    odds_per_vote: dict[str, Annotated[float, Meta(gt=1)]] | None = field(default=None, hash=False)
    cutoff: dict[str, Cutoff] | None = field(default=None, hash=False)
    inputs: list[ModelInput] | None = field(default=None, compare=False)
    fidelity: dict[str, Fidelity] | None = field(default=None, hash=False)

    def odds(self, target: str) -> float:
        """Give what one vote of a compact program multiplies a target's odds by."""
        return (self.odds_per_vote or {}).get(target, ODDS_PER_VOTE)

    def to_dict(self) -> dict[str, Any]:
        """Give the stored form, which leaves out what does not apply."""
        stored = asdict(self, dict_factory=_stated)
        # A learner that took limits says so even of a body that had none.
        return stored if self.min_support is None else stored | {"max_body": self.max_body}


def _stated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if value is not None or key in ("group", "outcome")}
