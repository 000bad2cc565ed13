"""What a reader must know about the input before trusting a verdict."""

from collections.abc import Iterator, Mapping

import numpy as np

from lfitx._core.condition import value_text
from lfitx._core.errors import flags, listing
from lfitx._population.population import Population

_UNEVEN_BLANKS = 0.05
_FEWEST_FILLED = 20


def cautions(population: Population, copies: list[str], later: Mapping[str, str]) -> list[str]:
    """Give the cautions that the audit itself raises."""
    found = [
        copy_caution(population, copies) if copies else None,
        *_later_cautions(later),
        *population.cautions,
    ]
    return [text for text in (*found, *blank_cautions(population)) if text]


def copy_caution(population: Population, copies: list[str]) -> str:
    """Say what a second outcome among the features does to the verdicts."""
    verb = "repeats" if len(copies) == 1 else "repeat"
    return (
        f"{listing(copies, 4)} all but {verb} the outcome {population.target!r}. "
        "If that is another score or decision, or follows from one, THE DIRECT-EFFECT VERDICTS "
        "CANNOT BE TRUSTED: holding it equal can hide a real effect or create a false one. "
        f"In that case leave it out with ignore= ({flags('--ignore', copies)}), and audit again."
    )


def later_outcomes(population: Population) -> dict[str, str]:
    """Find the columns that are filled in for one outcome alone, as a start date is for the hired.

    Each comes with that outcome: "favorable" or "unfavorable".
    """
    found = {}
    sides = {"favorable": population.favored, "unfavorable": population.known & ~population.favored}
    for name in dict.fromkeys([*population.table.features, *population.covariates.columns]):
        column = population.table[name]
        if name in population.groups or column.values[-1] is not None:
            continue
        filled = column.codes < len(column.values) - 1
        for side, rows in sides.items():
            others = filled[population.known & ~rows]
            expected = filled[rows].mean() * len(others)
            if expected >= _FEWEST_FILLED and others.sum() <= 0.02 * expected:
                found[name] = side
    return found


def _later_cautions(later: Mapping[str, str]) -> Iterator[str]:
    for side in dict.fromkeys(later.values()):
        names = [name for name in later if later[name] == side]
        yield (
            f"{listing(names)} {'is' if len(names) == 1 else 'are'} filled in only, or almost "
            f"only, where the outcome is {side}. If that follows from the decision, THE "
            "DIRECT-EFFECT VERDICTS CANNOT BE TRUSTED. In that case leave it out with ignore= "
            f"({flags('--ignore', names)}), and audit again."
        )


def blank_cautions(population: Population) -> Iterator[str]:
    """Warn when the rows that count in no rate belong to one group more than to another."""
    for name, groups in population.groups.items():
        sizes = groups.count()
        (large,) = ((sizes >= population.settings.min_group) & ~groups.unknown).nonzero()
        shares = groups.count(~population.known)[large] / sizes[large]
        if len(large) > 1 and np.ptp(shares) >= _UNEVEN_BLANKS:
            most, least = (
                f"{shares[at]:.0%} of {value_text(groups.labels[large[at]])}"
                for at in (shares.argmax(), shares.argmin())
            )
            yield (
                f"Outcomes are missing unevenly by {name}: for {most}, and {least}. Those rows "
                "count in no rate and no test, so if a blank stands for an outcome, THE RATES AND "
                "VERDICTS MAY BE REVERSED. In that case fill them in, and audit again."
            )
