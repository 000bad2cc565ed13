"""The question as the audit sees it, with its tables and its facts."""

from lfitx._audit.question import Question
from lfitx._audit.questions.cautions import sentences

QUESTION = Question(
    name="cautions",
    title="Read this first",
    findings=sentences.findings,
    facts={"caution(Text)": lambda report: [(text,) for text in report.cautions]},
)
