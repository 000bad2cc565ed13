"""Is there a less discriminatory alternative to the decisions in use?

One candidate is chosen on the search rows, and only that one is judged on the test rows.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtr

from lfitx._core.cells import Flags, Floats
from lfitx._core.weights import share
from lfitx._repair.figures import held_out_figures
from lfitx._repair.paired import Paired, estimate
from lfitx._repair.population import RepairRows
from lfitx._repair.report import Against, Candidate, Changes, GroupChange, Shortfall
from lfitx._repair.search import Offer, RepairSearch
from lfitx._repair.volume import allowed_gap
from lfitx._stats.shares import Z_95, Estimate

_NEARLY_AS_LIKELY = 0.97


def choose(
    search: RepairSearch,
    offers: Sequence[Offer],
    min_ratio: float,
    tolerance: float,
    test_rows: int,
) -> Offer:
    """Take one of the candidates that the test rows are likeliest to confirm.

    It is the most accurate of those that reach ``min_ratio``, or else the nearest to it.
    """
    # A change is less certain on the test rows, which are fewer, and its forecast is uncertain too.
    widening = np.sqrt(1 + len(search.rows.cells) / test_rows)

    def chance(margin: float, figure: Floats, deviations: float = 0) -> float:
        return float(ndtr(margin / (widening * figure[1:].std() + 1e-12) - deviations))

    def confirmation(offer: Offer) -> float:
        paired = Paired.of(search.rows, search.selected(offer))
        ratio, accuracy, (before, after) = paired.ratio, paired.accuracy, paired.rates
        likely = chance(ratio[0], ratio, Z_95)
        likely *= chance(accuracy[0] - _optimism(search, offer) + tolerance, accuracy)
        for change in (after - before).T[paired.behind]:
            likely *= chance(change[0], change, -Z_95)
        return likely

    holding = [offer for offer in offers if _holds_volume(search, offer)] or offers
    chances = [confirmation(offer) for offer in holding]
    least = _NEARLY_AS_LIKELY * max(chances)
    likeliest = (offer for offer, own in zip(holding, chances, strict=True) if own >= least)
    return max(
        likeliest,
        key=lambda offer: (offer.meets(min_ratio), min(offer.ratio, min_ratio), offer.mcc),
    )


def compare(
    search: RepairSearch,
    offers: Sequence[Offer],
    chosen: Offer,
    test: RepairRows,
    tolerance: float,
    column: str,
) -> Against:
    """Set the chosen candidate against the decisions in use, and list all that were tried."""
    assert test.in_use is not None
    matcher = search.matcher_of(test)
    selected = search.selected(chosen, matcher)
    paired, in_use = Paired.of(test, selected), held_out_figures(test.in_use, test, 0)
    changes = Changes(
        ratio=estimate(paired.ratio),
        accuracy=estimate(paired.accuracy),
        mcc=estimate(paired.mcc),
        volume=estimate(paired.volume),
    )
    groups = tuple(_group_changes(paired, selected))
    searched = estimate(Paired.of(search.rows, search.selected(chosen)).accuracy)
    # Where the test rows cannot rule out a larger loss, the search rows must not point to one.
    spare = searched.value - _optimism(search, chosen) + tolerance
    backed = changes.accuracy.low >= -tolerance or spare >= (searched.value - searched.low) / 2
    failed: dict[Shortfall, bool] = {
        "volume": not _holds_volume(search, chosen),
        "ratio": changes.ratio.low <= 0,
        "accuracy": changes.accuracy.value < -tolerance - 1e-12,
        "unconfirmed accuracy": changes.accuracy.value >= -tolerance - 1e-12 and not backed,
        "another group": any(each.behind and each.change.high < 0 for each in groups),
    }
    (volume,) = test.sample.shares(test.in_use, np.zeros_like(test.cells), 1)
    assert volume is not None
    return Against(
        verdict="not found" if any(failed.values()) else "found",
        because=tuple(name for name in failed if failed[name]),
        column=column,
        favorable=test.good_decision,
        tolerance=tolerance,
        ratio=in_use.ratio,
        accuracy=in_use.accuracy,
        mcc=in_use.mcc,
        volume=Estimate(volume.value, *volume.interval),
        rates=in_use.groups,
        changes=changes,
        groups=groups,
        candidates=tuple(
            _candidate(search, offer, search.selected(offer, matcher), test, offer is chosen)
            for offer in sorted(offers, key=lambda offer: offer.ratio)
        ),
    )


def _holds_volume(search: RepairSearch, offer: Offer) -> bool:
    assert search.volume is not None
    volume = share(search.selected(offer), search.rows.table.weights.units)
    return abs(volume - search.volume) <= allowed_gap(search.volume)


def _optimism(search: RepairSearch, offer: Offer) -> float:
    """Rules flatter the rows that they were chosen on, by about one row for each condition."""
    return sum(map(len, offer.points)) / len(search.rows.cells)


def _group_changes(paired: Paired, selected: Flags) -> Iterator[GroupChange]:
    rows, (before, after), behind = paired.rows, paired.rates, paired.behind
    assert rows.in_use is not None
    for code, group in enumerate(rows.groups):
        members = rows.group_codes == code
        if members.any():
            yield GroupChange(
                group=group,
                rows=int(members.sum()),
                behind=bool(behind[code]),
                gain=int((members & selected & ~rows.in_use).sum()),
                lose=int((members & rows.in_use & ~selected).sum()),
                before=float(before[0, code]),
                after=float(after[0, code]),
                change=estimate(after[:, code] - before[:, code]),
            )


def _candidate(
    search: RepairSearch, offer: Offer, selected: Flags, test: RepairRows, chosen: bool
) -> Candidate:
    units, searched = search.rows.table.weights.units, search.selected(offer)
    figures = held_out_figures(selected, test, 0)
    return Candidate(
        rules=len(search.votes(offer)),
        columns=tuple(sorted({c.attribute for body in offer.points for c in body})),
        search_ratio=offer.ratio,
        search_accuracy=share(searched == search.rows.favored, units),
        search_volume=share(searched, units),
        ratio=figures.ratio.value,
        accuracy=figures.accuracy.value,
        volume=share(selected, test.table.weights.units),
        chosen=chosen,
    )
