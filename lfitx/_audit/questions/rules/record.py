"""Records of the audited program: its rules, their statistics and their reliability."""

from lfitx._core.cells import Value
from lfitx._core.records import absent, record
from lfitx._population.groups import Group
from lfitx._stats.shares import Interval

Figures = dict[str, float | None]  # A statistic by attribute, None where it is undefined.


@record
class ProgramOutline:
    kind: str
    promise: str
    credit: str
    rules: int
    hidden_rules: int
    too_many_categories: tuple[str, ...] | None = absent()


@record
class ListedRule:
    """``coverage`` gives, by attribute, the share of each group that the rule matches."""

    rule: str
    favorable: bool
    rows: int
    support: int
    weight: float
    confidence: float | None
    coverage: dict[str, tuple[float | None, ...]] | None = absent()


@record
class WitnessRow:
    row: int
    group: Group
    outcome: Value
    values: dict[str, Value]


@record
class WitnessedRule(ListedRule):
    """A rule that needs a protected condition. Its peers meet only its other conditions."""

    peer_rows: int
    witness_rows: int
    witness: WitnessRow | None


@record
class ChanceShare:
    rows: int
    redraws: int
    weighted_np: float
    range: Interval


@record
class GroupReliability:
    group: Group
    held_out_rows: int
    conflicting: float | None
    held_out_accuracy: float | None
    unmatched: float | None


@record
class Reliability:
    held_out_rows: int
    conflicting: float | None
    held_out_accuracy: float | None
    unmatched: float | None
    groups: dict[str, tuple[GroupReliability, ...]]
    guessing_accuracy: float | None


@record
class GlobalWeight:
    attribute: str
    value: Value
    counted: int | float
    weighted: float


@record
class PartialWeight(GlobalWeight):
    outcome: Value
    favorable: bool
    counted_share: float | None
    weighted_share: float | None


@record
class NoiseBand:
    rows: int
    swaps: int
    low: Figures
    weighted_low: Figures
    high: Figures
    weighted_high: Figures


@record
class SweepStep:
    added: str | None
    aip: Figures
    weighted_aip: Figures


@record
class Sweep:
    rows: int
    steps: tuple[SweepStep, ...]


@record
class RulesNeeding:
    """The rules that need one attribute, and the share of them that it would take by chance."""

    evidence: tuple[WitnessedRule, ...]
    chance: ChanceShare | None


@record
class FullProgram:
    """The fields from ``aip`` to ``sweep`` are there when the audit had a baseline."""

    program: ProgramOutline
    trust: Reliability
    freq: dict[str, int]
    weighted_freq: dict[str, float]
    np: Figures
    weighted_np: Figures
    pw: tuple[PartialWeight, ...]
    gw: tuple[GlobalWeight, ...]
    gw_scale: str
    aip: Figures | None = absent()
    weighted_aip: Figures | None = absent()
    baseline_freq: dict[str, int] | None = absent()
    weighted_baseline_freq: dict[str, float] | None = absent()
    aip_noise: NoiseBand | None = absent()
    sweep: Sweep | None = absent()
    rules: tuple[ListedRule, ...]
