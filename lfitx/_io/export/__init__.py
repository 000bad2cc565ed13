"""Write a program, or a table of facts for it, in another tool's language.

``--help`` lists the formats from here, so a writer is imported only when it is used.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from lfitx._core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from lfitx._core.model import Model

EXPORTS = {
    "prolog": "prolog:program_text",
    "asp": "binned:asp_text",
    "problog": "binned:problog_text",
    "sql": "sql:program_text",
    "pmml": "pmml:scorecard_text",
    "python": "module:program_text",
    "lfit": "notation:program_text",
    "bnet": "bnet:bnet_text",
    "graphml": "graph:graphml_text",
    "csv": "sheet:rule_table",
}
"""Each format, with the module and the function that write a program in it."""

FACTS = {
    "prolog": "prolog:raw_facts_text",
    "asp": "binned:asp_facts_text",
    "problog": "binned:problog_facts_text",
}
"""The formats that read a table as facts, with their writers."""

_OPTIONS = {"dialect": "sql", "to": "pmml"}
"""Each option of an export, with the format that takes it."""


def export(model: "Model", format: str, **options: object) -> str:
    """Write the program. An option that is None is not set."""
    write = _writer(EXPORTS, format)
    options = {name: value for name, value in options.items() if value is not None}
    for name in options:
        if _OPTIONS[name] != format:
            raise InputError(f"{name} must be left out, unless the format is {_OPTIONS[name]!r}.")
    return write(model, **options)


def facts(model: "Model", frame: "pd.DataFrame", format: str) -> str:
    """Write a table as facts for the program's export."""
    return _writer(FACTS, format)(model, frame)


def _writer(writers: dict[str, str], format: str) -> Any:
    from lfitx._core.checks import check_choice

    check_choice("format", format, list(writers))
    return resolve_name(f"{__name__}.{writers[format]}")
