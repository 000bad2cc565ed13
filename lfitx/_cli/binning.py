"""The options that choose a discretization."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from lfitx._cli.options import assignments
from lfitx._errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Binning:
    """How numeric columns are cut."""

    discretizer: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]NAME", help="auto, caim, hash, uniform, quantile or none. Repeatable."
        ),
    ] = None
    bins: Annotated[
        list[str] | None,
        Option(
            metavar="[COL=]N|CUTS",
            help="A number of bins (age=5) or cuts (age=30,50; one cut is age=30.0). Repeatable.",
        ),
    ] = None

    def options(self, frame: "pd.DataFrame", unused: Collection[str | None]) -> dict[str, Any]:
        """Give ``discretizer`` and ``bins``. ``unused`` names the columns that are not features."""
        from lfitx._schema.cells import is_numeric

        def merged(flag: str, items: list[str] | None) -> Any:
            named = assignments(flag, [item for item in items or () if "=" in item])
            bare = [item for item in items or () if "=" not in item]
            if len(bare) > 1:
                raise InputError(f"{flag} is given twice without a column.")
            if not named:
                return bare[0] if bare else None
            rest = [
                name for name in frame if bare and name not in unused and is_numeric(frame[name])
            ]
            return dict.fromkeys(rest, bare[0]) | named

        bins = merged("--bins", self.bins)
        return {
            "discretizer": merged("--discretizer", self.discretizer) or "auto",
            "bins": {k: _bins(v) for k, v in bins.items()}
            if isinstance(bins, dict)
            else _bins(bins),
        }


def _bins(text: str | None) -> int | list[float] | None:
    if text is None:
        return None
    try:
        return int(text) if text.isdigit() else [float(cut) for cut in text.rstrip(",").split(",")]
    except ValueError:
        raise InputError(f"--bins takes a number or cuts such as 30,50, got {text!r}.") from None
