"""Recognize a float32 after it was widened, as ``to_sql`` and ``to_dict`` widen 1.1.

A float32 column is read as the decimals that it prints as. Its 1.1 widens to 1.100000023841858,
which must still be the category 1.1, and still lie on a cut at 1.1.
"""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np

_MOST_DIGITS = 9
_ALL_WHOLE = 2**23


def widened(numbers: Iterable[object]) -> dict[float, float]:
    """Map the widened float32 that is nearest to each number to the decimal that it stands for.

    One with few digits, such as 4000000.25, may be a value in its own right and is left out.
    """
    near = (np.float32(x) for x in numbers if isinstance(x, float) and abs(x) < _ALL_WHOLE)
    pairs = ((float(x), float(str(x))) for x in near)
    return {wide: short for wide, short in pairs if wide != short and _digits(wide) > _MOST_DIGITS}


def _digits(number: float) -> int:
    return len(Decimal(repr(number)).as_tuple().digits)
