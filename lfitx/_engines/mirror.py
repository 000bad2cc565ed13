"""The python engine: prolog/lfit/pride.pl and prolog/lfit/coverage.pl, step for step.

It must give the identical program, so change it together with them. The reasons for each step
are given there.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import or_

from lfitx._core.bitsets import intersection

Test = tuple[int, int, int]
"""A condition, its positive states and its negative states."""


def pride(
    attributes: Sequence[Sequence[tuple[int, int]]],
    positives: int,
    negatives: int,
    report: Callable[[int], bool],
) -> list[list[int]]:
    """Give the bodies for one head."""
    pos_shift, neg_shift = _lowest(positives), _lowest(negatives)
    positives, negatives = positives >> pos_shift, negatives >> neg_shift
    tests = [
        [(c, (rows >> pos_shift) & positives, (rows >> neg_shift) & negatives) for c, rows in pairs]
        for pairs in attributes
    ]
    found: list[tuple[list[Test], int, int]] = []
    uncovered = positives
    stack: list[tuple[int, int, list[Test], list[list[Test]]]] = [(positives, negatives, [], tests)]
    while stack:
        pos, neg, body, left = stack[-1]
        pos &= uncovered
        if pos and neg:
            index, test = _best_test(left, pos, neg)
            others = left[:index] + left[index + 1 :]
            stack.append((pos & test[1], neg & test[2], [test, *body], others))
            continue
        stack.pop()
        if pos:
            body = _minimal(body)
            fresh = intersection((test[1] for test in body), uncovered)
            shift = _lowest(fresh)
            found.append((body, shift, fresh >> shift))
            uncovered = uncovered ^ fresh if report(fresh.bit_count()) else 0

    bodies = []
    covered = 0
    for body, shift, first in reversed(found):
        if (covered >> shift) & first != first:
            covered |= intersection((test[1] for test in body), positives)
            bodies.append([test[0] for test in body])
    return bodies[::-1]


def coverage(
    first_credit: bool,
    masks: Sequence[int],
    rows: int,
    measures: Sequence[Sequence[int]],
    bodies: Sequence[Sequence[int]],
) -> list[list[int]]:
    """Give each body's total under each measure."""
    totals, ladders = [], [_ladder(planes) for planes in measures]
    for body in bodies:
        cover = intersection((masks[condition] for condition in body), rows)
        totals.append([_measure(cover, ladder) for ladder in ladders])
        if first_credit:
            rows ^= cover
    return totals


def _ladder(planes: Sequence[int]) -> list[tuple[int, int]]:
    return [*zip([*accumulate(reversed(planes), or_)][::-1], planes, strict=True)]


def _measure(rows: int, ladder: list[tuple[int, int]]) -> int:
    total = 0
    for digit, (reach, plane) in enumerate(ladder):
        if not (digit & (digit - 1) or rows & reach):
            break
        total += (rows & plane).bit_count() << digit
    return total


def _lowest(rows: int) -> int:
    return max((rows & -rows).bit_length() - 1, 0)


def _best_test(attributes: list[list[Test]], pos: int, neg: int) -> tuple[int, Test]:
    seed, most, size = pos.bit_length() - 1, pos.bit_count(), neg.bit_count()
    best, best_score = None, 0.0
    for index, tests in enumerate(attributes):
        for test in tests:
            if (test[1] >> seed) & 1:
                kept = (neg & test[2]).bit_count()
                hopeful = kept < size and most / (kept + 1) > best_score
                if hopeful and (score := (pos & test[1]).bit_count() / (kept + 1)) > best_score:
                    best, best_score = (index, test), score
                break
    assert best is not None, "a positive state differs from every negative one"
    return best


def _minimal(body: list[Test]) -> list[Test]:
    kept = body[:1]
    neg = body[0][2] if body else 0
    for index, test in enumerate(body[1:], start=2):
        if intersection((later[2] for later in body[index:]), neg):
            kept.append(test)
            neg &= test[2]
    return kept
