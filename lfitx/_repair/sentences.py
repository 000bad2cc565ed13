"""A repair's result in words, for the terminal and the page."""

from collections.abc import Iterator

from lfitx._core.condition import value_text
from lfitx._repair.report import Against, RepairReport
from lfitx._stats.shares import Estimate

_COUNTED = {
    "selection": "gets the good outcome",
    "opportunity": "gets the good outcome among its rows that really had it",
    "odds": "gets the good outcome, both among its rows that really had it and among the others",
}
_SHORTFALLS = {
    "volume": "No candidate could give the same number of good outcomes.",
    "ratio": "The best candidate's ratio is not clearly higher.",
    "accuracy": "The best candidate loses more accuracy than the tolerance allows.",
    "unconfirmed accuracy": "The rows are too few to show that the best candidate's accuracy is "
    "within the tolerance.",
    "another group": "The best candidate makes a group that is already behind clearly worse off.",
}


def goal_sentence(report: RepairReport) -> str:
    """Say what was asked for, and what the ratio is."""
    ratio = (
        f"The good outcome is {report.target} = {value_text(report.favorable)}. A group's rate is "
        f"how often it {_COUNTED[report.goal]}, and the ratio is the lowest group's rate over the "
        "highest group's."
    )
    if (against := report.against) is None:
        goal = f"the most accurate short program with a ratio of at least {report.min_ratio:g}"
        return f"The goal is {goal}. {ratio}"
    return (
        "The goal is a short program that gives the good outcome as often as the decisions in use "
        f"({against.column} is {against.favorable}), has a clearly higher ratio, and loses at most "
        f"{_tolerance(against)} of accuracy. {ratio}"
    )


def signed(change: Estimate, *, points: bool = False) -> str:
    """Write a change with its interval. A point is a hundredth of the rows."""
    if not points:
        # Two digits could hide on which side of zero the interval ends.
        return ranged(change, "+.3f" if 0 < abs(change.low) < 0.005 else "+z.2f")
    value, low, high = (100 * x for x in (change.value, *change.interval))
    return f"{value:+z.1f} points ({low:+z.1f} to {high:+z.1f})"


def rate_name(report: RepairReport, measure: str) -> str:
    """Say what one of the rates counts."""
    good = f"{report.target} = {value_text(report.favorable)}"
    if report.against is not None:
        among = {"true_positive": " where that is right", "false_positive": " where that is wrong"}
        return f"How often a group gets the good outcome{among.get(measure, '')}"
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
    """Say whether an alternative was found or, without decisions in use, the ratio was met."""
    if report.against is None:
        return _ratio_verdict(report)
    against = report.against
    decisions = f"the decisions in {against.column}"
    if against.verdict == "found":
        return f"A less discriminatory alternative to {decisions} was found."
    causes = " ".join(_SHORTFALLS[name] for name in against.because)
    return (
        f"No less discriminatory alternative to {decisions} was found. That speaks of this search "
        f"only, and does not prove that none exists. {causes}"
    )


def _ratio_verdict(report: RepairReport) -> str:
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
    """Give the verdict, the price in accuracy, who gains and loses, and the columns' roles."""
    yield verdict_sentence(report)
    if report.against is None:
        yield _beside_baseline(report)
        yield from _winners_and_losers(report)
    else:
        yield from _beside_decisions(report, report.against)
    if report.repaired.mcc.low <= 0:
        yield "On the test rows the program is not clearly better than guessing. Do not rely on it."
    if report.lopsided and report.against is None:
        yield (
            "It gives nearly everyone the same answer, which evens out any rates. No program that "
            "tells more people apart did as well."
        )
    lines = report.repaired.groups
    compared = {line.group for line in lines if line.judged}
    if unjudged := [*dict.fromkeys(line.group for line in lines if line.group not in compared)]:
        yield (
            "Groups that are very small or not stated do not count in the ratio: "
            f"{'; '.join(unjudged)}."
        )
    for way, value in (("up", "higher"), ("down", "lower")):
        if names := [name for name, own in (report.monotone or {}).items() if own == way]:
            yield f"A {value} value never costs the good outcome in: {', '.join(names)}."
    yield from report.notes or ()
    for proxy in report.proxies:
        tells = f"{proxy.share:.1%} of the rows with {proxy.condition} have {proxy.group}"
        if proxy.excluded:
            yield f"The column {proxy.attribute} was left out, as it gives a group away: {tells}."
        elif proxy.used:
            yield (
                f"The rules read {proxy.attribute}, which gives a group away: {tells}. That can "
                "amount to treating people by their group."
            )


def _beside_baseline(report: RepairReport) -> str:
    before, after = report.baseline, report.repaired
    return (
        f"It has {after.rules} rules and is right for {after.accuracy.value:.1%} of the test rows, "
        f"with an MCC of {after.mcc.value:.2f} (0 is guessing and 1 is perfect). The baseline, a "
        f"program learned with no regard to the ratio, has a ratio of {before.ratio.value:.2f}, is "
        f"right for {before.accuracy.value:.1%} and has an MCC of {before.mcc.value:.2f}. "
        f"Giving everyone the commoner answer is right for {report.majority_accuracy:.1%}."
    )


def _beside_decisions(report: RepairReport, against: Against) -> Iterator[str]:
    after, changes, found = report.repaired, against.changes, against.verdict == "found"
    name = "The alternative" if found else "The best candidate"
    reaches = "under" if after.ratio.value < report.min_ratio else "at least"
    yield (
        f"{name} has {after.rules} rules, and is one of {len(against.candidates)} that were tried. "
        f"On the {report.test_rows:,} test rows, the ratio of the lowest group's rate to the "
        f"highest goes from {against.ratio.value:.2f} to {after.ratio.value:.2f}, a change of "
        f"{signed(changes.ratio)}. The new ratio is {reaches} {report.min_ratio:g}."
    )
    doubt = " The test rows alone are too few to rule out a larger loss."
    yield (
        f"The share of right decisions goes from {against.accuracy.value:.1%} to "
        f"{after.accuracy.value:.1%}, a change of {signed(changes.accuracy, points=True)}. The "
        f"tolerance is a loss of {_tolerance(against)}."
        + doubt
        * (found and changes.accuracy.low < -against.tolerance)
    )
    yield (
        f"The share that gets the good outcome goes from {against.volume.value:.1%} to "
        f"{against.volume.value + changes.volume.value:.1%}, a change of "
        f"{signed(changes.volume, points=True)}."
    )
    compared = {line.group for line in after.groups if line.judged}
    groups = sorted((x for x in against.groups if x.group in compared), key=lambda x: x.before)
    for each in groups:
        if each in (groups[0], groups[-1]) or (each.behind and each.change.high < 0):
            yield (
                f"For {each.group}, that share goes from {each.before:.1%} to {each.after:.1%}: of "
                f"{each.rows:,} test rows, {each.gain:,} gain the good outcome and {each.lose:,} "
                "lose it."
            )


def _tolerance(against: Against) -> str:
    points = f"{100 * against.tolerance:g}"
    return f"{points} point{'s' * (points != '1')}"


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
