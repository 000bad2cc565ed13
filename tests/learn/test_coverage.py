from dataclasses import replace

import numpy as np
import pytest

from lfitx._core.attributes import Categories
from lfitx._core.bitsets import bitset
from lfitx._core.states import find_states
from lfitx._engines.induction import coverage
from lfitx._engines.problem import encode_problem


@pytest.mark.parametrize("first_credit", [False, True])
def test_a_table_too_wide_for_one_pass_is_weighed_as_its_rows_add_up(engine, first_credit):
    rng, rows = np.random.default_rng(0), 250_001
    features = [Categories(name, tuple(range(501))) for name in "ab"]
    states = find_states(np.column_stack(np.divmod(np.arange(rows, dtype=np.int32), 501)))
    outcomes = rng.integers(2, size=rows, dtype=np.int32)
    units = rng.integers(1, 2 ** rng.integers(1, 20, size=rows))
    problem = encode_problem(features, states, outcomes, units)
    # The flags are by bit. They reach both ends, and both sides of each place where a half ends.
    bits = np.arange(rows)
    flags = [np.isin(bits, [0, 62_499, 62_500, 124_999, 125_000, rows - 1]), bits > 200_000]
    flags += [rng.random(rows) < share for share in (0.0001, 0.5)]
    bodies = [(0,), (1, 2), (2, 3), (1,), (3,), ()]
    problem = replace(problem, masks=[*map(bitset, flags)])

    found = coverage(problem, {0: bodies, 1: bodies}, engine, first_credit=first_credit)

    outcomes, units, left = outcomes[problem.order], units[problem.order], bits >= 0
    for place, body in enumerate(bodies):
        matched = np.all([left, *(flags[condition] for condition in body)], axis=0)
        left = left & ~matched if first_credit else left
        for code in (0, 1):
            own, rivals = matched & (outcomes == code), matched & (outcomes != code)
            assert found[code][place] == (own.sum(), units[own].sum(), units[rivals].sum())
