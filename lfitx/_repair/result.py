"""What ``repair`` returns."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from lfitx._core import storage
from lfitx._core.files import PathLike, write_files
from lfitx._core.records import plain
from lfitx._core.text import csv_text, printable
from lfitx._pages.page import framed
from lfitx._program import Program, program_files
from lfitx._repair.page import page
from lfitx._repair.report import Candidate, RepairReport
from lfitx._repair.sentences import sentences


@dataclass(frozen=True, repr=False)
class Repair:
    """A fair program beside an unconstrained one. Get it from :func:`lfitx.repair`.

    Attributes
    ----------
    program : Program
        The most accurate program found that meets the ratio, or else the nearest. Against
        decisions in use, it is the alternative, or else the best candidate.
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
        against = self.report.against
        verdict = f"alternative {against.verdict}" if against else self.report.verdict
        return f"<Repair: {verdict}; ratio {ratio:.3f}, MCC {mcc:.3f}>"

    def __str__(self) -> str:
        return "\n".join(map(printable, sentences(self.report)))

    def _repr_html_(self) -> str:
        return framed("Repair report", page(self.report, self.program))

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

    @property
    def candidates(self) -> pd.DataFrame:
        """Every program that was tried against the decisions in use. It is empty without those."""
        tried = self.report.against.candidates if self.report.against else ()
        table = pd.DataFrame(plain(tried), columns=[each.name for each in fields(Candidate)])
        return table.assign(columns=table["columns"].map("; ".join))

    def to_dict(self) -> dict[str, Any]:
        """Give the content of repair.json."""
        return plain(self.report)

    def save(self, folder: PathLike) -> None:
        """Write model.json, program.pl, baseline.json, repair.json, front.csv and report.html.

        With decisions in use, it writes candidates.csv too.
        """
        write_files(repair_files(self, folder))


def repair_files(found: Repair, folder: PathLike) -> dict[Path, str]:
    """Give the files that stand for a repair in an output folder."""
    tried = (
        {Path(folder, "candidates.csv"): csv_text(found.candidates)} if found.report.against else {}
    )
    return program_files(found.program, folder) | {
        **tried,
        Path(folder, "baseline.json"): storage.to_json(found.baseline),
        Path(folder, "repair.json"): json.dumps(found.to_dict(), indent=1) + "\n",
        Path(folder, "front.csv"): csv_text(found.front),
        Path(folder, "report.html"): page(found.report, found.program),
    }
