"""model.json: plain JSON with a format number and a checksum. Reading it runs no code."""

import hashlib
import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from msgspec import ValidationError, convert

from lfitx._core.attributes import Attribute, Categories, Intervals
from lfitx._core.background import Background, CellKind
from lfitx._core.errors import InputError
from lfitx._core.files import PathLike, read_stored
from lfitx._core.hashes import Clusters, JoinedHash
from lfitx._core.model import Kind, M, Model, TargetSummary
from lfitx._core.origin import Origin
from lfitx._core.rule import VOTE_TOTAL, Rule
from lfitx._core.schema import Schema

FORMAT = 3
"""The newest format. It is format 2 with a cut-off, and only a program with one needs it."""

_ATTRIBUTES: dict[str, type[Attribute]] = {
    "categories": Categories,
    "intervals": Intervals,
    "clusters": Clusters,
    "hash": JoinedHash,
}
_DAMAGE = (ValidationError, ValueError, TypeError, LookupError, ArithmeticError, RecursionError)
_TYPE_NAMES = {cls: name for name, cls in _ATTRIBUTES.items()}


def to_dict(model: Model, version: int | None = None) -> dict[str, Any]:
    """Give the stored form. ``version`` is for matching the checksum of an earlier file."""
    background = model.schema.background
    document = {
        "format": version or (FORMAT if model.origin.cutoff else 2),
        "kind": model.kind,
        "details": model.details,
        **({} if background is None else {"background": background.to_dict()}),
        "features": _plain(model.schema.features),
        "targets": _plain(model.schema.targets),
        "training": _plain(model.summaries),
        "rules": [rule.to_dict() for rule in model.rules],
    }
    return {**document, "checksum": _checksum(document)}


def to_json(model: Model) -> str:
    """Give the text of model.json, with a line for each attribute and each rule."""
    dump = json.JSONEncoder(allow_nan=False).encode
    parts = []
    for key, value in to_dict(model).items():
        if isinstance(value, list) and value:
            parts.append(f' "{key}": [\n  ' + ",\n  ".join(map(dump, value)) + "\n ]")
        else:
            parts.append(f' "{key}": {dump(value)}')
    return "{\n" + ",\n".join(parts) + "\n}\n"


def read(path: PathLike, cls: type[M]) -> M:
    """Read a model file, or the one in a folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a model.json, got {type(path).__name__}.")
    file = Path(path) / "model.json" if os.path.isdir(path) else Path(path)
    content = read_stored(file)
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{file} is cut off, or is not a model.json written by lfitx ({error})."
        ) from None
    return from_document(document, cls, str(file))


def from_document(document: object, cls: type[M], file: str, *, signed: bool = True) -> M:
    """Check parsed JSON and build its model. ``file`` is where it came from, for messages."""
    if not isinstance(document, dict) or not {"format", "rules", "kind"} <= document.keys():
        raise InputError(f"{file} is not a model.json written by lfitx.")
    if type(document["format"]) is int and document["format"] > FORMAT:
        raise InputError(
            f"{file} has format {document['format']}, from a newer lfitx. "
            f"This one reads formats up to {FORMAT}: upgrade it."
        )
    try:
        checksum = document.pop("checksum", None)
        if signed and checksum != _checksum(document):
            raise ValueError("its checksum does not match")
        return _from_dict(document, cls)
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise InputError(
            f"{file} was altered or damaged: {cause:.200}. Restore it, or learn the program again."
        ) from None


def _checksum(document: dict[str, Any]) -> str:
    """Hash the content and not the spelling, so that a reformatted file still opens."""
    text = json.dumps(document, sort_keys=True, separators=(",", ":"), allow_nan=False)
    # JSON tools differ on whether a whole number is written 2 or 2.0.
    for end in ",]}":
        text = text.replace(f".0{end}", end)
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Attribute | TargetSummary):
        tag = {"type": _TYPE_NAMES[type(value)]} if isinstance(value, Attribute) else {}
        return tag | {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return value


def _attribute(entry: dict[str, Any]) -> Attribute:
    cls = _ATTRIBUTES[entry["type"]]
    if cls is not JoinedHash:
        return convert(entry, cls)
    parts: Any = tuple(map(_attribute, entry["parts"]))  # msgspec reads no union of dataclasses.
    return JoinedHash(
        convert(entry["name"], str), parts, convert(entry["states"], tuple[tuple[int, ...], ...])
    )


def _background(entry: dict[str, Any]) -> Background:
    text, features = convert(entry["text"], str), convert(entry["features"], tuple[str, ...])
    return Background(text, features, convert(entry["reads"], dict[str, CellKind]))


def _from_dict(document: dict[str, Any], cls: type[M]) -> M:
    if document["format"] not in range(1, FORMAT + 1) or document["kind"] not in get_args(Kind):
        raise ValueError("its format or kind is unknown")
    features, targets = (tuple(map(_attribute, document[key])) for key in ("features", "targets"))
    background = _background(document["background"]) if "background" in document else None
    schema = Schema(features, targets, background)
    for attribute in (*schema.features, *schema.targets):
        if not _consistent(attribute):
            raise ValueError(f"the parts of attribute {attribute.name!r} do not fit together")
    summaries = convert(document["training"], tuple[TargetSummary, ...])
    shapes = [(summary.name, len(summary.totals)) for summary in summaries]
    if not shapes or shapes != [(target.name, target.size) for target in schema.targets]:
        raise ValueError("its training totals do not fit its targets")
    for each in summaries:
        counted = 0 <= each.conflicting_rows <= each.rows and min(each.totals) >= 0
        if not counted or set(each.omitted) - set(range(len(each.totals))):
            raise ValueError("its training totals are out of range")
    rules = _rules(document["rules"], schema)
    origin = convert(document["details"], Origin)
    outcomes = {target.name: target.labels for target in schema.targets}
    if any(
        cut.outcome not in outcomes.get(name, ()) for name, cut in (origin.cutoff or {}).items()
    ):
        raise ValueError("its cut-off does not fit its targets")
    return cls(schema, rules, document["kind"], summaries, origin)


def _consistent(attribute: Attribute) -> bool:
    fits = True
    if isinstance(attribute, Intervals):
        fits = {len(attribute.typical), len(attribute.gray)} <= {0, len(attribute.cuts) + 1}
    elif isinstance(attribute, Clusters):
        widths = {len(attribute.members), len(attribute.scales), *map(len, attribute.centroids)}
        fits = len(widths) == 1 and min(attribute.scales, default=0) > 0
        fits = fits and len(attribute.gray) == len(attribute.centroids) > 0
    elif isinstance(attribute, JoinedHash):
        sizes = [p.size for p in attribute.parts if getattr(p, "gray", ()) and _consistent(p)]
        fits = 0 < len(sizes) == len(attribute.parts) and all(
            0 <= code < size
            for state in attribute.states
            for code, size in zip(state, sizes, strict=True)
        )
    return fits and 0 < len(set(attribute.labels)) == attribute.size


def _rules(entries: list[dict[str, Any]], schema: Schema) -> tuple[Rule, ...]:
    heads = {target.condition(code) for target in schema.targets for code in range(target.size)}
    features = {feature.name for feature in schema.features}
    rules = convert(entries, tuple[Rule, ...])
    for condition in {condition for rule in rules for condition in rule.body}:
        schema.attribute(condition.attribute).accepted(condition)
    for number, rule in enumerate(rules, start=1):
        misplaced = rule.head not in heads or any(c.attribute not in features for c in rule.body)
        if misplaced or min(rule.support, rule.weight, rule.vote) < 0:
            raise ValueError(f"rule {number} does not fit the attributes")
    if sum(rule.vote for rule in rules) >= VOTE_TOTAL:
        raise ValueError("its votes are too large")
    return rules
