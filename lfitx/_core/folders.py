"""One folder holds one result. Every write is checked against the kinds of result listed here."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lfitx._core.errors import InputError


@dataclass(frozen=True)
class ResultKind:
    """The files that one job may write. The ``signs`` among them tell its folder from others'."""

    title: str
    signs: tuple[str, ...]
    others: tuple[str, ...] = ()

    @property
    def files(self) -> tuple[str, ...]:
        """Every file that it may write."""
        return (*self.signs, *self.others)


PROGRAM = ResultKind("a learned program", ("model.json",), ("program.pl",))
AUDIT = ResultKind(
    "an audit",
    ("report.json",),
    ("report.html", "tables.xlsx", "findings.pl", "summary.json", *PROGRAM.files),
)
REPAIR = ResultKind(
    "a repair",
    ("repair.json",),
    ("report.html", "baseline.json", "front.csv", "candidates.csv", *PROGRAM.files),
)
REVIEW = ResultKind("a review", ("review.html", "review.xlsx"))
BALANCE = ResultKind(
    "a balance search",
    ("balance.json",),
    ("report.html", "scores.csv", "groups.csv", "results.csv", "front.csv", "sample.csv"),
)
COMPARISON = ResultKind(
    "a comparison of discretizers", ("comparison.csv",), ("np.csv", "comparison.png", "bins.png")
)
GROUPINGS = ResultKind("a search for groups", ("groupings.csv",))

# These make a workbench: the tables help to choose a program's bins, and claim nothing about it.
_WORKBENCH = (PROGRAM, COMPARISON, GROUPINGS)
# Audits and repairs hold a program too, so they come first.
_KINDS = (AUDIT, REPAIR, REVIEW, BALANCE, *_WORKBENCH)


def outdated_files(outputs: Iterable[Path]) -> list[Path]:
    """Refuse to mix results, and list an earlier run's files that these outputs leave stale."""
    by_folder = defaultdict(set)
    for path in outputs:
        by_folder[path.parent].add(path.name)
    return [folder / name for folder, names in by_folder.items() for name in _stale(folder, names)]


def _stale(folder: Path, names: Collection[str]) -> list[str]:
    there = [name for kind in _KINDS for name in kind.files if os.path.isfile(folder / name)]
    held = [kind for kind in _KINDS if any(sign in there for sign in kind.signs)]
    coming = next((kind for kind in _KINDS if any(sign in names for sign in kind.signs)), None)
    if len(names) == 1 and coming is not GROUPINGS:
        coming = None  # One file, such as a saved model.json, may stand beside any result.
    if AUDIT in held and not _is_audit_report(folder / "report.json"):
        held.remove(AUDIT)
    if AUDIT in held or REPAIR in held:
        held = [kind for kind in held if kind is not PROGRAM]
    for kind in held:
        if kind is coming or (kind in _WORKBENCH and coming in (None, *_WORKBENCH)):
            continue
        holds = f"The folder {os.path.abspath(folder)} holds {kind.title} ({kind.signs[0]})"
        if coming is not None:
            raise InputError(
                f"{holds}, and one folder holds one result. Choose another folder for "
                f"{coming.title}, or move the earlier result away."
            )
        if parts := [name for name in kind.files if name in names]:
            raise InputError(f"{holds}, of which {parts[0]} is a part. Choose another name.")
    if coming is None or coming not in held:
        return []
    return [name for name in coming.files if name in there and name not in names]


def _is_audit_report(path: Path) -> bool:
    """Other tools write a report.json too. Ours opens with the version of its format."""
    with suppress(OSError), path.open("rb") as file:
        return b'"format"' in file.read(100)
    return True
