"""Lists of any length, and tuples whose length is fixed."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from goldguard.core.values import Json, canonical
from goldguard.golden.generation.numbers import Integer
from goldguard.golden.generation.randomness import TINY, RandomSource
from goldguard.golden.generation.shape import SMALL_DOMAIN, Shape, interleaved
from goldguard.golden.generation.texts import LONG, without_parts

_FEW = 24


class List(Shape):
    """A list of any length within bounds."""

    def __init__(self, item: Shape, least: int = 0, most: int = 100_000, unique: bool = False):
        self.item, self.least, self.most, self.unique = item, least, most, unique
        self.samples: list[list[Json]] = []
        self.sorted_share = 0.1
        self.is_grid = False

    def holds(self, value: Any) -> bool:
        return (
            isinstance(value, list)
            and self.least <= len(value) <= self.most
            and all(map(self.item.holds, value))
            and (not self.unique or len(_distinct(value)) == len(value))
        )

    def learn(self, value: Any) -> None:
        for item in value:
            self.item.learn(item)
        self.samples.append(value[:50])
        if len(value) > 1:
            self.sorted_share = 0.4 if value == _sorted(value) else 0.1
            self.is_grid = isinstance(self.item, List) and len(set(map(len, value))) == 1

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        draw = self.item.fresh
        items = [draw(rng, depth + 1) for _ in range(rng.length(depth))]
        return self._fitted(self._arranged(items, rng, depth), rng, depth)

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        chance = rng.random()
        if not value or chance < 0.08:
            return self.fresh(rng, depth)
        items, at, other = list(value), rng.below(len(value)), rng.below(len(value) + 1)
        if chance < 0.5:
            items[at] = self.item.vary(items[at], rng, depth + 1)
        elif chance < 0.6:
            del items[at]
        elif chance < 0.7:
            items.insert(other, items[at])
        elif chance < 0.77:
            items.insert(other, self.item.vary(items[at], rng, depth + 1))
        elif chance < 0.84:
            items.insert(other, self.item.fresh(rng, depth + 1))
        elif chance < 0.9:
            items.insert(other, items.pop(at))
        else:
            sample = rng.pick(self.samples or [items])
            items = rng.pick((items[::-1], items * 2, items[:at] + sample[at:], items + sample, items[at:]))
        return self._fitted(self._arranged(items, rng, depth), rng, depth)

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        base = value or [self.item.fresh(rng, 2)]
        at = rng.below(len(base))
        inner = ([*base[:at], edge, *base[at + 1 :]] for edge in self.item.edges(base[at], rng))
        alone = ([edge] * rng.pick((1, 1, 2)) for edge in self.item.edges(base[0], rng))
        sources = [self._own_edges(base, rng), inner, alone]
        return (self._fitted(items, rng, 1) for items in interleaved(sources))

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from (items for items in without_parts(value) if len(items) >= self.least)
        if len(value) > 2:
            yield from ([item] * len(value) for item in [*self.item.simpler(value[0]), value[0]][:3])
        for at, item in enumerate(value if len(value) <= _FEW else []):
            yield from ([*value[:at], step, *value[at + 1 :]] for step in self.item.simpler(item))
            yield from [item] if isinstance(item, list) else []

    def _own_edges(self, base: list[Json], rng: RandomSource) -> Iterator[list[Json]]:
        yield from ([], base[:1], self._of_length(LONG, base, rng), base[:1] * 3, base[::-1], base * 2)
        sizes = [int(size) + step for size in rng.hints.numbers if 3 < size < 2000 for step in (0, 1, -1)]
        for size in [*([self.most] if self.most < 2000 else []), 33, 101, *sizes[:12], 257]:
            yield self._of_length(size, base, rng)

    def _of_length(self, size: int, base: list[Json], rng: RandomSource) -> list[Json]:
        """A list of this size, with short items so that it fits into an argument."""
        rng.begin()
        rng.style, rng.negative_share = TINY, 0
        if self.unique and isinstance(self.item, Integer):
            return [number for number in range(size) if self.item.holds(number)]
        if isinstance(self.item, Integer):
            base = [digit for digit in range(1, 10) if self.item.holds(digit)] or base
        items = [rng.pick(base) for _ in range(size)]
        return _sorted(items) if self.sorted_share > 0.1 else items

    def _arranged(self, items: list[Any], rng: RandomSource, depth: int) -> list[Json]:
        chance = rng.random()
        if self.is_grid and items and rng.random() < 0.8:
            width = len(rng.pick(items))
            cell: Shape = self.item.item  # type: ignore[attr-defined]
            items = [
                row[:width] + [cell.fresh(rng, depth + 2) for _ in range(width - len(row))] for row in items
            ]
        if chance < self.sorted_share:
            return _sorted(items if chance > self.sorted_share / 3 else _distinct(items))
        return items

    def _fitted(self, items: list[Json], rng: RandomSource, depth: int) -> list[Json]:
        if len(items) < self.least:
            items = items + [self.item.fresh(rng, depth + 1) for _ in range(self.least - len(items))]
        return (_distinct(items) if self.unique else items)[: self.most]


class Tuple(Shape):
    """A tuple, or a function's arguments."""

    def __init__(self, items: Sequence[Shape]):
        self.items = list(items)

    def holds(self, value: Any) -> bool:
        fits = isinstance(value, list) and len(value) == len(self.items)
        return fits and all(shape.holds(item) for shape, item in zip(self.items, value, strict=True))

    def learn(self, value: Any) -> None:
        for shape, item in zip(self.items, value, strict=True):
            shape.learn(item)

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        return [shape.fresh(rng, depth) for shape in self.items]

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        items = list(value)
        if items:
            at, other = rng.below(len(items)), rng.below(len(items))
            if other != at and rng.random() < 0.3 and self.items[at].holds(items[other]):
                items[at] = items[other]
                if rng.random() < 0.4:
                    return items
            items[at] = self.items[at].vary(items[at], rng, depth)
        return items

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        def of_item(at: int) -> Iterator[Json]:
            return ([*value[:at], edge, *value[at + 1 :]] for edge in self.items[at].edges(value[at], rng))

        columns = [shape.edges(item, rng) for shape, item in zip(self.items, value, strict=True)]
        together: Iterator[Json] = (list(row) for _, *row in zip(range(3), *columns, strict=False))
        return interleaved([*map(of_item, range(len(value))), together])

    def simpler(self, value: Any) -> Iterator[Json]:
        for at, shape in enumerate(self.items):
            yield from ([*value[:at], step, *value[at + 1 :]] for step in shape.simpler(value[at]))

    def every(self) -> list[Json] | None:
        return combinations([shape.every() for shape in self.items])


def combinations(columns: Sequence[list[Any] | None]) -> list[Any] | None:
    known = [column for column in columns if column is not None]
    if len(known) < len(columns) or math.prod(map(len, known)) > SMALL_DOMAIN:
        return None
    return list(map(list, product(*known)))


def _sorted(items: list[Any]) -> list[Json]:
    try:
        return sorted(items)
    except TypeError:
        return items


def _distinct(items: list[Any]) -> list[Json]:
    return list({canonical(item) if isinstance(item, list | dict) else item: item for item in items}.values())
