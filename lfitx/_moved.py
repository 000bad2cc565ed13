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
    "_tuning.transformers.BiometricHashDiscretizer": (
        "_discretize.transformers.BiometricHashDiscretizer"
    ),
    "_tuning.transformers.CAIMDiscretizer": "_discretize.transformers.CAIMDiscretizer",
    "_workflows.audit.shares.Estimate": "_stats.shares.Estimate",
    "_workflows.audit.shares.Rate": "_stats.shares.Rate",
    "_workflows.repair.report.ChangedRule": "_repair.report.ChangedRule",
    "_workflows.repair.report.FrontPoint": "_repair.report.FrontPoint",
    "_workflows.repair.report.GroupShare": "_repair.report.GroupShare",
    "_workflows.repair.report.HeldOutFigures": "_repair.report.HeldOutFigures",
    "_workflows.repair.report.RepairReport": "_repair.report.RepairReport",
    "_workflows.repair.report.StrongProxy": "_repair.report.StrongProxy",
    "_workflows.repair.result.Repair": "_repair.result.Repair",
    "_workflows.tuning.comparison.Comparison": "_tuning.comparison.Comparison",
    "_workflows.tuning.search.GroupingSearch": "_tuning.search.GroupingSearch",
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
    """Let pickle import the old modules."""
    for old in MOVED:
        name = f"lfitx.{old.rpartition('.')[0]}"
        sys.modules.setdefault(name, _OldModule(name))
