"""A set of bins as comparisons of the raw number, for the exports that compare it themselves."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from lfitx._core.attributes import Categories, Intervals

Comparison = tuple[Literal[">", "<=", "=", "<>"], float]


def ranges(attribute: Categories | Intervals, codes: Sequence[int]) -> Iterator[list[Comparison]]:
    """Give lists of comparisons. A number has one of the codes if it passes a whole list.

    ``codes`` rise, and leave out the missing value. Every number passes an empty list.
    """
    cuts = attribute.cuts
    # These few numbers belong in another bin than the one that they lie in.
    strays = {
        wide: bisect_left(cuts, short) in codes
        for wide, short in attribute.widened.items()
        if (bisect_left(cuts, wide) in codes) != (bisect_left(cuts, short) in codes)
    }
    for _, places in groupby(enumerate(codes), key=lambda pair: pair[1] - pair[0]):
        run = [code for _, code in places]
        tests: list[Comparison] = [(">", cuts[run[0] - 1])] if run[0] else []
        tests += [("<=", cut) for cut in cuts[run[-1] :][:1]]
        yield tests + [("<>", x) for x in strays if bisect_left(cuts, x) in run]
    for x, belongs in strays.items():
        if belongs:
            yield [("=", x)]
