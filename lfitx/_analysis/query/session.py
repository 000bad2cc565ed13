"""The files that a Prolog session starts from, and the interactive top level."""

import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from lfitx._core.background import check_same_definitions
from lfitx._core.errors import EngineError, InputError
from lfitx._core.files import write_files
from lfitx._core.model import Model, narrowed
from lfitx._core.sources import source_folder
from lfitx._engines import swipl
from lfitx._io.export import prolog


@contextmanager
def session_folder(
    model: Model, rows: pd.DataFrame | None, baseline: Model | None, clauses: str = ""
) -> Iterator[Path]:
    """Write what query_session.pl loads, in a folder that lasts as long as the session."""
    if not isinstance(baseline, Model | None):
        raise InputError(f"baseline must be a Program, got {type(baseline).__name__}.")
    # Background knowledge is code, so a session gets the features that it computed, and not it.
    texts = {"program.pl": prolog.rules_text(model) + clauses}
    if baseline is not None:
        check_same_definitions(each.schema.background for each in (model, baseline))
        texts["baseline.pl"] = prolog.rules_text(baseline)
        if rows is not None and baseline.schema.background is not None:
            rows = baseline.schema.rows(rows)
            baseline.schema.require(rows, narrowed(baseline).schema.columns, "the baseline reads")
    if rows is not None:
        texts["facts.pl"] = prolog.facts_text(model, model.schema.rows(rows))
    with tempfile.TemporaryDirectory(prefix="lfitx-") as folder:
        write_files({Path(folder, name): text for name, text in texts.items()})
        yield Path(folder)


def top_level(model: Model, rows: pd.DataFrame | None, baseline: Model | None) -> int:
    """Hand the terminal to SWI-Prolog until the user leaves it, and give its exit status."""
    executable = shutil.which("swipl")
    if executable is None:
        raise EngineError(f"SWI-Prolog was not found on the PATH. {swipl.INSTALL_HINT}")
    script = source_folder("prolog") / "lfit" / "query_session.pl"
    with session_folder(model, rows, baseline) as folder:
        command = [executable, "-q", "-g", "open_session", "-t", "prolog", script, "--", folder]
        # Ctrl-C belongs to Prolog now. A handler, unlike SIG_IGN, is not passed on to it.
        previous = signal.signal(signal.SIGINT, lambda number, frame: None)
        try:
            return subprocess.run(list(map(str, command)), check=False).returncode
        finally:
            signal.signal(signal.SIGINT, previous)
