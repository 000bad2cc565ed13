"""The numbers from which an export works out a compact program's probabilities."""

from typing import NamedTuple, Self

import numpy as np

from lfitx._core.model import Model, cutoff_votes, log_odds, summary
from lfitx._core.vote import Ballot, lean


class OddsRecipe(NamedTuple):
    """An outcome's evidence is its votes less its ``offset``, and the likeliest has the most.

    Another's odds against it fall by ``per_vote`` for each vote behind, and are multiplied by its
    ``weight`` over the likeliest's, up to even odds. A weight of 0 means no chance.
    """

    per_vote: float
    offsets: list[int]
    weights: list[float]

    @classmethod
    def of(cls, model: Model, vote: Ballot) -> Self:
        per_vote, offsets = model.origin.odds(vote.target.name), cutoff_votes(model, vote.target)
        possible = np.isfinite(log_odds(model, vote, offsets[None])[0])
        weights = np.exp(lean(per_vote, summary(model, vote.target).totals)) * possible
        return cls(per_vote, offsets.tolist(), weights.tolist())

    @property
    def leans(self) -> bool:
        """Tell whether the weights make any difference."""
        return len(set(self.weights)) > 1
