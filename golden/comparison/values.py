"""How far an actual value is from the expected one, and where."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from goldguard.core.terminal import clipped
from goldguard.core.values import Json, spelled
from goldguard.golden.comparison.matchers import ANY, BadMatcher, is_number, matcher_in, regex_finds
from goldguard.golden.comparison.pairing import unpaired
from goldguard.golden.model.records import Difference, Status
from goldguard.golden.steps.names import FromText, text_of

MAX_DIFFERENCES = 20
NOTHING = "nothing"

_ABSENT: Any = object()
# A place is (parent, key or index), so that a path is only spelled out for a difference.
_Place = tuple[Any, str | int] | str


@dataclass(frozen=True)
class Tolerance:
    """How far two numbers may be apart."""

    relative: float = 1e-9
    absolute: float = 1e-12

    @staticmethod
    def of(stated: Any) -> "Tolerance":
        """The tolerance that the key `tolerance:` states: absent, an absolute bound, or a mapping."""
        if stated is None:
            return DEFAULT_TOLERANCE
        return Tolerance(**stated) if isinstance(stated, dict) else Tolerance(0, stated)

    def accepts(self, expected: float, actual: float) -> bool:
        if expected == actual or (expected != expected and actual != actual):
            return True
        if isinstance(expected, int) and isinstance(actual, int):
            return False
        try:
            close = math.isclose(expected, actual, rel_tol=self.relative, abs_tol=self.absolute)
        except OverflowError:
            return False
        if close and isinstance(expected, int) and self is DEFAULT_TOLERANCE:
            # Past a billion, the relative bound alone would let a float stand for a neighbouring integer.
            return round(actual) == expected and abs(actual - round(actual)) < 0.001
        return close


DEFAULT_TOLERANCE = Tolerance()


@dataclass(frozen=True)
class Comparison:
    """How two values differ. `drift` runs from 0 to 1, and is 0 only if nothing does."""

    drift: float
    match: str
    differences: list[Difference] = field(default_factory=list)

    @staticmethod
    def over(by_item: list[list[Difference]], total: int, mismatch: str) -> "Comparison":
        """The comparison of `total` items, such as files. Its drift is the share of them that differ."""
        if found := [difference for differences in by_item for difference in differences]:
            return Comparison(sum(map(bool, by_item)) / total, mismatch, found)
        return Comparison(0.0, "exact")


@dataclass(frozen=True)
class Finding:
    """What one check of a run found."""

    status: Status
    drift: float
    match: str
    reason: str = ""
    differences: list[Difference] = field(default_factory=list)

    @staticmethod
    def of(comparison: Comparison, reason: str = "") -> "Finding":
        status: Status = "FAIL" if comparison.drift else "PASS"
        return Finding(status, comparison.drift, comparison.match, reason, comparison.differences)

    @staticmethod
    def of_bad_matcher(error: BadMatcher) -> "Finding":
        return Finding("ERROR", 1.0, "error", f"{error.problem} {error.remedy}")


def compare(
    expected: Json, actual: Json, tolerance: Tolerance = DEFAULT_TOLERANCE, *, root: str = "$"
) -> Comparison:
    walk = _Walk(tolerance, MAX_DIFFERENCES)
    drift = walk.drift(expected, actual, root, True)
    if not walk.differences:
        return Comparison(0.0, walk.leniency)
    return Comparison(max(drift, sys.float_info.min), _mismatch(expected, actual), walk.differences)


def _mismatch(expected: Json, actual: Json) -> str:
    if matcher_in(expected):
        return "matcher_mismatch"
    if type(expected) is not type(actual) and not (is_number(expected) and is_number(actual)):
        return "type_mismatch"
    if isinstance(expected, list):
        return "partial_list"
    return "partial_dict" if isinstance(expected, dict) else "value_mismatch"


class _Walk:
    def __init__(self, tolerance: Tolerance, room: int):
        self.tolerance = tolerance
        self.room = room
        self.differences: list[Difference] = []
        self.leniency = "exact"

    def drift(self, expected: Any, actual: Any, place: _Place, matchers: bool) -> float:
        kind = type(expected)
        if kind is dict and matchers and actual is not _ABSENT and (matcher := matcher_in(expected)):
            return self._matcher(*matcher, actual, place)
        if kind is type(actual):
            if kind is list:
                return self._list(expected, actual, place, matchers)
            if kind is dict:
                keys = expected | actual
                sides = ((key, expected.get(key, _ABSENT), actual.get(key, _ABSENT)) for key in keys)
                return self._mean(sides, len(keys), place, matchers)
            if expected == actual:
                return 0.0
        if kind is FromText and type(actual) in (str, int, float) and expected == text_of(actual):
            return 0.0
        if is_number(expected) and is_number(actual) and self.tolerance.accepts(expected, actual):
            if self.leniency == "exact" and expected == expected:
                self.leniency = "numeric_tolerance"
            return 0.0
        return self._differ(place, expected, actual)

    def _list(self, expected: list[Json], actual: list[Json], place: _Place, matchers: bool) -> float:
        size = max(len(expected), len(actual))
        padded = [side + [_ABSENT] * (size - len(side)) for side in (expected, actual)]
        return self._mean(zip(range(size), *padded, strict=True), size, place, matchers)

    def _mean(self, sides: Iterable[tuple[Any, ...]], size: int, place: _Place, matchers: bool) -> float:
        total = sum(self.drift(expected, actual, (place, step), matchers) for step, expected, actual in sides)
        return max(total / size, sys.float_info.min) if total else 0.0

    def _matcher(self, name: str, operand: Any, actual: Json, place: _Place) -> float:
        if name == "$literal":
            return self.drift(operand, actual, place, False)
        self.leniency = "matcher"
        if name == "$unordered" and isinstance(actual, list):
            return self._unordered(operand, actual, place)
        if name == "$any":
            holds = ANY[operand](actual)
        elif name == "$regex":
            holds = isinstance(actual, str) and regex_finds(operand, actual)
        else:
            holds = name == "$contains" and self._contains(actual, operand)
        return 0.0 if holds else self._differ(place, {name: operand}, actual)

    def _contains(self, actual: Json, part: Json) -> bool:
        if isinstance(actual, str):
            return isinstance(part, str) and part in actual
        if isinstance(actual, list):
            return any(self._fits(part, item) for item in actual)
        if isinstance(actual, dict) and isinstance(part, dict):
            return all(key in actual and self._fits(item, actual[key]) for key, item in part.items())
        return False

    def _unordered(self, expected: list[Json], actual: list[Json], place: _Place) -> float:
        missing, extra = unpaired(expected, actual, self._fits)
        for at in missing:
            self._differ(place, expected[at], _ABSENT)
        for at in extra:
            self._differ((place, at), _ABSENT, actual[at])
        return max(len(missing), len(extra)) / max(len(expected), len(actual), 1)

    def _fits(self, expected: Json, actual: Json) -> bool:
        return _Walk(self.tolerance, 0).drift(expected, actual, "", True) == 0

    def _differ(self, place: _Place, expected: Any, actual: Any) -> float:
        if len(self.differences) < self.room:
            self.differences.append(
                {"path": _path(place), "expected": _side(expected), "actual": _side(actual)}
            )
        return 1.0


def _side(value: Any) -> str:
    return NOTHING if value is _ABSENT else clipped(spelled(value), 200)


def _path(place: _Place) -> str:
    if isinstance(place, str):
        return place
    parent, step = place
    plain_key = isinstance(step, str) and step.isidentifier()
    return _path(parent) + (f".{step}" if plain_key else f"[{clipped(spelled(step), 80)}]")
