"""Progress of long work. The library reports it; the command line chooses to show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

_display: ContextVar[Display | None] = ContextVar("lfitx_progress", default=None)


def track(label: str | None, total: int | None = None) -> AbstractContextManager[Advance]:
    """Open a task. Call the function that it yields with each number of steps done."""
    display = _display.get()
    return display(label, total) if display and label else nullcontext(lambda steps: None)


@contextmanager
def shown_by(display: Display | None) -> Iterator[None]:
    """Send the tasks opened in this block to a display, or to none."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


@contextmanager
def counted_as(advance: Advance, steps: int) -> Iterator[None]:
    """Count a block as some steps of a larger task. A task opened in it moves through those."""
    done = 0

    def reach(step: int) -> None:
        nonlocal done
        advance(max(step - done, 0))
        done = max(step, done)

    @contextmanager
    def display(label: str, total: int | None) -> Iterator[Advance]:
        count = 0

        def inner(more: int) -> None:
            nonlocal count
            count += more
            reach(steps * min(count, total) // total if total else 0)

        with shown_by(None):
            yield inner

    with shown_by(display):
        yield
    reach(steps)
