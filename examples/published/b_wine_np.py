"""(b) Which of wine's attributes the rules use (NP), under each discretizer."""

import pandas as pd
from common import flags, panels, save, wine

import lfitx
from lfitx import stats

SETTINGS = {
    "CAIM": {"discretizer": "caim"},
    "hashing, k=2": {"discretizer": "hash", "bins": 2},
    "hashing, k=5": {"discretizer": "hash", "bins": 5},
}


def shares(frame: pd.DataFrame) -> pd.DataFrame:
    programs = {name: lfitx.learn(frame, "target", **how) for name, how in SETTINGS.items()}
    return pd.DataFrame({n: stats.normalized_percentage(p)["counted"] for n, p in programs.items()})


def main() -> None:
    options, frame = flags(__doc__), wine()
    table = shares(frame)
    print(table.round(3).to_string())
    change = (shares(frame.iloc[:, ::-1]) - table).abs().to_numpy().max()
    print(f"\nLargest change in NP with the columns reversed: {change:g}")

    figure, (axes,) = panels(1, height=6)
    table[::-1].plot.barh(ax=axes, xlabel="NP", title="Wine: NP, in column order")
    save(figure, options, "wine_np")


if __name__ == "__main__":
    main()
