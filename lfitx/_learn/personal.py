"""Spot the columns that name or number a person. They are no merit, and must reach no file."""

import re

from lfitx._core import cells
from lfitx._core.names import name_words
from lfitx._core.table import Column

# The people whom a table is about, and the others whom it may name.
SUBJECTS = (
    "person|individual|employee|emp|ee|worker|staff|applicant|candidate|borrower|customer|client"
    "|member|patient|student|defendant|offender|inmate|claimant|tenant|subject|user"
)
_OTHERS = (
    "manager|mgr|supervisor|officer|reviewer|interviewer|recruiter|underwriter|judge|attorney"
    "|teacher|doctor|victim|spouse|mother|father|parent|contact|owner|holder"
)
_NAME_PARTS = "first|last|middle|given|family|maiden|full|sur|fore|nick|legal|preferred|display"
_QUALIFIERS = f"{SUBJECTS}|{_OTHERS}|{_NAME_PARTS}|co|loan|hiring|account|primary|of|and|s|f|l|m"
_FOREIGN_NAMES = "vorname|nachname|prenom|prénom|apellidos?|cognome|voornaam|achternaam"
_ADDRESSES = "e?mail|(tele|cell)?phone|mobile|address|addr|street|ssn|socialsecurity|passport|iban"
_PLACES = "home|work|mailing|residential|property|personal|line|number|no|num"

# Each is matched with a header's words run together, so that first_name and FIRSTNAME agree.
_SURELY_NAME = re.compile(
    rf"({_QUALIFIERS})+(names?|nm|initials?)({_QUALIFIERS})*|names?({_QUALIFIERS})+"
    rf"|({_QUALIFIERS})*({_FOREIGN_NAMES})"
)
_MAYBE_NAME = re.compile(
    rf"names?|nom|nombre|nome|naam|({_QUALIFIERS})+"
    rf"|({_QUALIFIERS}|{_PLACES})*({_ADDRESSES})+({_PLACES})*"
)
_NUMBERED = re.compile(
    rf"({SUBJECTS})(id|uid|number|num|no|nr)"
    rf"|({SUBJECTS}|{_PLACES})*(ssn|socialsecurity|passport|(tele|cell)?phone)(number|num|no)?"
)
_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr", "prof", "rev", "sir", "master"})
_LONGEST_HEADER = 40


def is_personal(column: Column) -> bool:
    """Tell whether a column holds people's names, addresses or numbers."""
    header = _header(column)
    if _NUMBERED.fullmatch(header):
        return len(column.values) > cells.FEW_VALUES
    if column.numeric:
        return False
    if _SURELY_NAME.fullmatch(header):
        return len(cells.non_numbers(column.values)) > 2
    return bool(_MAYBE_NAME.fullmatch(header)) and len(column.values) > cells.FEW_VALUES


def is_part_of_name(column: Column) -> bool:
    """Tell whether a column holds first or last names, which many people of one group share."""
    parts = "first|last|middle|given|family|maiden|sur|fore|^[fl]name|" + _FOREIGN_NAMES
    return is_personal(column) and bool(re.search(parts, _header(column)))


def holds_honorifics(column: Column) -> bool:
    """Tell whether a column holds Mr, Ms and the like."""
    if column.numeric or len(column.values) > cells.FEW_VALUES:
        return False
    words = {str(value).lower().rstrip(".") for value in column.values if value is not None}
    return "mr" in words and 2 * len(words & _HONORIFICS) > len(words)


def _header(column: Column) -> str:
    header = "".join(name_words(column.name))
    return header if len(header) <= _LONGEST_HEADER else ""
