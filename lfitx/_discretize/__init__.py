"""Fit the attributes that rules are written in."""

from lfitx._discretize.fitting import fit_schema
from lfitx._discretize.options import METHODS

__all__ = ["METHODS", "fit_schema"]
