"""A fixture's JSON file, with the line of each value for messages."""

import json
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from goldguard.core.errors import InputError, suggestion
from goldguard.core.files import read_text
from goldguard.core.values import is_too_deep, spelled
from goldguard.core.yamlfile import too_deep
from goldguard.core.yamlscalar import fold
from goldguard.golden.comparison.matchers import BadMatcher, check_matchers

_GAP = re.compile(r"[\s,:]*")
_SYNTAX_REMEDY = "JSON has double quotes, no comments and no comma before a closing bracket."


@dataclass(frozen=True)
class FixtureJson:
    """A parsed file, which can point an error at one of its values."""

    path: Path
    text: str
    value: Any

    def error(self, problem: str, remedy: str, *steps: str | int) -> InputError:
        at = _past_gap(self.text, 0)
        for step in steps:
            if (child := _child(self.text, at, step)) is None:
                break
            at = child
        return InputError(problem, remedy, self.path, self.text.count("\n", 0, at) + 1)

    def check_matchers(self) -> None:
        try:
            check_matchers(self.value)
        except BadMatcher as error:
            raise self.error(error.problem, error.remedy, *error.steps) from None

    def keyed(self, entry: Any, what: str, known: Collection[str], *steps: str | int) -> dict[str, Any]:
        """An object whose keys are among ours, in any letter case. `description` is for people."""
        if not isinstance(entry, dict):
            raise self.error(f"Each {what} must be an object.", f"Its keys: {', '.join(known)}.", *steps)
        for key in entry:
            if fold(key) not in (*known, "description"):
                raise self.error(f"A {what} has no key '{key}'.", suggestion(key, known), *steps, key)
        if len({fold(key) for key in entry}) < len(entry):
            raise self.error(f"This {what} has a key twice.", "Keep one of them.", *steps)
        return {fold(key): item for key, item in entry.items() if fold(key) != "description"}


def read_json(path: Path) -> FixtureJson:
    text = read_text(path)

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(mapping := dict(pairs)) == len(pairs):
            return mapping
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        line = _repeat_line(text, key)
        raise InputError(f"The key '{key}' appears twice.", "Keep one of them.", path, line)

    try:
        value = json.loads(text, object_pairs_hook=unique)
    except RecursionError:
        raise too_deep(1, path) from None
    except ValueError as error:
        problem = f"is not valid JSON: {getattr(error, 'msg', error)}."
        raise InputError(problem, _SYNTAX_REMEDY, path, getattr(error, "lineno", 1)) from None
    if is_too_deep(value):
        raise too_deep(1, path)
    return FixtureJson(path, text, value)


def parsed_or(text: str, otherwise: Any) -> Any:
    """The value in a text that a program wrote, if it is JSON that we can walk."""
    try:
        value = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return otherwise
    return otherwise if is_too_deep(value) else value


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _child(text: str, at: int, step: str | int) -> int | None:
    """Where the value under `step` starts, in the list or object that starts at `at`."""
    if (bracket := text[at]) not in "[{":
        return None
    decode, index = json.JSONDecoder().raw_decode, 0
    at = _past_gap(text, at + 1)
    while text[at] not in "]}":
        key: str | int = index
        if bracket == "{":
            key, at = decode(text, at)
            at = _past_gap(text, at)
        if fold(str(key)) == fold(str(step)):
            return at
        at, index = _past_gap(text, decode(text, at)[1]), index + 1
    return None


def _repeat_line(text: str, key: str) -> int:
    open_objects: list[bool] = []  # Whether each has had the key.
    for token in re.finditer(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]', text):
        if token[0] == "{":
            open_objects.append(False)
        elif token[0] == "}":
            open_objects.pop()
        elif token[2] and token[1] in (spelled(key), json.dumps(key)):
            if open_objects[-1]:
                return text.count("\n", 0, token.start()) + 1
            open_objects[-1] = True
    return 1
