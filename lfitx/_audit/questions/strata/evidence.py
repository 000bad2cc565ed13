"""The tests within strata, as evidence."""

from collections.abc import Iterator

from lfitx._audit.evidence import TOO_FEW, Evidence, shown
from lfitx._audit.questions.amounts.record import Amount
from lfitx._audit.questions.strata.record import Pooled, PooledAmount, StratumGap, WithinStrata
from lfitx._audit.report import Report


def evidence(report: Report) -> Iterator[Evidence]:
    """Give each pooled gap, and each single stratum that stands out."""
    for name, found in report.each(WithinStrata).items():
        strata = found.strata
        pooled: list[Pooled | PooledAmount] = [*strata.pooled, *strata.pooled_amounts]
        for line in pooled:
            # Where the amounts can be compared, it is no obstacle that the rates cannot.
            if (
                isinstance(line, PooledAmount)
                or line.p_value is not None
                or not strata.pooled_amounts
            ):
                yield of_pooled(name, line)
        yield from (of_uneven(name, line) for line in strata.pooled if line.uneven)
        for table in strata.tables:
            singles: list[StratumGap | Amount] = [*table.gaps, *(table.amounts or ())]
            yield from (of_single(name, line) for line in singles if line.confirmed)
        if not pooled:
            yield Evidence("strata", name, None, None, TOO_FEW)


def of_pooled(name: str, line: Pooled | PooledAmount) -> Evidence:
    """Give the test of a group's gap over all the strata."""
    shows = shown(line.confirmed, on_average_over_the_strata=line.confirmed)
    if line.p_value is None:
        alike = line.gap is not None
        shows = ("outcomes_never_differ_in_a_stratum" if alike else "no_stratum_holds_both_groups",)
    return Evidence("strata", name, line.group, line.reference, shows)


def of_uneven(name: str, line: Pooled) -> Evidence:
    """Give the test that found the strata to disagree."""
    return Evidence(
        "strata", name, line.group, line.reference, shown(True, the_strata_disagree=True)
    )


def of_single(name: str, line: StratumGap | Amount) -> Evidence:
    """Give the test that confirmed a gap in one stratum."""
    return Evidence("strata", name, line.group, line.reference, shown(True, in_one_stratum=True))
