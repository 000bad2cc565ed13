"""How long counterfactuals take on Adult's exact program.

Seeded rows of adult.test each ask for the outcome that they do not get, with the default limit of
five results. Every result is checked with ``predict``.
"""

import argparse
import statistics
from collections import Counter
from functools import partial

import common
import pandas as pd

import lfitx

PERSONAL = ["age", "sex", "race", "native_country", "marital_status", "relationship"]
FIXED = {
    "nothing": [],
    "six personal columns": PERSONAL,
    "those and capital": [*PERSONAL, "capital_gain", "capital_loss"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=30)
    count = parser.parse_args().rows
    program = lfitx.learn(common.adult(), "income", **common.CENSUS_BINS)
    rows = common.adult("test").sample(count, random_state=0)
    wanted = program.predict(rows).map({"<=50K": ">50K", ">50K": "<=50K"})
    lines = []
    for label, fixed in FIXED.items():
        times, sizes = [], Counter[str]()
        for (_, row), to in zip(rows.iterrows(), wanted, strict=True):
            found, seconds = common.timed(partial(program.counterfactuals, row, to=to, fixed=fixed))
            if found and (program.predict(pd.DataFrame([x.row for x in found])) != to).any():
                raise SystemExit(f"A counterfactual does not give {to}:\n{found}")
            times.append(seconds)
            sizes[str(len(found[0].changes)) if found else "none"] += 1
        spread = ", ".join(f"{size}: {number}" for size, number in sorted(sizes.items()))
        lines.append([label, f"{statistics.median(times):.2f}", f"{max(times):.2f}", spread])
    print(f"{len(program.rules):,} rules, {count} rows\n")
    common.print_table(["Fixed", "median, s", "slowest, s", "changes needed: rows"], lines)


if __name__ == "__main__":
    main()
