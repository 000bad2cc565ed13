"""What a verification found."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Literal

from lfitx._core.cells import Value
from lfitx._core.condition import Condition, row_text
from lfitx._core.model import Kind
from lfitx._core.rule import Rule
from lfitx._core.text import printable

Check = Literal["correct", "complete", "minimal"]

_SHOWN = 3
_MEANINGS: dict[Check, tuple[str, str]] = {
    "correct": ("no rule matches a state that lacks its outcome", "wrong rules"),
    "complete": ("every outcome of every state has a matching rule", "unexplained outcomes"),
    "minimal": ("no condition can be dropped", "needless conditions"),
}


@dataclass(frozen=True)
class Failure:
    """One broken promise, with the row that shows it.

    Attributes
    ----------
    check : {"correct", "complete", "minimal"}
    head : Condition
        The outcome concerned.
    rule : Rule or None
        The rule at fault. None when a rule is lacking.
    condition : Condition or None
        The condition that can be dropped, for "minimal".
    row : index label or None
        A row that the rule matches wrongly, or that no rule explains. For a needless condition,
        a row that it shuts out in vain, or failing that one that the rule matches. None if the
        rule matches no row even without the condition.
    values : dict
        That row's raw cells, in the columns that the program reads and the target.
    message : str
    """

    check: Check
    head: Condition
    rule: Rule | None
    condition: Condition | None
    row: Hashable
    values: dict[str, Value] = field(hash=False)
    message: str

    def __str__(self) -> str:
        shown = f" Row {self.row}: {row_text(self.values)}" if self.values else ""
        return printable(self.message + shown)


@dataclass(frozen=True, repr=False)
class Verification:
    """The result of checking a program against a table. It is true when ``ok`` is.

    Attributes
    ----------
    kind : {"exact", "majority", "approximate", "partial"}
        The program's kind. Every kind faces all three checks.
    rules, rows, states : int
        What was checked. Rows of weight zero are not counted.
    failures : tuple of Failure
        One for each wrong rule, each unexplained outcome of a state, and each needless condition.
    exceptions : int
        The rows that a rule gets wrong although it is correct, because other rows of their state
        have its outcome. They are no failure. :func:`lfitx.check` lists such rows.
    """

    kind: Kind
    rules: int
    rows: int
    states: int
    failures: tuple[Failure, ...]
    _caveat: str
    exceptions: int = 0

    @property
    def ok(self) -> bool:
        """The program is correct, complete and minimal."""
        return not self.failures

    @property
    def correct(self) -> bool:
        """No rule matches a negative of its head."""
        return not self._failed("correct")

    @property
    def complete(self) -> bool:
        """Every positive of every head is matched."""
        return not self._failed("complete")

    @property
    def minimal(self) -> bool:
        """Without any one of its conditions, each rule would match a negative."""
        return not self._failed("minimal")

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        verdicts = (f"{'not ' * bool(self._failed(check))}{check}" for check in _MEANINGS)
        return f"<Verification: {', '.join(verdicts)}; {self.kind}>"

    def __str__(self) -> str:
        return "\n".join(report_lines(self))

    def _failed(self, check: Check) -> list[Failure]:
        return [failure for failure in self.failures if failure.check == check]


def report_lines(result: Verification, most: int = _SHOWN) -> list[str]:
    """Write the verdicts, each with its first few failures."""
    lines = [
        f"Checked {result.rules:,} rules against {result.rows:,} rows in {result.states:,} states.",
        f'The program is marked "{result._caveat}"',
    ]
    for check, (promise, faults) in _MEANINGS.items():
        failed = result._failed(check)
        verdict = f"NO ({faults}: {len(failed):,})" if failed else f"yes ({promise})"
        lines.append(f"{check}: {verdict}")
        lines += [f"  {failure}" for failure in failed[:most]]
        if most and len(failed) > most:
            lines.append(f"  ... and {len(failed) - most:,} more.")
    if result.exceptions:
        lines.append(
            f"In {result.exceptions:,} of the {result.rows:,} rows, a rule matches and the outcome "
            "is another. These checks allow that, because other rows in the same state have the "
            "rule's outcome. To hold every row to the rules, use lfitx check."
        )
    return lines
