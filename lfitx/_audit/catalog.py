"""The list of questions."""

from importlib import import_module

from lfitx._audit.question import Question

# The folders of questions/, in the order in which they are answered and told.
_FOLDERS = (
    "cautions",
    "groups",
    "amounts",
    "stages",
    "gaps",
    "regression",
    "strata",
    "direct",
    "where",
    "components",
    "errors",
    "proxies",
    "changes",
    "summary",
    "rules",
)

QUESTIONS: tuple[Question, ...] = tuple(
    import_module(f"lfitx._audit.questions.{name}.question").QUESTION for name in _FOLDERS
)
