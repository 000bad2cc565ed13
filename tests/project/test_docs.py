"""Run the manual's examples, each page in order in an empty folder.

That is every python block, and every ``lfitx`` command of an sh block, unless the line before
the block is ``<!-- not run -->``. A text block right after a python block must be what that
prints or logs.
"""

import logging
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEEDS_PROLOG = re.compile(r"\.query\(|lfitx query|background=|engine=\"prolog\"")


def printed(page, code):
    """Give the text block that follows some code, if there is one."""
    found = re.search(
        re.escape(code) + r"```\n\n```text\n(.*?)^```$", page.read_text(), re.M | re.S
    )
    return found and found[1]


def examples(page):
    for skipped, language, text in BLOCK.findall(page.read_text()):
        if language == "python" and not skipped:
            yield language, text
        elif language == "sh" and not skipped:
            lines = text.replace("\\\n", " ").splitlines()
            yield from ((language, line) for line in lines if line.startswith("lfitx "))


def cases():
    for page in PAGES:
        if texts := [text for _, text in examples(page)]:
            marks = [pytest.mark.prolog] * any(map(NEEDS_PROLOG.search, texts))
            yield pytest.param(page, id=page.name, marks=marks)


@pytest.mark.filterwarnings("ignore::lfitx.LfitxWarning")
@pytest.mark.parametrize("page", list(cases()))
def test_the_examples_run(page, cli, tmp_path, monkeypatch, capfd, caplog):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in examples(page):
        capfd.readouterr()
        if language == "python":
            caplog.clear()
            with caplog.at_level(logging.INFO if "logging.INFO" in text else logging.WARNING):
                exec(compile(text, page.name, "exec"), names)
            if shown := printed(page, text):
                assert " ".join([capfd.readouterr().out, *caplog.messages]).split() == shown.split()
            continue
        words, _, file = " ".join(map(shlex.quote, shlex.split(text, True)[1:])).partition(" '>' ")
        result = cli(*shlex.split(words))
        assert result.code == (1 if "# exits 1" in text else 0), f"{text}\n{result.err}"
        if file:
            Path(file).write_text(result.out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = BLOCK.sub("", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        file = page.parent / path if path else page
        assert file.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
