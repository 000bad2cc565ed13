"""The table of rows by group and label, and the samples that a point asks of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fairsample._checks import check_count, listing
from fairsample._grid import Point
from fairsample._ratios import Floats, Integers, Shares, allot, shares_at

SIDES = ("privileged", "unprivileged")
SIZES = ("common", "largest")


@dataclass(frozen=True, eq=False)
class CountTable:
    """``rows`` has a line for each group, then one for the rows whose group is missing.

    A line holds the favorable and the unfavorable rows, so the flat table runs over the cells.
    ``balanced`` marks the lines that have enough of both labels to be balanced. Where groups are
    ``pooled``, the two sides stand in for them.
    """

    names: tuple[Any, ...]
    rows: Integers
    balanced: NDArray[np.bool_]
    pooled: bool

    @property
    def columns(self) -> list[str]:
        """Name each cell as a column of ``results_``."""
        named = [f"{name}_{label}" for name in self.names for label in ("f", "uf")]
        return [*(Shares._fields if self.pooled else named), "?_f", "?_uf"]

    def with_cells(self, cells: Integers) -> Self:
        """Give the table of a part of the rows."""
        return replace(self, rows=cells.reshape(-1, 2))

    def at_points(self, points: Floats, *, size: str, ends: Point) -> Integers:
        """Give the rows per cell for each point of the grid, or zeros where it is infeasible."""
        lines = np.flatnonzero(self.balanced)
        if not self.pooled:
            # The formulas measure every rate against the last group's, which must be the lowest.
            rates = self.rows[lines, 0] / self.rows[lines].sum(axis=1)
            lines = lines[np.argsort(-rates, kind="stable")]
        counts = tuple(self.rows[lines].ravel().tolist())
        wanted = np.zeros((len(points), *self.rows.shape), dtype=np.int64)
        allotted = allot(counts, shares_at(counts, points), size=size, ends=ends)
        wanted[:, lines] = allotted.reshape(len(points), -1, 2)
        return self._with_the_rest(wanted).reshape(len(points), -1)

    def at_shares(self, shares: Floats, size: float) -> Integers:
        """Give the rows per cell when each balanced group has its own favorable share.

        Every group keeps its part of the table, so a cell may be asked for more rows than it has.
        """
        sizes = self.rows[self.balanced].sum(axis=1) * size / self.rows.sum()
        wanted = np.zeros_like(self.rows)
        exact = sizes[:, None] * np.column_stack([shares, 1 - shares])
        wanted[self.balanced] = np.maximum(exact.round(), 1)
        return self._with_the_rest(wanted).ravel()

    def by_group(self, cells: Any) -> dict[Any, tuple[int, ...]]:
        """Key a sample's rows per cell by group. Rows whose group is missing go under None."""
        lines = np.reshape(cells, (-1, 2)).astype(int).tolist()
        pairs = zip([*self.names, None], map(tuple, lines), strict=False)
        return {name: line for name, line in pairs if name is not None or sum(line)}

    def read(self, counts: Any) -> Integers:
        """Turn what ``by_group`` gives back into rows per cell."""
        if not isinstance(counts, Mapping) or not set(self.names) <= set(counts):
            raise ValueError(
                f"counts must map each of {listing(self.names)} to its numbers of favorable and "
                f"unfavorable rows, got {counts!r:.200}."
            )
        lines = [counts.get(name, (0, 0)) for name in [*self.names, None]]
        if any(np.shape(line) != (2,) for line in lines):
            raise ValueError(f"counts must hold two numbers for each group, got {counts!r:.200}.")
        wanted = np.array([check_count("Each of counts", n, 0) for line in lines for n in line])
        return wanted * (self.rows.ravel() > 0)

    def _with_the_rest(self, wanted: Integers) -> Integers:
        """Thin or repeat each label of the other lines as the balanced groups' is on average."""
        kept = wanted.sum(axis=-2, keepdims=True) / self.rows[self.balanced].sum(axis=0)
        rest = np.ceil((self.rows * kept).round(9)).astype(np.int64)
        return np.where(self.balanced[:, None], wanted, rest)
