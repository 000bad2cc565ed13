"""Split rows into the groups of a protected attribute, or of several at once."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, product
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lfitx._core import cells
from lfitx._core.attributes import Attribute
from lfitx._core.cells import Codes, Floats, Value
from lfitx._core.errors import InputError, LimitError, listing
from lfitx._core.states import find_states
from lfitx._population.labels import Labels, labelled
from lfitx._population.meanings import means_not_stated

MOST_GROUPS = 200
MOST_STRATA = 2_000
_FEWEST_COMPARED = 10

Group = Value | tuple[Value, ...]  # An intersection has a value for each of its attributes.
NotJudged = Literal["unknown", "no rows", "too small", "too few outcomes", "under min_share"]
UNTESTED: tuple[NotJudged, ...] = ("unknown", "under min_share")


@dataclass(frozen=True)
class Groups:
    """Each row's position among ``labels``. An intersection's labels are tuples of values.

    ``not_judged`` gives, for each group that gets no four-fifths reading, the reason, and
    ``decided`` counts each group's people who have an outcome. Impact ratios are taken against the
    ``best`` judged group, and every other comparison against the ``reference``. If the user has
    ``named`` a group, it is both.
    """

    names: tuple[str, ...]
    labels: tuple[Any, ...]
    codes: Codes
    not_judged: tuple[NotJudged | None, ...] = ()
    reference: int | None = None
    named: bool = False
    best: int | None = None
    decided: tuple[int, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def judged(self) -> NDArray[np.bool_]:
        """Which groups are stated, and large enough to be compared."""
        return np.array([reason is None for reason in self.not_judged])

    @cached_property
    def unknown(self) -> NDArray[np.bool_]:
        """Which groups hold the people whose group is not stated."""
        return np.array([reason == "unknown" for reason in self.not_judged])

    @property
    def tested(self) -> list[int]:
        """The groups whose raw gap from the reference is tested, which may be of any size."""
        return [
            code
            for code, reason in enumerate(self.not_judged)
            if self.decided[code] and reason not in UNTESTED and code != self.reference
        ]

    @property
    def compared(self) -> list[int]:
        """Those of them that are large enough to be compared with other things held equal."""
        return [x for x in self.tested if self.judged[x] or self.decided[x] >= _FEWEST_COMPARED]

    def pairs(self, others: int) -> int:
        """Give how many pairs some comparisons stand for, as two groups could be the reference."""
        return others if self.named else max(2 * others - 1, 0)

    def count(self, rows: NDArray[np.bool_] | slice = slice(None)) -> NDArray[np.intp]:
        """Count each group's rows among some rows."""
        return np.bincount(self.codes[rows], minlength=len(self))

    def total(self, values: Floats) -> Floats:
        """Add up one number for each row, by group."""
        return np.bincount(self.codes, values, len(self)).astype(np.float64)

    def take(self, rows: NDArray[np.intp]) -> "Groups":
        """Keep some rows, and all the groups."""
        return replace(self, codes=self.codes[rows])


def protected_groups(
    attributes: Sequence[Attribute],
    frame: pd.DataFrame,
    reference: object,
    unstated: Mapping[str, Sequence[Value]],
    labels: Labels,
) -> dict[str, Groups]:
    """Give each attribute's groups. ``reference`` is a group, or one by attribute."""
    names = [attribute.name for attribute in attributes]
    if isinstance(reference, Mapping):
        references = dict(reference)
    elif reference is not None and len(names) > 1:
        raise InputError(
            "With several protected attributes, a reference needs its attribute: "
            f"reference={{{names[0]!r}: ...}} (--reference {names[0]}=...)."
        )
    else:
        references = {} if reference is None else {names[0]: reference}
    return {a.name: _groups(a, frame, references, unstated[a.name], labels) for a in attributes}


def intersections(groups: Sequence[Groups]) -> list[Groups]:
    """Cross every pair of attributes, and all of them.

    A combination that no row has is a group too, unless there would be too many to list.
    """
    sets = [*combinations(groups, 2), *([groups] if len(groups) > 2 else [])]
    return [_crossed(parts) for parts in sets]


def strata_of(attributes: Sequence[Attribute], frame: pd.DataFrame, given: Labels) -> Groups:
    """Give a stratum for each value, or each combination of values, that occurs."""
    names = tuple(attribute.name for attribute in attributes)
    every, merged = zip(*(labelled(attribute, given) for attribute in attributes), strict=True)
    codes = [own[x.encode(frame)] for own, x in zip(merged, attributes, strict=True)]
    found = find_states(np.column_stack(codes))
    if len(found) > MOST_STRATA:
        raise LimitError(
            f"{listing(names)} makes {len(found):,} strata, which passes the limit of "
            f"{MOST_STRATA:,}. Merge some of them."
        )
    lines = found.codes.tolist()
    labels = [tuple(own[c] for own, c in zip(every, x, strict=True)) for x in lines]
    shown = tuple(label if len(names) > 1 else label[0] for label in labels)
    return Groups(names, shown, found.of_row.astype(np.int32))


def _groups(
    attribute: Attribute,
    frame: pd.DataFrame,
    references: Mapping[str, Any],
    unstated: Sequence[Value],
    names: Labels,
) -> Groups:
    name = attribute.name
    every, merged = labelled(attribute, names)
    used, codes = np.unique(merged[attribute.encode(frame)], return_inverse=True)
    labels = tuple(every[code] for code in used)
    unstated = [every[merged[code]] for code, x in enumerate(attribute.labels) if x in unstated]
    unstated += [label for label in labels if name in names and means_not_stated(label)]
    if len(labels) < 2:
        raise InputError(
            f"The protected attribute {name!r} has only one group, {listing(labels)}, "
            "so there is nothing to compare."
        )
    if len(labels) > MOST_GROUPS:
        raise LimitError(
            f"The protected attribute {name!r} has {len(labels):,} groups, which passes the limit "
            f"of {MOST_GROUPS}. Merge some of its values."
        )
    reference = None
    if name in references:
        wanted = cells.plain(references[name])
        (reference,) = cells.locate([wanted], labels)
        if reference is None and cells.parse_number(str(wanted)) is not None:
            # A number stands for the bin that holds it, and a code for its label.
            (code,) = attribute.encode(pd.DataFrame({name: [wanted]}))
            if code >= 0 and merged[code] in used:
                reference = used.tolist().index(merged[code])
        if reference is None:
            raise InputError(
                f"The reference {wanted!r} is not a group of {name!r}, which has {listing(labels)}."
            )
    reasons = _unknown([label is None or label in unstated for label in labels])
    return Groups((name,), labels, codes.astype(np.int32), reasons, reference, name in references)


def _crossed(parts: Sequence[Groups]) -> Groups:
    rows = np.column_stack([part.codes for part in parts])
    if math.prod(map(len, parts)) <= MOST_GROUPS:
        rows = np.vstack([rows, list(product(*(range(len(part)) for part in parts)))])
    found = find_states(rows)
    lines = found.codes.tolist()
    members = [list(zip(parts, line, strict=True)) for line in lines]
    named = [part.reference if part.named else None for part in parts]
    return Groups(
        tuple(part.names[0] for part in parts),
        tuple(tuple(part.labels[code] for part, code in each) for each in members),
        found.of_row[: len(parts[0].codes)].astype(np.int32),
        _unknown([any(part.unknown[code] for part, code in each) for each in members]),
        lines.index(named) if named in lines else None,
        named in lines,
    )


def _unknown(flags: Sequence[bool]) -> tuple[NotJudged | None, ...]:
    return tuple("unknown" if flag else None for flag in flags)
