"""The public face of a learned program."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import msgspec
import pandas as pd

from lfitx._analysis import defined_features, pruning
from lfitx._analysis.explain.counterfactuals import counterfactuals
from lfitx._analysis.explain.explanation import why
from lfitx._analysis.explain.reasons import reasons
from lfitx._analysis.proofs import pairs, violations, witnesses
from lfitx._analysis.query import goals
from lfitx._analysis.verify.checks import verify
from lfitx._core import storage
from lfitx._core.cutoff import with_cutoff
from lfitx._core.files import PathLike, write_files
from lfitx._core.model import Model, caveat, describe, is_compact
from lfitx._core.origin import Origin
from lfitx._core.scorecard import scorecard
from lfitx._core.text import figure, printable
from lfitx._io import export
from lfitx._io.notebook import program_html


@dataclass(frozen=True, repr=False)
class Program(Model):
    """A logic program, with the discretization that its rules are written in.

    Get one from :func:`lfitx.learn` or :func:`lfitx.load`. It is immutable and holds no engine,
    so it can be pickled, compared and shared between threads.

    Attributes
    ----------
    rules : tuple of Rule
        By target and head, then heaviest first.
    kind : {"exact", "majority", "approximate", "partial"}
        What the rules promise about the training rows.
    """

    def __repr__(self) -> str:
        targets = printable(", ".join(self.targets))
        return f"<Program: {len(self.rules):,} rules for {targets}; {self.kind}>"

    def __str__(self) -> str:
        lines = [caveat(self)]
        if is_compact(self):
            return "\n".join([*lines, *scorecard(self)])
        for rule in self.rules:
            figures = f"support {rule.support}, precision {figure(rule.confidence, '.1%')}"
            vote = f", vote {rule.vote}" * (self.kind == "approximate")
            lines.append(printable(f"{describe(self, rule)}  [{figures}{vote}]"))
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return program_html(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_details" in state:  # The first release pickled its fields under private names.
            state = {name.lstrip("_"): value for name, value in state.items()}
            state["origin"] = msgspec.json.decode(state.pop("details"), type=Origin)
        vars(self).update(state)

    def to_dict(self) -> dict[str, Any]:
        """Give the content of model.json."""
        return storage.to_dict(self)

    def save(self, path: PathLike) -> None:
        """Write model.json to a file. An earlier file stays whole if the write fails."""
        write_files({Path(path): storage.to_json(self)})

    def export(self, format: str, *, dialect: str | None = None, to: Any = None) -> str:
        """Write the program in another language.

        Parameters
        ----------
        format : str
            One of those that ``lfitx export --help`` lists, such as "prolog", "sql" or "pmml".
        dialect : {"sqlite", "duckdb", "postgres"}, optional
            For SQL, the database. Without it, the query runs in both SQLite and DuckDB.
        to : optional
            For PMML, the good outcome. The points count towards it, and only the rows that miss
            it get reasons.
        """
        return export.export(self, format, dialect=dialect, to=to)

    def facts(self, frame: pd.DataFrame, *, format: str = "prolog") -> str:
        """Write a table as facts for the "prolog", "asp" or "problog" export, numbered from 1."""
        return export.facts(self, frame, format)

    def prune(self, *, engine: str = "auto") -> Self:
        """Drop the dominated rules. See :func:`lfitx.prune`."""
        return pruning.prune(self, engine=engine)

    # Each of these takes the program first, and is documented where it is defined.
    verify = verify
    find_uncovered = witnesses.find_uncovered
    find_overlap = witnesses.find_overlap
    find_disagreement = witnesses.find_disagreement
    find_unequal_treatment = pairs.find_unequal_treatment
    find_non_monotone = pairs.find_non_monotone
    find_violation = violations.find_violation
    with_cutoff = with_cutoff
    why = why
    reasons = reasons
    counterfactuals = counterfactuals
    query = goals.query
    with_features = defined_features.with_features


def load(path: PathLike, *, background: PathLike | None = None) -> Program:
    """Read a program from its model.json, or from the folder that holds it. No code is run.

    If the program was learned with background knowledge, name that Prolog file in ``background``
    to let the program run it on new rows.
    """
    program = storage.read(path, Program)
    return program if background is None else defined_features.allowed(program, background)


def program_files(program: Program, folder: PathLike) -> dict[Path, str]:
    """Give the files that stand for a program in an output folder."""
    return {
        Path(folder, "model.json"): storage.to_json(program),
        Path(folder, "program.pl"): program.export("prolog"),
    }
