"""Choose the engine for a job."""

from lfitx._core.checks import check_choice
from lfitx._core.errors import EngineError, InputError, warn
from lfitx._engines import swipl
from lfitx._engines.names import ENGINES, SECOND_ENGINE


def choose_engine(engine: str, job: str) -> str:
    """Resolve ``engine`` for one of the jobs in ``SECOND_ENGINE``."""
    fallback = SECOND_ENGINE[job]
    check_choice("engine", engine, ENGINES)
    if engine not in ("auto", "prolog", fallback):
        raise InputError(
            f"The {engine} engine does not run {job}. Use engine 'auto', 'prolog' or {fallback!r}."
        )
    if engine == "prolog" and not swipl.installed():
        raise EngineError(
            f"SWI-Prolog was not found. {swipl.INSTALL_HINT} "
            f"Engine {fallback!r} gives the same result without it."
        )
    if engine != "auto":
        return engine
    if not swipl.installed():
        return fallback
    try:
        swipl.version()
    except EngineError as error:
        warn(f"SWI-Prolog does not work, so the {fallback} engine gives the same result. {error}")
        return fallback
    return "prolog"
