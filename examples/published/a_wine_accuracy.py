"""(a) How many of 59 held-out wines PRIDE gets right, under CAIM and under basic hashing."""

import pandas as pd
from common import flags, panels, save, wine
from sklearn.model_selection import train_test_split

import lfitx

PUBLISHED = [45, 45, 42, 38, 44, 36, 40, 39, 39, 37]
SETTINGS = {"CAIM": {"discretizer": "caim"}} | {
    f"k={k}": {"discretizer": "hash", "bins": k} for k in range(2, 11)
}


def main() -> None:
    options, frame = flags(__doc__), wine()
    right = []
    for seed in range(2 if options.quick else 20):
        train, test = train_test_split(
            frame, test_size=59, stratify=frame["target"], random_state=seed
        )
        programs = {name: lfitx.learn(train, "target", **how) for name, how in SETTINGS.items()}
        right.append({n: (p.predict(test) == test["target"]).sum() for n, p in programs.items()})
    table = pd.DataFrame(right).agg(["mean", "min", "max"]).T.assign(published=PUBLISHED)
    print(table.round(1).to_string())

    figure, (axes,) = panels(1)
    spread = [table["mean"] - table["min"], table["max"] - table["mean"]]
    axes.errorbar(table.index, table["mean"], spread, fmt="o", label="lfitx: mean and range")
    axes.plot(table.index, table["published"], "s", label="published")
    axes.set(ylabel="right, of 59", title="Wine: held-out accuracy")
    axes.legend()
    save(figure, options, "wine_accuracy")


if __name__ == "__main__":
    main()
