"""Matchers: `{$name: operand}` in place of an expected value."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from goldguard.core.errors import closest
from goldguard.core.values import Json
from goldguard.golden.steps.names import MATCHERS

_REGEX_SECONDS = 2

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_DATE_AND_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt ][0-9]{2}:[0-9]{2}")


class BadMatcher(Exception):
    """A matcher that cannot be used. `steps` lead to it in the expected value."""

    def __init__(self, problem: str, remedy: str, steps: tuple[str | int, ...] = ()):
        super().__init__(problem)
        self.problem, self.remedy, self.steps = problem, remedy, steps


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_datetime(value: Json) -> bool:
    if not (isinstance(value, str) and _DATE_AND_TIME.match(value)):
        return False
    try:
        datetime.fromisoformat(value.upper())
    except ValueError:
        return False
    return True


ANY: dict[str, Callable[[Json], bool]] = {
    "uuid": lambda value: isinstance(value, str) and _UUID.fullmatch(value) is not None,
    "datetime": _is_datetime,
    "string": lambda value: isinstance(value, str),
    "number": lambda value: is_number(value) and value == value,
}


def matcher_in(expected: Json) -> tuple[str, Any] | None:
    if isinstance(expected, dict) and len(expected) == 1:
        name, operand = next(iter(expected.items()))
        if name in MATCHERS:
            return name, operand
    return None


def searches_text(expected: Json) -> bool:
    name, operand = matcher_in(expected) or ("", None)
    return name in ("$contains", "$regex") and isinstance(operand, str)


def has_matcher(expected: Json) -> bool:
    if isinstance(expected, dict):
        return matcher_in(expected) is not None or any(map(has_matcher, expected.values()))
    return isinstance(expected, list) and any(map(has_matcher, expected))


def escaped(value: Json) -> Json:
    """An expected value that means itself, even if it looks like a matcher."""
    return {"$literal": value} if has_matcher(value) else value


def regex_finds(pattern: str, text: str) -> bool:
    """Whether the pattern is found. Raises BadMatcher if the search does not end, which `re` cannot tell."""
    import regex

    try:
        return regex.search(pattern, text, timeout=_REGEX_SECONDS) is not None
    except TimeoutError:
        problem = f"The $regex {pattern!r} took over {_REGEX_SECONDS} s on the program's answer."
        raise BadMatcher(problem, "Remove repeats inside repeats from it.") from None


def check_matchers(expected: Json, steps: tuple[str | int, ...] = ()) -> None:
    """Refuse a matcher that is misspelt, malformed or true of everything."""
    if isinstance(expected, list):
        for index, item in enumerate(expected):
            check_matchers(item, (*steps, index))
    elif matcher := matcher_in(expected):
        name, operand = matcher
        if remedy := _operand_fault(name, operand):
            raise BadMatcher(f"{name} cannot take {operand!r}.", remedy, steps)
        if name != "$literal":
            check_matchers(operand, (*steps, name))
    elif isinstance(expected, dict):
        for key, item in expected.items():
            if key in MATCHERS:
                raise BadMatcher(f"{key} must be the only key of its mapping.", _AS_DATA, (*steps, key))
            if key.startswith("$") and key != "$ref" and (meant := closest(key, MATCHERS)):
                remedy = f"Did you mean '{meant}'? {_AS_DATA}"
                raise BadMatcher(f"Unknown matcher '{key}'.", remedy, (*steps, key))
            check_matchers(item, (*steps, key))


_AS_DATA = "If the key is data, wrap the value in {$literal: ...}."


def _operand_fault(name: str, operand: Any) -> str | None:
    if name == "$any" and not (isinstance(operand, str) and operand in ANY):
        return f"Use one of {', '.join(ANY)}."
    if name == "$unordered" and not isinstance(operand, list):
        return "Give it a list."
    if name in ("$contains", "$regex") and operand in ("", {}):
        return "That is true of everything; say what must be there."
    if name == "$regex":
        import regex

        try:
            regex.compile(operand)
        except (regex.error, TypeError, RecursionError) as error:
            return f"Give it a regular expression in single quotes ({error})."
    return None
