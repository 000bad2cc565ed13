"""One thing that an audit found, in sentences."""

from dataclasses import field
from typing import Any

from lfitx._audit.evidence import Severity
from lfitx._core.records import record
from lfitx._core.text import printable
from lfitx._population.groups import Group


@record
class Finding:
    """One thing that an audit found. ``str`` gives its sentences.

    Attributes
    ----------
    kind : str
        Its question, such as "where", "direct", "groups" or "gaps".
    severity : str
        From the most serious: a "caution" about the input, an "alert" that chance does not
        explain, a difference that is "unsure", the "explanation" of a difference, a "note", and
        something left "untested".
    headline, more : str
        What was found, in words that stand alone, and what else a reader should know.
    brief : str
        What the report's first screen says of it, if anything. It may lean on the sentences
        that stand before it there.
    attribute, group
        Whom it concerns, where that is one protected attribute or one group.
    detail
        The frozen record behind it, whose fields are its keys in report.json.
    """

    kind: str = ""
    severity: Severity
    headline: str
    more: str = ""
    brief: str = ""
    attribute: str | None = None
    group: Group = None
    detail: Any = field(default=None, repr=False, hash=False)

    def __str__(self) -> str:
        return printable(f"{self.headline} {self.more}".strip())
