"""A repair's result in words, for the terminal and the page."""

from collections.abc import Iterator

from lfitx._core.condition import value_text
from lfitx._repair.report import RepairReport
from lfitx._stats.shares import Estimate


def rate_name(report: RepairReport, measure: str) -> str:
    """Say what one of the rates counts."""
    good = f"{report.target} = {value_text(report.favorable)}"
    return {
        "selection": f"How often the program says {good}",
        "true_positive": f"How often it says {good} where that is right",
        "false_positive": f"How often it says {good} where that is wrong",
    }[measure]


def ranged(figure: Estimate | None, spec: str = ".2f") -> str:
    """Write a figure with its interval."""
    if figure is None:
        return "no rows"
    return f"{figure.value:{spec}} ({figure.low:{spec}} to {figure.high:{spec}})"


def verdict_sentence(report: RepairReport) -> str:
    """Say whether the ratio was met."""
    wanted, found = f"{report.min_ratio:g}", report.repaired.ratio
    # Two digits could round a miss up to the very ratio that was asked for.
    close = abs(found.value - report.min_ratio) < 0.005
    tested = (
        f"On the {report.test_rows:,} test rows, the lowest group's rate is "
        f"{ranged(found, '.4f' if close else '.2f')} times the highest group's."
    )
    if report.search_ratio < report.min_ratio:
        return (
            f"No program that was tried reaches the ratio of {wanted}. This is the nearest, with "
            f"{report.search_ratio:.4f} in the search. {tested}"
        )
    if report.verdict == "missed":
        return f"The program reached the ratio of {wanted} only in the search. {tested}"
    if report.verdict == "unconfirmed":
        return (
            f"The program reached the ratio of {wanted} in the search, but the test rows do not "
            f"confirm it. {tested} The shortfall may be chance."
        )
    doubt = f" The test rows are too few to rule out a ratio under {wanted}."
    return f"The program meets the ratio of {wanted}. {tested}" + doubt * (
        found.low < report.min_ratio
    )


def sentences(report: RepairReport) -> Iterator[str]:
    """Give the verdict, the price in accuracy, who gains and loses, and the proxies."""
    before, after = report.baseline, report.repaired
    yield verdict_sentence(report)
    yield (
        f"It has {after.rules} rules and is right for {after.accuracy.value:.1%} of the test rows, "
        f"with an MCC of {after.mcc.value:.2f} (0 is guessing and 1 is perfect). The baseline, a "
        f"program learned with no regard to the ratio, has a ratio of {before.ratio.value:.2f}, is "
        f"right for {before.accuracy.value:.1%} and has an MCC of {before.mcc.value:.2f}. "
        f"Giving everyone the commoner answer is right for {report.majority_accuracy:.1%}."
    )
    if after.mcc.low <= 0:
        yield "On the test rows it is not clearly better than guessing, so do not rely on it."
    yield from _winners_and_losers(report)
    for proxy in report.proxies:
        tells = f"{proxy.share:.1%} of the rows with {proxy.condition} have {proxy.group}"
        if proxy.excluded:
            yield f"The column {proxy.attribute} was left out, as it gives a group away: {tells}."
        elif proxy.used:
            yield (
                f"The rules read {proxy.attribute}, which gives a group away: {tells}. That can "
                "amount to treating people by their group."
            )


def _winners_and_losers(report: RepairReport) -> Iterator[str]:
    compared = {line.group for line in report.repaired.groups if line.judged}
    moves = [
        (new.group, old.rate.value, new.rate.value)
        for old, new in zip(report.baseline.groups, report.repaired.groups, strict=True)
        if new.measure == "selection" and new.group in compared and old.rate and new.rate
    ]
    if any(old != new for _, old, new in moves):
        moves.sort(key=lambda move: move[1])
        ends = [f"from {old:.1%} to {new:.1%} for {x}" for x, old, new in (moves[0], moves[-1])]
        changes = [new - old for _, old, new in moves]
        levelled = " No group gains, so this is levelling down."
        yield (
            f"Compared with the baseline, the share that gets the good outcome goes {ends[0]}, "
            f"and {ends[1]}." + levelled * (min(changes) < 0 and max(changes) <= 0)
        )
    if unjudged := [
        *dict.fromkeys(x.group for x in report.repaired.groups if x.group not in compared)
    ]:
        yield (
            "Groups that are very small or not stated do not count in the ratio: "
            f"{'; '.join(unjudged)}."
        )
