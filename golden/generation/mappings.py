"""Objects: structs, whose keys are known, and maps, whose keys are data."""

from collections.abc import Collection, Iterator
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.lists import combinations
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.shape import Shape, interleaved
from goldguard.golden.generation.texts import without_parts

_ABSENT: Any = object()


class Struct(Shape):
    """An object with known keys."""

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

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        return {
            key: shape.fresh(rng, depth + 1)
            for key, shape in self.fields.items()
            if key not in self.optional or (depth < 4 and rng.random() < 0.7)
        }

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        if not self.fields:
            return {}
        key = rng.pick(list(self.fields))
        shape = self.fields[key]
        if key not in value:
            return {**value, key: shape.fresh(rng, depth + 1)}
        if key in self.optional and rng.random() < 0.15:
            return _without(value, key)
        return {**value, key: shape.vary(value[key], rng, depth + 1)}

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        def of_field(key: str) -> Iterator[Json]:
            if key not in value:
                yield from ({**value, key: self.fields[key].fresh(rng, 2)} for _ in range(3))
                return
            yield from [_without(value, key)] if key in self.optional else []
            yield from ({**value, key: edge} for edge in self.fields[key].edges(value[key], rng))

        return interleaved(map(of_field, self.fields))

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
    """An object whose keys are data. One that is a number is spelled as JSON spells it."""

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

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        # Two maps in one input, such as quantities and prices, tend to share their keys.
        keys = [key for key in rng.texts[:8] if self.key.holds(key)] if rng.random() < 0.5 else []
        keys += [self._new_key(rng) for _ in range(rng.below(2) if keys else rng.length(depth + 1))]
        return {key: self.item.fresh(rng, depth + 1) for key in keys}

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        chance = rng.random()
        if not value or chance < 0.08:
            return self.fresh(rng, depth)
        key = rng.pick(list(value))
        if chance < 0.55:
            return {**value, key: self.item.vary(value[key], rng, depth + 1)}
        if chance < 0.67:
            return _without(value, key)
        if chance < 0.75:
            return dict(rng.shuffled(list(value.items())))
        item = value[key] if chance < 0.85 else self.item.fresh(rng, depth + 1)
        return {**value, self._new_key(rng): item}

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        yield {}
        for key, item in list(value.items())[-1:]:
            yield from ({key: item}, dict.fromkeys(value, item), dict(reversed(value.items())))
            yield from ({**value, key: edge} for edge in self.item.edges(item, rng))

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from map(dict, without_parts(list(value.items())))
        for key, item in value.items():
            yield from ({**value, key: step} for step in self.item.simpler(item))

    def _new_key(self, rng: RandomSource) -> str:
        return str(self.key.fresh(rng, 2))

    def _read(self, key: str) -> Json:
        is_number = key.isascii() and key.removeprefix("-").isdigit() and len(key) < 20
        return int(key) if is_number and not self.key.holds(key) else key


def _without(mapping: dict[str, Json], key: str) -> Json:
    return {other: item for other, item in mapping.items() if other != key}
