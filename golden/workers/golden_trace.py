"""The functions that an instrumented golden calls. Each returns its operand untouched."""

from __future__ import annotations

from datetime import date, datetime, timedelta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

WAYS = 32
_TRACED_STEPS = 3000
_NUMBERS = (int, float)


class TooSlow(BaseException):
    """The error for a golden that has used up its steps or its time."""


class Trace:
    """What the golden did on one input."""

    def __init__(self) -> None:
        self.lefts: dict[int, Any] = {}
        self.start(float("inf"))

    def hooks(self) -> dict[str, Any]:
        names = ("step", "truth", "left", "right", "divisor", "among", "key")
        return {f"_goldguard_{name}": getattr(self, name) for name in names}

    def start(self, most_steps: float) -> None:
        self.steps, self.most_steps = 0, most_steps
        self.marks: set[int] = set()
        self.visits: dict[int, int] = {}
        # By comparison: the difference of its sides when they came closest without being equal.
        self.gaps: dict[int, float] = {}

    def step(self, site: int) -> bool:
        self.steps += 1
        if self.steps < _TRACED_STEPS:
            visits = self.visits[site] = self.visits.get(site, 0) + 1
            if visits < 5:
                self.marks.add(site * WAYS + visits - 1)
        elif self.steps > self.most_steps:
            raise TooSlow
        return True

    def truth(self, site: int, value: Any) -> Any:
        self.marks.add(site * WAYS + bool(value))
        return value

    def left(self, site: int, value: Any) -> Any:
        self.lefts[site] = value
        return value

    def right(self, site: int, value: Any) -> Any:
        # In a chain, this side is also the left one of the next comparison.
        self.lefts[site + 1] = value
        if self.steps < _TRACED_STEPS:
            self._compared(site, self.lefts[site], value)
        return value

    def divisor(self, site: int, value: Any) -> Any:
        left = self.lefts[site]
        if self.steps < _TRACED_STEPS and type(left) is type(value) is int and value:
            rest = left % value
            way = 0 if rest == 0 else 1 if 2 * rest == value else 2 if rest == 1 else 3 + (rest == value - 1)
            self.marks.add(site * WAYS + (way if left >= 0 else 5 + bool(rest)))
        return value

    def among(self, site: int, members: Any) -> Any:
        kind, left = type(members), self.lefts[site]
        if self.steps < _TRACED_STEPS and kind in (str, list, tuple, dict, set) and len(members) <= WAYS:
            if kind in (dict, set):
                self.key(site, left if type(left) in (str, int) and left in members else None)
            elif (type(left) is str or (kind is not str and type(left) in (int, list))) and left in members:
                self.marks.add(site * WAYS + members.index(left))
        return members

    def key(self, site: int, value: Any) -> Any:
        """Mark each entry of a table as a case of its own."""
        if type(value) in (str, int):
            self.marks.add(site * WAYS + (sum(map(ord, value[:20])) if type(value) is str else value) % WAYS)
        return value

    def _compared(self, site: int, left: Any, right: Any) -> None:
        kind = type(left)
        if kind in _NUMBERS and type(right) in _NUMBERS and abs(left) < 1e18 > abs(right):
            gap = round(left - right, 6)
            if gap and abs(gap) < abs(self.gaps.get(site, 1e19)):
                self.gaps[site] = gap
        elif kind is not type(right):
            return
        elif kind in (str, date, datetime, timedelta):
            gap = 2 * ((left > right) - (left < right)) if kind is not datetime else _apart(left, right)
        elif kind in (list, tuple, dict, set):
            gap = 0 if left == right else 2
        else:
            return
        self.marks.add(site * WAYS + (0 if gap == 0 else 1 + (gap < 0) + 2 * (abs(gap) > 1)))


def _apart(left: datetime, right: datetime) -> float:
    return (left.replace(tzinfo=None) - right.replace(tzinfo=None)) / timedelta(minutes=1)
