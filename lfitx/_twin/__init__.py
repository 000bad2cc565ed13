"""Ask a black-box model for its decisions, and learn a program that mimics them."""

from lfitx._explain.asking import decisions
from lfitx._twin.mimic import twin

__all__ = ["decisions", "twin"]
