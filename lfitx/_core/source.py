"""Where a table came from, which every page states. A frame carries it in its ``attrs``."""

from typing import Any

from lfitx._core.records import record

FILE, SYNTHETIC = "lfitx file", "lfitx synthetic"


@record
class TableSource:
    """The name of the ``file`` that was read, without its folder, and whether lfitx made it up."""

    file: str | None = None
    synthetic: bool = False


def source_of(table: Any) -> TableSource:
    """Read what ``read_table`` or a generator of ``datasets`` noted on a table."""
    notes = getattr(table, "attrs", {})
    return TableSource(file=notes.get(FILE), synthetic=bool(notes.get(SYNTHETIC)))
