"""PRIDE on Adult with census bins, beside pylfit. The full run takes about ten minutes."""

import argparse
from functools import partial

from common import CENSUS_BINS, adult, repeated
from pylfit_peer import compare

import lfitx


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="use the first 4,000 rows")
    frame = adult().head(4000) if parser.parse_args().quick else adult()
    test = adult("test")
    runs = {
        engine: repeated(partial(lfitx.learn, frame, "income", engine=engine, **CENSUS_BINS))
        for engine in ("prolog", "python")
    }
    program = runs["prolog"][0]
    accuracy = (program.predict(test) == test["income"]).mean()
    print(f"{len(frame):,} rows; accuracy on adult.test {accuracy:.4f}\n", flush=True)
    compare(runs, frame, "pride")


if __name__ == "__main__":
    main()
