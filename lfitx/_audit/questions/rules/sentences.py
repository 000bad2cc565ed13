"""What the report says in answer."""

from collections.abc import Iterator

from lfitx._audit.finding import Finding
from lfitx._audit.questions.rules.record import FullProgram
from lfitx._audit.questions.rules.weights import highest_first
from lfitx._audit.report import Report
from lfitx._core.limits import MANY_CATEGORIES
from lfitx._pages.wording import count, percent


def findings(report: Report) -> Iterator[Finding]:
    """Say how large the program is, and which attribute it leans on more than the baseline's."""
    if (full := report.get(FullProgram)) is None:
        return
    yield from leader(full)
    rules, trust = count(full.program.rules, "rule", "rules"), full.trust
    if report.source == "program":
        said = f"The audited program has {rules}."
        yield Finding(severity="note", headline=said, more=full.program.promise)
        return
    tested = (
        f"Learned without a quarter of the rows, such rules get {percent(trust.held_out_accuracy)} "
        "of that quarter right. "
    )
    more = tested * bool(trust.held_out_rows) + (
        f"To the rules, {percent(trust.conflicting)} of the rows look just like a row that got "
        "another outcome."
    )
    if unread := full.program.too_many_categories:
        more += f" These rules and the summary leave out each column of over {MANY_CATEGORIES} "
        more += f"categories: {', '.join(unread)}."
    said = f"It takes {rules} to describe every decision in the table."
    yield Finding(severity="note", headline=said, more=more, detail=trust)


def leader(full: FullProgram) -> Iterator[Finding]:
    """Name the attribute with the highest AIP, unless noise could have put it there."""
    if full.weighted_aip is None or full.aip_noise is None:
        return
    for name in highest_first(full.weighted_aip):
        rise, noise = full.weighted_aip[name], full.aip_noise.weighted_high[name]
        if rise is not None and noise is not None and rise > noise:
            yield Finding(
                severity="note",
                headline=f"The rules lean on {name} more than the baseline's rules do.",
                more=f"By the measure of that rise, {name} has the highest weighted AIP that noise "
                f"does not explain ({rise:.2f}, where noise reaches {noise:.2f}). So it is the "
                "likeliest cause of the difference between the two outcomes.",
                attribute=name,
            )
            return
    said = "The rules lean on no attribute clearly more than the baseline's rules do."
    yield Finding(severity="note", headline=said)
