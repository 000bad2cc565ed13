"""Find the pairs of columns that act together, which an additive model misses."""

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from lfitx._audit.design import Design
from lfitx._schema.cells import Floats

Pair = tuple[int, int]

_MOST_PAIRS = 6
_MOST_FACTORS = 400
_CHANCE = 0.01


def telling_pairs(design: Design, errors: Floats) -> list[Pair]:
    """Give the pairs whose products follow a model's errors more than chance would.

    Each gets two score tests: of its plain product, and of all the products of its shapes.
    """
    count = design.tree.shape[1]
    parts = [
        _factors(design, column)[:, : max(_MOST_FACTORS // count, 1)] for column in range(count)
    ]
    owner = np.repeat(np.arange(count), [part.shape[1] for part in parts])
    columns, starts, sizes = np.unique(owner, return_index=True, return_counts=True)
    if len(columns) < 2:
        return []
    factors = np.hstack(parts)
    first, second = np.triu_indices(len(columns), 1)
    p_values = np.ones(len(first))
    tested = errors.T[1:] if errors.shape[1] == 2 else errors.T
    for error in tested:
        signed = factors.T * error
        squares = (signed @ factors) ** 2 / (signed**2 @ factors**2 + 1)
        blocks = np.add.reduceat(np.add.reduceat(squares, starts), starts, axis=1)
        plain = chdtrc(1, squares[starts[first], starts[second]])
        whole = chdtrc(sizes[first] * sizes[second], blocks[first, second])
        p_values = np.minimum(p_values, np.minimum(plain, whole))
    best = np.argsort(p_values, kind="stable")[:_MOST_PAIRS]
    limit = _CHANCE / len(first) / len(tested)
    return [(int(columns[first[k]]), int(columns[second[k]])) for k in best if p_values[k] < limit]


def with_pairs(design: Design, pairs: list[Pair]) -> sparse.csr_array:
    """Add a surface for each pair to the additive columns."""
    blocks = [design.additive]
    for pair in pairs:
        one, other = (_factors(design, column)[:, :1] for column in pair)
        across, along = (design.shapes(column) for column in pair)
        strips = [sparse.csr_array(along * shape[:, None]) for shape in across.T]
        surface = sparse.hstack(strips, format="csr")
        blocks += [sparse.csr_array(one * other), surface[:, np.unique(surface.indices)]]
    return sparse.hstack(blocks, format="csr")


def _factors(design: Design, column: int) -> Floats:
    """Give a column's first few contrasts, uncorrelated and with a variance of 1."""
    shapes = design.shapes(column)
    if not design.categorical[column]:
        place = shapes @ np.linspace(-1, 1, shapes.shape[1])
        shapes = place[:, None] ** np.arange(1, min(shapes.shape[1], 5))
    basis, scale = np.linalg.qr(np.column_stack([np.ones(len(shapes)), shapes[:, :6]]))
    return (basis * len(basis) ** 0.5)[:, np.abs(scale.diagonal()) > 1e-6][:, 1:]
