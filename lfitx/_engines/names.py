"""Which engines run which job. ``--help`` lists them from here, so this imports nothing."""

SECOND_ENGINE = {
    "PRIDE": "python",
    "GULA": "asp",
    "the compact algorithm": "python",
    "the search for bias rules": "python",
    "dominance pruning": "asp",
}
"""Prolog runs every job. One other engine gives the same result without it."""


def engines_for(*jobs: str) -> tuple[str, ...]:
    """List the values of ``engine`` that some of these jobs take."""
    return ("auto", "prolog", *sorted({SECOND_ENGINE[job] for job in jobs}))


ENGINES = engines_for(*SECOND_ENGINE)
