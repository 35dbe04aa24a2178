"""Whole and decimal numbers."""

from collections.abc import Iterator
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.hints import INT32
from goldguard.golden.generation.randomness import CONSTANT, FAMILIAR, MIXED, SMALL, TINY, RandomSource
from goldguard.golden.generation.shape import SMALL_DOMAIN, Shape

_ROUND = (10, 100, 1000, 256, 1024, 10_000, 65_536, 1_000_000, 128, 60, 3600, 1_000_000_000)
_NEAR = (0, 0, 0, 1, -1)
_PARTS = (1, 2, 2, 4, 10, 10, 100, 100, 100, 1000)


class Integer(Shape):
    """A whole number within bounds."""

    def __init__(self, least: float = -INT32, most: float = INT32 - 1, step: float = 1):
        self.least, self.most, self.step = least, most, step
        self.samples: list[float] = []
        self.scale = 50.0

    def holds(self, value: Any) -> bool:
        return type(value) is int and (self._fitted(value) == value or value in self.samples)

    def learn(self, value: Any) -> None:
        self.scale = min(max(self.scale if self.samples else 10, 2 * abs(value)), INT32)
        self.samples.append(value)

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        number = self._like_earlier(rng) if rng.numbers and rng.random() < 0.2 else self._drawn(rng)
        if not self.least <= number <= self.most:
            number = self.least + (self.most - self.least + 1) * rng.random()
        number = self._fitted(number)
        rng.numbers.append(number)
        return number

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        chance = rng.random()
        if chance < 0.5:
            return self.fresh(rng, depth)
        if chance < 0.75:
            return self._fitted(value + rng.pick((1, -1, 1, -1, 2, -2)) * self.step)
        offset = self._constant(rng)
        changes = (-value, value * 2, value // 2, value * 10, value + offset, value - offset)
        return self._fitted(rng.pick(changes))

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        constants = rng.shuffled(rng.hints.numbers)[:40]
        numbers = [0, 1, -1, *(number for number in constants if abs(number) > 2), self.most, self.least, 2]
        numbers += [number + way * self._unit for number in constants for way in (1, -1)]
        numbers += [-value, *_ROUND[:3], self.most - self._unit, self.least + self._unit, *_ROUND[3:8]]
        return iter(dict.fromkeys(map(self._fitted, numbers)))

    def simpler(self, value: Any) -> Iterator[Json]:
        sign, size = (1 if value > 0 else -1), int(min(1e18, abs(value)))
        sizes = [0, 1, 2, *(10**power for power in range(1, len(str(size))))]
        sizes += [size - (size >> shift) for shift in range(1, size.bit_length())] + [size]
        numbers = map(self._fitted, [0, 1, -value, *(sign * size for size in sizes)])
        return (number for number in dict.fromkeys(numbers) if (abs(number), -number) < (abs(value), -value))

    def every(self) -> list[Json] | None:
        if (count := int((self.most - self.least) // self.step) + 1) > SMALL_DOMAIN:
            return None
        return [self._fitted(self.least + at * self.step) for at in range(count)]

    @property
    def _unit(self) -> float:
        return self.step

    def _fitted(self, number: float) -> float:
        number = self.least if number < self.least else self.most if number > self.most else number
        return int(number) if self.step == 1 else int(number // self.step * self.step)

    def _like_earlier(self, rng: RandomSource) -> float:
        number, chance = rng.pick(rng.numbers), rng.random()
        if chance < 0.8:
            return number + rng.pick(_NEAR)
        return number + rng.pick(rng.numbers) if chance < 0.95 else number * 2

    def _drawn(self, rng: RandomSource) -> float:
        random = rng.random
        style = rng.below(MIXED) if rng.style == MIXED else rng.style
        number: float
        if style == TINY:
            number = int(random() * 4)
        elif style == SMALL:
            number = int(random() * 13)
        elif style == FAMILIAR:
            if self.samples and random() < 0.3:
                return rng.pick(self.samples) + rng.pick(_NEAR)
            number = int(random() * self.scale)
        elif style == CONSTANT:
            number = self._constant(rng) * rng.pick((1, 1, 1, 1, 2, 3, 5, 19)) + rng.pick(_NEAR)
        elif random() < 0.3:
            number = rng.pick(_ROUND) + rng.pick(_NEAR)
        else:
            number = int(random() * 10 ** rng.pick((2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 9)))
        return -number if rng.negative_share and random() < rng.negative_share else number

    def _constant(self, rng: RandomSource) -> float:
        return rng.pick(rng.hints.numbers if rng.hints.numbers and rng.random() < 0.85 else _ROUND[:3])


class Decimal(Integer):
    """Short decimals of moderate size. At the far ends of floating point, correct programs disagree."""

    def __init__(self, least: float = -1e9, most: float = 1e9, step: float = 0):
        super().__init__(least, most, step or 1)
        self.is_stepped = bool(step)

    def holds(self, value: Any) -> bool:
        return type(value) in (int, float) and (self.least <= value <= self.most or value in self.samples)

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        yield from map(self._fitted, (0.5, -0.5, 2.5, 0.001))
        yield from super().edges(value, rng)

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from super().simpler(value)
        if not abs(value) < 1e18:
            return
        shorter = (round(value % 1, 6), round(value, 1), round(value, 2), int(value) + 0.5)
        yield from (self._fitted(number) for number in shorter if len(str(number)) < len(str(value)))

    def every(self) -> None:
        return None

    @property
    def _unit(self) -> float:
        return self.step if self.is_stepped else 0.01

    def _fitted(self, number: float) -> float:
        number = round(number / self.step) * self.step if self.is_stepped else number
        return float(min(max(round(number, 6), self.least), self.most)) + 0.0

    def _drawn(self, rng: RandomSource) -> float:
        number = super()._drawn(rng)
        if rng.style == CONSTANT:
            return number + rng.pick(_NEAR) * self._unit
        parts = rng.pick(_PARTS)
        fraction = rng.below(parts) / parts
        return fraction if self.scale <= 10 and rng.random() < 0.2 else number + fraction
