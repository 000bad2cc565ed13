"""The programs of an audit, and how far each can be trusted."""

from dataclasses import dataclass

from lfitx._population.binning import fit_features, fit_head
from lfitx._population.population import Population
from lfitx._program import Program
from lfitx._workflows.audit.evidence import Evidence
from lfitx._workflows.audit.reliability import given_reliability, learned_reliability
from lfitx._workflows.audit.summary import summarize
from lfitx._workflows.report.rules import Reliability
from lfitx._workflows.report.summary import Summary


@dataclass(frozen=True)
class Programs:
    """``given`` says that the ``full`` program made the decisions, and was not learned."""

    full: Program
    given: bool
    evidence: Evidence
    trust: Reliability
    short: Program | None
    summary: Summary | None


def learn_programs(population: Population, given: Program | None) -> Programs:
    """Learn the summary and, unless it is given, the full program."""
    if (full := given) is None:
        head = fit_head(population.table, population.settings, population.favorable)
        schema = fit_features(population.table, population.settings, population.attributes, head)
        full = population.settings.learner().learn(population.table, schema)
    evidence = Evidence(population, full)
    if given is None:
        trust = learned_reliability(population, full.schema)
    else:
        trust = given_reliability(population, evidence.unmatched)
    return Programs(full, given is not None, evidence, trust, *summarize(population))
