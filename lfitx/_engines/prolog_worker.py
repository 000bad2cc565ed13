"""The child process that hosts SWI-Prolog: the only code that imports pyswip.

It runs as a script and imports nothing from lfitx, so it starts quickly. Each line of its input
is a goal that binds ``Reply`` to a string, and that string is one line of its output.
"""

import os
import queue
import sys
import threading


def _forward(goals: "queue.Queue[bytes]") -> None:
    with os.fdopen(os.dup(0), "rb") as requests:
        # Prolog code that reads its own input must see an empty file, not the next request.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        for line in requests:
            goals.put(line)
    os._exit(0)  # The parent is gone, so stop even in the middle of a goal.


def _serve() -> None:
    goals: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_forward, args=(goals,), daemon=True).start()

    from pyswip import Prolog

    while True:
        (answer,) = Prolog.query(goals.get().decode(), maxresult=1)
        sys.stdout.buffer.write(b"\n" + answer["Reply"].replace(b"\n", b" ") + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    try:
        _serve()
    except BaseException as error:
        print(f"{type(error).__name__}: {str(error)[-500:]}", file=sys.stderr, flush=True)
        os._exit(1)
