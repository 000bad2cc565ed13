"""The public face of a learned program."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lfitx import _explain, _export, _query, _reason, _verify
from lfitx._files import PathLike, write_files
from lfitx._model import Model, storage
from lfitx._model.model import caveat, describe
from lfitx._text import figure, printable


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
        return f"<Program: {len(self.rules):,} rules for {', '.join(self.targets)}; {self.kind}>"

    def __str__(self) -> str:
        lines = [caveat(self)]
        for rule in self.rules:
            figures = f"support {rule.support}, precision {figure(rule.confidence, '.1%')}"
            vote = f", vote {rule.vote}" * (self.kind == "approximate")
            lines.append(printable(f"{describe(self, rule)}  [{figures}{vote}]"))
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """Give the content of model.json."""
        return storage.to_dict(self)

    def save(self, path: PathLike) -> None:
        """Write model.json to a file. An earlier file stays whole if the write fails."""
        write_files({Path(path): storage.to_json(self)})

    def export(self, format: str) -> str:
        """Write the program as "prolog", "asp", "lfit", "problog", "graphml" or "csv"."""
        return _export.export(self, format)

    def facts(self, frame: pd.DataFrame, *, format: str = "prolog") -> str:
        """Write a table as facts for the "prolog", "asp" or "problog" export, numbered from 1."""
        return _export.facts(self, frame, format)

    def prune(self, *, engine: str = "auto") -> Self:
        """Drop the dominated rules. See :func:`lfitx.prune`."""
        return _reason.prune(self, engine=engine)

    # Each of these takes the program first, and is documented where it is defined.
    verify = _verify.verify
    find_uncovered = _reason.find_uncovered
    find_overlap = _reason.find_overlap
    find_disagreement = _reason.find_disagreement
    why = _explain.why
    counterfactuals = _explain.counterfactuals
    query = _query.query


def load(path: PathLike) -> Program:
    """Read a program from its model.json, or from the folder that holds it."""
    return storage.read(path, Program)


def program_files(program: Program, folder: PathLike) -> dict[Path, str]:
    """Give the files that stand for a program in an output folder."""
    return {
        Path(folder, "model.json"): storage.to_json(program),
        Path(folder, "program.pl"): program.export("prolog"),
    }
