"""The fitted attributes of one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lfitx._core.attributes import Attribute
from lfitx._core.background import Background
from lfitx._core.cells import Codes, as_frame
from lfitx._core.checks import repeated
from lfitx._core.errors import InputError, listing, refuse_all, unknown
from lfitx._core.names import find_column
from lfitx._core.table import Table


@dataclass(frozen=True)
class Schema:
    """Features, which rule bodies test, and targets, which rule heads state."""

    features: tuple[Attribute, ...]
    targets: tuple[Attribute, ...]
    background: Background | None = None

    def __post_init__(self) -> None:
        if twice := repeated(attribute.name for attribute in (*self.features, *self.targets)):
            raise InputError(f"More than one attribute is named {listing(twice)}.")

    @property
    def columns(self) -> tuple[str, ...]:
        """The raw columns that the features are computed from."""
        return tuple(dict.fromkeys(name for feature in self.features for name in feature.columns))

    @property
    def known_columns(self) -> tuple[str, ...]:
        """Those columns, the targets, and the columns that background knowledge reads."""
        read = () if self.background is None else self.background.reads
        return (*self.columns, *(target.name for target in self.targets), *read)

    def attribute(self, name: str) -> Attribute:
        """Fetch a feature or a target by name."""
        if name not in self._by_name:
            raise unknown("attribute", name, self._by_name)
        return self._by_name[name]

    def target(self, name: object = None) -> Attribute:
        """Fetch a target by name. The name may be left out when there is only one."""
        names = [target.name for target in self.targets]
        if name is None and len(names) > 1:
            raise InputError(f"There are several targets, so name one of {listing(names)}.")
        return self.targets[0 if name is None else names.index(find_column(name, names, "target"))]

    def spelled(self, data: object) -> pd.DataFrame:
        """Take in rows, with column names in this schema's letter case."""
        return as_frame(data, self.known_columns)

    def rows(self, data: object) -> pd.DataFrame:
        """Take in rows to predict or check, and add any defined features that can be computed."""
        frame, background = self.spelled(data), self.background
        if background is None or background.run is None or background.obstacle(frame):
            return frame
        return frame if set(background.features) <= set(frame.columns) else background.run(frame)

    def require(self, frame: pd.DataFrame, names: Iterable[str], reason: str) -> None:
        """Refuse rows that lack some of these columns."""
        if absent := [name for name in names if name not in frame.columns]:
            hint = f"Its columns are {listing(frame.columns)}."
            if self.background is not None and self.background.defines(absent):
                hint = self.background.obstacle(frame) or hint
            raise InputError(f"The table lacks {listing(absent)}, which {reason}. {hint}")

    def encode(self, rows: pd.DataFrame | Table) -> Codes:
        """Give the features' codes, with one column for each feature."""
        frame = self.rows(rows.frame if isinstance(rows, Table) else rows)
        table = rows if isinstance(rows, Table) and rows.frame is frame else None
        self.require(frame, self.columns, "the program reads")
        codes = np.empty((len(frame), len(self.features)), dtype=np.int32, order="F")

        def fill(index: int) -> None:
            feature = self.features[index]
            codes[:, index] = feature.encode(frame) if table is None else feature.codes_in(table)

        refuse_all(range(len(self.features)), fill)
        return codes

    @cached_property
    def _by_name(self) -> dict[str, Attribute]:
        return {attribute.name: attribute for attribute in (*self.features, *self.targets)}
