"""Bring text in any encoding to UTF-8."""

import codecs
import io
import re

import chardet

from lfitx._core.errors import InputError
from lfitx._io.read.account import Account, option

_MEND = f"Save it as UTF-8, or name its encoding, as in {option('encoding', 'cp1250')}."
# chardet takes escapes, field separators and the DOS end-of-file mark for signs of a binary file.
_BLANKED = bytes.maketrans(bytes(range(0x1A, 0x20)), b" " * 6)
# No table is saved in these, and they would turn plain ASCII such as +ANY into other letters.
_NEVER = ("utf-7", "hz")


def to_utf8(data: bytes, encoding: str | None, account: Account) -> bytes:
    """Recode the text, without byte-order marks, NUL padding or the DOS end-of-file mark."""
    used = encoding or _detected(data.translate(_BLANKED))
    if used is None:
        raise InputError(
            "It is not a table in a known format. Save it as CSV, Excel, Parquet or ARFF."
        )
    try:
        text = data.decode(used)
        data = text.encode()
    except LookupError:
        raise InputError(f"There is no text encoding {used!r}. {_MEND}") from None
    except ValueError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(f"Line {line:,} is not valid {used}. {_MEND}") from None
    account.facts.append("UTF-8" if used in ("ascii", "utf-8") else used)
    if not encoding and not used.lower().startswith(("ascii", "utf")):
        word = re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)
        account.doubts.append(
            f"The file is not UTF-8. It was read as {used}, which gives {word and word[0]!r}. "
            f"If that is misspelled, name the encoding, as in {option('encoding', 'cp1252')}."
        )
    if b"\0" in data:
        account.doubts.append("The file holds NUL characters. They were left out.")
        data = data.replace(b"\0", b"")
    return data.replace(codecs.BOM_UTF8, b"").removesuffix(b"\x1a")


def _detected(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=_NEVER)["encoding"]


def lines(data: bytes) -> io.TextIOWrapper:
    """Stream UTF-8 line by line, whichever line ends it has."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8")
