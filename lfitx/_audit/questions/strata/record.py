"""Records of how the groups fare within strata, such as jobs or departments."""

from lfitx._audit.questions.amounts.record import Amount, GroupAmounts
from lfitx._audit.questions.groups.record import GroupRate
from lfitx._core.records import absent, record
from lfitx._population.groups import Group


@record
class StratumGap:
    """A group's rate minus the reference's in one stratum, with Fisher's exact test.

    ``confirmed`` says that the gap is beyond chance, with all the strata and groups allowed for.
    """

    group: Group
    reference: Group
    gap: float
    low: float
    high: float
    p_value: float
    confirmed: bool


@record
class Stratum:
    """``groups`` has the stratum's own reference; ``gaps`` keep that of the whole table."""

    stratum: Group
    rows: int
    groups: tuple[GroupRate, ...]
    gaps: tuple[StratumGap, ...]
    quartiles: tuple[GroupAmounts, ...] | None = absent()
    amounts: tuple[Amount, ...] | None = absent()


@record
class Pooled:
    """A group's odds over the reference's, within strata. ``reason`` says why there is no ratio.

    ``crude_odds_ratio`` ignores the strata, and ``reversed`` says that it points the other way.
    ``confirmed`` and ``uneven`` judge the two p-values, with the other tests allowed for.
    """

    group: Group
    reference: Group
    odds_ratio: float | None
    low: float | None
    high: float | None
    p_value: float | None
    uniform_p_value: float | None
    shortfall: float
    crude_odds_ratio: float | None
    crude_gap: float
    gap: float | None
    reversed: bool
    confirmed: bool
    uneven: bool
    reason: str | None


@record
class PooledAmount:
    """A group's amounts less the reference's, by a regression with a term for each stratum.

    The figures are differences of logarithms if ``logarithm``, and else in the outcome's units.
    ``crude_gap`` ignores the strata. ``reason`` says why there is no ``gap``.
    """

    group: Group
    reference: Group
    logarithm: bool
    rows: int
    crude_gap: float
    gap: float | None = None
    error: float | None = None
    low: float | None = None
    high: float | None = None
    p_value: float | None = None
    confirmed: bool = False
    reason: str | None = None


@record
class Strata:
    """Where only the amounts count, ``pooled`` and each table's ``gaps`` are empty."""

    attributes: tuple[str, ...]
    tables: tuple[Stratum, ...]
    pooled: tuple[Pooled, ...]
    pooled_amounts: tuple[PooledAmount, ...] = ()


@record
class WithinStrata:
    strata: Strata
