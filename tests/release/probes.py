"""The questions that the release answered, asked through public names only.

``make.py`` stored the release's answers, and the tests ask again. Sentences, the text of exports,
simulated p-values and a compact program's probabilities are left out: they may be corrected.
"""

import dataclasses
import json
import runpy
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

import fairsample
import lfitx

STORED = Path(__file__).with_name("stored")
NUMBERS = ["income", "debt", "years"]
FEATURES = ["sex", "region", "club", *NUMBERS]


def table(name):
    return pd.read_csv(STORED / f"{name}.csv")


def recorded(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def plain(value):
    """Give a value as JSON would hold it."""
    if isinstance(value, pd.DataFrame | dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, pd.Series | pd.Index | np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "to_dict"):
        return plain(value.to_dict())
    return None if pd.isna(value) else value


def differences(now, then, path=""):
    """List what ``then`` holds and ``now`` does not. A mapping may have gained keys."""
    if isinstance(then, dict) and isinstance(now, dict):
        found = [f"{path}/{key} is gone" for key in then if key not in now]
        pairs = [(now[key], then[key], key) for key in then if key in now]
    elif isinstance(then, list) and isinstance(now, list) and len(now) == len(then):
        found, pairs = [], zip(now, then, range(len(then)), strict=True)
    elif isinstance(then, float) and isinstance(now, int | float):
        return [] if np.isclose(now, then, rtol=1e-9, atol=1e-12) else [f"{path}: {now} != {then}"]
    else:
        return [] if now == then else [f"{path}: {now!r:.200} != {then!r:.200}"]
    return found + [line for a, b, key in pairs for line in differences(a, b, f"{path}/{key}")]


def key_paths(value, path=""):
    """Give every key of a JSON document, as in ``/protected/sex/groups[]/rows``."""
    if isinstance(value, dict):
        own = {f"{path}/{key}" for key in value}
        return own.union(*(key_paths(item, f"{path}/{key}") for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(key_paths(item, f"{path}[]") for item in value))
    return set()


def without(document, *keys):
    return {key: value for key, value in document.items() if key not in keys}


def command(*arguments):
    """Run ``python -m lfitx`` in this process, and give its status."""
    with mock.patch.object(sys, "argv", ["lfitx", *map(str, arguments)]):
        try:
            runpy.run_module("lfitx", run_name="__main__")
        except SystemExit as stop:
            return stop.code or 0
    return 0


def program_answers(program):
    is_system = program.targets[0].endswith("_next")
    rows = table("transitions" if is_system else "new_rows")
    target = program.targets[0]
    reasons = [program.why(rows.iloc[[row]], target=target) for row in range(3)]
    answers = {
        "kind": program.kind,
        "features": program.features,
        "targets": program.targets,
        "conflict_share": program.conflict_share,
        "predict": program.predict(rows),
        "outcomes": program.predict_proba(rows, target=target).columns,
        "why": [[each.outcome, each.decided_by, each.votes, each.rules_for] for each in reasons],
        "frequency": lfitx.stats.frequency(program, target=target),
    }
    if program.kind != "approximate":
        answers["predict_proba"] = program.predict_proba(rows, target=target)
    if is_system:
        state = rows.iloc[0][list(program.features)]
        answers["edges"] = sorted(lfitx.dynamics.influence_graph(program).edges)
        for update in ("synchronous", "asynchronous"):
            answers[update] = lfitx.dynamics.next_states(program, state, update=update)
    return plain(answers)


def classifier_answers(classifier):
    rows = table("new_rows")[FEATURES]
    answers = {
        "params": classifier.get_params(),
        "classes": classifier.classes_,
        "predict": classifier.predict(rows),
        "program": without(classifier.program_.to_dict(), "format", "checksum"),
    }
    if classifier.program_.kind != "approximate":
        answers["predict_proba"] = classifier.predict_proba(rows)
    return plain(answers)


def transformer_answers(transformer):
    answers = {
        "params": transformer.get_params(),
        "names": transformer.get_feature_names_out(),
        "transform": np.asarray(transformer.transform(table("new_rows")[NUMBERS])),
        "cuts": transformer.cuts_,
        "best_groups": getattr(transformer, "best_groups_", None),
    }
    return plain(answers)


class NearestMean(ClassifierMixin, BaseEstimator):
    """A classifier whose pickle, parameters and answers no library upgrade can change."""

    fits = 0

    def fit(self, X, y):
        NearestMean.fits += 1
        self.classes_ = np.unique(y)
        self.means_ = np.array([np.asarray(X)[y == label].mean(axis=0) for label in self.classes_])
        return self

    def decision_function(self, X):
        distances = ((np.asarray(X)[:, None] - self.means_) ** 2).sum(axis=2)
        return distances[:, 0] - distances[:, 1]

    def predict(self, X):
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


def balancing_data():
    rows = table("rows")
    X = pd.DataFrame({"income": rows["income"], "male": 20.0 * (rows["sex"] == "male")})
    return {"X": X, "y": rows["granted"].to_numpy(dtype=str), "sensitive_features": rows["sex"]}


def new_search(**options):
    grid = {"step": 0.5, "fine_step": 0.1, "radius": 0.1}
    return fairsample.BalanceSearch(
        NearestMean(),
        privileged="male",
        favorable="yes",
        di_label="yes",
        progress=False,
        random_state=0,
        **grid,
        **options,
    )


def search_answers(search):
    answers = {
        "best_params": search.best_params_,
        "results": search.results_.select_dtypes("number"),
        "test_scores": search.test_scores_.select_dtypes("number"),
        "front": search.pareto_front_.index,
        "sample": search.sample_indices_,
        "choose": search.choose(c1=0).name,
        "predict": search.predict(balancing_data()["X"][:30]),
    }
    return plain(answers)


def sampler_answers(sampler):
    stored = plain({"counts": sampler.sample_counts_, "sample": sampler.sample_indices_})
    return stored | {"again": plain(sampler.fit_resample(**balancing_data())[0].index)}


def lender(rows):
    return np.where(rows["income"] + 25 * (rows["sex"] == "male") > 62, "yes", "no")


def new_audit(name):
    rows = table("rows")[["sex", "region", "club", "income", "granted", "repaid"]]
    options = {"protected": "sex", "favorable": "yes", "bins": {"income": [40, 60]}}
    if name == "table":
        options["protected"] = ["sex", "region"]
        return lfitx.audit(rows, "granted", ignore="repaid", **options)
    if name == "model":
        return lfitx.audit(rows, model=lender, truth="repaid", ignore="granted", **options)
    return lfitx.audit(rows, "granted", baseline="repaid", **options)


def comparison():
    rows = table("rows")[["income", "granted"]][:90]
    return lfitx.compare_discretizers(rows, "granted", discretizers=["caim"], folds=2)


def results():
    """Give one of each object that is returned, but whose class has no public name."""
    program, rows = lfitx.load(STORED / "exact.json"), table("rows")
    why = program.why(rows.iloc[[0]])
    (rival,) = why.why_not
    changes = program.counterfactuals(rows.iloc[[0]], to=rival)
    verification = program.verify(rows)
    return {
        "why": why,
        "why_not": why.why_not[rival],
        "counterfactuals": changes,
        "counterfactual": changes[0],
        "verify": verification,
        "failure": verification.failures[0],
        "witness": program.find_disagreement(lfitx.load(STORED / "compact.json")),
        "comparison": comparison(),
        "rule": program.rules[0],
        "condition": program.rules[0].head,
    }


def public_attributes(thing):
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    names = {*dir(thing), *(field.name for field in fields)}
    return sorted(name for name in names if name[0] != "_" and hasattr(thing, name))


def table_columns():
    """Give the columns of the tables that public functions return."""
    program = lfitx.load(STORED / "exact.json")
    tables = {
        "frequency": lfitx.stats.frequency(program),
        "normalized_percentage": lfitx.stats.normalized_percentage(program),
        "partial_weight": lfitx.stats.partial_weight(program),
        "global_weight": lfitx.stats.global_weight(program, order=["no", "yes"]),
        "absolute_increment": lfitx.stats.absolute_increment(program, program),
        "make_hiring": lfitx.datasets.make_hiring(60),
        "compare_discretizers": comparison().scores,
    }
    return {name: dict.fromkeys(map(str, frame.columns), True) for name, frame in tables.items()}


def query_answers():
    program, rows = lfitx.load(STORED / "exact.json"), table("new_rows")[:5]
    goals = [
        "predict(Row, Target, Value)",
        "program_kind(Kind)",
        "program_rule(1, Target, Value, _, Support, Weight, Confidence, Vote)",
        "np(weighted, Attribute, Share)",
    ]
    return plain({goal: program.query(goal, rows) for goal in goals})


def migrated(value):
    """Drop the format from a stored document, and from a report the keys that repeated others."""
    if isinstance(value, list):
        return list(map(migrated, value))
    if not isinstance(value, dict):
        return value
    if "too_small" in value:
        assert value.get("favorable", value["favorable_rows"]) == value["favorable_rows"]
        reason = {"not_judged": "too small"} if value["too_small"] else {}
        return reason | without(value, "too_small", "favorable")
    return {key: migrated(item) for key, item in without(value, "format", "checksum").items()}
