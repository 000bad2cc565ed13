"""Sort rows by group and label, split them, and draw nested samples of them.

A row's *cell* is twice the number of its group, plus 1 if its label is unfavorable. Rows whose
protected value is missing come last, as one more group. With a privileged side, cells 0 to 3 are
the published partitions p_f, p_uf, up_f and up_uf.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from fairsample._checks import check_number, listing
from fairsample._counts import SIDES, CountTable
from fairsample._groups import CrossedGroups, categories, cross, locate, protected_columns
from fairsample._ratios import Integers, check_counts, describe_counts

SPLITS = ("train", "level0", "level1", "test")
FEWEST_TO_BALANCE = len(SPLITS)
MOST_GROUPS = 100


@dataclass(frozen=True, eq=False)
class Partitions:
    """Each row's cell, the labels (favorable first), and what the user should know of them.

    ``groups`` are the data's own, and ``privileged`` numbers those that were pooled as such.
    """

    cells: Integers
    labels: NDArray[Any]
    table: CountTable
    groups: CrossedGroups
    privileged: Sequence[int]
    notes: tuple[str, ...]

    def count(self, rows: Integers) -> Integers:
        """Count some rows by cell."""
        return np.bincount(self.cells[rows], minlength=self.table.rows.size)

    def shuffled(self, rows: Integers, seed: int, stream: int) -> list[Integers]:
        """Order each cell's positions among some rows at random. Each stream has its own order."""
        # RandomState, unlike Generator, keeps its numbers across NumPy versions: checkpoints
        # need that.
        generator, cells = np.random.RandomState([seed, stream]), self.cells[rows]
        found = (np.flatnonzero(cells == cell) for cell in range(self.table.rows.size))
        return [generator.permutation(positions) for positions in found]

    def draw_order(self, rows: Integers, seed: int, draw: int = 0) -> list[Integers]:
        """Fix the order in which one draw takes each cell's positions among some rows."""
        return self.shuffled(rows, seed, 1 + draw)


def partition(X: Any, y: Any, protected: Any, privileged: Any, favorable: Any) -> Partitions:
    """Check the data of a fit, and find the cell of each row."""
    columns = protected_columns(X, protected)
    label_codes, labels = categories("y", y)
    for column in columns:
        check_aligned({"X": X, "y": y, "sensitive_features": column})
    groups = cross(columns)
    if len(labels) != 2:
        raise ValueError(
            f"The label must have exactly two values, but has {len(labels):,}: "
            f"{listing(labels) or 'none'}. Map them to one favorable and one unfavorable value."
        )
    if unlabelled := int((label_codes < 0).sum()):
        raise ValueError(f"The label is missing in {unlabelled:,} rows. Remove those rows.")
    good = locate("favorable", favorable, labels)
    pooled = privileged is not None
    chosen = groups.find(privileged) if pooled else []
    names = SIDES if pooled else _distinct_names(groups)
    group = ~np.isin(groups.codes, chosen) if pooled else groups.codes
    cells = 2 * np.where(groups.codes < 0, len(names), group) + (label_codes != good)
    counts = np.bincount(cells, minlength=2 * len(names) + 2).reshape(-1, 2)
    balanced = np.append(pooled | (counts[:-1].min(axis=1) >= FEWEST_TO_BALANCE), False)
    table = CountTable(names, counts, balanced, pooled)
    notes = _pooling_notes(table, groups, chosen) if pooled else _group_notes(table, groups)
    if missing := counts[-1].sum():
        notes.append(
            f"The protected value is missing in {missing:,} rows. They form a group of their own, "
            "which is not balanced or compared. The published grid's samples leave them out."
        )
    ordered = np.array([labels[good], labels[1 - good]])
    return Partitions(cells, ordered, table, groups, chosen, tuple(notes))


def check_aligned(columns: Mapping[str, Any]) -> None:
    """Refuse inputs that cannot be paired row by row."""
    lengths = {name: n_rows(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"The inputs must have the same number of rows, but {found}.")
    indexed = [(name, column.index) for name, column in columns.items() if _is_pandas(column)]
    for name, index in indexed[1:]:
        if not index.equals(indexed[0][1]):
            raise ValueError(
                f"The index of {name} differs from that of {indexed[0][0]}, so their rows cannot "
                "be paired. Align them, or pass .to_numpy() to pair them by position."
            )


def n_rows(data: Any) -> int | None:
    """Count the rows of a table or a column. Anything else has None."""
    if getattr(data, "shape", ()):
        return int(data.shape[0])
    return len(data) if isinstance(data, list | tuple) else None


def take(data: Any, rows: Integers) -> Any:
    """Select rows by position, keeping the container, its index and its dtypes."""
    if _is_pandas(data):
        # Asked for every row, pandas gives a view, which a step that works in place would alter.
        return data.take(rows).copy(deep=len(rows) == len(data))
    if isinstance(data, list | tuple):
        return [data[row] for row in rows]
    return data.tocsr()[rows] if sparse.issparse(data) else data[rows]


def nested_sample(order: Sequence[Integers], wanted: Any) -> Integers:
    """Take the first rows of each cell, so that near counts give nearly the same sample.

    A cell that runs out of rows starts again. Cells beyond ``wanted`` give none.
    """
    pairs = zip(order, wanted, strict=False)
    return np.sort(np.concatenate([np.resize(rows, int(count)) for rows, count in pairs]))


def split_rows(rows: Partitions, shares: Any, seed: int) -> dict[str, Integers]:
    """Split the rows in four, stratified by group and label."""
    if np.shape(shares) != (4,) or not np.isclose(
        sum(check_number("Each share of split", share, 0.001, 1) for share in shares), 1
    ):
        raise ValueError(
            "split must be four shares that add up to 1 (training, level 0, level 1, final test), "
            f"got {shares!r}."
        )
    counts = tuple(rows.table.rows[:-1].ravel().tolist())
    if rows.table.pooled and min(counts) < len(SPLITS):
        raise ValueError(
            f"A search needs at least {len(SPLITS)} rows in each partition, one for each split, "
            f"but found {describe_counts(counts)}."
        )
    pieces = []
    # scikit-learn's splitters would pick other rows than those that stored checkpoints count.
    for cell in rows.shuffled(np.arange(len(rows.cells)), seed, 0):
        sizes = np.diff(np.round(np.cumsum([0, *shares]) * len(cell))).astype(int)
        while sizes.min() == 0 and sizes.max() > 1:
            sizes[sizes.argmax()] -= 1
            sizes[sizes.argmin()] += 1
        pieces.append(np.split(cell, np.cumsum(sizes)[:-1]))
    return {
        name: np.sort(np.concatenate(parts)) for name, *parts in zip(SPLITS, *pieces, strict=True)
    }


def _is_pandas(data: Any) -> bool:
    return isinstance(data, pd.Series | pd.DataFrame)


def _distinct_names(groups: CrossedGroups) -> tuple[Any, ...]:
    names = groups.names
    if len(names) > MOST_GROUPS:
        raise ValueError(
            f"The protected values make {len(names):,} groups, and at most {MOST_GROUPS} can be "
            "balanced. Cut a measurement into ranges, or merge rare values."
        )
    texts = [str(name) for name in names]
    if alike := [name for name in names if texts.count(str(name)) > 1]:
        raise ValueError(f"The groups {listing(alike)} read alike. Merge or rename them.")
    return tuple(names)


def _pooling_notes(table: CountTable, groups: CrossedGroups, chosen: Sequence[int]) -> list[str]:
    p_f, p_uf, up_f, up_uf = check_counts(table.rows[:-1].ravel().tolist())
    notes, names = [], groups.names
    sets = [codes for codes in groups.spelled_alike() if set(codes) & set(chosen)]
    if alike := [names[code] for codes in sets for code in codes if code not in chosen]:
        notes.append(
            f"Rows with {listing(alike)} count as unprivileged, though that looks like another "
            "spelling of the privileged value. Unify the spellings, or name them all as privileged."
        )
    if p_f * (up_f + up_uf) < up_f * (p_f + p_uf):
        notes.append(
            f"The privileged group is worse off: its favorable rate is {p_f / (p_f + p_uf):.1%}, "
            f"against {up_f / (up_f + up_uf):.1%} for the rest. Check which value is privileged "
            "and which is favorable."
        )
    return notes


def _group_notes(table: CountTable, groups: CrossedGroups) -> list[str]:
    small = "; ".join(
        f"{name!r:.60} has {good:,} favorable and {bad:,} unfavorable"
        for name, (good, bad), enough in zip(table.names, table.rows, table.balanced, strict=False)
        if not enough
    )
    need = f"A group needs {FEWEST_TO_BALANCE} rows of each label to be balanced"
    if table.balanced.sum() < 2:
        found = small or f"the protected values are {listing(table.names) or 'all missing'}"
        raise ValueError(f"{need}, and there must be two such groups, but {found}.")
    notes = [
        f"{listing(table.names[code] for code in codes)} count as separate groups, though they "
        "look like spellings of one. Unify the spellings."
        for codes in groups.spelled_alike()
    ]
    if small:
        notes.append(f"{need}, but {small}. Those rows are sampled like the average group's.")
    return notes
