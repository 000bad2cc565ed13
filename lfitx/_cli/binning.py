"""The options that choose a discretization."""

import csv
import io
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from lfitx._cli.options import assignments
from lfitx._core.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Binning:
    """How numeric columns are cut."""

    discretizer: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]NAME",
            help="How to cut numbers into ranges: auto, caim, hash, uniform, quantile or none. "
            "Repeatable.",
        ),
    ] = None
    bins: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]N|CUTS",
            help="How many ranges to make (age=5), or where to cut (age=30,50). Write a single "
            "cut with a point (age=30.0). Repeatable.",
        ),
    ] = None
    group: Annotated[
        list[str] | None,
        Option(metavar="A,B,...", help="Cluster these numeric columns together. Repeatable."),
    ] = None
    joined: Annotated[
        bool, Option("--joined", help="Join all groups into one attribute, named hash.")
    ] = False
    search: Annotated[
        str | None,
        Option(metavar="FITNESS", help="Search for the best groups by accuracy, np or variance."),
    ] = None

    def options(self, frame: "pd.DataFrame", unused: Collection[str | None]) -> dict[str, Any]:
        """Give ``discretizer`` and ``bins``. ``unused`` names the columns that are not features."""
        from lfitx._core.names import matches
        from lfitx._discretize.options import WithRest

        methods, method = _split("--discretizer", self.discretizer)
        texts, text = _split("--bins", self.bins)
        named = {name: _bins(value) for name, value in texts.items()}
        rest = None if text is None else _bins(text)
        if isinstance(rest, list):
            raise InputError(f"--bins needs a column for its cuts, as in --bins age={text}.")
        if not (self.group or self.joined or self.search):
            method = "auto" if method is None else method
            return {
                "discretizer": WithRest(methods, method) if methods else method,
                "bins": WithRest(named, rest) if named else rest,
            }
        if methods or method not in (None, "hash"):
            raise InputError(
                "--group, --joined and --search hash every numeric column. Drop --discretizer."
            )
        aside = matches(named, filter(None, unused))
        bins = {name: k for name, k in named.items() if aside[name] or isinstance(k, list)}
        clusters = {name: k for name, k in named.items() if name not in bins}
        n_clusters = WithRest(clusters, rest) if clusters else "auto" if rest is None else rest
        return {"discretizer": self._hashing(frame, n_clusters), "bins": bins or None}

    def _hashing(self, frame: "pd.DataFrame", n_clusters: Any) -> Any:
        from lfitx._discretize.transformers import BiometricHashDiscretizer
        from lfitx._tuning.search import GroupingSearch

        if self.search is None:
            groups = [
                [name if name in frame else name.strip() for name in next(csv.reader([text]), [])]
                for text in self.group or ()
            ]
            return BiometricHashDiscretizer(
                n_clusters=n_clusters, groups=groups, joined=self.joined
            )
        if self.group or self.joined:
            raise InputError("--search chooses the groups, so it takes no --group or --joined.")
        return GroupingSearch(fitness=self.search, n_clusters=n_clusters)


def group_text(group: Iterable[str]) -> str:
    """Write a value of ``--group``: a line of CSV, so that a name may hold a comma."""
    line = io.StringIO()
    csv.writer(line).writerow(group)
    return line.getvalue().removesuffix("\r\n")


def _split(flag: str, items: list[str] | None) -> tuple[dict[str, str], str | None]:
    """Give a repeated option's values by column, and the one without a column."""
    bare = [item for item in items or () if "=" not in item]
    if len(bare) > 1:
        raise InputError(f"{flag} is given twice without a column. Write COL= before all but one.")
    return assignments(flag, [item for item in items or () if "=" in item]), next(iter(bare), None)


def _bins(text: str) -> int | list[float]:
    try:
        return int(text) if text.isdigit() else [float(cut) for cut in text.rstrip(",").split(",")]
    except ValueError:
        raise InputError(f"--bins takes a number or cuts such as 30,50, got {text!r}.") from None
