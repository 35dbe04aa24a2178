"""Inputs on which a correct program could differ from the golden. They would only raise false alarms."""

import re
import zlib
from collections.abc import Collection
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.leaves import numbers_in, rewritten

_EXACT_IN_JAVASCRIPT = 2**53
# Some fifty times the rounding error of one operation.
_NUDGE = 1e-14
_LARGE = 10_000
_FRACTION_OR_LARGE = re.compile(r"\d(?:\.\d|e-|\d{4})")


def is_portable(value: Json) -> bool:
    """Whether any language can give this answer: JSON has no NaN, and most have no endless integers."""
    limits = {int: _EXACT_IN_JAVASCRIPT, float: float("inf")}
    return all(abs(number) < limits[type(number)] for number in numbers_in(value))


def nudged_inputs(value: Json, spelling: str, answer: Json, constants: Collection[float]) -> list[Json]:
    """Inputs within rounding error of this one. If the answer moves, the order of arithmetic decides it."""
    if type(answer) is not float and "." not in spelling and not isinstance(answer, list | dict):
        return []
    if not _FRACTION_OR_LARGE.search(spelling):
        return []
    numbers = [number for number in numbers_in(value) if number not in constants and abs(number) < 1e300]
    may_cancel = any(abs(number) >= _LARGE for number in numbers) and float in map(type, numbers_in(answer))
    if not may_cancel and not any(number * 8 % 1 for number in numbers):
        return []

    def nudged(leaf: Any, way: int) -> Any:
        movable = type(leaf) is float or (type(leaf) is int and may_cancel and _LARGE <= abs(leaf) < 1e300)
        if not movable or leaf in constants:
            return leaf
        # Equal numbers move together, so that ties stay ties.
        return leaf * (1 + way * _NUDGE * (zlib.crc32(repr(leaf).encode()) % 256 - 127.5) / 64)

    return [rewritten(value, lambda leaf: nudged(leaf, 1)), rewritten(value, lambda leaf: nudged(leaf, -1))]
