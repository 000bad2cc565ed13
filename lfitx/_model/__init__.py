"""A learned program as plain immutable data: its rules, its vote and its stored form."""

from lfitx._model.model import Kind, Model, TargetSummary
from lfitx._model.rule import Rule

__all__ = ["Kind", "Model", "Rule", "TargetSummary"]
