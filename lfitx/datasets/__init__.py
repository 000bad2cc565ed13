"""Tables to try lfitx on: synthetic hiring decisions, and the Adult census table."""

from lfitx.datasets._adult import load_adult
from lfitx.datasets._hiring import make_hiring

__all__ = ["load_adult", "make_hiring"]
