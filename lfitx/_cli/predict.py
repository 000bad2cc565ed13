"""``lfitx predict``."""

from contextlib import suppress
from typing import Annotated

from typer import Option

from lfitx._cli import options, terminal
from lfitx._core.errors import InputError


def run(
    model: options.ProgramPath,
    table: options.TablePath,
    *,
    shares: Annotated[
        bool,
        Option(
            "--shares",
            help="Add each outcome's probability, or for a program that is not compact its share "
            "of the votes.",
        ),
    ] = False,
    reasons: Annotated[
        bool,
        Option(
            "--reasons",
            help="Add up to four columns that kept each row from the outcome in --to, the one "
            "that cost the most points first.",
        ),
    ] = False,
    to: Annotated[
        str | None,
        Option(
            metavar="VALUE",
            help="With --reasons, the hoped-for outcome. By default, each row's runner-up.",
        ),
    ] = None,
    cutoff: Annotated[
        str | None,
        Option(
            metavar="VALUE=P",
            help="Predict this outcome wherever its probability is at least P, as in no=0.25. "
            "It needs a compact program with two outcomes.",
        ),
    ] = None,
    out: options.OutFile = None,
    background: options.BackgroundFile = None,
    reading: options.Reading,
) -> None:
    """Predict the outcome of each row of a table.

    Prints CSV, with one line for each row, in the table's order.

    Example: lfitx predict out/model.json new_loans.csv --reasons --to yes --out predictions.csv
    """
    import pandas as pd

    from lfitx._core.condition import value_text
    from lfitx._core.model import caveat
    from lfitx._core.text import csv_text

    if to is not None and not reasons:
        raise InputError("--to names the outcome that reasons are about, so it needs --reasons.")
    program, frame = reading.with_program(model, table, background=background)
    if (reasons or cutoff is not None) and len(program.targets) > 1:
        raise InputError("--reasons and --cutoff need a program with one target.")
    if cutoff is not None:
        program = program.with_cutoff(*_cutoff(cutoff))
    frame = program.schema.rows(frame)  # Defined features are computed once.
    parts = [pd.DataFrame(program.predict(frame))]
    for target in program.targets if shares else ():
        found = program.predict_proba(frame, target=target).round(6)
        labels = program.schema.target(target).labels
        parts.append(found.set_axis([f"{target}={value_text(x)}" for x in labels], axis="columns"))
    if reasons:
        parts.append(program.reasons(frame, to))
    if program.kind in ("approximate", "partial"):
        terminal.note(caveat(program))
    terminal.emit(csv_text(pd.concat(parts, axis="columns")), out)


def _cutoff(text: str) -> tuple[str, float]:
    outcome, _, number = text.rpartition("=")
    with suppress(ValueError):
        if outcome:
            return outcome, float(number)
    raise InputError(f"--cutoff takes an outcome and a probability, as in no=0.25, got {text!r}.")
