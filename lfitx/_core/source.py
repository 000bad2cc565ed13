"""Where a table came from, which every page states. A frame carries it in its ``attrs``."""

from typing import Any

from lfitx._core.records import absent, record

FILE, SYNTHETIC, READING = "lfitx file", "lfitx synthetic", "lfitx reading"


@record
class TableSource:
    """The name of the ``file`` that was read, without its folder, and whether lfitx made it up.

    ``reading`` has the command-line words for whatever the user settled about reading the file.
    """

    file: str | None = None
    synthetic: bool = False
    reading: tuple[str, ...] | None = absent()


def source_of(table: Any) -> TableSource:
    """Read what ``read_table`` or a generator of ``datasets`` noted on a table."""
    notes = getattr(table, "attrs", {})
    reading = tuple(notes.get(READING, ())) or None
    return TableSource(file=notes.get(FILE), synthetic=bool(notes.get(SYNTHETIC)), reading=reading)
