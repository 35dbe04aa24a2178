"""Finding the values of a step's new names in a reply. This only proposes them: `compare` judges."""

from collections.abc import Iterator
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.comparison.matchers import BadMatcher, escaped, matcher_in
from goldguard.golden.comparison.values import Tolerance, compare
from goldguard.golden.steps.names import (
    FromText,
    filled,
    in_any_order,
    in_turn,
    names_in,
    names_matching,
    whole_name,
)

Values = dict[str, Json]

_MOST_TRIES = 200_000


def bound(expected: Json, actual: Json, values: Values, tolerance: Tolerance) -> Values | None:
    """The values with which the expected value fits. None if there are none."""
    return next(_Binding(tolerance).match(expected, actual, values), None)


def nearest(expected: Json, actual: Json, values: Values) -> Values:
    """The values that names would have if the rest fitted, so that a report shows only the rest."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        wanted: Any = expected.get("$contains", expected)
        pairs = [(wanted[key], actual[key]) for key in actual if isinstance(wanted, dict) and key in wanted]
    elif isinstance(expected, list) and isinstance(actual, list):
        pairs = list(zip(expected, actual, strict=False))
    else:
        return bound(expected, actual, values, Tolerance()) or values
    for one, other in pairs:
        values = nearest(one, other, values)
    return values


class _Binding:
    def __init__(self, tolerance: Tolerance):
        self._tolerance, self._tries = tolerance, 0

    def match(self, expected: Any, actual: Any, values: Values) -> Iterator[Values]:
        self._tries += 1
        if self._tries > _MOST_TRIES:
            problem = "The new names of this step can be matched to the reply in too many ways."
            raise BadMatcher(problem, "Give them their values in earlier steps.")
        if all(name in values for name in names_in(expected)):
            fits = compare(filled(expected, values, escaped), actual, self._tolerance).drift == 0
            return iter([values] if fits else ())
        if name := whole_name(expected):
            return iter([] if actual is None else [{**values, name: actual}])
        if isinstance(expected, str):
            return _in_text(expected, actual, values, anywhere=False)
        if matcher := matcher_in(expected):
            return self._under(*matcher, actual, values)
        if isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
            return in_turn(list(zip(expected, actual, strict=True)), values, self.match)
        if isinstance(expected, dict) and isinstance(actual, dict) and expected.keys() == actual.keys():
            return self._under("$contains", expected, actual, values)
        return iter(())

    def _under(self, matcher: str, operand: Any, actual: Any, values: Values) -> Iterator[Values]:
        if matcher == "$unordered":
            return in_any_order(operand, actual, values, self.match) if isinstance(actual, list) else iter(())
        if isinstance(actual, list):
            return (found for item in actual for found in self.match(operand, item, values))
        if isinstance(operand, str):
            return _in_text(operand, actual, values, anywhere=True)
        if isinstance(actual, dict) and isinstance(operand, dict) and operand.keys() <= actual.keys():
            # A name that is a whole value somewhere takes its type from there.
            keys = sorted(operand, key=lambda key: not whole_name(operand[key]))
            return in_turn([(operand[key], actual[key]) for key in keys], values, self.match)
        return iter(())


def _in_text(pattern: str, actual: Any, values: Values, anywhere: bool) -> Iterator[Values]:
    if isinstance(actual, str) and (new := names_matching(pattern, actual, values, anywhere)) is not None:
        yield values | {name: FromText(text) for name, text in new.items()}
