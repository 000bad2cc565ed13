"""One SELECT that predicts each row of a table named ``data``.

It works in steps, each of which adds columns: cells as bare text and as numbers, the clusters of
any groups, the votes and the odds. Users' text stands only inside quotes, and never in a comment.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Value
from lfitx._core.checks import check_choice
from lfitx._core.condition import Condition, value_text
from lfitx._core.errors import InputError, listing
from lfitx._core.hashes import Clusters, JoinedHash, parts_of
from lfitx._core.model import Model, ballot, caveat, is_compact, narrowed
from lfitx._core.rule import Rule
from lfitx._core.vote import Ballot
from lfitx._io.export import sql_syntax as sql
from lfitx._io.export.dialects import DIALECTS, Dialect
from lfitx._io.export.odds import OddsRecipe
from lfitx._io.export.ranges import ranges
from lfitx._io.export.spellings import moments, spellings

_GUIDE = """\
-- It reads a table or view named data, and gives the prediction as its last column.
-- The columns whose names begin with lfitx are its working. Where a database might read a number
-- inexactly, it is written as a fraction, so 12.78 may be (1278 / 1e2)."""

_STEPS = ("cell", "word", "number", "distance", "code", "votes", "winner", "lead", "odds")

# DuckDB turns a CSV column that holds only these words into booleans.
_READ_AS_BOOLEAN = {"true": ("yes", "t"), "false": ("no", "f")}
_MOMENT_TYPES = {"moment": "TIMESTAMPTZ", "time": "TIME"}


def program_text(model: Model, dialect: str | None = None) -> str:
    """Write the query. It has no semicolon, so it can be the body of a view."""
    if dialect is not None:
        check_choice("dialect", dialect, list(DIALECTS))
    database = Dialect() if dialect is None else DIALECTS[dialect]
    _check_names(model, database)
    writer = _Writer(narrowed(model), database)
    ballots = [ballot(model, name) for name in model.targets]
    results = [x for vote in ballots if is_compact(model) for x in writer.probabilities(vote)]
    results += map(writer.prediction, ballots)
    steps = [step for step in writer.steps.values() if step]
    lines = [f"-- A logic program from lfitx, for {database.title}.", f"-- {caveat(model)}", _GUIDE]
    lines += ["SELECT data.*,", ",\n".join(results)]
    for step in reversed(steps):
        # The working comes first, so that it wins over columns left by an earlier run.
        lines += ["FROM (SELECT", *(f"{text} AS {sql.name(n)}," for n, text in step.items())]
        lines.append("data.*")
    lines += ["FROM data", *[f"{database.fence}) AS data"] * len(steps)]
    return "\n".join(lines) + "\n"


def _check_names(model: Model, database: Dialect) -> None:
    """A database may ignore a name's letter case or its end, and so read one column for another."""
    for name in narrowed(model).schema.columns:
        alike = [c for c in model.schema.columns if database.identity(c) == database.identity(name)]
        if len(alike) > 1:
            raise InputError(
                f"SQL cannot tell the columns {listing(alike)} apart. Rename one and learn again, "
                "or export to Python."
            )


class _Writer:
    """Writes expressions, and collects in ``steps`` the working columns that they need."""

    def __init__(self, model: Model, database: Dialect) -> None:
        self._model, self._schema, self._database = model, model.schema, database
        self.steps: dict[str, dict[str, str]] = {step: {} for step in _STEPS}
        self._test, self._votes = cache(self._write_test), cache(self._write_votes)
        self._spellings, self._moments = cache(spellings), cache(moments)
        parts = parts_of(model.schema.features)
        measured = (c for part in parts if not isinstance(part, Categories) for c in part.columns)
        self._measured = list(dict.fromkeys(measured))

    def prediction(self, vote: Ballot) -> str:
        """Name the winning outcome."""
        labels = vote.target.labels
        cases = [
            f"WHEN {code + 1} THEN {self._literal(labels[code])}" for code in self._votes(vote)
        ]
        alias = sql.name(f"predicted_{vote.target.name}")
        return "\n  ".join([f"CASE {self._winner(vote)}", *cases]) + f"\nEND AS {alias}"

    def probabilities(self, vote: Ballot) -> Iterator[str]:
        """Give each outcome's probability, from its odds against the likeliest."""
        recipe, place = OddsRecipe.of(self._model, vote), self._place(vote)
        evidence = dict.fromkeys(vote.preference, "0") | self._votes(vote)
        evidence |= {c: f"({evidence[c]} - {n})" for c, n in enumerate(recipe.offsets) if n}
        scores, write = list(evidence.values()), self._database.number
        most = self._add("lead", place, _case(_first_best(scores, ">=", scores)))
        reach = sum(rule.vote for rule, _ in vote.rules) + sum(map(abs, recipe.offsets))
        if recipe.leans:
            cases = _first_best(scores, ">=", [write(recipe.weights[code]) for code in evidence])
            likeliest = self._add("lead", f"{place} weight", _case(cases))
        odds = []
        for code, weight in enumerate(recipe.weights):
            value = self._database.power(1 / recipe.per_vote, f"{most} - {evidence[code]}", reach)
            if recipe.leans:
                value += f" * {write(weight)} / {likeliest}"
            cell = self._add("odds", f"{place}.{code + 1}", value)
            odds.append(f"CASE WHEN {cell} < 1 THEN {cell} ELSE 1e0 END" if recipe.leans else cell)
        for label, own in zip(vote.target.labels, odds, strict=True):
            alias = sql.name(f"probability_{vote.target.name}_{value_text(label)}")
            share = f"{own} / ({sql.joined(odds, '+')})"
            yield f"CASE WHEN {self._winner(vote)} IS NOT NULL THEN {share} END AS {alias}"

    def _write_votes(self, vote: Ballot) -> dict[int, str]:
        """Add up the votes of each outcome that can win, in the order of preference."""
        votes: dict[int, str] = {}
        for code in vote.preference:
            terms = [self._term(rule) for rule, head in vote.rules if head == code and rule.vote]
            if terms or not votes:  # The first preference is the only one that wins without votes.
                total = sql.joined(terms, "+", "\n") or "0"
                votes[code] = self._add("votes", f"{self._place(vote)}.{code + 1}", total)
        return votes

    def _winner(self, vote: Ballot) -> str:
        """Number the winner. Where Python would refuse a word among numbers, there is none."""
        cases = [
            f"WHEN {self._number(name)} IS NULL AND NOT {self._blank(name)} THEN NULL"
            for name in self._measured
        ]
        votes = self._votes(vote)
        cases += _first_best(list(votes.values()), ">=", [str(code + 1) for code in votes])
        return self._add("winner", self._place(vote), _case(cases))

    def _place(self, vote: Ballot) -> int:
        return self._schema.targets.index(vote.target) + 1

    def _add(self, step: str, key: object, expression: str) -> str:
        self.steps[step][f"lfitx {step} {key}"] = expression
        return sql.column(f"lfitx {step} {key}")

    def _term(self, rule: Rule) -> str:
        tests = sql.joined([self._test(condition) for condition in rule.body], "AND")
        return f"CASE WHEN {tests} THEN {rule.vote} ELSE 0 END" if tests else str(rule.vote)

    def _literal(self, value: Value) -> str:
        if value is None or isinstance(value, bool):
            return {None: "NULL", True: "TRUE", False: "FALSE"}[value]
        if isinstance(value, float):
            return f"CAST({self._database.number(value)} AS DOUBLE PRECISION)"
        return self._database.string(value) if isinstance(value, str) else str(value)

    def _key(self, name: str) -> str:
        """A column's place keeps its working apart where names are cut short or lose their case."""
        return f"{self._schema.columns.index(name) + 1} {name}"

    def _cell(self, name: str) -> str:
        if name.lower() in (
            "true",
            "false",
        ):  # SQLite renames these on their way out of a subquery.
            return self._add("cell", self._key(name), sql.column(name))
        return sql.column(name)

    def _word(self, name: str) -> str:
        return self._add("word", self._key(name), self._database.word(self._cell(name)))

    def _number(self, name: str) -> str:
        number = self._database.as_number(self._cell(name), self._word(name))
        return self._add("number", self._key(name), number)

    def _blank(self, name: str, words: Iterable[str] = cells.MISSING_NUMBER_TEXT) -> str:
        return sql.among(self._word(name), list(map(sql.quoted, sorted(words))))

    def _write_test(self, condition: Condition) -> str:
        """List what a condition accepts, so that a value that training never saw fails it."""
        attribute = self._schema.attribute(condition.attribute)
        codes = attribute.accepted(condition)
        filled = [code for code in codes if attribute.labels[code] is not None]
        labels = [attribute.labels[code] for code in filled]
        if isinstance(attribute, Clusters | JoinedHash):
            code = self._code(attribute)
            options = [sql.among(code, list(map(self._literal, labels)))] if labels else []
        elif isinstance(attribute, Categories) and not attribute.cuts:
            options = list(self._equal(attribute, labels))
        else:
            assert isinstance(attribute, Categories | Intervals)
            options = list(self._ranges(attribute, filled))
        if len(filled) < len(codes):
            options.append(self._missing(attribute))
        return f"({sql.joined(options, 'OR')})" if len(options) > 1 else "".join(options) or "1 = 0"

    def _missing(self, attribute: Attribute) -> str:
        if isinstance(attribute, Categories):
            return self._blank(attribute.name, attribute.missing_words)
        if isinstance(attribute, Intervals):
            return self._blank(attribute.name)
        return f"{self._code(attribute)} = '?'"

    def _ranges(self, attribute: Categories | Intervals, codes: Sequence[int]) -> Iterator[str]:
        cell = self._number(attribute.name)
        for tests in ranges(attribute, codes):
            written = (f"{cell} {operator} {self._database.number(x)}" for operator, x in tests)
            yield " AND ".join(written) or f"{cell} IS NOT NULL"

    def _equal(self, attribute: Categories, labels: Sequence[Value]) -> Iterator[str]:
        """Test for some categories, also where the database has given their text a type."""
        name, wanted, database = attribute.name, set(labels), self._database
        cell = self._cell(name)
        forms = [form for form, label in self._spellings(attribute).items() if label in wanted]
        has_words = any(isinstance(label, str) for label in attribute.labels)
        # The text 7 is not the category 007, but the number 7 is.
        typed = [form for form in forms if has_words and not isinstance(form, str)]
        yield from self._among(name, [*labels, *(form for form in forms if form not in typed)])
        # A boolean is tested as the number that it equals, which is all that SQLite keeps of it.
        for test in self._among(name, [form * 1 for form in typed if form is not None]):
            yield f"{database.is_typed(cell)} AND {test}"
        for truth, words in _READ_AS_BOOLEAN.items() if "boolean" in database.types else ():
            alike = [x for x in attribute.labels if isinstance(x, str) and x.lower() in words]
            if len(alike) == 1 and alike[0] in wanted:
                yield f"{database.is_a('boolean', cell)} AND {self._word(name)} = '{truth}'"
        found = [pair for label, pair in self._moments(attribute).items() if label in wanted]
        for kind, type_ in _MOMENT_TYPES.items():
            options = [f"CAST('{text}' AS {type_})" for own, text in found if own == kind]
            if options and kind in database.types:
                test = sql.among(f"CAST(CAST({cell} AS VARCHAR) AS {type_})", options)
                yield f"CASE WHEN {database.is_a(kind, cell)} THEN {test} END"

    def _among(self, name: str, labels: Sequence[Value]) -> Iterator[str]:
        """An integer that a double cannot hold is compared by its digits."""
        texts, numbers = [], []
        for label in labels:
            if isinstance(label, float) or (isinstance(label, int) and abs(label) < 2**53):
                numbers.append(self._database.number(label))
            else:
                texts.append(self._database.string(str(label)))
        if texts:
            yield sql.among(self._database.text(self._cell(name)), texts)
        if numbers:
            yield sql.among(self._number(name), numbers)

    def _code(self, attribute: Attribute) -> str:
        """Work out a group's Gray code, with ``?`` for a part that is missing."""
        place = self._schema.features.index(attribute) + 1
        codes = [
            self._part_code(part, f"{place}.{index}")
            for index, part in enumerate(parts_of([attribute]), start=1)
        ]
        return self._add("code", place, sql.joined(codes, "||", "\n"))

    def _part_code(self, part: Attribute, place: str) -> str:
        assert isinstance(part, Clusters | Intervals)
        numbers, gray = list(map(self._number, part.columns)), list(map(sql.quoted, part.gray))
        cases = [f"WHEN {number} IS NULL THEN '?'" for number in numbers]
        if isinstance(part, Intervals):
            for code, text in enumerate(gray):
                cases.append(f"WHEN {' OR '.join(self._ranges(part, [code]))} THEN {text}")
            return _case(cases)
        distances, write = [], self._database.number
        for index, centroid in enumerate(part.centroids, start=1):
            axes = zip(numbers, map(write, centroid), map(write, part.scales), strict=True)
            gaps = [f"(({x} - {centre}) / {scale})" for x, centre, scale in axes]
            total = "\n+ ".join(f"{gap} * {gap}" for gap in gaps)
            distances.append(self._add("distance", f"{place}.{index}", total))
        return _case([*cases, *_first_best(distances, "<=", gray)])


def _case(cases: Iterable[str]) -> str:
    return "\n  ".join(["CASE", *cases]) + "\nEND"


def _first_best(scores: Sequence[str], beats: str, results: Sequence[str]) -> Iterator[str]:
    """Give the cases that pick the result of the first score which no other score beats."""
    for place, result in enumerate(results):
        tests = [f"{scores[place]} {beats} {rival}" for rival in scores[place + 1 :]]
        yield f"WHEN {sql.joined(tests, 'AND') or '1 = 1'} THEN {result}"
