"""What differs between databases: chiefly how a cell is read and a number is written.

``--help`` lists the dialects from here, so this imports no numerical library.
"""

import math
import sys
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from lfitx._io.export import sql_syntax as sql

_DECIMAL = "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[+-]?0*[0-9]{1,3})?"
_SPACES = (9, 10, 13, 32, 160)
_LARGEST = repr(sys.float_info.max)


class Dialect:
    """The SQL that both SQLite and DuckDB run. The other dialects state how they differ.

    ``types`` gives the names that a database has for each kind of cell. ``fence`` ends a subquery,
    so that its expressions are not copied into every place that uses them.
    """

    title = "SQLite and DuckDB"
    types: Mapping[str, Sequence[str]] = {
        "boolean": ("BOOLEAN",),
        "moment": ("DATE", *(f"TIMESTAMP{x}" for x in ("", "_S", "_MS", "_NS", " WITH TIME ZONE"))),
        "time": ("TIME", "TIME_NS"),
    }
    collation = "binary"
    fence = f"LIMIT {10**18} OFFSET 0"
    spaces = "' \t\xa0'"  # The two have no function in common that names a character.

    def identity(self, name: str) -> bytes:
        """Give what the database tells two columns apart by."""
        return name.encode(errors="replace").lower()

    def string(self, text: str) -> str:
        """Write text."""
        return sql.quoted(text)

    def number(self, x: float) -> str:
        """Write a float exactly. SQLite may read the decimal 0.1 one step off, but not 1 / 1e1."""
        digits = Decimal(repr(float(x)))
        places = max(-int(digits.normalize().as_tuple().exponent), 0)
        whole = int(digits.scaleb(places))
        if abs(whole) < 2**53 and places <= 15:
            return f"{digits:.{places}f}" if digits == Decimal(x) else f"({whole} / 1e{places})"
        fraction, exponent = math.frexp(x)
        full, rest = divmod(abs(exponent - 53), 62)
        steps = "".join(f" {'*' if exponent > 53 else '/'} {2**n}" for n in [*[62] * full, rest])
        return f"({int(fraction * 2**53)} * 1e0{steps})"

    def type_of(self, cell: str) -> str:
        """Name a cell's type."""
        return f"typeof({cell})"

    def is_a(self, kind: str, cell: str) -> str:
        """Test that the database holds a cell as one of the kinds in ``types``."""
        return sql.among(self.type_of(cell), list(map(self.string, self.types[kind])))

    def is_typed(self, cell: str) -> str:
        """Test that a cell is not held as text. DuckDB's ENUM is text too."""
        return f"SUBSTR(typeof({cell}), 1, 4) NOT IN ('text', 'VARC', 'ENUM')"

    def text(self, cell: str) -> str:
        """Read a cell as text that compares exactly, whatever collation its column has."""
        return f"CAST({cell} AS VARCHAR) COLLATE {sql.name(self.collation)}"

    def word(self, cell: str) -> str:
        """Read a cell as bare text in lower case, which is empty for NULL."""
        return f"COALESCE(LOWER(TRIM({self.text(cell)}, {self.spaces})), '')"

    def as_number(self, cell: str, word: str) -> str:
        """Read a cell as a finite double, or else NULL. A boolean is 1 or 0.

        A cast alone will not do: SQLite reads 65+ as 65, and the others stop the query at it.
        Going through text also reads a 4-byte 0.1 as 0.1, and not as 0.10000000149.
        """
        cases = [*self._number_cases(cell, word), f"WHEN {word} = 'true' THEN 1"]
        return "\n  ".join(["CASE", *cases, f"WHEN {word} = 'false' THEN 0"]) + "\nEND"

    def _number_cases(self, cell: str, word: str) -> Iterator[str]:
        # SQLite's own text for a double has 15 digits only, and it has no regular expressions.
        yield f"WHEN typeof({cell}) IN ('real', 'integer') THEN {_finite(cell)}"
        misplaced = (f"{word} GLOB '{form}'" for form in ("*[0-9.+-][+-]*", "*.*.*", "*e*[e.]*"))
        yield (
            f"WHEN TRIM({word}, '0123456789.e+-') = ''\n"
            f"    AND {word} GLOB CASE WHEN {word} GLOB '*e*' THEN '*[0-9]*e*[0-9]' "
            "ELSE '*[0-9]*' END\n"
            f"    AND NOT ({' OR '.join(misplaced)})\n    THEN {_finite(word)}"
        )

    def power(self, base: float, exponent: str, most: int) -> str:
        """Raise a number under 1 to a whole power from 0 to ``most``.

        SQLite may be built without POWER, so each binary digit of the exponent gives a factor.
        """
        return "\n  * ".join(
            f"CASE WHEN ({exponent}) & {2**n} > 0 THEN {base**2**n:.17e} ELSE 1e0 END"
            for n in range(most.bit_length() or 1)
        )


class SQLite(Dialect):
    """It has no types for booleans, dates or times."""

    title = "SQLite"
    types: Mapping[str, Sequence[str]] = {}
    spaces = f"char{_SPACES}"


class DuckDB(Dialect):
    title = "DuckDB"
    fence = ""
    spaces = " || ".join(f"chr({code})" for code in _SPACES)

    def number(self, x: float) -> str:
        """Without an exponent it would be a DECIMAL, which may round otherwise."""
        return repr(float(x)) + "e0" * ("e" not in repr(float(x)))

    def _number_cases(self, cell: str, word: str) -> Iterator[str]:
        yield f"WHEN regexp_full_match({word}, '{_DECIMAL}') THEN {_finite(word)}"

    def power(self, base: float, exponent: str, most: int) -> str:
        return f"POWER({self.number(base)}, {exponent})"


class Postgres(Dialect):
    title = "PostgreSQL"
    types: Mapping[str, Sequence[str]] = {
        "number": ("smallint", "integer", "bigint", "numeric", "real", "double precision"),
        "boolean": ("boolean",),
        "moment": ("date", "timestamp without time zone", "timestamp with time zone"),
        "time": ("time without time zone",),
    }
    collation = "C"
    fence = "OFFSET 0"
    spaces = DuckDB.spaces

    def identity(self, name: str) -> bytes:
        return name.encode(errors="replace")[:63]

    def string(self, text: str) -> str:
        """A backslash in plain quotes is an escape under some settings, and in E'' under all."""
        return "E" * ("\\" in text) + sql.quoted(text).replace("\\", "\\\\")

    def number(self, x: float) -> str:
        return repr(float(x))

    def type_of(self, cell: str) -> str:
        return f"CAST(pg_typeof({cell}) AS text)"

    def is_typed(self, cell: str) -> str:
        return f"({self.is_a('number', cell)} OR {self.is_a('boolean', cell)})"

    def _number_cases(self, cell: str, word: str) -> Iterator[str]:
        # A number that a double cannot hold would stop the query.
        size = f"ABS(CAST({word} AS numeric))"
        yield (
            f"WHEN {word} ~ '^{_DECIMAL}$' THEN CASE\n    WHEN {size} < 5e-324 THEN 0\n"
            f"    WHEN {size} <= {_LARGEST} THEN CAST({word} AS double precision) END"
        )

    def power(self, base: float, exponent: str, most: int) -> str:
        """Like an overflow, an underflow would stop the query."""
        least = int(math.log(sys.float_info.min, base) / 2)
        capped = exponent if most <= least else f"LEAST({exponent}, {least})"
        return f"POWER(CAST({base!r} AS double precision), {capped})"


DIALECTS = {"sqlite": SQLite(), "duckdb": DuckDB(), "postgres": Postgres()}


def _finite(value: str) -> str:
    return f"NULLIF(NULLIF(CAST({value} AS DOUBLE), 1e999), -1e999)"
