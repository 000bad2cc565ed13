"""Seeded tables, and a checker that shares no code with lfitx: it reads only ``to_dict()``."""

import itertools
import random

import pandas as pd


def random_table(seed, *, numeric=False, targets=("y",)):
    """A small table with conflicts, repeats and missing cells, and a weight column ``w``."""
    rng = random.Random(seed)
    rows = rng.randint(6, 60)
    columns = {}
    for name in "abcde"[: rng.randint(1, 5)]:
        values = [f"{name}{i}" for i in range(rng.randint(1, 4))] + [None] * (rng.random() < 0.3)
        columns[name] = [rng.choice(values) for _ in range(rows)]
    if numeric:
        columns["x"] = [rng.choice([None, *[round(rng.gauss(0, 9), 1)] * 9]) for _ in range(rows)]
    for name in targets:
        classes = ["p", "q", "r"][: rng.randint(2, 3)]
        columns[name] = classes + [rng.choice(classes) for _ in range(rows - len(classes))]
    columns["w"] = [rng.randint(1, 9) for _ in range(rows)]
    return pd.DataFrame(columns)


def records(frame):
    return [
        {name: None if pd.isna(cell) else cell for name, cell in row.items()}
        for row in frame.to_dict("records")
    ]


def meets(row, condition):
    cell = row[condition["attribute"]]
    if condition["op"] == "=":
        return cell == condition["value"]
    low, high = condition["low"], condition["high"]
    return cell is not None and (low is None or cell > low) and (high is None or cell <= high)


def matches(row, body):
    return all(meets(row, condition) for condition in body)


def state(row, document):
    cells = []
    for feature in document["features"]:
        cell = row[feature["name"]]
        binned = "cuts" in feature and cell is not None
        cells.append(sum(cell > cut for cut in feature["cuts"]) if binned else cell)
    return tuple(cells)


def faults(program, frame, weight=None):
    """Name every way in which a program is not correct, complete and minimal."""
    document, rows = program.to_dict(), records(frame)
    found = set()
    for target in program.targets:
        totals = {}
        for row in rows:
            seen = totals.setdefault(state(row, document), {})
            seen[row[target]] = seen.get(row[target], 0) + (row[weight] if weight else 1)
        for value in {row[target] for row in rows}:
            positives, negatives = [], []
            for row in rows:
                seen = totals[state(row, document)]
                least = max(seen.values()) if document["kind"] == "majority" else 1
                (positives if seen.get(value, 0) >= least else negatives).append(row)
            head = {"attribute": target, "op": "=", "value": value}
            bodies = [rule["body"] for rule in document["rules"] if rule["head"] == head]
            if not all(any(matches(row, body) for body in bodies) for row in positives):
                found.add("incomplete")
            for body in bodies:
                if any(matches(row, body) for row in negatives):
                    found.add("incorrect")
                for shorter in itertools.combinations(body, len(body) - 1) if body else ():
                    if not any(matches(row, shorter) for row in negatives):
                        found.add("not minimal")
    return found


def rule_set(program):
    return {
        (rule.head.value, frozenset((c.attribute, c.value) for c in rule.body))
        for rule in program.rules
    }


def all_minimal_rules(frame, target):
    """Try every body over the values of a categorical table."""
    rows = records(frame)
    names = [name for name in frame if name != target]
    choices = [[None, *{(name, row[name]) for row in rows}] for name in names]
    bodies = [frozenset(filter(None, picks)) for picks in itertools.product(*choices)]
    rules = set()
    for value in set(frame[target]):
        states = [(frozenset((n, row[n]) for n in names), row[target]) for row in rows]
        negatives = {s for s, _ in states} - {s for s, outcome in states if outcome == value}
        correct = {body for body in bodies if not any(body <= s for s in negatives)}
        rules |= {(value, b) for b in correct if not any(b - {c} in correct for c in b)}
    return rules
