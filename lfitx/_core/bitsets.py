"""Sets of rows as Python integers, in which bit N stands for row N."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def bitset(flags: NDArray[np.bool_]) -> int:
    """Give the set of the rows whose flag is true."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def positions(rows: int) -> NDArray[np.intp]:
    """List a set's rows in ascending order."""
    data = np.frombuffer(rows.to_bytes((rows.bit_length() + 63) // 64 * 8, "little"), dtype="<u8")
    (words,) = data.nonzero()
    (bits,) = np.unpackbits(data[words].view(np.uint8), bitorder="little").view(bool).nonzero()
    return words[bits >> 6] * 64 + (bits & 63)


def planes(weights: NDArray[np.int64]) -> list[int]:
    """Give one set for each binary digit of the weights, lowest first."""
    digits = int(weights.max(initial=0)).bit_length()
    return [bitset((weights >> digit) & 1 == 1) for digit in range(digits)]


def intersection(sets: Iterable[int], rows: int) -> int:
    """Keep the rows that are in every set."""
    for other in sets:
        rows &= other
    return rows
