"""What the reproductions share: their flags, their tables and the saving of a plot."""

import argparse
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.datasets import load_wine

from lfitx.datasets import load_adult

CENSUS_BINS = {"age": 8, "capital_gain": 10, "hours_per_week": 10, "capital_loss": 4}


def flags(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--out", type=Path, default=Path("out"), help="the folder for the plot")
    parser.add_argument(
        "--adult", type=Path, help="a folder with adult.data; else it is downloaded"
    )
    parser.add_argument("--quick", action="store_true", help="use fewer rows and splits")
    return parser.parse_args()


def wine() -> pd.DataFrame:
    return load_wine(as_frame=True).frame


def adult(options: argparse.Namespace) -> pd.DataFrame:
    frame = load_adult(options.adult).drop(columns="education_num")
    return frame.head(3000) if options.quick else frame


def panels(count: int, height: float = 4) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(max(5.5 * count, 7), height), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def save(figure: Figure, options: argparse.Namespace, name: str) -> None:
    options.out.mkdir(parents=True, exist_ok=True)
    figure.savefig(options.out / f"{name}.png", dpi=120)
    print(f"\nWrote {options.out / name}.png")
