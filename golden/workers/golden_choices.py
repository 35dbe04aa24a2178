"""The `rng` of a golden's `generate`. Each of Random's methods draws on one of the two that are here."""

from __future__ import annotations

from random import Random

_FRACTION = 2**53
# A loop that draws until it gets something new would never end on zeros.
_SPARE_ZEROS = 200


class Recorder(Random):
    """A Random that draws what `Random(seed)` does, and lists each draw as a whole number."""

    def __init__(self, seed: int | None = None):
        super().__init__(seed)
        self.draws: list[int] = []

    def random(self) -> float:
        self.draws.append(int(super().random() * _FRACTION))
        return self.draws[-1] / _FRACTION

    def getrandbits(self, k: int) -> int:
        self.draws.append(super().getrandbits(k))
        return self.draws[-1]


class Replay(Random):
    """A Random that draws the given choices, each cut to what the draw allows, and then zeros."""

    def __init__(self, planned: tuple[int, ...] = ()):
        super().__init__(0)
        self.planned = [*planned, *[0] * _SPARE_ZEROS]
        self.draws: list[int] = []

    def random(self) -> float:
        return self.getrandbits(53) / _FRACTION

    def getrandbits(self, k: int) -> int:
        self.draws.append(min(self.planned[len(self.draws)], (1 << k) - 1))
        return self.draws[-1]
