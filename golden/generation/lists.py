"""Lists of any length, and rows whose length is fixed."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from goldguard.core.values import Json, canonical
from goldguard.golden.generation.dice import TINY, Dice
from goldguard.golden.generation.numbers import Integer
from goldguard.golden.generation.shape import SMALL_DOMAIN, Shape, in_turns
from goldguard.golden.generation.texts import LONG, without_parts

_FEW = 24


class List(Shape):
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

    def fresh(self, dice: Dice, depth: int) -> Json:
        draw = self.item.fresh
        items = [draw(dice, depth + 1) for _ in range(dice.length(depth))]
        return self._fitted(self._arranged(items, dice, depth), dice, depth)

    def vary(self, value: Any, dice: Dice, depth: int) -> Json:
        roll = dice.roll()
        if not value or roll < 0.08:
            return self.fresh(dice, depth)
        items, at, other = list(value), dice.below(len(value)), dice.below(len(value) + 1)
        if roll < 0.5:
            items[at] = self.item.vary(items[at], dice, depth + 1)
        elif roll < 0.6:
            del items[at]
        elif roll < 0.7:
            items.insert(other, items[at])
        elif roll < 0.77:
            items.insert(other, self.item.vary(items[at], dice, depth + 1))
        elif roll < 0.84:
            items.insert(other, self.item.fresh(dice, depth + 1))
        elif roll < 0.9:
            items.insert(other, items.pop(at))
        else:
            sample = dice.pick(self.samples or [items])
            items = dice.pick((items[::-1], items * 2, items[:at] + sample[at:], items + sample, items[at:]))
        return self._fitted(self._arranged(items, dice, depth), dice, depth)

    def edges(self, value: Any, dice: Dice) -> Iterator[Json]:
        base = value or [self.item.fresh(dice, 2)]
        at = dice.below(len(base))
        inner = ([*base[:at], edge, *base[at + 1 :]] for edge in self.item.edges(base[at], dice))
        alone = ([edge] * dice.pick((1, 1, 2)) for edge in self.item.edges(base[0], dice))
        sources = [self._own_edges(base, dice), inner, alone]
        return (self._fitted(items, dice, 1) for items in in_turns(sources))

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from (items for items in without_parts(value) if len(items) >= self.least)
        if len(value) > 2:
            yield from ([item] * len(value) for item in [*self.item.simpler(value[0]), value[0]][:3])
        for at, item in enumerate(value if len(value) <= _FEW else []):
            yield from ([*value[:at], step, *value[at + 1 :]] for step in self.item.simpler(item))
            yield from [item] if isinstance(item, list) else []

    def _own_edges(self, base: list[Json], dice: Dice) -> Iterator[list[Json]]:
        yield from ([], base[:1], self._of_length(LONG, base, dice), base[:1] * 3, base[::-1], base * 2)
        sizes = [int(size) + step for size in dice.hints.numbers if 3 < size < 2000 for step in (0, 1, -1)]
        for size in [*([self.most] if self.most < 2000 else []), 33, 101, *sizes[:12], 257]:
            yield self._of_length(size, base, dice)

    def _of_length(self, size: int, base: list[Json], dice: Dice) -> list[Json]:
        """Of short items, so that it fits into an argument."""
        dice.begin()
        dice.style, dice.negative_share = TINY, 0
        if self.unique and isinstance(self.item, Integer):
            return [number for number in range(size) if self.item.holds(number)]
        if isinstance(self.item, Integer):
            base = [digit for digit in range(1, 10) if self.item.holds(digit)] or base
        items = [dice.pick(base) for _ in range(size)]
        return _sorted(items) if self.sorted_share > 0.1 else items

    def _arranged(self, items: list[Any], dice: Dice, depth: int) -> list[Json]:
        roll = dice.roll()
        if self.is_grid and items and dice.roll() < 0.8:
            width = len(dice.pick(items))
            cell: Shape = self.item.item  # type: ignore[attr-defined]
            items = [
                row[:width] + [cell.fresh(dice, depth + 2) for _ in range(width - len(row))] for row in items
            ]
        if roll < self.sorted_share:
            return _sorted(items if roll > self.sorted_share / 3 else _distinct(items))
        return items

    def _fitted(self, items: list[Json], dice: Dice, depth: int) -> list[Json]:
        if len(items) < self.least:
            items = items + [self.item.fresh(dice, depth + 1) for _ in range(self.least - len(items))]
        return (_distinct(items) if self.unique else items)[: self.most]


class Row(Shape):
    """A tuple, or a function's arguments."""

    def __init__(self, items: Sequence[Shape]):
        self.items = list(items)

    def holds(self, value: Any) -> bool:
        fits = isinstance(value, list) and len(value) == len(self.items)
        return fits and all(shape.holds(item) for shape, item in zip(self.items, value, strict=True))

    def learn(self, value: Any) -> None:
        for shape, item in zip(self.items, value, strict=True):
            shape.learn(item)

    def fresh(self, dice: Dice, depth: int) -> Json:
        return [shape.fresh(dice, depth) for shape in self.items]

    def vary(self, value: Any, dice: Dice, depth: int) -> Json:
        items = list(value)
        if items:
            at, other = dice.below(len(items)), dice.below(len(items))
            if other != at and dice.roll() < 0.3 and self.items[at].holds(items[other]):
                items[at] = items[other]
                if dice.roll() < 0.4:
                    return items
            items[at] = self.items[at].vary(items[at], dice, depth)
        return items

    def edges(self, value: Any, dice: Dice) -> Iterator[Json]:
        def of_item(at: int) -> Iterator[Json]:
            return ([*value[:at], edge, *value[at + 1 :]] for edge in self.items[at].edges(value[at], dice))

        columns = [shape.edges(item, dice) for shape, item in zip(self.items, value, strict=True)]
        together: Iterator[Json] = (list(row) for _, *row in zip(range(3), *columns, strict=False))
        return in_turns([*map(of_item, range(len(value))), together])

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
