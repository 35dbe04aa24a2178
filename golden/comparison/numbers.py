"""When two numbers agree."""

import math
from dataclasses import dataclass
from typing import Any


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
