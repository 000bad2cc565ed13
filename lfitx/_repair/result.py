"""What ``repair`` returns."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from lfitx._core import storage
from lfitx._core.files import PathLike, write_files
from lfitx._core.records import plain
from lfitx._core.text import csv_text, printable
from lfitx._program import Program, program_files
from lfitx._repair.page import page
from lfitx._repair.report import RepairReport
from lfitx._repair.sentences import sentences


@dataclass(frozen=True, repr=False)
class Repair:
    """A fair program beside an unconstrained one. Get it from :func:`lfitx.repair`.

    Attributes
    ----------
    program : Program
        The most accurate program found that meets the ratio, or else the nearest.
    baseline : Program
        A program learned with no regard to the ratio, from every column but the protected ones.
    report : record
        Every figure, under the names that :meth:`to_dict` gives.
    """

    program: Program
    baseline: Program
    report: RepairReport

    def __repr__(self) -> str:
        ratio, mcc = self.report.repaired.ratio.value, self.report.repaired.mcc.value
        return f"<Repair: {self.report.verdict}; ratio {ratio:.3f}, MCC {mcc:.3f}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, sentences(self.report)))

    @property
    def met(self) -> bool:
        """Whether the ratio holds both in the search and on the test rows."""
        return self.report.verdict == "met"

    @property
    def excluded(self) -> tuple[str, ...]:
        """The columns that were left out because they give a group away."""
        return tuple(proxy.attribute for proxy in self.report.proxies if proxy.excluded)

    @property
    def front(self) -> pd.DataFrame:
        """The best program at each level of the ratio, with its figures on the test rows."""
        return pd.DataFrame(plain(self.report.front))

    def to_dict(self) -> dict[str, Any]:
        """Give the content of repair.json."""
        return plain(self.report)

    def save(self, folder: PathLike) -> None:
        """Write model.json, program.pl, baseline.json, repair.json, front.csv and report.html."""
        write_files(repair_files(self, folder))


def repair_files(found: Repair, folder: PathLike) -> dict[Path, str]:
    """Give the files that stand for a repair in an output folder."""
    return program_files(found.program, folder) | {
        Path(folder, "baseline.json"): storage.to_json(found.baseline),
        Path(folder, "repair.json"): json.dumps(found.to_dict(), indent=1) + "\n",
        Path(folder, "front.csv"): csv_text(found.front),
        Path(folder, "report.html"): page(found.report, found.program),
    }
