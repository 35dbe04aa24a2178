"""Seeded random choices, which are the same on every machine and version."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import TypeVar

_Item = TypeVar("_Item")


class Chance:
    """A source of chance. It draws only on `Random.random`, whose sequence no Python version changes."""

    def __init__(self, seed: int):
        self.random = Random(seed).random

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self.random() * len(items))]

    def between(self, least: int, most: int) -> int:
        return min(most, least + int(self.random() * (most - least + 1)))

    def weighted(self, items: Sequence[_Item], weights: Sequence[float]) -> _Item:
        left = self.random() * sum(weights)
        for item, weight in zip(items, weights):
            left -= weight
            if left < 0:
                return item
        return self.pick(items)
