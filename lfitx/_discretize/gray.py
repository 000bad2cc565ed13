"""Gray codes, in which each code differs from the next in one bit."""


def gray_codes(count: int) -> tuple[str, ...]:
    """Give the first ``count`` reflected binary codes, all of one length."""
    width = max(1, (count - 1).bit_length())
    return tuple(format(rank ^ (rank >> 1), f"0{width}b") for rank in range(count))
