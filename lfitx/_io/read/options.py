"""What the user may settle about a file, checked once."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lfitx._core.checks import check_choice, repeated
from lfitx._core.errors import InputError, listing
from lfitx._core.names import matches
from lfitx._core.schema import Schema
from lfitx._io.read.fitted import pinned_types
from lfitx._io.read.grid import Kind

# In order of preference when two fit a file: commas inside cells are common, and tabs are not.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}


class ReadOptions:
    """The arguments of ``read_table``. None leaves the matter to be guessed.

    A command may add the columns that it will ``ignore``, or the ``schema`` that the rows are for.
    With a schema and no list, the columns that the schema lacks are ignored.
    """

    ignore: Sequence[str] | None = None
    schema: Schema | None = None

    def __init__(
        self, names: Any, types: Any, separator: Any, decimal: Any, encoding: Any, sheet: Any
    ) -> None:
        if decimal is not None:
            check_choice("decimal", decimal, [".", ","])
        for parameter, value in (("encoding", encoding), ("sheet", sheet)):
            if not isinstance(value, str | None):
                raise InputError(f"{parameter} must be a name, got {value!r}.")
        self.names, self.types, self.separator = _names(names), _types(types), _separator(separator)
        self.decimal, self.encoding, self.sheet = decimal, encoding, sheet

    def words(self) -> list[str]:
        """Give the options with which a command would read the file alike."""
        given = [
            ("--names", self.names and ",".join(self.names)),
            *(("--type", f"{name}={kind}") for name, kind in self.types.items()),
            ("--separator", SEPARATORS.get(self.separator or "", self.separator)),
            *(("--decimal", self.decimal), ("--encoding", self.encoding), ("--sheet", self.sheet)),
        ]
        return [word for flag, value in given if value for word in (flag, value)]

    def types_for(self, names: Sequence[str]) -> dict[str, Kind]:
        """Give the types that are settled for these columns, under the table's spelling."""
        wanted = ({} if self.schema is None else pinned_types(self.schema)) | self.types
        found = matches(wanted, names)
        return {found[name][0]: kind for name, kind in wanted.items() if len(found[name]) == 1}

    def renamed(self, found: list[str]) -> list[str]:
        """Give the user's names in place of those found, if there are any."""
        if self.names is not None and len(self.names) != len(found):
            raise InputError(
                f"{len(self.names):,} names were given, but it has {len(found):,} columns. "
                "Give one for each."
            )
        return self.names or found


def _names(names: object) -> list[str] | None:
    if names is None:
        return None
    if isinstance(names, str | bytes | set) or not isinstance(names, Iterable):
        raise InputError(f"names must be a list with one name for each column, got {names!r}.")
    given = [str(name).strip() for name in names]
    if not given or not all(given):
        raise InputError("names must give every column a name, but one is empty.")
    if twice := repeated(given):
        raise InputError(f"names must all differ, but {listing(twice)} is repeated.")
    return given


def _types(types: object) -> dict[str, Any]:
    if types is None:
        return {}
    if not isinstance(types, Mapping):
        raise InputError(f"types must map column names to 'text' or 'number', got {types!r}.")
    for name, kind in types.items():
        check_choice(f"The type of column {name!r}", kind, ["text", "number"])
    return {str(name): kind for name, kind in types.items()}


def _separator(separator: object) -> str | None:
    if separator is None:
        return None
    words = {word: mark for mark, word in SEPARATORS.items()}
    if isinstance(separator, str):
        mark = (words | {"\\t": "\t"}).get(separator, separator)
        if len(mark) == 1 and mark not in '"\r\n\0':
            return mark
    raise InputError(
        f"separator must be one character or one of {listing(words)}, got {separator!r}."
    )
