"""Find the Prolog and ASP sources."""

from functools import cache
from pathlib import Path
from typing import Literal


@cache
def source_folder(language: Literal["prolog", "asp"]) -> Path:
    """Give the folder: inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / language if (package / language).is_dir() else package.parent / language
