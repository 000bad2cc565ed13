"""Say how easily a merit that the table lacks could explain a gap away."""

from lfitx._audit.questions.gaps.record import Benchmark, Gap
from lfitx._audit.report import Report
from lfitx._pages.wording import joined

_STRONG = {1: "as strong as", 2: "twice as strong as", 3: "three times as strong as"}
_NOTHING = 0.005  # Less would be written as 0%.


def omitted_merit(report: Report, name: str, gap: Gap) -> list[str]:
    """Give the plainest sentence first, and then any other."""
    if gap.robustness is None or gap.robustness_significant is None:
        return []
    shares = (
        f"To remove what is left of the gap, an unrecorded merit would have to explain "
        f"{gap.robustness:.0%} of what the other columns leave unexplained, in both {name} and "
        f"{report.target}."
    )
    strongest = [x for x in gap.benchmarks if x.attribute == gap.benchmarks[0].attribute]
    left = [(x, share) for x in strongest if (share := share_left(gap, x)) is not None]
    if not left:
        return [shares]
    line, share = next(((x, share) for x, share in left if share < _NOTHING), left[-1])
    merit = f"an unrecorded merit {_STRONG[line.times]} {merit_name(line)}"
    if share < _NOTHING:
        return [f"At worst, {merit} could explain that difference away.", shares]
    return [f"At worst, {merit} would leave {share:.0%} of that difference.", shares]


def merit_name(line: Benchmark) -> str:
    """Name the column, or all the columns, whose strength a benchmark has."""
    return joined([line.attribute, *line.shared_with]) + " together" * bool(line.shared_with)


def share_left(gap: Gap, line: Benchmark) -> float | None:
    """Give the share of the effect that a benchmark's merit leaves, if there can be such a one."""
    if line.direct is None or not gap.robustness_effect:
        return None
    return max(line.direct / gap.robustness_effect, 0)
