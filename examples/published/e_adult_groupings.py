"""(e) Rank the five ways to group Adult's age, capital and hours, under each fitness."""

import pandas as pd
from common import adult, flags, panels, save

import lfitx

CLUSTERS = {"age": 8, "capital": 10, "hours": 10}


def main() -> None:
    options = flags(__doc__)
    X = adult(options).drop(columns="fnlwgt").rename(columns={"hours_per_week": "hours"})
    X["capital"] = X.pop("capital_gain") - X.pop("capital_loss")
    y = X.pop("income")
    figure, axes = panels(3)
    for fitness, panel in zip(("np", "accuracy", "variance"), axes, strict=True):
        clusters = 4 if fitness == "variance" else CLUSTERS
        search = lfitx.GroupingSearch(fitness=fitness, n_clusters=clusters, time_limit=None)
        results = search.fit(X, y).results_
        results["groups"] = results["groups"].map(", ".join)
        print(f"\nFitness: {fitness}\n{results.drop(columns='dropped').round(3).to_string()}")
        scores = pd.Series(results["score"].to_numpy(), index=results["groups"]).dropna()[::-1]
        panel.plot(scores.to_numpy(), scores.index, "o")
        panel.set(title=fitness, xlabel="score, higher is better")
    save(figure, options, "adult_groupings")


if __name__ == "__main__":
    main()
