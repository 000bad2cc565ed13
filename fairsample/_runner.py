"""Run each distinct trial once, on joblib's workers, with progress and a checkpoint."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, field
from typing import Any

from joblib import Parallel, delayed
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from fairsample._checkpoint import Checkpoint
from fairsample._trials import Bench, Outcome, Trial, run_batch

Advance = Callable[[int], None]
Display = Callable[[str, int], AbstractContextManager[Advance]]

# A batch spreads the cost of reaching a worker, and is also the most that an interruption loses.
_LARGEST_BATCH = 32
_FEWEST_BATCHES = 32


@dataclass
class Runner:
    """Holds the outcome of every trial so far, or the text of its error."""

    bench: Bench
    n_jobs: int | None
    progress: bool | Display
    checkpoint: Checkpoint | None
    outcomes: dict[Trial, Outcome | str] = field(default_factory=dict)

    def run(self, trials: Iterable[Trial], level: int) -> None:
        distinct = [trial for trial in dict.fromkeys(trials) if trial not in self.outcomes]
        # Neighbours stay together, and neither n_jobs nor an interruption moves a trial to another
        # batch, since a warm start makes a fit depend on the one before it.
        distinct.sort(key=lambda trial: trial.draw)
        size = min(_LARGEST_BATCH, 1 + len(distinct) // _FEWEST_BATCHES)
        batches = [distinct[start : start + size] for start in range(0, len(distinct), size)]
        if self.checkpoint:
            self.outcomes.update(self.checkpoint.recall(distinct))
        todo = [batch for batch in batches if not all(trial in self.outcomes for trial in batch)]
        if not todo:
            return
        tasks = (delayed(run_batch)(self.bench, batch, level == 0) for batch in todo)
        parallel = Parallel(n_jobs=self.n_jobs, return_as="generator_unordered", batch_size=1)
        with self._display(f"Level {level}", len(distinct)) as advance:
            advance(len(distinct) - sum(map(len, todo)))
            with closing(parallel(tasks)) as finished:
                for results in finished:
                    self.outcomes.update(results)
                    if self.checkpoint:
                        self.checkpoint.add(results)
                    advance(len(results))

    def _display(self, label: str, total: int) -> AbstractContextManager[Advance]:
        if callable(self.progress):
            return self.progress(label, total)
        return _progress_bar(label, total, wanted=self.progress)


@contextmanager
def _progress_bar(label: str, total: int, *, wanted: Any) -> Iterator[Advance]:
    console = Console(stderr=True)
    if not (wanted and (console.is_terminal or console.is_jupyter)):
        yield lambda steps: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task, steps)
