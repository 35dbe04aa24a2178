"""Objects: records, whose keys are known, and maps, whose keys are data."""

from collections.abc import Collection, Iterator
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.dice import Dice
from goldguard.golden.generation.lists import combinations
from goldguard.golden.generation.shape import Shape, in_turns
from goldguard.golden.generation.texts import without_parts

_ABSENT: Any = object()


class Record(Shape):
    def __init__(self, fields: dict[str, Shape], optional: Collection[str] = ()):
        self.fields, self.optional = fields, set(optional)

    def holds(self, value: Any) -> bool:
        return (
            isinstance(value, dict)
            and all(key in value or key in self.optional for key in self.fields)
            and all(key in self.fields and self.fields[key].holds(item) for key, item in value.items())
        )

    def learn(self, value: Any) -> None:
        for key, item in value.items():
            self.fields[key].learn(item)

    def fresh(self, dice: Dice, depth: int) -> Json:
        return {
            key: shape.fresh(dice, depth + 1)
            for key, shape in self.fields.items()
            if key not in self.optional or (depth < 4 and dice.roll() < 0.7)
        }

    def vary(self, value: Any, dice: Dice, depth: int) -> Json:
        if not self.fields:
            return {}
        key = dice.pick(list(self.fields))
        shape = self.fields[key]
        if key not in value:
            return {**value, key: shape.fresh(dice, depth + 1)}
        if key in self.optional and dice.roll() < 0.15:
            return _without(value, key)
        return {**value, key: shape.vary(value[key], dice, depth + 1)}

    def edges(self, value: Any, dice: Dice) -> Iterator[Json]:
        def of_field(key: str) -> Iterator[Json]:
            if key not in value:
                yield from ({**value, key: self.fields[key].fresh(dice, 2)} for _ in range(3))
                return
            yield from [_without(value, key)] if key in self.optional else []
            yield from ({**value, key: edge} for edge in self.fields[key].edges(value[key], dice))

        return in_turns(map(of_field, self.fields))

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from (_without(value, key) for key in value if key in self.optional)
        for key, item in value.items():
            yield from [item] if isinstance(item, dict) and self.holds(item) else []
            yield from ({**value, key: step} for step in self.fields[key].simpler(item))

    def every(self) -> list[Json] | None:
        columns = []
        for key, shape in self.fields.items():
            if (values := shape.every()) is None:
                return None
            columns.append([*values, _ABSENT] if key in self.optional else values)
        if (rows := combinations(columns)) is None:
            return None
        return [
            {key: item for key, item in zip(self.fields, row, strict=True) if item is not _ABSENT}
            for row in rows
        ]


class Map(Shape):
    """A key that is not a string, such as a number, is spelled as JSON spells it."""

    def __init__(self, key: Shape, item: Shape):
        self.key, self.item = key, item

    def holds(self, value: Any) -> bool:
        return isinstance(value, dict) and all(
            self.key.holds(self._read(key)) and self.item.holds(item) for key, item in value.items()
        )

    def learn(self, value: Any) -> None:
        for key, item in value.items():
            self.key.learn(self._read(key))
            self.item.learn(item)

    def fresh(self, dice: Dice, depth: int) -> Json:
        # Two maps in one input, such as quantities and prices, tend to share their keys.
        keys = [key for key in dice.texts[:8] if self.key.holds(key)] if dice.roll() < 0.5 else []
        keys += [self._new_key(dice) for _ in range(dice.below(2) if keys else dice.length(depth + 1))]
        return {key: self.item.fresh(dice, depth + 1) for key in keys}

    def vary(self, value: Any, dice: Dice, depth: int) -> Json:
        roll = dice.roll()
        if not value or roll < 0.08:
            return self.fresh(dice, depth)
        key = dice.pick(list(value))
        if roll < 0.55:
            return {**value, key: self.item.vary(value[key], dice, depth + 1)}
        if roll < 0.67:
            return _without(value, key)
        if roll < 0.75:
            return dict(dice.shuffled(list(value.items())))
        item = value[key] if roll < 0.85 else self.item.fresh(dice, depth + 1)
        return {**value, self._new_key(dice): item}

    def edges(self, value: Any, dice: Dice) -> Iterator[Json]:
        yield {}
        for key, item in list(value.items())[-1:]:
            yield from ({key: item}, dict.fromkeys(value, item), dict(reversed(value.items())))
            yield from ({**value, key: edge} for edge in self.item.edges(item, dice))

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from map(dict, without_parts(list(value.items())))
        for key, item in value.items():
            yield from ({**value, key: step} for step in self.item.simpler(item))

    def _new_key(self, dice: Dice) -> str:
        return str(self.key.fresh(dice, 2))

    def _read(self, key: str) -> Json:
        is_number = key.isascii() and key.removeprefix("-").isdigit() and len(key) < 20
        return int(key) if is_number and not self.key.holds(key) else key


def _without(mapping: dict[str, Json], key: str) -> Json:
    return {other: item for other, item in mapping.items() if other != key}
