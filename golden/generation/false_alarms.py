"""Where a correct program could differ from the golden, so that a generated input would raise a false alarm.

Some inputs are discarded. For the rest, what the target's own vectors leave open stays open: an order, an id.
"""

import re
import zlib
from collections.abc import Collection, Sequence
from typing import Any

from goldguard.core.values import Json, rewritten
from goldguard.golden.comparison.matchers import escaped, has_matcher, matcher_in
from goldguard.golden.comparison.printed import bare_text
from goldguard.golden.generation.leaves import numbers_in
from goldguard.golden.model.records import Outcome, Vector, has_value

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


class InheritedMatchers:
    """The matchers and the tolerance of a target's examples. `answers` are the golden's to those."""

    def __init__(self, examples: Sequence[Vector], answers: Sequence[Outcome]):
        self.outputs = [example["output"] for example in examples if "output" in example]
        self.is_loose = any(map(has_matcher, self.outputs))
        tolerances = [example.get("tolerance") for example in examples if "output" in example]
        is_shared = tolerances and all(each == tolerances[0] for each in tolerances)
        self.tolerance = tolerances[0] if is_shared else None
        self.prints_text = bool(answers) and all(
            answer.get("printed") and answer["value"] == bare_text(answer["stdout"]) for answer in answers
        )
        # A program that prints bare text may print 12 or true, and mean the text.
        self.prints_text |= (
            bool(self.outputs and answers)
            and all(isinstance(output, str) for output in self.outputs)
            and all(answer.get("printed") and not answer["stdout"].startswith('"') for answer in answers)
        )

    def output(self, answer: Outcome) -> Json:
        """The expected value for a generated vector. Most get None, and are simply held to the golden."""
        if not has_value(answer):
            return None
        if self.prints_text and answer["value"] != bare_text(answer["stdout"]):
            return bare_text(answer["stdout"])
        if self.is_loose and not has_matcher(answer["value"]):
            return _loosened(answer["value"], self.outputs, is_whole=True)
        return None


def _loosened(value: Json, outputs: list[Any], is_whole: bool = False) -> Json:
    matchers = [matcher_in(output) or ("", None) for output in outputs]
    if matchers and not is_whole and all(matcher == matchers[0] for matcher in matchers):
        name, kind = matchers[0]
        if name == "$any" and type(value) in ((int, float) if kind == "number" else (str,)):
            return {"$any": kind}
    unordered = [operand for name, operand in matchers if name == "$unordered"]
    if isinstance(value, list):
        inner = [item for output in [*outputs, *unordered] if isinstance(output, list) for item in output]
        items = [_loosened(item, inner) for item in value]
        return {"$unordered": items} if unordered else items
    if isinstance(value, dict):
        mappings = [output for output in outputs if isinstance(output, dict)]
        return {
            key: _loosened(item, [each[key] for each in mappings if key in each])
            for key, item in value.items()
        }
    return escaped(value)
