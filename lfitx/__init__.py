"""Turn a table of decisions into a logic program, and see where the decisions are biased."""

from lfitx._errors import EngineError, InputError, LfitxError, LfitxWarning, LimitError
from lfitx._version import __version__

__all__ = ["EngineError", "InputError", "LfitxError", "LfitxWarning", "LimitError", "__version__"]
