"""The result of an audit."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lfitx._files import PathLike, write_files
from lfitx._program import Program, program_files


@dataclass(frozen=True, repr=False)
class Audit:
    """What :func:`lfitx.audit` found."""

    program: Program
    _report: str  # JSON text, which cannot be changed in place.

    def to_dict(self) -> dict[str, Any]:
        """Give the content of report.json."""
        return json.loads(self._report)

    def save(self, folder: PathLike) -> None:
        """Write report.json, model.json and program.pl: all of them, or none."""
        write_files(
            {**program_files(self.program, folder), Path(folder, "report.json"): self._report}
        )
