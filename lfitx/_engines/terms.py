"""Write Python values as the Prolog terms that prolog/lfit/bridge.pl reads."""

import json
import re
from dataclasses import dataclass

_PIECE_DIGITS = 256
_UNSAFE = re.compile(r"[^A-Za-z0-9_ ./]")


@dataclass(frozen=True, slots=True)
class Bits:
    """A bitset. It travels as hexadecimal pieces, which Prolog joins."""

    value: int


@dataclass(frozen=True, slots=True)
class Integers:
    """Nested lists of small integers, which neither side then has to walk item by item."""

    value: object


class Term:
    """A compound term, or an atom when there are no arguments."""

    def __init__(self, name: str, *arguments: object) -> None:
        self.name = name
        self.arguments = arguments


def write(value: object) -> str:
    """Write an integer, text (as a string), a sequence (as a list) or a class above."""
    if type(value) is int:
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{','.join([write(item) for item in value])}]"
    if isinstance(value, Bits):
        digits = f"{value.value:x}"
        pieces = [
            digits[max(end - _PIECE_DIGITS, 0) : end].lstrip("0") or "0"
            for end in range(len(digits), 0, -_PIECE_DIGITS)
        ]
        return f"bits([0x{',0x'.join(pieces)}])"
    if isinstance(value, Integers):
        return f"plain({json.dumps(value.value, separators=(',', ':'))})"
    if isinstance(value, Term):
        name = f"'{_escaped(value.name)}'"
        return f"{name}({write(value.arguments)[1:-1]})" if value.arguments else name
    if isinstance(value, str):
        return f'"{_escaped(value)}"'
    raise TypeError(f"Cannot send a {type(value).__name__} to Prolog.")


def pair(key: object, value: object) -> Term:
    """Build ``Key-Value``."""
    return Term("-", key, value)


def options(**values: object) -> list[Term]:
    """Build a list of ``Name(Value)``, which is how Prolog takes named arguments."""
    return [Term(name, value) for name, value in values.items()]


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"\\x{ord(match[0]):x}\\", text)
