"""The source of chance, and the style of the input that is being made."""

from collections.abc import Sequence
from typing import TypeVar

from goldguard.golden.generation.hints import Hints
from goldguard.golden.modelling.chance import Chance

_Item = TypeVar("_Item")

# One input keeps to one style of number, so that ties and near misses are common.
TINY, SMALL, FAMILIAR, CONSTANT, WIDE, MIXED = range(6)
_STYLES = (TINY, TINY, SMALL, SMALL, SMALL, FAMILIAR, FAMILIAR, FAMILIAR, CONSTANT, WIDE, MIXED, MIXED)
_LENGTHS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 10, 13)


class RandomSource(Chance):
    """Seeded random choices, with what the golden's source and the input so far suggest."""

    def __init__(self, seed: int, hints: Hints):
        super().__init__(seed)
        self.hints = hints
        self.sizes = [int(size) for size in hints.numbers if 3 < size <= 64 and size == int(size)]
        self.begin()

    def begin(self, numbers: Sequence[float] = (), texts: Sequence[str] = ()) -> None:
        """Start an input. Its parts may repeat these numbers and texts, and each other."""
        self.numbers, self.texts = list(numbers), list(texts)
        self.style = _STYLES[int(self.random() * len(_STYLES))]
        chance = self.random()
        self.negative_share = 0.0 if chance < 0.62 else 0.35 if chance < 0.93 else 1.0
        self.last_length = -1

    def below(self, bound: int) -> int:
        return int(self.random() * bound)

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return sorted(items, key=lambda _: self.random())

    def length(self, depth: int = 0) -> int:
        chance = self.random()
        if depth > 4:
            return 0
        if chance < 0.3 and self.last_length >= 0:
            return self.last_length
        if chance > 0.92 and self.sizes and depth < 2:
            return self.pick(self.sizes) + self.below(3) - 1
        self.last_length = _LENGTHS[int(self.random() * (len(_LENGTHS) - 4 * depth))]
        return self.last_length
