"""Write a program, or a table of facts for it, in another tool's language."""

from collections.abc import Callable

import pandas as pd

from lfitx._errors import check_choice
from lfitx._export import prolog
from lfitx._model import Model

EXPORTS: dict[str, Callable[[Model], str]] = {"prolog": prolog.program_text}
FACTS: dict[str, Callable[[Model, pd.DataFrame], str]] = {"prolog": prolog.facts_text}


def export(model: Model, format: str) -> str:
    """Write the program."""
    check_choice("format", format, list(EXPORTS))
    return EXPORTS[format](model)


def facts(model: Model, frame: pd.DataFrame, format: str) -> str:
    """Write a table as facts for the program's export."""
    check_choice("format", format, list(FACTS))
    return FACTS[format](model, frame)
