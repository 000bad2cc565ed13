"""The result of an audit."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from lfitx._analysis.query.goals import SECONDS, Rows, solve
from lfitx._audit.finding import Finding
from lfitx._audit.findings import TABLES, findings
from lfitx._audit.first_screen import first_screen
from lfitx._audit.logic import findings_text
from lfitx._audit.page import audit_page
from lfitx._audit.report import Report
from lfitx._audit.stored import as_report, report_dict, report_json
from lfitx._core import storage
from lfitx._core.checks import check_choice
from lfitx._core.errors import warn
from lfitx._core.files import PathLike, write_files
from lfitx._core.text import printable
from lfitx._pages.page import framed
from lfitx._pages.workbook import workbook
from lfitx._program import Program, program_files

_ABOUT_ROWS = re.compile(r"\b(affected|affected_by|in_group|value)\(")


@dataclass(frozen=True, repr=False)
class Audit:
    """What :func:`lfitx.audit` found. Print it for the findings; a notebook shows the report.

    Attributes
    ----------
    program : Program
        The full program: rules that account for every decision.
    summary : Program or None
        A few rules that account for most decisions. It is None if the table gave none.
    """

    program: Program
    _report: Report = field(hash=False)
    summary: Program | None = None

    def __getstate__(self) -> dict[str, Any]:
        # A pickle holds the text of report.json, so it opens for as long as that file does.
        return {**vars(self), "_report": report_json(self._report)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _report=as_report(json.loads(state["_report"])))

    def __repr__(self) -> str:
        report = self._report
        verdicts = (f"{line.attribute}: {line.tag}" for line in first_screen(report).lines)
        return printable(f"<Audit of {report.target}; {', '.join(verdicts)}>")

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))

    def _repr_html_(self) -> str:
        return framed("Audit report", str(audit_page(self._report, links=False)))

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Every :class:`Finding`, the most serious first. ``str`` of each gives its sentences."""
        return findings(self._report)

    def table(self, name: str) -> pd.DataFrame:
        """Give one kind of figure as a DataFrame. It has no rows if the audit found none.

        ``name`` is "conclusions", "groups", "where", "gaps", "direct", "amounts", "strata",
        "errors", "changes", "findings" or any other sheet of tables.xlsx. Effects on rates are
        shares, so 0.2 is 20 points.
        """
        check_choice("name", name, list(TABLES))
        return TABLES[name](self._report)

    def query(
        self,
        goal: str,
        rows: Rows = None,
        *,
        params: Mapping[str, Any] | None = None,
        limit: int | None = None,
        time_limit: float | None = SECONDS,
    ) -> list[dict[str, Any]]:
        """Solve a Prolog goal as :meth:`Program.query` does, with findings.pl loaded too.

        An audit keeps no rows, so give a table as ``rows`` to ask about its people. The goal
        ``"affected(Row, Attribute, Group, Effect)"`` lists those whom a bias rule affects, with
        rows numbered from 1.
        """
        options: dict[str, Any] = {"params": params, "limit": limit, "time_limit": time_limit}
        clauses = findings_text(self._report)
        found = solve(self.program, goal, rows, baseline=None, clauses=clauses, **options)
        if rows is None and _ABOUT_ROWS.search(goal):
            warn("The goal asks about rows, but none were given. Pass the table as rows=.")
        return found.answers

    def to_dict(self) -> dict[str, Any]:
        """Give the content of report.json."""
        return report_dict(self._report)

    def save(self, folder: PathLike) -> None:
        """Write the report and its companions to a folder: all of the files, or none.

        report.html, report.json, tables.xlsx and findings.pl are for handing over. summary.json,
        model.json and program.pl can single people out, so only their owner may read them.
        """
        report = self._report
        contents: dict[str, str | bytes] = {
            "report.html": audit_page(report),
            "report.json": report_json(report),
            "tables.xlsx": workbook(
                {name: table(report) for name, table in TABLES.items()}, in_words=True
            ),
            "findings.pl": findings_text(report),
        }
        programs = program_files(self.program, folder)
        if self.summary is not None:
            programs[Path(folder, "summary.json")] = storage.to_json(self.summary)
        files = {Path(folder, name): content for name, content in contents.items()}
        write_files({**files, **programs}, private=programs)
