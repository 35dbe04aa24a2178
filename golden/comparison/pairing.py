"""Pairing the items of two lists whose order does not count."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

from goldguard.core.values import Json, canonical
from goldguard.golden.comparison.matchers import is_number

# Past this many items without a partner the answer is long known, and more searching only refines the drift.
_ENOUGH_UNPAIRED = 20


def unpaired(
    expected: Sequence[Any], actual: Sequence[Any], fits: Callable[[Any, Any], bool]
) -> tuple[list[int], list[int]]:
    """The indexes, on each side, that the best one-to-one pairing leaves over."""
    pairing = _Pairing(expected, actual, fits)
    waiting = pairing.pair_equals()
    free = sorted(set(range(len(actual))) - pairing.partners.keys(), key=lambda at: _rank(actual[at]))
    waiting.sort(key=lambda at: _rank(expected[at]))
    candidates = deque(free)
    missing: list[int] = []
    for at in waiting:
        if len(missing) >= _ENOUGH_UNPAIRED or not pairing.extend(at, candidates):
            missing.append(at)
    return sorted(missing), sorted(candidates)


class _Pairing:
    def __init__(self, expected: Sequence[Any], actual: Sequence[Any], fits: Callable[[Any, Any], bool]):
        self.expected, self.actual, self.fits = expected, actual, fits
        self.partners: dict[int, int] = {}  # From an actual item to its expected one.

    def pair_equals(self) -> list[int]:
        """Pair what is spelled the same, and return the expected items still waiting."""
        places = defaultdict(list)
        for at, item in enumerate(self.actual):
            places[canonical(item)].append(at)
        waiting = []
        for at, item in enumerate(self.expected):
            same = places.get(canonical(item))
            if same and self.fits(item, self.actual[same[-1]]):
                self.partners[same.pop()] = at
            else:
                waiting.append(at)
        return waiting

    def extend(self, start: int, free: deque[int]) -> bool:
        """Find a partner for one more item, moving earlier pairs if that frees one (an augmenting path)."""
        reached_from: dict[int, tuple[int, int | None]] = {}
        queue: deque[tuple[int, int | None]] = deque([(start, None)])
        tried = set()
        while queue and free:
            wanting, held = queue.popleft()
            if (spelling := canonical(self.expected[wanting])) in tried:
                continue
            tried.add(spelling)
            for at in chain(free, self.partners):
                if at in reached_from or not self.fits(self.expected[wanting], self.actual[at]):
                    continue
                reached_from[at] = (wanting, held)
                if at not in self.partners:
                    free.remove(at)
                    self._shift(at, reached_from)
                    return True
                queue.append((self.partners[at], at))
        return False

    def _shift(self, at: int | None, reached_from: dict[int, tuple[int, int | None]]) -> None:
        while at is not None:
            self.partners[at], at = reached_from[at]


def _rank(value: Json) -> tuple[int, object]:
    """An order that puts likely partners at the same place, so that the first try mostly fits."""
    if is_number(value):
        return 0, value
    if isinstance(value, list):
        return 1, [_rank(item) for item in value]
    if isinstance(value, dict):
        return 2, [(key, _rank(value[key])) for key in sorted(value)]
    return 3, str(value)
