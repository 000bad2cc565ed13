"""Turn a table of decisions into a logic program, and see where the decisions are biased."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from lfitx._errors import EngineError, InputError, LfitxError, LfitxWarning, LimitError
from lfitx._version import __version__

if TYPE_CHECKING:
    from lfitx import datasets, dynamics, plots, stats
    from lfitx._audit import Audit, audit
    from lfitx._learn.classifier import LFITClassifier
    from lfitx._learn.learn import learn
    from lfitx._model import Rule
    from lfitx._parse import read_rules
    from lfitx._program import Program, load
    from lfitx._read import read_table
    from lfitx._reason import prune
    from lfitx._schema import Condition
    from lfitx._tuning.comparison import compare_discretizers
    from lfitx._tuning.search import GroupingSearch
    from lfitx._tuning.transformers import BiometricHashDiscretizer, CAIMDiscretizer
    from lfitx._twin import twin

__all__ = [
    "Audit",
    "BiometricHashDiscretizer",
    "CAIMDiscretizer",
    "Condition",
    "EngineError",
    "GroupingSearch",
    "InputError",
    "LFITClassifier",
    "LfitxError",
    "LfitxWarning",
    "LimitError",
    "Program",
    "Rule",
    "__version__",
    "audit",
    "compare_discretizers",
    "datasets",
    "dynamics",
    "learn",
    "load",
    "plots",
    "prune",
    "read_rules",
    "read_table",
    "stats",
    "twin",
]

# Names load on first use, because pandas and scikit-learn take a second to import.
_HOMES = {
    "Audit": "_audit",
    "BiometricHashDiscretizer": "_tuning.transformers",
    "CAIMDiscretizer": "_tuning.transformers",
    "Condition": "_schema",
    "GroupingSearch": "_tuning.search",
    "LFITClassifier": "_learn.classifier",
    "Program": "_program",
    "Rule": "_model",
    "audit": "_audit",
    "compare_discretizers": "_tuning.comparison",
    "learn": "_learn.learn",
    "load": "_program",
    "prune": "_reason",
    "read_rules": "_parse",
    "read_table": "_read",
    "twin": "_twin",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(_import_module(f"lfitx.{_HOMES[name]}"), name)
    if name in __all__:
        return _import_module(f"lfitx.{name}")
    raise AttributeError(f"module 'lfitx' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
