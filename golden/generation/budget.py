"""Keeping clear of inputs that a golden is slow on, so that it costs a bounded time."""

import math
import time
from collections import deque

from goldguard.core.values import Json
from goldguard.golden.generation.leaves import leaves_of

_LARGE = 10_000


class TimeBudget:
    """A deadline, and ceilings on the sizes of inputs, learnt from those that were slow."""

    def __init__(self, seconds: float):
        self.allow(seconds)
        self.answered: deque[Json] = deque(maxlen=400)
        self.ceilings: dict[int, float] = {}
        self.has_ceilings = True

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self.deadline

    def permits(self, value: Json) -> bool:
        sizes = _sizes(value)
        return all(sizes[kind] <= ceiling for kind, ceiling in self.ceilings.items())

    def lift_ceilings(self) -> None:
        """Drop the ceilings, for a search that itself goes no further once an input is slow."""
        self.ceilings, self.has_ceilings = {}, False

    def note_slow(self, values: list[Json]) -> None:
        """Blame the size that is furthest past those answered in time, and go halfway back in scale."""
        known = [max(column) for column in zip((0, 0, 0), *map(_sizes, self.answered), strict=True)]
        for sizes in map(_sizes, values if self.has_ceilings else ()):
            kind = max(range(3), key=lambda kind: (sizes[kind] + 1) / (known[kind] + 1))
            if sizes[kind] > known[kind]:
                ceiling = math.isqrt(int(sizes[kind] * known[kind]))
            else:
                kind = max(range(3), key=sizes.__getitem__)
                ceiling = int(sizes[kind] // 8) if sizes[kind] > _LARGE else _LARGE**9
            self.ceilings[kind] = min(ceiling, self.ceilings.get(kind, ceiling))


def _sizes(value: Json) -> tuple[float, float, int]:
    """How far its numbers go up and down, and how much of it there is."""
    leaves = leaves_of(value)
    numbers = [0, *(leaf for leaf in leaves if type(leaf) in (int, float) and abs(leaf) < 1e300)]
    return max(numbers), -min(numbers), sum(len(leaf) if isinstance(leaf, str) else 1 for leaf in leaves)
