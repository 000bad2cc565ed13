"""Records of the columns that stand in for an attribute."""

from lfitx._core.records import record
from lfitx._population.groups import Group

PROXY_STRENGTH = 0.2


@record
class TellingValue:
    condition: str
    group: Group
    group_rows: int
    rows: int


@record
class Proxy:
    attribute: str
    strength: float
    example: TellingValue | None


@record
class Proxies:
    proxies: tuple[Proxy, ...]
