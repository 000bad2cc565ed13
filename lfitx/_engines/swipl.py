"""Call the modules in prolog/, in child processes that host SWI-Prolog through pyswip.

pyswip has one database and one open query per process, holds Ctrl-C until a query ends, replaces
``sys.exit`` and aborts on a broken install. In a child process none of that reaches the caller:
a call has an engine to itself, and stopping it is a kill. Idle children are kept for later calls
and end with their parent.
"""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from lfitx._core.errors import EngineError, LimitError, WorkerError
from lfitx._core.progress import Advance
from lfitx._core.sources import source_folder
from lfitx._engines.terms import Term, write

INSTALL_HINT = (
    "Install it with `sudo apt-get install swi-prolog-nox` or "
    "`conda install -c conda-forge swi-prolog`."
)
REPORT = Term(":", Term("lfit_bridge"), Term("progress"))
"""The closure through which a Prolog predicate reports progress."""

_MOST_IDLE = 2
_STACK_BYTES = 8 * 2**30
_idle: list["_Worker"] = []
_alive: set["_Worker"] = set()


class _Worker:
    def __init__(self) -> None:
        self.ready = False
        self.expired = False
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed by stop()
        # Without these folders SWI-Prolog finds no init.pl, library or pack of the user's.
        hidden = ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS", "XDG_DATA_HOME", "XDG_DATA_DIRS", "HOME")
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("prolog_worker.py"))],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.errors,
            env={
                **os.environ,
                **dict.fromkeys(hidden, os.devnull),
                "PYTHONPATH": os.pathsep.join(path for path in sys.path if path),
                "LC_ALL": "C.UTF-8",
            },
            start_new_session=True,  # Ctrl-C reaches the parent alone, which decides what stops.
        )
        _alive.add(self)

    def load(self) -> None:
        """Wait for the engine, and load the bridge the first time."""
        if not self.ready:
            bridge = write(Term(str(source_folder("prolog") / "lfit" / "bridge.pl")))
            flag = f"set_prolog_flag(stack_limit, {_STACK_BYTES})"
            loaded = f"use_module({bridge}, []), statistics(errors, 0)"
            self.ask(f'{flag}, {loaded}, Reply = "=0"', None)
            self.ready = True

    def ask(self, goal: str, advance: Advance | None) -> bytes:
        """Run a goal and give its reply line."""
        assert self.process.stdin is not None
        assert self.process.stdout is not None
        with suppress(BrokenPipeError), open(self.process.stdin.fileno(), "wb", closefd=False) as f:
            f.write(goal.encode() + b"\n")
        with open(self.process.stdout.fileno(), "rb", closefd=False) as replies:
            for line in replies:
                if line.startswith((b"=", b"!")):
                    return line
                if line.startswith(b"+") and advance is not None:
                    advance(int(line))
        if self.expired:
            raise TimeoutError
        self.errors.seek(0)
        said = self.errors.read().decode(errors="replace").strip()[-600:]
        status = self.process.wait()
        if status < 0 and (self.ready or not said):  # A broken install aborts, and says why.
            raise WorkerError(f"SWI-Prolog was killed by signal {-status}. Did memory run out?")
        raise EngineError(f"SWI-Prolog stopped with status {status}. {said}".strip())

    def expire(self) -> None:
        self.expired = True
        self.process.kill()

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.release()

    def release(self) -> None:
        _alive.discard(self)
        for stream in (self.process.stdin, self.process.stdout, self.errors):
            if stream is not None:
                stream.close()


def installed() -> bool:
    """Tell, without starting it, whether there is a SWI-Prolog for pyswip to find."""
    named = os.environ.get("LIBSWIPL_PATH") and os.environ.get("SWI_HOME_DIR")
    return bool(named or shutil.which("swipl"))


def version() -> str:
    """Start SWI-Prolog, which checks its arithmetic on big integers, and give its version."""
    number = call("bridge", "current_prolog_flag", Term("version"))
    text = f"{number // 10000}.{number // 100 % 100}.{number % 100}"
    if number < 90000:
        raise EngineError(f"SWI-Prolog {text} is too old: lfitx needs 9. {INSTALL_HINT}")
    return text


def call(
    module: str,
    predicate: str,
    *arguments: object,
    advance: Advance | None = None,
    timeout: float | None = None,
    reuse: bool = True,
) -> Any:
    """Call ``predicate(arguments..., Result)`` in prolog/lfit/``module``.pl and give the result.

    Raises TimeoutError after ``timeout`` seconds. ``reuse=False`` ends the engine afterwards, for
    a goal that may have changed its database.
    """
    if timeout is not None and timeout <= 0:  # A quick goal could answer before the timer runs.
        raise TimeoutError
    file = str(source_folder("prolog") / "lfit" / f"{module}.pl")
    goal = f"lfit_bridge:serve({write(file)}, {write(Term(predicate, *arguments))}, Reply)"
    worker = _acquire()
    timer = None if timeout is None else threading.Timer(timeout, worker.expire)
    keep = False
    try:
        if timer is not None:
            timer.start()
        worker.load()
        reply = worker.ask(goal, advance)
        keep = reuse and reply.startswith(b"=")
    finally:
        if timer is not None:
            timer.cancel()
            timer.join()
        if keep and not worker.expired and len(_idle) < _MOST_IDLE:
            _idle.append(worker)
        else:
            worker.stop()
    if reply.startswith(b"!resource_error"):
        raise LimitError(f"SWI-Prolog passed its memory limit of {_STACK_BYTES >> 30} GiB.")
    if reply.startswith(b"!"):
        raise EngineError(f"Prolog failed in {module}:{predicate}: {reply.decode()[1:-1][:500]}")
    return json.loads(reply[1:])


def stop_idle() -> None:
    """End the engines that are not at work."""
    with suppress(IndexError):
        while True:
            _idle.pop().stop()


def _acquire() -> _Worker:
    if not installed():
        raise EngineError(f"SWI-Prolog was not found. {INSTALL_HINT}")
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.release()
        return worker
    return _Worker()


@atexit.register
def _stop_all() -> None:
    for worker in list(_alive):
        worker.stop()


def _disown_all() -> None:
    """Leave the parent's engines to the parent. A forked child starts its own."""
    _idle.clear()
    for worker in list(_alive):
        worker.process.returncode = 0
        worker.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
