"""Telling a list from a tuple. For `[3, 5]` the examples cannot say, so the golden is asked."""

from collections.abc import Callable, Sequence
from typing import Any

from goldguard.core.values import Json
from goldguard.golden.generation.checker import InputChecker, Trial
from goldguard.golden.generation.inferred import Path

_Change = Callable[[list[Any]], list[Any]]
_LONGEST_TUPLE = 8


def has_fixed_length(checker: InputChecker, examples: Sequence[Trial], path: Path, size: int) -> bool:
    """True if the golden refuses fewer items, and refuses or ignores more."""
    if size > _LONGEST_TUPLE:
        return False
    shorter: list[_Change] = [lambda _: []]
    shorter += [] if None in path else [lambda items: items[:-1], lambda items: items[1:]]
    longer: list[_Change] = [lambda items: items * 2, lambda items: [*items, items[0]]]
    longer += [lambda items: [*items, _far(items[-1], 1)], lambda items: [*items, _far(items[-1], -1)]]
    # Parallel lists may only change their length together.
    places = dict.fromkeys([path, (*path[:-1], None) if path else path])
    tries = [
        (example, change in longer, _resized(example.value, place, size, change))
        for example in examples[:3]
        for place in places
        for change in shorter + longer
    ]
    trials = checker.try_all(value for example, _, value in tries if value != example.value)
    for example, is_longer, value in tries:
        for trial in (trial for trial in trials if trial.value == value and _is_answered(trial)):
            if not is_longer or trial.answer["value"] != example.answer.get("value"):
                return False
    return True


def _is_answered(trial: Trial) -> bool:
    return "value" in trial.answer and not trial.answer.get("exit")


def _far(item: Any, way: int) -> Any:
    if type(item) in (int, float):
        return item + 99 * way
    return item * 3 if isinstance(item, str) and way > 0 else item


def _resized(value: Json, path: Path, size: int, change: _Change) -> Json:
    if not path:
        return change(value) if isinstance(value, list) and len(value) == size else value

    def inner(step: str | int, item: Json) -> Json:
        return _resized(item, path[1:], size, change) if path[0] in (None, step) else item

    if isinstance(value, dict):
        return {key: inner(key, item) for key, item in value.items()}
    return [inner(at, item) for at, item in enumerate(value)] if isinstance(value, list) else value
