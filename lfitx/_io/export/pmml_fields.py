"""The fields of a PMML document: the raw columns, what is derived from them, and their tests."""

from collections.abc import Iterable, Iterator
from functools import reduce
from xml.etree.ElementTree import Element

from lfitx._core import cells
from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.cells import Value
from lfitx._core.checks import spare_name
from lfitx._core.condition import Condition
from lfitx._core.hashes import Clusters, parts_of
from lfitx._core.schema import Schema
from lfitx._io.export import pmml_syntax as pmml
from lfitx._io.export.pmml_syntax import Expression, apply, constant, element, field
from lfitx._io.export.ranges import ranges
from lfitx._io.export.spellings import spellings

_OPERATORS = {">": "greaterThan", "<=": "lessOrEqual", "=": "equal", "<>": "notEqual"}

_Tests = list[list[tuple[str, Value]]]
"""A filled cell is accepted if it passes every comparison of some list."""


class Fields:
    """Writes tests, and collects in ``derived`` the fields that they need, in order of use."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.derived: dict[str, Element] = {}
        self._categories = {a.name: a for a in schema.features if isinstance(a, Categories)}

    def spare(self, name: str) -> str:
        """Give a name that no column has."""
        return spare_name(name, self._schema.columns)

    def columns(self) -> Iterator[Element]:
        """Declare the raw columns. No list of categories is given, so a new one is no error."""
        for name in self._schema.columns:
            kind = self._type(name)
            categories = self._categories.get(name)
            words = cells.MISSING_NUMBER_TEXT if categories is None else categories.missing_words
            missing = sorted(_cased(words) | ({"NaN"} if "nan" in words else set()))
            yield element(
                "DataField",
                *(element("Value", value=word, property="missing") for word in missing),
                name=name,
                optype="continuous" if kind == "double" else "categorical",
                dataType=kind,
            )

    def derive(self, name: str, value: Expression, kind: str = "double") -> str:
        """Add a working field, and give its full name."""
        name = self.spare(f"lfitx {name}")
        optype = "continuous" if kind == "double" else "categorical"
        made = element(
            "DerivedField", pmml.expression(value), name=name, optype=optype, dataType=kind
        )
        self.derived.setdefault(name, made)
        return name

    def predicate(self, condition: Condition) -> Element:
        """Write a condition as a predicate."""
        name, tests, takes_missing = self._tests(condition)

        def simple(operator: str, **value: Value) -> Element:
            return element("SimplePredicate", field=name, operator=operator, **value)

        lists = (
            [simple(op, value=x) for op, x in test] or [simple("isNotMissing")] for test in tests
        )
        options = [pmml.connected("and", each, as_predicate=True) for each in lists]
        options += [simple("isMissing")] * takes_missing
        return pmml.connected("or", options or [element("False")], as_predicate=True)

    def fails(self, condition: Condition) -> Element:
        """Write an expression that is 1 where a row fails a condition, and otherwise 0."""
        name, tests, takes_missing = self._tests(condition)
        filled = apply("if", self._passes(name, tests), 0, 1)
        return apply("if", apply("isMissing", field(name)), int(not takes_missing), filled)

    def _passes(self, name: str, tests: _Tests) -> Element:
        def compared(operator: str, value: Value) -> Element:
            if self._type(name) == "double":
                return apply(operator, field(name), constant(value))
            # An engine may trim the text of a constant, but not that of an XML attribute.
            return apply("equal", element("NormDiscrete", field=name, value=value), 1)

        lists = ([compared(*x) for x in test] or [constant(True, "boolean")] for test in tests)
        options = [pmml.connected("and", each, as_predicate=False) for each in lists]
        return pmml.connected("or", options or [constant(False, "boolean")], as_predicate=False)

    def _type(self, name: str) -> str:
        if name in self._categories:
            # Some engines read an empty cell of a boolean field as false.
            return pmml.data_type(self._categories[name].values).replace("boolean", "string")
        return self.derived[name].attrib["dataType"] if name in self.derived else "double"

    def _tests(self, condition: Condition) -> tuple[str, _Tests, bool]:
        """List what a condition accepts, so that a value that training never saw fails it."""
        attribute = self._schema.attribute(condition.attribute)
        codes = attribute.accepted(condition)
        filled = [code for code in codes if attribute.labels[code] is not None]
        labels, takes_missing = (
            [attribute.labels[code] for code in filled],
            len(filled) < len(codes),
        )
        if not isinstance(attribute, Categories | Intervals):
            labels += ["?"] * takes_missing
            return self._code(attribute), [[("equal", label)] for label in labels], False
        if isinstance(attribute, Intervals) or attribute.cuts:
            return attribute.name, _compared(attribute, filled), takes_missing
        kind = self._type(attribute.name)
        forms = [form for form, label in spellings(attribute).items() if label in labels]
        labels += [form for form in forms if pmml.data_type([form]) == kind]
        if pmml.data_type(attribute.values) == "boolean":
            truths = [bool(label) for label in labels]
            labels = [*sorted(_cased(str(x) for t in truths for x in (t, int(t), float(t))))]
        return attribute.name, [[("equal", label)] for label in labels], takes_missing

    def _code(self, attribute: Attribute) -> str:
        """Work out a group's Gray code, with ``?`` for a part that is missing."""
        place = self._schema.features.index(attribute) + 1
        first, *others = (
            self._part_code(part, f"{place}.{index}")
            for index, part in enumerate(parts_of([attribute]), start=1)
        )
        code = apply("concat", first, *others) if others else first
        return self.derive(f"code {place}", code, "string")

    def _part_code(self, part: Attribute, place: str) -> Element:
        assert isinstance(part, Clusters | Intervals)
        if isinstance(part, Intervals):
            tests = [self._passes(part.name, _compared(part, [n])) for n in part.ranked]
        else:
            distances = [
                field(self.derive(f"distance {place}.{index}", _distance(part, centroid)))
                for index, centroid in enumerate(part.centroids, start=1)
            ]
            least = field(self.derive(f"distance {place}", apply("min", *distances, distances[0])))
            tests = [apply("equal", distance, least) for distance in distances]
        code = constant(part.gray[-1], "string")
        for test, gray in reversed([*zip(tests, part.gray[:-1], strict=False)]):
            code = apply("if", test, constant(gray, "string"), code)
        lacking = [apply("isMissing", field(name)) for name in part.columns]
        any_missing = pmml.connected("or", lacking, as_predicate=False)
        return apply("if", any_missing, constant("?", "string"), code)


def _cased(words: Iterable[str]) -> set[str]:
    """PMML compares text exactly, so list each word in its usual letter cases."""
    return {x for word in words for x in (word.lower(), word.upper(), word.title())}


def _compared(attribute: Categories | Intervals, codes: list[int]) -> _Tests:
    return [[(_OPERATORS[op], x) for op, x in test] for test in ranges(attribute, codes)]


def _distance(part: Clusters, centroid: tuple[float, ...]) -> Element:
    axes = zip(part.members, centroid, part.scales, strict=True)
    gaps = [apply("/", apply("-", field(name), centre), scale) for name, centre, scale in axes]
    return reduce(lambda so_far, term: apply("+", so_far, term), (apply("*", g, g) for g in gaps))
