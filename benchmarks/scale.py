"""How the time and memory of ``learn`` grow with rows, on synthetic enlargements of Adult."""

from functools import partial

import numpy as np
import pandas as pd
from common import CENSUS_BINS, adult, print_table, repeated

import lfitx


def enlarged(frame: pd.DataFrame, rows: int) -> pd.DataFrame:
    """Resample the rows, then redraw a tenth of all cells, outcomes included, from their column."""
    rng = np.random.default_rng(0)
    source = rng.integers(len(frame), size=rows)
    columns = {}
    for name in frame:
        picks = np.where(rng.random(rows) < 0.1, rng.integers(len(frame), size=rows), source)
        columns[name] = frame[name].take(picks).reset_index(drop=True)
    return pd.DataFrame(columns)


def main() -> None:
    frame = adult()
    lines, base = [], 0.0
    for rows, times in ((len(frame), 7), (10 * len(frame), 3), (1_000_000, 1)):
        data = frame if rows == len(frame) else enlarged(frame, rows)
        work = partial(lfitx.learn, data, "income", engine="prolog", **CENSUS_BINS)
        program, _, seconds, megabytes = repeated(work, times)
        base = base or seconds
        figures = (f"{seconds:.2f} s", f"{seconds / base:.1f}×", f"{megabytes:,.0f} MB")
        lines.append((f"{rows:,}", f"{len(program.rules):,}", *figures))
    print_table(("Rows", "Rules", "Time", "Against Adult", "Peak memory"), lines)


if __name__ == "__main__":
    main()
