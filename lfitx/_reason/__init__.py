"""Reason about rules alone, with no table: prune them, and search their whole state space."""

from lfitx._reason.pruning import prune
from lfitx._reason.questions import Witness, find_disagreement, find_overlap, find_uncovered

__all__ = ["Witness", "find_disagreement", "find_overlap", "find_uncovered", "prune"]
