"""The programs of an audit, and how far each can be trusted."""

from dataclasses import dataclass

from lfitx._program import Program
from lfitx._workflows.audit.binning import fit_features, fit_head
from lfitx._workflows.audit.case import Case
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


def learn_programs(case: Case, given: Program | None) -> Programs:
    """Learn the summary and, unless it is given, the full program."""
    if (full := given) is None:
        head = fit_head(case.table, case.settings, case.favorable)
        schema = fit_features(case.table, case.settings, case.attributes, head)
        full = case.settings.learner().learn(case.table, schema)
    evidence = Evidence(case, full)
    if given is None:
        trust = learned_reliability(case, full.schema)
    else:
        trust = given_reliability(case, evidence.unmatched)
    return Programs(full, given is not None, evidence, trust, *summarize(case))
