"""Write names and values as portable Prolog text. They are always data, never code."""

import re

from lfitx._schema.cells import Value

_BARE = re.compile(r"[a-z][a-zA-Z0-9_]*")
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\t": "\\t", "\r": "\\r"}
_SPECIAL = re.compile(r"[\\'\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def atom(text: str) -> str:
    """Write text as an atom, for use as an argument."""
    if _BARE.fullmatch(text):
        return text
    return "'" + _SPECIAL.sub(lambda m: _ESCAPES.get(m[0], f"\\x{ord(m[0]):x}\\"), text) + "'"


def number(value: float) -> str:
    """Write a number. A float always has its decimal point, as ISO Prolog requires."""
    if isinstance(value, int):
        return str(value)
    mantissa, e, exponent = repr(float(value)).partition("e")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}{e}{exponent}"


def constant(value: Value) -> str:
    """Write a category. The missing value is a compound term, so no text can pass for it."""
    if value is None:
        return "missing(value)"
    if isinstance(value, bool):
        return "true" if value else "false"
    return atom(value) if isinstance(value, str) else number(value)
