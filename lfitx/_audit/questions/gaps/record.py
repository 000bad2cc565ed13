"""Records of what a gap is made of. Gaps are in the units that ``Unit`` describes."""

from lfitx._audit.effects.controls import Scale
from lfitx._audit.report import Unit
from lfitx._core.records import record
from lfitx._population.groups import Group


@record
class Part:
    """The part of a gap that one column accounts for. A ``proxy`` stands in for the group.

    ``shared_with`` names the columns that it cannot be told from, such as a job title's family.
    The part is then theirs together.
    """

    attribute: str
    effect: float
    low: float
    high: float
    proxy: bool = False
    shared_with: tuple[str, ...] = ()


@record
class Benchmark:
    """The least that is left of an effect after an omitted merit ``times`` as strong as a column.

    ``direct`` has the other sign if that merit could reverse the effect, and is None if no merit
    can be that strong. The strength is that of the column and its ``shared_with`` together.
    """

    attribute: str
    times: int
    direct: float | None
    shared_with: tuple[str, ...] = ()


@record
class Gap:
    """A gap is the sum of its parts, ``combined`` and ``direct``.

    ``low`` and ``high`` belong to ``direct``. Where that cannot be estimated it is None, and
    ``combined`` holds all that the parts leave. ``odds_reason`` says why controls gave no odds.

    ``robustness`` is the share that an omitted merit must explain, of what is left of both the
    group and the outcome, to remove the effect. ``robustness_significant`` is the share at which
    the effect could be chance. These and ``benchmarks`` are about ``robustness_effect``, which is
    in ``robustness_unit``: it is the coefficient of least squares on the controls, or without
    controls ``direct``.
    """

    group: Group
    reference: Group
    gap: float
    direct: float | None
    low: float | None
    high: float | None
    combined: float
    parts: tuple[Part, ...]
    odds_ratio: float | None = None
    odds_low: float | None = None
    odds_high: float | None = None
    odds_reason: str | None = None
    unit: Unit = "share"
    robustness: float | None = None
    robustness_significant: float | None = None
    robustness_effect: float | None = None
    robustness_unit: Scale | None = None
    benchmarks: tuple[Benchmark, ...] = ()


@record
class Gaps:
    gaps: tuple[Gap, ...]
