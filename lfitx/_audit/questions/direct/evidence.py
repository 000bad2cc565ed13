"""The test of a direct effect, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence, shown
from lfitx._audit.questions.direct.record import Direct, DirectEffect
from lfitx._audit.questions.groups.record import Rates
from lfitx._audit.report import Report


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each attribute's test, and what it says of each group."""
    for name, found in report.each(DirectEffect).items():
        direct = found.direct
        yield of_attribute(name, direct)
        tested = [line.group for line in direct.effects or ()]
        flipped = found.flips is not None and direct.basis == "flip test"
        if found.flips and flipped:
            tested = [line.group for line in found.flips.groups if line.rate_if_all is not None]
        rates = report.get(Rates, name)
        for line in rates.groups if rates else ():
            if line.not_judged == "unknown":
                continue
            shows: tuple[str, ...] = TOO_FEW
            if line.group in (*direct.favored, *direct.disfavored):
                shows = (*_signs(direct, found=True), _side(report, line.group in direct.favored))
            elif direct.verdict == "not enough data":
                shows = of_attribute(name, direct).shows
            elif line.group in tested:
                # The model turns some decisions, and these groups lie between the two ends.
                shows = _signs(direct, found=flipped and direct.verdict == "direct")
            yield Evidence("direct", name, line.group, None, shows)


def of_attribute(name: str, direct: Direct) -> Evidence:
    """Give the test of all of an attribute's groups together."""
    shows = _signs(direct, found=direct.verdict == "direct")
    if direct.verdict == "not enough data":
        given_away = "give the group away" in (direct.reason or "")
        shows = ("the_other_columns_give_the_group_away",) if given_away else TOO_FEW
    return Evidence("direct", name, None, None, shows)


def _signs(direct: Direct, *, found: bool) -> tuple[str, ...]:
    if direct.basis == "flip test":
        return ("decisions_turn" if found else "no_decision_turns",)
    return shown(found)


def _side(report: Report, favored: bool) -> str:
    if report.favorable.directed:
        return "fares_better" if favored else "fares_worse"
    return "gets_more" if favored else "gets_less"
