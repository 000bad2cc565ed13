"""Time CAIM beside numpy.argsort on a million distinct values, and beside caimcaim on fewer.

Usage: python benchmarks/caim.py [--peer-rows N]
"""

import argparse
import contextlib
import io
from functools import partial

import numpy as np
from caimcaim import CAIMD
from common import print_table, timed

import lfitx

ROWS = 1_000_000
REPEATS = 7


def column(rows, classes, shift):
    """Distinct normal values, whose mean moves by ``shift`` from one class to the next."""
    random = np.random.default_rng(0)
    y = random.integers(classes, size=rows)
    x = random.normal(shift * y)
    assert len(np.unique(x)) == rows
    return x[:, None], y


def fastest(*works):
    """Give each call's best time. The calls take turns, so that they meet the same load."""
    return np.min([[timed(work)[1] for work in works] for _ in range(REPEATS)], axis=0)


def against_argsort():
    lines = []
    for classes, shift in [(2, 1), (3, 1), (3, 0), (10, 1)]:
        X, y = column(ROWS, classes, shift)
        sort, caim = fastest(
            partial(np.argsort, X[:, 0]), partial(lfitx.CAIMDiscretizer().fit, X, y)
        )
        kind = f"{classes} classes" + ("" if shift else ", unrelated to the values")
        lines.append([kind, f"{sort * 1e3:.0f}", f"{caim * 1e3:.0f}", f"{caim / sort:.1f}"])
    print_table([f"{ROWS:,} distinct values", "argsort, ms", "CAIM fit, ms", "ratio"], lines)


def against_peer(rows):
    X, y = column(rows, 3, 1)
    model = lfitx.CAIMDiscretizer()
    (ours,) = fastest(partial(model.fit, X, y))
    with contextlib.redirect_stdout(io.StringIO()):
        peer, theirs = timed(lambda: CAIMD().fit(X, y))
    # The peer's inner edges are values that close an interval, where ours lie between values.
    their_bins = np.searchsorted(peer.split_scheme[0][1:-1], X[:, 0])
    same = np.mean(their_bins == model.transform(X)[:, 0])
    print_table(
        ["distinct values", "caimcaim, ms", "lfitx, ms", "times faster", "rows in the same bin"],
        [
            [
                f"{rows:,}",
                f"{theirs * 1e3:,.0f}",
                f"{ours * 1e3:.1f}",
                f"{theirs / ours:,.0f}",
                f"{same:.1%}",
            ]
        ],
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer-rows", type=int, default=10_000)
    peer_rows = parser.parse_args().peer_rows
    against_argsort()
    against_peer(peer_rows)
