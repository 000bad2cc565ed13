"""Read what an export's comments say: the fitted attributes, and each rule's figures."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from lfitx._core import storage
from lfitx._core.errors import InputError
from lfitx._core.model import M, Model
from lfitx._core.rule import Rule
from lfitx._io.export.notation import MARK, PROGRAM_CHECKSUM, attribute_name, predicate_name
from lfitx._io.rule_syntax import Written, parse
from lfitx._written.prolog_export import read_prolog_export

_FIGURES = re.compile(r"support (\d+), weight (\S+), confidence (\S+), vote (\d+)")


def read_text(text: str, cls: type[M]) -> tuple[list[Written], M | None, M | None]:
    """Give a text's rules, the program that it was exported from without them, and that whole.

    Both programs are None if the text is no export. The second is None if it has been edited.
    """
    if (program := read_prolog_export(text, cls)) is not None:
        return as_written(program), replace(program, rules=()), program
    rules = list(parse(text))
    return rules, *_read_notation(text, rules, cls)


def as_written(program: Model) -> list[Written]:
    """Give a program's rules as if each stood on a line of a file."""
    rename = cache(lambda test: replace(test, attribute=predicate_name(test.attribute)))
    return [
        Written(rename(rule.head), tuple(map(rename, rule.body)), number, "")
        for number, rule in enumerate(program.rules, start=1)
    ]


def _read_notation(text: str, rules: Sequence[Written], cls: type[M]) -> tuple[M | None, M | None]:
    lines = [line[len(MARK) :] for line in text.split("\n") if line.startswith(MARK)]
    if not lines:
        return None, None
    try:
        document = json.loads("".join(lines))
        checksum = document.pop(PROGRAM_CHECKSUM)
        shell = storage.from_document(document, cls, "The export")
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise InputError(
            f"The lines that start with {MARK.strip()} are cut off, altered or from a newer lfitx. "
            "Export the program again, or delete all of those lines to read the rules alone."
        ) from None
    try:
        whole = replace(shell, rules=tuple(_with_figures(rules)))
        document = storage.to_dict(whole, document["format"])
        return shell, storage.from_document(document | {"checksum": checksum}, cls, "")
    except ValueError:
        return shell, None


def _with_figures(rules: Sequence[Written]) -> Iterator[Rule]:
    rename = cache(lambda test: replace(test, attribute=attribute_name(test.attribute)))
    for rule in rules:
        if (figures := _FIGURES.fullmatch(rule.remark)) is None:
            raise ValueError("A rule has lost its figures.")
        support, weight, share, vote = figures.groups()
        confidence = None if share == "undefined" else float(share)
        head, *body = map(rename, (rule.head, *rule.body))
        yield Rule(head, tuple(body), int(support), float(weight), confidence, int(vote))
