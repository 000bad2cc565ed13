"""Measure this checkout beside an earlier commit, in turns, each time in a new process.

A shared machine's speed drifts within a minute, so one run of each says little.
"""

import compileall
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
FIRST_RELEASE = "2d21a35"


@contextmanager
def sources(commit: str) -> Iterator[dict[str, Path]]:
    """Give the folder of this checkout, as "this", and that of a commit unless it is empty.

    Both are compiled, as an installed package is.
    """
    with tempfile.TemporaryDirectory() as folder:
        if commit:
            archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        folders = {"this": ROOT} | ({commit: Path(folder)} if commit else {})
        for source in folders.values():
            compileall.compile_dir(source / "lfitx", quiet=1)
        yield folders


def in_turns(names: Sequence[Any], rounds: int) -> Iterator[Any]:
    """Give each name once in every round, and reverse their order from round to round."""
    for done in range(rounds):
        yield from reversed(names) if done % 2 else names


def run_child(script: str, source: Path, *arguments: str) -> Any:
    """Run a script with ``--child`` on the lfitx in ``source``, and read the JSON it prints."""
    command = [sys.executable, str(Path(script).resolve()), *arguments, "--child"]
    settings = os.environ | {"PYTHONPATH": str(source)}
    return json.loads(subprocess.check_output(command, env=settings, cwd=source))
