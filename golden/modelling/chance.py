"""Seeded random choices, which are the same on every machine and version."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import add
from random import Random
from typing import TypeVar

_Item = TypeVar("_Item")


def total(numbers: Iterable[float]) -> float:
    """The sum from left to right. `sum` rounds in another way since Python 3.12, which would decide ties."""
    return reduce(add, numbers, 0.0)


class Chance:
    """A source of chance. It draws only on `Random.random`, whose sequence no Python version changes."""

    def __init__(self, seed: int):
        self.random = Random(seed).random

    def pick(self, items: Sequence[_Item]) -> _Item:
        return items[int(self.random() * len(items))]

    def between(self, least: int, most: int) -> int:
        return min(most, least + int(self.random() * (most - least + 1)))

    def weighted(self, items: Sequence[_Item], weights: Sequence[float]) -> _Item:
        left = self.random() * total(weights)
        for item, weight in zip(items, weights):
            left -= weight
            if left < 0:
                return item
        return self.pick(items)
