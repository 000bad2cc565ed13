"""Ask every question of a case, and gather the answers in a report."""

from dataclasses import replace

from lfitx._core.model import caveat
from lfitx._core.records import load
from lfitx._population.groups import intersections
from lfitx._population.judging import judge
from lfitx._population.plan import Plan
from lfitx._population.population import Population
from lfitx._workflows.audit.breakdowns import with_breakdowns
from lfitx._workflows.audit.effects import Effects
from lfitx._workflows.audit.error_rates import compare_errors
from lfitx._workflows.audit.noise import chance_share, compare_with_baseline
from lfitx._workflows.audit.programs import Programs
from lfitx._workflows.audit.proxies import rank_proxies
from lfitx._workflows.audit.rates import outcome_rates
from lfitx._workflows.audit.statistics import rule_statistics
from lfitx._workflows.report.effects import Membership
from lfitx._workflows.report.groups import Rates
from lfitx._workflows.report.report import Provenance, Report


def compare_groups(population: Population) -> dict[tuple[str, ...], Rates]:
    """Give the rates of each attribute and intersection, with their error rates."""
    single = list(population.groups.values())
    every = [*single, *(judge(groups, population.outcomes) for groups in intersections(single))]
    found = {groups.names: outcome_rates(groups, population.outcomes) for groups in every}
    if population.truth is not None:
        for groups, (lines, gaps) in zip(every, compare_errors(population, every), strict=True):
            found[groups.names] = replace(found[groups.names], errors=lines, error_gaps=gaps)
    return found


def build_report(
    population: Population,
    plan: Plan,
    rates: dict[tuple[str, ...], Rates],
    programs: Programs,
    effects: dict[str, Effects],
    source: str,
    run: Provenance,
) -> Report:
    """Answer the other questions. ``source`` says what made the decisions."""
    program, evidence = programs.full, programs.evidence
    schema, head = program.schema, program.schema.target(population.target)
    protected = {}
    for name, own in effects.items():
        chance = None
        if own.scores and not programs.given:
            chance = chance_share(population, schema, name, own.scores)
        protected[name] = {
            **vars(rates[name,]),
            "memberships": _memberships(population, name),
            "direct": own.direct,
            "flips": own.flips,
            "where": own.where,
            "gaps": own.gaps,
            "proxies": rank_proxies(population, plan.columns, population.groups[name]),
            "evidence": evidence.against(name),
            "chance": chance,
        }
    fields = {
        "target": population.target,
        "source": source,
        "favorable": population.favorable.to_dict(),
        "rows": len(population.frame),
        "rows_without_outcome": int((~population.known).sum()),
        "left_out": population.table.ids,
        "outcome_copies": plan.outcomes,
        "cautions": [*plan.cautions, *population.table.doubts],
        "protected": protected,
        "intersections": [replace(x, attributes=k) for k, x in rates.items() if len(k) > 1],
        "program": {
            "kind": program.kind,
            "promise": caveat(program),
            "credit": program.origin.credit or "all",
            "rules": len(evidence.listed) + evidence.hidden,
            "hidden_rules": evidence.hidden,
        },
        "trust": programs.trust,
        "summary": programs.summary,
        **rule_statistics(program, head, population.favorable.codes(head), evidence.rare_values()),
        **(compare_with_baseline(population, program) if population.settings.baseline else {}),
        "rules": evidence.rules(),
        "run": run,
    }
    report = load(Report, fields)
    whole = {
        name: with_breakdowns(population, name, found) for name, found in report.protected.items()
    }
    return replace(report, protected=whole)


def _memberships(population: Population, name: str) -> list[Membership]:
    attribute = next(attribute for attribute in population.attributes if attribute.name == name)
    return [
        Membership(group=label, condition=attribute.condition(code))
        for code, label in enumerate(attribute.labels)
        if label in population.groups[name].labels
    ]
