"""Where the classes that released pickles name live now.

A pickle names each class by its module, private or not. Whoever moves or renames a pickled class
adds a line here, and leaves the earlier lines in place.
"""

import sys
from importlib import import_module
from types import ModuleType

MOVED = {
    "_audit.result.Audit": "_workflows.audit.result.Audit",
    "_errors.EngineError": "_core.errors.EngineError",
    "_errors.InputError": "_core.errors.InputError",
    "_errors.LfitxError": "_core.errors.LfitxError",
    "_errors.LfitxWarning": "_core.errors.LfitxWarning",
    "_errors.LimitError": "_core.errors.LimitError",
    "_model.model.TargetSummary": "_core.model.TargetSummary",
    "_model.rule.Rule": "_core.rule.Rule",
    "_schema.attributes.Categories": "_core.attributes.Categories",
    "_schema.attributes.Intervals": "_core.attributes.Intervals",
    "_schema.condition.Condition": "_core.condition.Condition",
    "_schema.groups.Clusters": "_core.hashes.Clusters",
    "_schema.groups.JoinedHash": "_core.hashes.JoinedHash",
    "_schema.schema.Schema": "_core.schema.Schema",
    "_tuning.comparison.Comparison": "_tuning.comparison.Comparison",
    "_tuning.search.GroupingSearch": "_tuning.search.GroupingSearch",
    "_tuning.transformers.BiometricHashDiscretizer": (
        "_discretize.transformers.BiometricHashDiscretizer"
    ),
    "_tuning.transformers.CAIMDiscretizer": "_discretize.transformers.CAIMDiscretizer",
}


class _OldModule(ModuleType):
    """Stands where a module was, and fetches its classes from their new homes."""

    def __getattr__(self, name: str) -> object:
        home = MOVED.get(f"{self.__name__.removeprefix('lfitx.')}.{name}")
        if home is None:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        module, _, name = home.rpartition(".")
        return getattr(import_module(f"lfitx.{module}"), name)


def install() -> None:
    """Let pickle import the old modules, and the packages that held them."""
    for old in MOVED:
        while old := old.rpartition(".")[0]:
            sys.modules.setdefault(f"lfitx.{old}", _OldModule(f"lfitx.{old}"))
