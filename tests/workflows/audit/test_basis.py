"""A basis that looks its terms up is the same matrix as one written out in full."""

import numpy as np
import pytest

from lfitx._stats.basis import Basis, Lines


def random_basis(seed):
    """Give a basis with blocks of few and of many codes, and the same as a dense array."""
    rng, blocks, dense = np.random.default_rng(seed), [], []
    for count in rng.choice([1, 2, 5, 40, 300], size=6):
        codes = rng.permutation(np.arange(300, dtype=np.int32) % count)
        numbers, kinds = rng.normal(size=count), np.arange(count, dtype=np.int32) % 3
        blocks.append(Basis.block(codes, [Lines.column(numbers), Lines.indicators(kinds)]))
        dense += [numbers[codes, None], np.eye(kinds.max() + 1)[kinds[codes]]]
    return Basis.joined(blocks), np.hstack(dense)


@pytest.mark.parametrize("seed", range(8))
def test_every_form_of_a_basis_multiplies_as_its_matrix_does(seed):
    basis, dense = random_basis(seed)
    rng = np.random.default_rng(seed)
    rows, terms = rng.integers(300, size=90), np.arange(0, dense.shape[1], 2)
    for own, expected in [
        (basis, dense),
        (basis.merged(), dense),
        (basis.take(rows).merged(), dense[rows]),
        (basis.only(terms), dense[:, terms]),
        (basis.merged().squared(), dense**2),
        (Basis.joined([basis.merged(), basis]), np.hstack([dense, dense])),
    ]:
        left, right = (rng.normal(size=(size, 2)) for size in expected.shape)
        assert own.shape == expected.shape
        np.testing.assert_allclose(own[10:50].toarray(), expected[10:50])
        np.testing.assert_allclose(own @ right, expected @ right, atol=1e-10)
        np.testing.assert_allclose(own.T @ left, expected.T @ left, atol=1e-10)


def test_blocks_merge_only_where_few_pairs_of_codes_occur():
    rng = np.random.default_rng(0)
    codes = [rng.permutation(np.arange(900, dtype=np.int32) % count) for count in (2, 3, 4, 300)]
    blocks = [Basis.block(x, [Lines.indicators(np.unique(x))]) for x in codes]
    assert len(Basis.joined(blocks).merged().codes) == 2


def test_crossed_lines_hold_the_product_of_every_two_terms():
    rng = np.random.default_rng(0)
    kinds = Lines.indicators(np.arange(12, dtype=np.int32) % 3)
    other = Lines.joined([Lines.column(rng.normal(size=12)), kinds])
    expected = np.einsum("ia,ib->iab", kinds.matrix().toarray(), other.matrix().toarray())
    np.testing.assert_allclose(kinds.crossed(other).matrix().toarray(), expected.reshape(12, -1))
