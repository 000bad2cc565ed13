"""The whole report, and report.json."""

import json
from typing import Any, Literal

import msgspec

from lfitx._core.cells import Value
from lfitx._core.errors import InputError
from lfitx._core.records import absent, load, plain, record
from lfitx._workflows.report import rules as of_rules
from lfitx._workflows.report.amounts import Amount, GroupAmounts
from lfitx._workflows.report.changes import Change
from lfitx._workflows.report.effects import BiasRule, Gap, Membership
from lfitx._workflows.report.groups import Direct, Flips, Proxy, Rates
from lfitx._workflows.report.rules import Figures
from lfitx._workflows.report.strata import Strata
from lfitx._workflows.report.summary import Summary

FORMAT = 1


@record
class Protected(Rates):
    """All that was found about one protected attribute. None means that it was not looked for."""

    memberships: tuple[Membership, ...] = ()
    where: tuple[BiasRule, ...] | None = absent()
    gaps: tuple[Gap, ...] | None = absent()
    quartiles: tuple[GroupAmounts, ...] | None = absent()
    amounts: tuple[Amount, ...] | None = absent()
    strata: Strata | None = absent()
    changes: tuple[Change, ...] | None = absent()
    direct: Direct
    flips: Flips | None = absent()
    proxies: tuple[Proxy, ...]
    evidence: tuple[of_rules.WitnessedRule, ...]
    chance: of_rules.ChanceShare | None


@record
class GoodOutcome:
    text: str
    values: tuple[Value, ...] | None = absent()
    op: str | None = absent()
    threshold: float | None = absent()


@record
class Provenance:
    """``settings`` holds the arguments of ``audit`` by name."""

    data_sha256: str
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]


@record
class Report:
    """The fields from ``aip`` to ``sweep`` are there when the audit had a baseline."""

    format: int = FORMAT
    target: str
    source: Literal["column", "model", "program"]
    favorable: GoodOutcome
    rows: int
    rows_without_outcome: int
    left_out: tuple[str, ...]
    outcome_copies: tuple[str, ...]
    cautions: tuple[str, ...]
    protected: dict[str, Protected]
    intersections: tuple[Rates, ...]
    summary: Summary | None = None
    program: of_rules.ProgramOutline
    trust: of_rules.Reliability
    freq: dict[str, int]
    weighted_freq: dict[str, float]
    np: Figures
    weighted_np: Figures
    pw: tuple[of_rules.PartialWeight, ...]
    gw: tuple[of_rules.GlobalWeight, ...]
    gw_scale: str
    aip: Figures | None = absent()
    weighted_aip: Figures | None = absent()
    baseline_freq: dict[str, int] | None = absent()
    weighted_baseline_freq: dict[str, float] | None = absent()
    aip_noise: of_rules.NoiseBand | None = absent()
    sweep: of_rules.Sweep | None = absent()
    rules: tuple[of_rules.ListedRule, ...]
    run: Provenance

    @property
    def comparisons(self) -> dict[str, Rates]:
        """The rates of each protected attribute and of each intersection, by its title."""
        crossed = {" & ".join(entry.attributes or ()): entry for entry in self.intersections}
        return {**self.protected, **{k: v for k, v in crossed.items() if k not in self.protected}}


def as_report(source: Any) -> Report:
    """Give the records of an audit, or of the content of its report.json."""
    source = getattr(source, "_report", source)
    if isinstance(source, Report):
        return source
    if not isinstance(source, dict) or not {"format", "protected"} <= source.keys():
        raise InputError(f"Expected the result of lfitx.audit, got {type(source).__name__}.")
    if source["format"] != FORMAT:
        raise InputError(f"The report has format {source['format']!r:.20}, from a newer lfitx.")
    try:
        return load(Report, source)
    except (msgspec.ValidationError, TypeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The report is damaged: {error!s:.200}.") from None


def report_json(report: Report) -> str:
    """Write strict JSON, with one line for each entry of a long list."""
    parts = []
    for key, value in plain(report).items():
        if key in ("pw", "gw", "rules") and value:
            lines = ",\n ".join(json.dumps(entry, allow_nan=False) for entry in value)
            parts.append(f'"{key}": [\n {lines}\n]')
        else:
            parts.append(f'"{key}": {json.dumps(value, allow_nan=False, indent=1)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"
