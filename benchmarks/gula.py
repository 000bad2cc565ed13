"""GULA on tic-tac-toe beside pylfit, and how promptly a time limit stops it on mushroom."""

from functools import partial

import numpy as np
import pandas as pd
from common import print_table, repeated, table, timed
from pylfit_peer import compare

import lfitx


def limited(frame: pd.DataFrame, target: str, engine: str) -> str:
    try:
        program = lfitx.learn(frame, target, algorithm="gula", engine=engine, time_limit=2)
    except lfitx.LimitError:
        return "stopped at the limit"
    return f"all {len(program.rules):,} rules"


def main() -> None:
    frame, target = table("tic-tac-toe")
    runs = {
        engine: repeated(partial(lfitx.learn, frame, target, algorithm="gula", engine=engine))
        for engine in ("prolog", "asp")
    }
    compare(runs, frame, "gula")

    noise = pd.DataFrame(np.random.default_rng(0).integers(3, size=(2000, 26))).astype(str)
    tables = {"mushroom": table("mushroom"), "synthetic noise, 25 columns": (noise, "25")}
    lines = []
    for name, (frame, target) in tables.items():
        for engine in ("prolog", "asp"):
            ending, seconds = timed(partial(limited, frame, target, engine))
            lines.append((name, engine, ending, f"{seconds:.2f} s"))
    print_table(("Table", "Engine", "With a 2 s limit", "Returned after"), lines)


if __name__ == "__main__":
    main()
