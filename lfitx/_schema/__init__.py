"""The vocabulary of rules: cells, the attributes fitted to them, and conditions on those."""

from lfitx._schema.attributes import UNSEEN, Attribute, Categories, Intervals
from lfitx._schema.condition import Condition
from lfitx._schema.groups import Clusters, JoinedHash
from lfitx._schema.schema import Schema

__all__ = [
    "UNSEEN",
    "Attribute",
    "Categories",
    "Clusters",
    "Condition",
    "Intervals",
    "JoinedHash",
    "Schema",
]
