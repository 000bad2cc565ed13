"""The attributes that PRIDE uses most on wine, with the columns as given and reversed."""

import re
from collections import Counter

from common import print_table
from pylfit_peer import pylfit_fit
from sklearn.datasets import load_wine

import lfitx


def main() -> None:
    wine = load_wine(as_frame=True).frame
    wine.columns = [*(f"column{number}" for number in range(1, 14)), "target"]
    lines = []
    for order, frame in (("as given", wine), ("reversed", wine.iloc[:, ::-1])):
        program = lfitx.learn(frame, "target", discretizer="caim")
        theirs, _ = pylfit_fit(program, frame, "pride")
        for tool, rules in (("pylfit 0.5.1", theirs), ("lfitx", program.rules)):
            uses = Counter(int(n) for rule in rules for n in re.findall(r"column(\d+)", str(rule)))
            most = sorted(uses, key=lambda number: (-uses[number], number))[:5]
            lines.append((tool, order, len(rules), ", ".join(map(str, most))))
    print_table(("Tool", "Columns", "Rules", "Five most used, by original position"), sorted(lines))


if __name__ == "__main__":
    main()
