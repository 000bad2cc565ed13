"""What holding a table to a policy found."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, field, fields
from itertools import groupby

import numpy as np
import pandas as pd

from lfitx._check.groups import ExceptionRate
from lfitx._core import cells
from lfitx._core.checks import check_choice
from lfitx._core.condition import value_text
from lfitx._core.errors import InputError
from lfitx._core.text import printable
from lfitx._stats.shares import LEVEL

SHOWN = 100

_KINDS = {"against": "Exceptions against", "in favor": "Exceptions in favor", None: "Exceptions"}
_VERDICTS = {
    "found": "{more} than for {reference}, beyond chance (p = {p})",
    "small": "{more} than for {reference}, beyond chance but only slightly (p = {p})",
    "not found": "no clear difference (p = {p})",
    "untested": "too few rows to compare",
}


@dataclass(frozen=True, repr=False, eq=False)
class PolicyCheck:
    """The result of :func:`check`. It is true when ``ok`` is.

    Attributes
    ----------
    exceptions : DataFrame
        A line for each rule that a row breaks: ``row`` (from 1), ``rule``, ``required``, ``got``.
    rows : int
        The rows of the table.
    uncovered : int
        The rows that no rule matches. They are no exceptions.
    contradicted : int
        The rows of which two rules demand different things, so that one must be broken.
    """

    exceptions: pd.DataFrame
    rows: int
    uncovered: int
    contradicted: int
    _rules: pd.DataFrame = field(kw_only=True)
    _groups: tuple[ExceptionRate, ...] | None = field(kw_only=True)

    @property
    def ok(self) -> bool:
        """No row breaks a rule."""
        return self.exceptions.empty

    def table(self, name: str) -> pd.DataFrame:
        """Give the table "exceptions", "rules" or "groups".

        "rules" has each ``rule``, the ``rows`` that it matches and its ``exceptions``.

        "groups" has a line for each ``attribute``, ``group`` and kind of exception. ``direction``
        is "against" or "in favor", or empty without ``favorable``. Of the group's ``rows`` on which
        the policy ``required`` that outcome, it counts the ``exceptions`` and their ``rate``.
        ``z``, ``p_value`` and ``adverse_ratio`` compare it with the ``reference`` as an audit
        does, so a negative z means that it fares worse. ``verdict`` is "found", "small",
        "not found" or "untested", and is empty for the reference and for an unstated group.
        """
        check_choice("name", name, ("exceptions", "rules", "groups"))
        if name != "groups":
            return (self.exceptions if name == "exceptions" else self._rules).copy()
        if self._groups is None:
            raise InputError("To compare groups, name their column with protected= (--protected).")
        columns = [each.name for each in fields(ExceptionRate)]
        return pd.DataFrame(map(astuple, self._groups), columns=columns)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return f"<PolicyCheck: {len(self.exceptions):,} exceptions in {self.rows:,} rows>"

    def __str__(self) -> str:
        return "\n".join(map(printable, report_lines(self)))


def report_lines(found: PolicyCheck, most: int = SHOWN) -> Iterator[str]:
    """Write the verdict, each rule with up to ``most`` runs of its rows, and the groups."""
    broken = found.exceptions["row"].nunique()
    verb = "breaks" if broken == 1 else "break"
    yield (
        f"{broken:,} of {found.rows:,} rows {verb} the policy."
        if broken
        else f"None of the {found.rows:,} rows breaks the policy."
    )
    if found.uncovered:
        yield f"No rule covers {found.uncovered:,} of the rows. Those are no exceptions."
    if found.contradicted:
        yield (
            f"The rules contradict each other in {found.contradicted:,} of the rows, so no outcome "
            "could pass there." + " The groups' rates leave those out." * bool(found._groups)
        )
    by_rule = dict(list(found.exceptions.groupby("rule")))
    for rule, rows, exceptions in found._rules.itertuples(index=False):
        yield ""
        yield rule
        yield (
            f"  Broken in {exceptions:,} of the {rows:,} rows that it matches."
            if rows
            else ("  It matches no row.")
        )
        if exceptions and most:
            yield from _listed(by_rule[rule], most)
    yield from _group_lines(found._groups or ())


def _listed(own: pd.DataFrame, most: int) -> Iterator[str]:
    rows = own["row"].to_numpy()
    ends = np.append(np.flatnonzero(np.diff(rows) > 1), len(rows) - 1)[:most]
    runs = zip(rows[np.append(0, ends[:-1] + 1)], rows[ends], strict=True)
    listed = ", ".join(f"{first}-{last}" if first < last else f"{first}" for first, last in runs)
    left = len(rows) - 1 - ends[-1]
    yield f"  Row{'s' * (len(rows) > 1)} {listed}" + f" and {left:,} more" * bool(left) + "."
    got = [value_text(cells.plain(value)) for value in own["got"].drop_duplicates()[:6]]
    yield f"  Found instead: {', '.join(got[:5])}" + " and others" * (len(got) > 5) + "."


def _group_lines(rates: tuple[ExceptionRate, ...]) -> Iterator[str]:
    for (attribute, direction, required), found in groupby(
        rates, lambda line: (line.attribute, line.direction, line.required)
    ):
        lines = list(found)
        reference = next(line for line in lines if line.group == line.reference)
        yield ""
        yield f"{_KINDS[direction]} by {attribute}, where the policy requires {required}:"
        for line in lines:
            share = "" if line.rate is None else f" ({line.rate:.1%})"
            remark = "the reference" if line is reference else "not compared"
            if line.verdict is not None:
                remark = _VERDICTS[line.verdict].format(
                    more="more" if (line.rate or 0) > (reference.rate or 0) else "fewer",
                    reference=value_text(line.reference),
                    p=f"{line.p_value or 0:.2g}",
                )
            counted = f"{line.exceptions:,} of {line.rows:,}{share}"
            yield f"  {value_text(line.group)}: {counted}, {remark}"
    yield from [""] * bool(rates)
    if (tests := sum(line.p_value is not None for line in rates)) > 1:
        most = f"{LEVEL / tests:.3g}"
        yield f"The {tests} comparisons share one 5% level, so a gap counts if p is {most} or less."
    if any(line.verdict == "found" for line in rates):
        yield "These rates hold nothing else equal. Review the files before you name a cause."
    if any(line.direction is None for line in rates):
        yield "To see which way these go, name the good outcome with favorable= (--favorable)."
