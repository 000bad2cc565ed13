"""Where the classes that released pickles name live now.

A pickle names each class by its module, private or not. Whoever moves or renames a pickled class
adds a line here, and leaves the earlier lines in place.
"""

import sys
from importlib import import_module
from types import ModuleType

MOVED = {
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
    "_workflows.audit.result.Audit": "_audit.result.Audit",
    "_workflows.audit.shares.Estimate": "_stats.shares.Estimate",
    "_workflows.audit.shares.Rate": "_stats.shares.Rate",
    "_workflows.findings.topic.Finding": "_audit.finding.Finding",
    "_workflows.repair.report.ChangedRule": "_repair.report.ChangedRule",
    "_workflows.repair.report.FrontPoint": "_repair.report.FrontPoint",
    "_workflows.repair.report.GroupShare": "_repair.report.GroupShare",
    "_workflows.repair.report.HeldOutFigures": "_repair.report.HeldOutFigures",
    "_workflows.repair.report.RepairReport": "_repair.report.RepairReport",
    "_workflows.repair.report.StrongProxy": "_repair.report.StrongProxy",
    "_workflows.repair.result.Repair": "_repair.result.Repair",
    "_workflows.report.amounts.Amount": "_audit.questions.amounts.record.Amount",
    "_workflows.report.amounts.GroupAmounts": "_audit.questions.amounts.record.GroupAmounts",
    "_workflows.report.changes.Change": "_audit.questions.changes.record.Change",
    "_workflows.report.effects.BiasRule": "_audit.questions.where.record.BiasRule",
    "_workflows.report.effects.Gap": "_audit.questions.gaps.record.Gap",
    "_workflows.report.effects.Membership": "_audit.questions.groups.record.Membership",
    "_workflows.report.effects.Part": "_audit.questions.gaps.record.Part",
    "_workflows.report.groups.BandRate": "_audit.questions.errors.record.BandRate",
    "_workflows.report.groups.Direct": "_audit.questions.direct.record.Direct",
    "_workflows.report.groups.Effect": "_audit.questions.direct.record.Effect",
    "_workflows.report.groups.ErrorGap": "_audit.questions.errors.record.ErrorGap",
    "_workflows.report.groups.ErrorRate": "_audit.questions.errors.record.ErrorRate",
    "_workflows.report.groups.Flips": "_audit.effects.flips.Flips",
    "_workflows.report.groups.GroupErrors": "_audit.questions.errors.record.GroupErrors",
    "_workflows.report.groups.GroupFlips": "_audit.effects.flips.GroupFlips",
    "_workflows.report.groups.GroupRate": "_audit.questions.groups.record.GroupRate",
    "_workflows.report.groups.Proxy": "_audit.questions.proxies.record.Proxy",
    "_workflows.report.groups.Rates": "_audit.questions.groups.record.Rates",
    "_workflows.report.groups.TellingValue": "_audit.questions.proxies.record.TellingValue",
    "_workflows.report.report.GoodOutcome": "_audit.report.GoodOutcome",
    "_workflows.report.report.Protected": "_audit.questions.groups.record.Rates",
    "_workflows.report.report.Provenance": "_audit.report.Provenance",
    "_workflows.report.rules.ChanceShare": "_audit.questions.rules.record.ChanceShare",
    "_workflows.report.rules.GlobalWeight": "_audit.questions.rules.record.GlobalWeight",
    "_workflows.report.rules.GroupReliability": "_audit.questions.rules.record.GroupReliability",
    "_workflows.report.rules.ListedRule": "_audit.questions.rules.record.ListedRule",
    "_workflows.report.rules.NoiseBand": "_audit.questions.rules.record.NoiseBand",
    "_workflows.report.rules.PartialWeight": "_audit.questions.rules.record.PartialWeight",
    "_workflows.report.rules.ProgramOutline": "_audit.questions.rules.record.ProgramOutline",
    "_workflows.report.rules.Reliability": "_audit.questions.rules.record.Reliability",
    "_workflows.report.rules.Sweep": "_audit.questions.rules.record.Sweep",
    "_workflows.report.rules.SweepStep": "_audit.questions.rules.record.SweepStep",
    "_workflows.report.rules.WitnessRow": "_audit.questions.rules.record.WitnessRow",
    "_workflows.report.rules.WitnessedRule": "_audit.questions.rules.record.WitnessedRule",
    "_workflows.report.strata.Pooled": "_audit.questions.strata.record.Pooled",
    "_workflows.report.strata.Strata": "_audit.questions.strata.record.Strata",
    "_workflows.report.strata.Stratum": "_audit.questions.strata.record.Stratum",
    "_workflows.report.strata.StratumGap": "_audit.questions.strata.record.StratumGap",
    "_workflows.report.summary.Summary": "_audit.questions.summary.record.Summary",
    "_workflows.report.summary.SummaryRule": "_audit.questions.summary.record.SummaryRule",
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
