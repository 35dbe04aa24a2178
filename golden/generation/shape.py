"""Shapes: sets of JSON values that can be drawn from, varied and made simpler."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any, TypeVar

from goldguard.core.values import Json, canonical
from goldguard.golden.generation.randomness import RandomSource

_Item = TypeVar("_Item")
_END: Any = object()

# A domain up to this size is tried in full.
SMALL_DOMAIN = 1000


class Shape(ABC):
    """A set of JSON values. A method that takes a value expects one of the set, and never changes it."""

    @abstractmethod
    def holds(self, value: Any) -> bool: ...

    @abstractmethod
    def fresh(self, rng: RandomSource, depth: int) -> Json: ...

    @abstractmethod
    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        """The value with one part of it at an extreme, the most telling first."""

    @abstractmethod
    def simpler(self, value: Any) -> Iterator[Json]:
        """Steps toward the simplest value, the boldest first."""

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        return self.fresh(rng, depth)

    def learn(self, value: Any) -> None:  # noqa: B027
        """Take note of an example."""

    def every(self) -> list[Json] | None:
        """All values, if the domain is small."""
        return None


class Choice(Shape):
    """One of a few listed values."""

    def __init__(self, values: Sequence[Json]):
        self.values = list(values)
        self._spellings = list(map(canonical, values))

    def holds(self, value: Any) -> bool:
        return value in self.values and canonical(value) in self._spellings

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        value = rng.pick(self.values)
        if isinstance(value, str):
            rng.texts.append(value)
        return value

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        return iter(self.values)

    def simpler(self, value: Any) -> Iterator[Json]:
        return iter(self.values[: min(self._spellings.index(canonical(value)), 3)])

    def every(self) -> list[Json]:
        return self.values


NULL = Choice([None])
BOOLEAN = Choice([False, True])


class Either(Shape):
    """One of several shapes. Past a few levels only the first is drawn, so leaves must come first."""

    def __init__(self, options: Sequence[Shape]):
        self.options = list(options)

    def holds(self, value: Any) -> bool:
        return any(option.holds(value) for option in self.options)

    def fresh(self, rng: RandomSource, depth: int) -> Json:
        option = self.options[0] if depth > 3 else rng.pick(self.options)
        if option is NULL and depth <= 3:
            option = rng.pick(self.options)
        return option.fresh(rng, depth)

    def vary(self, value: Any, rng: RandomSource, depth: int) -> Json:
        if value is None or rng.random() < 0.15:
            return self.fresh(rng, depth)
        return self._option(value).vary(value, rng, depth)

    def edges(self, value: Any, rng: RandomSource) -> Iterator[Json]:
        own = self._option(value)
        yield from (option.fresh(rng, 2) for option in self.options if option is not own)
        yield from own.edges(value, rng)

    def simpler(self, value: Any) -> Iterator[Json]:
        yield from [None] if value is not None and NULL in self.options else []
        yield from self._option(value).simpler(value)

    def learn(self, value: Any) -> None:
        self._option(value).learn(value)

    def every(self) -> list[Json] | None:
        values: list[Json] = []
        for option in self.options:
            if (some := option.every()) is None:
                return None
            values += some
        return values

    def _option(self, value: Json) -> Shape:
        return next(option for option in self.options if option.holds(value))


def either(options: Sequence[Shape]) -> Shape:
    return options[0] if len(options) == 1 else Either(sorted(options, key=lambda option: option is not NULL))


def interleaved(sources: Iterable[Iterable[_Item]]) -> Iterator[_Item]:
    """The first of each source, then the second of each, and so on."""
    return (item for item in chain.from_iterable(zip_longest(*sources, fillvalue=_END)) if item is not _END)
