"""The groupings of some columns: every partition, or a genetic search of all the rest too."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, islice

from lfitx._discretize.hashing import Group

Grouping = tuple[Group, ...]
"""Sorted groups of sorted columns, so that equal groupings compare equal."""

POPULATION = 16
GENERATIONS = 40
PATIENCE = 6
_TRIES = 20


def grouping(groups: Iterable[Iterable[str]]) -> Grouping:
    """Put groups in their one standard form, without repeated or empty ones."""
    return tuple(sorted({tuple(sorted(set(group))) for group in groups} - {()}))


def basic(columns: Sequence[str]) -> Grouping:
    """Give each column a group of its own."""
    return grouping([name] for name in columns)


def partitions(columns: Sequence[str]) -> Iterator[Grouping]:
    """Yield each way to put every column in exactly one group, the basic form first."""
    if not columns:
        yield ()
        return
    first = columns[0]
    for rest in partitions(columns[1:]):
        yield grouping([(first,), *rest])
        for host in rest:
            yield grouping((*group, first) if group == host else group for group in rest)


def evolve(
    columns: Sequence[str], rank: Callable[[list[Grouping]], list[Grouping]], seed: int | None
) -> None:
    """Breed until the best grouping has stood ``PATIENCE`` generations and beats its neighbours.

    ``rank`` takes a generation of new groupings, and gives all those seen so far, the best first.
    It ends the search by giving none.
    """
    chance = random.Random(seed)
    seen = {basic(columns)}

    def unseen(candidates: Iterable[Grouping]) -> Iterator[Grouping]:
        for candidate in candidates:
            if candidate and candidate not in seen:
                seen.add(candidate)
                yield candidate

    def brood(make: Callable[[], Grouping]) -> list[Grouping]:
        return list(islice(unseen(make() for _ in range(POPULATION * _TRIES)), POPULATION))

    def breed() -> Grouping:
        # The better of two draws is a parent, which favours the top without shutting out the rest.
        child, other = (parents[min(chance.choices(range(len(parents)), k=2))] for _ in range(2))
        if chance.random() < 0.5:
            child = _cross(child, other, chance) or child
        return _mutate(child, columns, chance)

    parents = rank([basic(columns), *brood(lambda: _at_random(columns, chance))])[:POPULATION]
    stood = 0
    for _ in range(GENERATIONS):
        if not parents or stood > PATIENCE:
            return
        best = parents[:1]
        children = brood(breed) if stood < PATIENCE else list(unseen(_neighbours(best[0])))
        parents = rank(children)[:POPULATION]
        stood = stood + 1 if parents[:1] == best else 0


def _neighbours(parent: Grouping) -> Iterator[Grouping]:
    """Yield a grouping without each of its columns, and with each pair of them set apart."""
    used = sorted(set(chain(*parent)))
    for name in used:
        yield grouping(set(group) - {name} for group in parent)
    for pair in combinations(used, 2):
        yield grouping([pair, *(set(group) - set(pair) for group in parent)])


def _at_random(columns: Sequence[str], chance: random.Random) -> Grouping:
    left = chance.sample(columns, chance.randint((len(columns) + 1) // 2, len(columns)))
    groups = []
    while left:
        size = chance.randint(1, 3)
        groups.append(left[:size])
        left = left[size:]
    return grouping(groups)


def _cross(one: Grouping, other: Grouping, chance: random.Random) -> Grouping:
    """Keep the groups that both parents have, and each of the others at even odds."""
    groups = grouping(one + other)
    return tuple(g for g in groups if (g in one and g in other) or chance.random() < 0.5)


def _mutate(parent: Grouping, columns: Sequence[str], chance: random.Random) -> Grouping:
    group, *others = chance.sample(parent, len(parent))
    member, column = chance.choice(group), chance.choice(columns)
    rest = [name for name in group if name != member]
    changes: dict[str, list[Sequence[str]]] = {
        "drop a group": [*others],
        "drop a member": [rest, *others],
        "split a member off": [rest, [member], *others],
        "swap a member": [[*rest, column], *others],
        "add a member": [[*group, column], *others],
        "merge two groups": [[*group, *(others[0] if others else ())], *others[1:]],
        "add a group": [group, [column, chance.choice(columns)][: chance.randint(1, 2)], *others],
    }
    return grouping(chance.choice(list(changes.values())))
