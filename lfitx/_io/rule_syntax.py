"""Parse rule text. Names and values come out as they were written, tied to no table yet."""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, NoReturn, TypeVar

from lfitx._core import cells
from lfitx._core.cells import Value
from lfitx._core.condition import Condition
from lfitx._core.errors import InputError

_Found = TypeVar("_Found")

_GAP = re.compile(r"(?:\s+|%[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_QUOTED = re.compile(r"""'(?:[^'\\\n]|''|\\x[0-9a-fA-F]+\\|\\.)*+'|"(?:[^"\\\n]|""|\\.)*+\"""")
_ESCAPE = re.compile(r"""\\x([0-9a-fA-F]+)\\|\\u([0-9a-fA-F]{4})|\\(.)|''|\"\"""")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_WORD = re.compile(r"[+-]?\.?\w(?:\w|[-+.](?=\w))*+")
_LOOSE = re.compile(r"""[^()\[\],%\n'"\u2018\u2019\u201c\u201d]+""")
_WRAPPER = re.compile(r"(not|missing|within|above|at_most)\(")
_NEGATION = re.compile(r"(?:not(?=\s+[\w'\"])|not(?=\([^()]*\()|\\\+)")
_NECK = re.compile(r":-|<-|←")
_COMPARISON = re.compile(r"=<|<=|>=|!=|\\=|==?|<|>|≤|≥|≠")
_SPELLINGS = {"=<": "<=", "≤": "<=", "≥": ">=", "\\=": "!=", "≠": "!=", "==": "="}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TRUE = re.compile(r"true(?=\s*\.)")
_STOP = re.compile(r"\.(?![\w.])")
_RULE_FACT = re.compile(r"^program_rule\(", re.MULTILINE)
_GOAL = re.compile(r"(equals|differs|within)\(")
_REMARK = re.compile(r"[ \t]*%([^\n]*)")


class Written(NamedTuple):
    """A rule as it stands in the text, with its line and the comment that follows it."""

    head: Condition
    body: tuple[Condition, ...]
    line: int
    remark: str


def parse(text: str) -> Iterator[Written]:
    """Give each rule, or raise an error that names the line and the column."""
    return _Parser(text).rules()


Figures = tuple[int, float, float | None, int]
"""A rule's support, weight, confidence and vote."""


def rule_facts(text: str) -> Iterator[tuple[Condition, list[Condition], Figures]]:
    """Give the head, the body and the figures of each ``program_rule/8`` fact of a program.pl."""
    parser = _Parser(text)
    return (parser.rule_fact(start.end()) for start in _RULE_FACT.finditer(text))


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def rules(self) -> Iterator[Written]:
        line, counted = 1, 0
        while self._skip() < len(self._text):
            line, counted = line + self._text.count("\n", counted, self._at), self._at
            if self._text.startswith((":-", "?-"), self._at):
                self._fail("a rule. Directives are no part of the notation, and nothing is run")
            head = self._condition()
            body = self._body() if self._take(_NECK) else []
            if not self._take(_STOP):
                self._fail("a comma or a full stop" if body else "':-' or a full stop")
            remark = _REMARK.match(self._text, self._at)
            yield Written(head, tuple(body), line, remark[1].strip() if remark else "")

    def rule_fact(self, at: int) -> tuple[Condition, list[Condition], Figures]:
        self._at = at
        self._then(self._number(), ",")
        head = Condition(self._then(self._atom(), ","), "=", self._then(self._constant(), ","))
        self._expect("[")
        body: list[Condition] = []
        while not self._accept("]"):
            if body:
                self._expect(",")
            body.append(self._then(self._goal(), ")"))
        self._expect(",")
        support, weight = (self._then(self._number(), ",") for _ in range(2))
        confidence = self._then(None if self._accept("undefined") else self._number(), ",")
        return head, body, (int(support), weight, confidence, int(self._then(self._number(), ")")))

    def _goal(self) -> Condition:
        if (goal := self._take(_GOAL)) is None:
            self._fail("equals, differs or within")
        name = self._then(self._atom(), ",")
        if goal != "within(":
            return Condition(name, "=" if goal == "equals(" else "!=", self._constant())
        return self._within(name)

    def _constant(self) -> Value:
        is_text = self._text.startswith(("'", "code_points("), self._skip())
        return self._atom() if is_text else self._value(_WORD)

    def _atom(self) -> str:
        if self._accept("code_points(["):
            codes = [self._number()]
            while self._accept(","):
                codes.append(self._number())
            if not all(0 <= code <= sys.maxunicode for code in codes):
                self._fail("code points")
            return self._then("".join(chr(int(code)) for code in codes), "])")
        if (text := self._quoted()) is None and (text := self._take(_WORD)) is None:
            self._fail("an atom")
        return text

    def _then(self, found: _Found, token: str) -> _Found:
        self._expect(token)
        return found

    def _body(self) -> list[Condition]:
        if self._take(_TRUE) or _STOP.match(self._text, self._at):
            return []
        body = [self._literal()]
        while self._accept(",") or self._accept("∧"):
            body.append(self._literal())
        return body

    def _literal(self) -> Condition:
        if not self._take(_NEGATION):
            return self._condition()
        start, enclosed = self._at, self._accept("(")
        condition = self._condition()
        if enclosed:
            self._expect(")")
        if condition.op != "=":
            self._fail("one value to negate. For a range, write the opposite comparison", start)
        return replace(condition, op="!=")

    def _condition(self) -> Condition:
        start = self._skip()
        name = self._quoted()
        word = self._take(_WORD) if name is None else None
        if name is None and (name := word) is None:
            self._fail("a condition, such as sex(male) or age > 30")
        if self._accept("("):
            condition = self._term(name)
            self._expect(")")
        elif word is not None and (bound := cells.parse_number(word)) is not None:
            condition = self._chain(float(bound))
        else:
            condition = self._comparison(name)
        low, high = condition.low, condition.high
        if not all(math.isfinite(bound or 0) for bound in (low, high)) or (
            low is not None and high is not None and low >= high
        ):
            self._fail("a range that holds some number, with its lower end first", start)
        return condition

    def _term(self, name: str) -> Condition:
        """Read what stands between an attribute's parentheses."""
        start = self._skip()
        wrapper = self._take(_WRAPPER)
        if wrapper == "not(":
            condition = Condition(name, "!=", self._value(_LOOSE))
        elif wrapper == "above(":
            condition = Condition(name, "in", low=self._number())
        elif wrapper == "at_most(":
            condition = Condition(name, "in", high=self._number())
        elif wrapper == "within(":
            condition = self._within(name)
        else:
            self._at = start
            return Condition(name, "=", self._value(_LOOSE))
        self._expect(")")
        return condition

    def _within(self, name: str) -> Condition:
        low = self._then(None if self._accept("open") else self._number(), ",")
        return Condition(name, "in", low=low, high=None if self._accept("open") else self._number())

    def _comparison(self, name: str) -> Condition:
        sign = self._sign()
        if sign in ("=", "!="):
            return Condition(name, "=" if sign == "=" else "!=", self._value(_WORD))
        if sign is None:
            self._fail("'(' or a comparison. A name that holds spaces or signs needs quotes")
        return _threshold(name, sign, self._number())

    def _chain(self, bound: float) -> Condition:
        """Read the rest of ``30 < age`` or of ``30 < age <= 40``."""
        sign, name = self._sign(), self._quoted() or self._take(_WORD)
        if sign not in _MIRRORED or name is None:
            self._fail("a comparison such as 30 < age <= 40")
        first, start = _threshold(name, _MIRRORED[sign], bound), self._at
        if (other := self._sign()) is None:
            return first
        if other[0] != sign[0]:
            self._fail("both comparisons to point the same way", start)
        return narrowed(first, _threshold(name, other, self._number()))

    def _sign(self) -> str | None:
        sign = self._take(_COMPARISON)
        return None if sign is None else _SPELLINGS.get(sign, sign)

    def _value(self, bare: re.Pattern[str]) -> Value:
        if self._accept("missing("):
            self._expect("value")
            self._expect(")")
            return None
        if (text := self._quoted()) is not None:
            return cells.plain(text)
        if (text := self._take(bare)) is None:
            self._fail("a value. One that holds signs needs straight quotes, as in 'O\\'Neil'")
        return bare_value(text.strip())

    def _number(self) -> float:
        start = self._skip()
        number = cells.parse_number(self._take(_WORD) or "")
        if number is None:
            self._fail("a number", start)
        return float(number)

    def _quoted(self) -> str | None:
        start = self._skip()
        text = self._take(_QUOTED)
        if text is None:
            return None

        def character(match: re.Match[str]) -> str:
            if match[0][0] != "\\":
                return match[0][0] if match[0][0] == text[0] else match[0]
            if match[3] in _ESCAPED:
                return _ESCAPED[match[3]]
            if match[3] is not None or (code := int(match[1] or match[2], 16)) > 0x10FFFF:
                self._fail("a known escape. A backslash is written twice", start)
            return chr(code)

        return _ESCAPE.sub(character, text[1:-1])

    def _skip(self) -> int:
        gap = _GAP.match(self._text, self._at)
        self._at = gap.end() if gap else self._at
        return self._at

    def _take(self, pattern: re.Pattern[str]) -> str | None:
        match = pattern.match(self._text, self._skip())
        if match is None:
            return None
        self._at = match.end()
        return match[0]

    def _accept(self, token: str) -> bool:
        found = self._text.startswith(token, self._skip())
        self._at += len(token) * found
        return found

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            self._fail(repr(token))

    def _fail(self, expected: str, at: int | None = None) -> NoReturn:
        at = self._at if at is None else at
        line, column = self._text.count("\n", 0, at) + 1, at - self._text.rfind("\n", 0, at)
        rest = self._text[at : at + 30].partition("\n")[0]
        found = repr(rest) if rest else "the end of the file"
        raise InputError(f"Line {line:,}, column {column}: found {found} but expected {expected}.")


def bare_value(text: str) -> Value:
    """Read a value that has no quotes. Zero-padded digits are a code, and stay text."""
    if text in ("true", "false"):
        return text == "true"
    number = None if re.match(r"0\d", text) else cells.parse_number(text)
    return cells.plain(text if number is None else number)


def narrowed(first: Condition, second: Condition) -> Condition:
    """Give the range that lies in two ranges."""
    lows = [bound for bound in (first.low, second.low) if bound is not None]
    highs = [bound for bound in (first.high, second.high) if bound is not None]
    return replace(first, low=max(lows, default=None), high=min(highs, default=None))


def _threshold(name: str, sign: str, bound: float) -> Condition:
    """Ranges are closed on the right, so ``>=`` and ``<`` cut at the float just below."""
    cut = math.nextafter(bound, -math.inf) if sign in (">=", "<") else bound
    return Condition(name, "in", low=cut) if sign[0] == ">" else Condition(name, "in", high=cut)
