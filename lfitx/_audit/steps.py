"""What to do after reading an audit, with the command."""

import shlex
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lfitx._audit.evidence import Conclusion
from lfitx._audit.questions.amounts.record import Amounts
from lfitx._audit.questions.proxies.record import Proxies
from lfitx._audit.questions.stages.evidence import groups_found
from lfitx._audit.questions.stages.record import Stages
from lfitx._audit.report import Report
from lfitx._pages.wording import joined
from lfitx._population.headers import PAY, says
from lfitx._population.settings import Settings

_NAMES = (
    *("target", "protected", "weight", "count", "person", "by", "stages", "components"),
    *("baseline", "truth", "ignore", "keep"),
)


def next_steps(report: Report) -> Iterator[tuple[str, str]]:
    """Give each step in words, with its command or else an empty text."""
    whole = [x for x in report.conclusions if x.group is None and x.attribute in report.protected]
    found = {x.question for x in whole if x.verdict == "found"}
    if report.cautions:
        yield "Settle each caution above, and run the audit again.", ""
        return
    if giveaways := _giveaways(report, whole):
        said = f"If {joined(giveaways, last='or')} is no merit, audit again without it."
        yield said, command(report, "audit", *(x for name in giveaways for x in ("--ignore", name)))
    if "stages" in found:
        yield from _stage(report)
    if found & {"direct", "where"} and report.run.settings.get("count") is None:
        yield _review(report)
    if found and report.run.settings.get("controls") is None and len(_held(report)) > 1:
        said = "Decide which columns are fair grounds for the outcome, and hold only those equal."
        yield said, command(report, "audit", "--controls", "A,B")
    elif "gap" in found and not found & {"direct", "where"} and _held(report):
        said = (
            "Ask whether the decision needs each column that accounts for the gap, as a needless "
            "one can be unfair too. Leave such a column out, and see what is left."
        )
        yield said, command(report, "audit", "--ignore", "COLUMN")
    else:
        said = "Keep this report's folder, and compare the next decisions with it."
        yield said, command(report, "audit", "--since", "THIS_FOLDER", table="NEXT_TABLE")


def _stage(report: Report) -> Iterator[tuple[str, str]]:
    """Point to an audit of the first stage that was found, unless that is the target."""
    for name, found in report.each(Stages).items():
        for at, stage in enumerate(found.stages[:-1]):
            if groups_found(report, name, stage):
                names, settings = [each.stage for each in found.stages], report.run.settings
                own: dict[str, Any] = {
                    "target": stage.stage,
                    "favorable": [*stage.passing],
                    "stages": names[:at],
                }
                # These speak of the last decision, and not of this stage.
                others = [settings[x] for x in ("baseline", "truth") if settings.get(x)]
                own |= dict.fromkeys(("baseline", "truth", "truth_favorable"))
                own["ignore"] = [*settings["ignore"], *names[at + 1 :], *others]
                alone = replace(report, run=replace(report.run, settings=settings | own))
                said = f"Ask whether the stage {stage.stage} is needed. To see what accounts for"
                yield f"{said} its gap, audit it as the target.", command(alone, "audit")
                return


def _review(report: Report) -> tuple[str, str]:
    """Point to the list of people, which needs to know which way is good."""
    good, extra = report.favorable, ["--id", "ID_COLUMN"]
    if report.get(Amounts, report.protected[0]) is None:
        said, section = "List whose files to reopen", "From a loan file to the files to reopen"
    else:
        pay = says(report.target, PAY) and good.better != "lower"
        said = "List who is underpaid, and plan the raises" if pay else "List who falls short"
        section = "From a payroll to a plan of raises"
        if not good.directed:
            extra += ["--favorable", "higher" if pay else "HIGHER_OR_LOWER"]
    said += " with a review" if report.source == "column" else " with lfitx.review"
    said += f". “{section}” in the manual (docs/reviewing.md) goes through one."
    return said, command(report, "review", *extra)


def command(report: Report, verb: str, *extra: str, table: str | None = None) -> str:
    """Write a command with the options that this audit had, or nothing if a model decided."""
    if report.source != "column":
        return ""
    settings, source = report.run.settings, report.run.table
    words = ["lfitx", verb, table or source.file or "TABLE", *(source.reading or ())]
    for option in (*_NAMES[:2], "favorable", *_NAMES[2:], "truth_favorable", "controls"):
        given = settings.get(option)
        values = given if isinstance(given, list) else [] if given is None else [given]
        if option == "controls" and values:
            values = [",".join(map(str, values))]
        if not (option == "weight" and str(given).startswith("one for each row")):
            words += [x for value in values for x in (f"--{option.replace('_', '-')}", str(value))]
    for option, flag in (
        ("reference", "--reference"),
        ("unknown", "--unknown"),
        ("bins", "--bins"),
    ):
        given = settings.get(option)
        for name, value in given.items() if isinstance(given, dict) else [("None", given)]:
            values = [] if value is None else value if isinstance(value, list) else [value]
            if option == "bins" and isinstance(value, list):
                values = [",".join(str(float(cut)) for cut in values)]
            column = "" if name in ("None", "(others)") else f"{name}="
            words += [x for each in values for x in (flag, f"{column}{each}")]
    for name, labels in (settings.get("labels") or {}).items():
        words += [x for code, text in labels.items() for x in ("--label", f"{name}:{code}={text}")]
    for option in ("min_group", "min_share", "hide_below", "redraws"):
        if (given := settings.get(option)) not in (None, getattr(Settings, option)):
            words += [f"--{option.replace('_', '-')}", str(given)]
    if report.run.seed:
        words += ["--seed", str(report.run.seed)]
    return shlex.join([*words, *extra, "--out", "NEW_FOLDER"])


def _held(report: Report) -> set[str]:
    return {x.attribute for own in report.each(Proxies).values() for x in own.proxies}


def _giveaways(report: Report, whole: list[Conclusion]) -> list[str]:
    names = [x.attribute for x in whole if "the other columns give the group away" in x.because]
    firsts = (
        x for name, own in report.each(Proxies).items() if name in names for x in own.proxies[:1]
    )
    chosen = [
        *report.protected,
        *report.run.settings.get("by", ()),
        *(report.run.settings.get("controls") or ()),
    ]
    return list(dict.fromkeys(x.attribute for x in firsts if x.attribute not in chosen))
