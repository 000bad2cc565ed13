"""Count the seeds in which AIP finds a planted bias, as the published experiment did.

python benchmarks/hiring.py [--seeds 10]
"""

import argparse

from common import print_table

import lfitx
from lfitx._audit.questions.rules.noise import compare_with_baseline
from lfitx._audit.questions.rules.weights import highest_first
from lfitx._core.records import plain
from lfitx._population.binning import fit_features, fit_head
from lfitx._population.population import open_population
from lfitx._population.settings import Settings

# Each biased score's attribute, its penalized group and its best-treated one.
BIASES = [("gender", "female", "male"), ("ethnicity", "C", "A")]


def check_hiring(name: str, penalized: str, spared: str, seed: int) -> list[bool]:
    """Tell whether the attribute leads weighted AIP, leaves its band, and has PW as planted."""
    frame, target = lfitx.datasets.make_hiring(random_state=seed), f"{name}_biased_score"
    settings = Settings(
        target=target,
        protected=("gender", "ethnicity"),
        baseline="blind_score",
        ignore=tuple(f"{other}_biased_score" for other, *_ in BIASES if other != name),
        random_state=seed,
    )
    case = open_population(frame, settings)
    head = fit_head(case.table, settings, case.favorable)
    schema = fit_features(case.table, settings, case.attributes, head)
    program = settings.learner().learn(case.table, schema)
    found = compare_with_baseline(case, program)
    pw = lfitx.stats.partial_weight(program).set_index(["value", "outcome"])["weighted"]
    lowest, *_, highest = head.labels
    return [
        highest_first(plain(found["weighted_aip"]))[0] == name,
        found["weighted_aip"][name] > found["aip_noise"]["weighted_high"][name],
        pw[penalized, lowest] > pw[spared, lowest] and pw[penalized, highest] < pw[spared, highest],
    ]


def main() -> None:
    """Print a line for each biased score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    lines = []
    for bias in BIASES:
        runs = [check_hiring(*bias, seed) for seed in range(given.seeds)]
        lines.append([bias[0], len(runs), *map(sum, zip(*runs, strict=True))])
    header = ["biased by", "seeds", "leads weighted AIP", "beyond the noise band", "PW as planted"]
    print_table(header, lines)


if __name__ == "__main__":
    main()
