"""A PMML 4.4 Scorecard, with reason codes.

Each rule is a characteristic, and their points add up to the score. PMML ranks reasons by how far
a characteristic falls below a fixed baseline. That cannot share a rule among its attributes, as
``Program.reasons`` does. So each attribute has a further characteristic, which takes off what the
attribute costs the row, and a last one gives all those costs back.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lfitx._core.condition import Condition, value_text
from lfitx._core.errors import InputError
from lfitx._core.model import Model, ballot, caveat, describe_body, is_compact, narrowed
from lfitx._core.outcomes import wanted_code
from lfitx._core.rule import Rule
from lfitx._core.yardsticks import MOST_REASONS, Yardstick, yardsticks
from lfitx._io.export import pmml_syntax as pmml
from lfitx._io.export.odds import OddsRecipe
from lfitx._io.export.pmml_fields import Fields
from lfitx._io.export.pmml_syntax import Expression, apply, constant, element, field, total
from lfitx._version import __version__

_NOISE = 1e-12
"""Costs that differ by less than this share of all the votes are equal."""


def scorecard_text(model: Model, to: Any = None) -> str:
    """Write the document. Its points count towards ``to``, or else the second outcome."""
    if len(model.targets) > 1 or model.schema.targets[0].size != 2:
        found = ", ".join(f"{t.name!r} has {t.size}" for t in model.schema.targets)
        raise InputError(
            f"A PMML scorecard has one score, so it needs one target with two outcomes, but "
            f"{found}. Export to SQL or Python."
        )
    document = _Card(narrowed(model), to).document()
    ElementTree.indent(document)
    text = ElementTree.tostring(document, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


class _Card:
    def __init__(self, model: Model, to: Any) -> None:
        self._model, self._vote, self._fields = model, ballot(model), Fields(model.schema)
        self._high = 1 if to is None else wanted_code(self._vote.target, to)
        self._wanted = (0, 1) if to is None else (self._high,)
        self._score = self._fields.spare("lfitx score")
        signed = ((r, r.vote if code == self._high else -r.vote) for r, code in self._vote.rules)
        self._points = [(rule, points) for rule, points in signed if points]
        self._start = sum(points for rule, points in self._points if not rule.body)
        self._least = int(self._vote.preference[0] != self._high)
        self._all_votes = sum(rule.vote for rule, _ in self._points) + 1
        self._failures: dict[Condition, Element] = {}
        self._unmet_counts: dict[tuple[Condition, ...], str] = {}

    def document(self) -> Element:
        characteristics = element("Characteristics", *self._rules(), *self._reasons())
        columns = self._model.schema.columns
        scorecard = element(
            "Scorecard",
            element(
                "MiningSchema",
                *(element("MiningField", name=name) for name in columns),
                element("MiningField", name=self._score, usageType="target"),
            ),
            element("Output", *self._outputs()),
            element("Targets", element("Target", field=self._score, castInteger="round")),
            element("LocalTransformations", *self._fields.derived.values()),
            characteristics,
            modelName=self._vote.target.name,
            functionName="regression",
            initialScore=self._start,
            useReasonCodes=True,
            reasonCodeAlgorithm="pointsBelow",
            baselineMethod="other",
        )
        score = element("DataField", name=self._score, optype="continuous", dataType="double")
        outcome = f"{self._vote.target.name} = {value_text(self._vote.target.labels[self._high])}"
        return element(
            "PMML",
            element(
                "Header",
                element("Application", name="lfitx", version=__version__),
                description=f"{caveat(self._model)} The points count towards {outcome}.",
            ),
            element("DataDictionary", *self._fields.columns(), score),
            scorecard,
            xmlns="http://www.dmg.org/PMML-4_4",
            version="4.4",
        )

    def _rules(self) -> Iterator[Element]:
        for rule, points in self._points:
            if len(rule.body) == 1:
                test = self._fields.predicate(rule.body[0])
            elif rule.body:  # The predicates of a characteristic may read one field only.
                test = element(
                    "SimplePredicate", field=self._unmet(rule), operator="equal", value=0
                )
            else:
                continue
            yield self._never_a_reason(
                describe_body(self._model, rule),
                element("Attribute", test, partialScore=points),
                element("Attribute", element("True"), partialScore=0),
            )

    def _reasons(self) -> Iterator[Element]:
        earned = (apply("if", self._matches(r), n, 0) for r, n in self._points if r.body)
        points = field(self._fields.derive("points", total([self._start, *earned])))
        is_high = apply("greaterOrEqual", points, self._least)
        by_outcome = {wanted: self._costs(wanted) for wanted in self._wanted}
        costs = []
        for place, name in enumerate(sorted(by_outcome[self._high]), start=1):
            sides = (by_outcome.get(code, {}).get(name, 0) for code in (1 - self._high, self._high))
            costs.append(field(self._fields.derive(f"cost {name}", apply("if", is_high, *sides))))
            # Engines differ on equal costs, and on a cost of 0. This baseline settles both.
            yield element(
                "Characteristic",
                _computed(apply("-", 0, costs[-1])),
                name=f"cost of {name}",
                reasonCode=name,
                baselineScore=-place * _NOISE * self._all_votes,
            )
        yield self._never_a_reason("costs given back", _computed(total(costs)))

    def _costs(self, wanted: int) -> dict[str, Element]:
        """Give each attribute's cost by the first yardstick that the row trails in something."""
        *earlier, chosen = (
            self._losses(yardstick, f"{wanted + 1}.{place}")
            for place, yardstick in enumerate(
                yardsticks(self._model, self._vote, wanted, 1 - wanted), start=1
            )
        )
        least = (len(chosen) + 1) * _NOISE * self._all_votes
        for losses in earlier:
            worst = field(
                self._fields.derive(f"worst {wanted + 1}", apply("max", 0, 0, *losses.values()))
            )
            trails = apply("greaterThan", worst, least)
            chosen = {name: apply("if", trails, losses[name], chosen[name]) for name in chosen}
        return chosen

    def _losses(self, yardstick: Yardstick, place: str) -> dict[str, Element]:
        """A rule that matches does so through all its conditions, and fails by the unmet ones."""
        terms: dict[str, list[Element]] = defaultdict(list)
        for rule, points, share in yardstick:
            matched = points * (share - 1) / len(rule.body)
            for condition in rule.body:
                failed: Expression = points * share
                if len(rule.body) > 1:
                    part = apply("/", self._fails(condition), field(self._unmet(rule)))
                    failed = apply("*", failed, part)
                terms[condition.attribute].append(apply("if", self._matches(rule), matched, failed))
        derive = self._fields.derive
        return {name: field(derive(f"loss {place} {name}", total(x))) for name, x in terms.items()}

    def _outputs(self) -> Iterator[Element]:
        spare = self._fields.spare
        score = spare("points")
        yield _output(score, "double", feature="predictedValue")
        codes = [spare(f"lfitx code of reason {rank}") for rank in range(1, MOST_REASONS + 1)]
        for rank, code in enumerate(codes, start=1):
            yield _output(code, "string", feature="reasonCode", rank=rank, isFinalResult=False)
        for rank, code in enumerate(codes, start=1):
            reason = field(code)
            if rank > 1:  # Where a row has fewer reasons, an engine may repeat the last.
                is_new = apply("if", apply("notEqual", reason, field(codes[rank - 2])), reason)
                reason = apply("if", apply("isNotMissing", reason), is_new)
            yield _output(spare(f"reason_{rank}"), "string", reason, feature="transformedValue")
        if is_compact(self._model):
            yield from self._probabilities(field(score))
        yield self._prediction(score)

    def _probabilities(self, points: Element) -> Iterator[Element]:
        recipe, target = OddsRecipe.of(self._model, self._vote), self._vote.target
        high, low = self._high, 1 - self._high
        evidence = apply("-", points, recipe.offsets[high] - recipe.offsets[low])
        odds = apply("pow", recipe.per_vote, evidence)
        if recipe.leans and all(recipe.weights):
            odds = apply("*", odds, recipe.weights[high] / recipe.weights[low])
            is_likelier = apply("greaterOrEqual", evidence, self._least)
            odds = apply("if", is_likelier, apply("max", odds, 1), apply("min", odds, 1))
        for code, label in enumerate(target.labels):
            chance = apply("/", 1, apply("+", 1, apply("/", 1, odds) if code == high else odds))
            if not all(recipe.weights):
                chance = constant(int(recipe.weights[code] > 0))
            name = self._fields.spare(f"probability_{target.name}_{value_text(label)}")
            yield _output(name, "double", chance, feature="transformedValue")

    def _prediction(self, score: str) -> Element:
        target, kind = self._vote.target, pmml.data_type(self._vote.target.labels)
        sides: dict[int, tuple[str, dict[str, Any]]] = {
            self._high: ("greaterOrEqual", {"closure": "closedOpen", "leftMargin": self._least}),
            1 - self._high: ("lessThan", {"closure": "openOpen", "rightMargin": self._least}),
        }
        stated = [(x, *sides[code]) for code, x in enumerate(target.labels) if x is not None]
        if kind == "string":  # Some engines misread a constant such as "<=50K", but not a bin.
            bins = (
                element("DiscretizeBin", element("Interval", **interval), binValue=label)
                for label, _, interval in stated
            )
            outcome = element("Discretize", *bins, field=score)
        else:
            labels = (constant(label, kind) for label, _, _ in stated)
            outcome = apply("if", apply(stated[0][1], field(score), self._least), *labels)
        name = self._fields.spare(f"predicted_{target.name}")
        return _output(name, kind, outcome, feature="transformedValue")

    def _matches(self, rule: Rule) -> Element:
        return apply("equal", field(self._unmet(rule)), 0)

    def _unmet(self, rule: Rule) -> str:
        if rule.body not in self._unmet_counts:
            count = total(map(self._fails, rule.body))
            name = f"unmet {len(self._unmet_counts) + 1}"
            self._unmet_counts[rule.body] = self._fields.derive(name, count)
        return self._unmet_counts[rule.body]

    def _fails(self, condition: Condition) -> Element:
        if condition not in self._failures:
            name = f"fails {len(self._failures) + 1}"
            self._failures[condition] = field(
                self._fields.derive(name, self._fields.fails(condition))
            )
        return self._failures[condition]

    def _never_a_reason(self, name: str, *attributes: Element) -> Element:
        return element(
            "Characteristic",
            *attributes,
            name=name,
            reasonCode=self._score,
            baselineScore=-2.0 * self._all_votes,  # As an integer it could overflow in Java.
        )


def _computed(points: Element) -> Element:
    return element("Attribute", element("True"), element("ComplexPartialScore", points))


def _output(name: str, kind: str, *value: Element, **attributes: Any) -> Element:
    optype = "continuous" if kind == "double" else "categorical"
    return element("OutputField", *value, name=name, optype=optype, dataType=kind, **attributes)
