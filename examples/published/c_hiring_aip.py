"""(c) AIP as inputs are added one at a time, and PW by group, on synthetic hiring scores."""

import pandas as pd
from common import flags, panels, save

import lfitx
from lfitx import stats
from lfitx.datasets import make_hiring


def main() -> None:
    options = flags(__doc__)
    frame = make_hiring(1200 if options.quick else 24_000)
    inputs = [name for name in frame if not name.endswith("_score")]
    figure, axes = panels(2, height=5)
    for planted, panel in zip(("gender", "ethnicity"), axes, strict=True):
        score, sweep = f"{planted}_biased_score", {}
        for count in range(4, len(inputs) + 1):
            table = frame[[*inputs[:count], "blind_score", score]]
            clusters = {"blind_score": 4} | ({"experience": 6} if "experience" in table else {})
            methods = dict.fromkeys(inputs[:count], "none") | dict.fromkeys(clusters, "hash")
            blind = lfitx.learn(
                table, "blind_score", ignore=score, discretizer=methods, bins=clusters
            )
            biased = lfitx.learn(table, score, discretizer=blind)
            sweep[count] = stats.absolute_increment(biased, blind)
        print(f"\n{score}: the attribute with the highest AIP, by number of inputs")
        leaders = {n: aip.fillna(-float("inf")).idxmax() for n, aip in sweep.items()}
        print(pd.DataFrame(leaders).T.to_string())
        print("\nAIP with every input")
        print(sweep[len(inputs)].round(3).to_string())
        weights = stats.partial_weight(biased).query(f"attribute == '{planted}'")
        print("\nNormalized PW, from the lowest scores to the highest")
        shares = weights.pivot(index="value", columns="outcome", values="counted_share")
        print(shares.round(3).to_string())

        lines = pd.DataFrame({n: aip["weighted"] for n, aip in sweep.items()}).T[inputs]
        lines.plot(ax=panel, marker="o", title=score, xlabel="inputs", ylabel="weighted AIP")
        panel.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    save(figure, options, "hiring_aip")


if __name__ == "__main__":
    main()
