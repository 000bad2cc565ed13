"""Answers about one row: why it gets its outcome, and what would change that."""

from lfitx._explain.changes import Counterfactual, Counterfactuals, counterfactuals
from lfitx._explain.reasons import Explanation, WhyNot, why

__all__ = ["Counterfactual", "Counterfactuals", "Explanation", "WhyNot", "counterfactuals", "why"]
