"""Smaller inputs to try in place of a failing one."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from goldguard.core.values import Json, rewritten, without_entries
from goldguard.golden.generation.domain import Domain
from goldguard.golden.generation.leaves import compact, leaves_of, numbers_in
from goldguard.golden.generation.numbers import Integer
from goldguard.golden.generation.shape import interleaved
from goldguard.golden.generation.texts import Text

_FEW = 8


def weight(value: Json) -> tuple[int, int, float, int, str]:
    """The size of an input. Every step lowers it, so shrinking ends."""
    spelling, numbers = compact(value), numbers_in(value)
    size = sum(len(leaf) + 1 if isinstance(leaf, str) else 1 for leaf in leaves_of(value, keys=True))
    size += spelling.count("[") + spelling.count("{")
    decimals = sum(len(str(number).partition(".")[2].rstrip("0")) for number in numbers)
    total = sum(min(abs(number), 1e300) for number in numbers)
    return size, decimals, total, spelling.count("-"), spelling.swapcase()


def smaller(value: Json, domain: Domain) -> Iterator[Json]:
    if not domain.shape.holds(value):
        return iter(())
    heaviest = weight(value)
    own = domain.shape.simpler(value)
    steps = interleaved([own, _equals_together(value), _parallel(value), _numbers_together(value)])
    return (step for step in steps if weight(step) < heaviest and domain.holds(step))


def _equals_together(value: Json) -> Iterator[Json]:
    """Simplify equal leaves at once: a tie, or a key that two maps share, only fails while they agree."""
    leaves = Counter((type(leaf), leaf) for leaf in leaves_of(value, keys=True))
    for (kind, leaf), times in leaves.most_common(_FEW):
        if times > 1 and kind in (int, float, str):
            for step in (Text() if kind is str else Integer()).simpler(leaf):
                yield _replaced(value, {(kind, leaf): kind(step)})
            yield from [_without_key(value, leaf)] if kind is str else []


def _numbers_together(value: Json) -> Iterator[Json]:
    """Keep the order of the numbers, or their distances, and lose their size."""
    numbers = sorted({number for number in numbers_in(value) if abs(number) < 1e300})
    if len(numbers) > 1:
        ranks = {number: rank for rank, number in enumerate(numbers)}
        nearest, largest = min(numbers, key=abs), max(numbers, key=abs)
        for change in (ranks.__getitem__, lambda number: number - nearest, lambda number: number // 2):
            yield _renumbered(value, {old: change(old) for old in numbers})
        # A sum that must be reached can be gathered in one place.
        for other in (number for number in numbers[:_FEW] if number not in (0, largest)):
            yield _renumbered(value, {other: 0, largest: largest + other})


def _renumbered(value: Json, moves: dict[float, float]) -> Json:
    return _replaced(value, {(kind, old): kind(new) for old, new in moves.items() for kind in (int, float)})


def _parallel(value: Json) -> Iterator[Json]:
    """Cut the same place from lists or texts that must be equally long, such as the lines of a grid."""
    parts = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []
    sizes = Counter(len(part) for part in parts if isinstance(part, list | str))
    for size in (size for size, times in sizes.items() if times > 1):
        halves = [(size // 2, size), (0, size // 2)]
        for start, end in halves + [(at, at + 1) for at in range(min(size, _FEW))]:
            cut: list[Any] = [
                part[:start] + part[end:] if isinstance(part, list | str) and len(part) == size else part  # type: ignore[operator]
                for part in parts
            ]
            yield dict(zip(value, cut, strict=True)) if isinstance(value, dict) else cut


def _replaced(value: Json, changes: dict[Any, Any]) -> Json:
    return rewritten(value, lambda leaf: changes.get((type(leaf), leaf), leaf), keys=True)


def _without_key(value: Json, unwanted: str) -> Any:
    return without_entries(value, lambda key, _: key == unwanted)
