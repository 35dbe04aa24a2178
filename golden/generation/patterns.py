"""Texts made from a regular expression. Look-arounds are passed over, so a text may fail to match."""

import re
import string
import warnings
from functools import cache
from importlib import import_module
from typing import Any

from goldguard.golden.generation.hints import is_sendable
from goldguard.golden.generation.randomness import RandomSource

_CATEGORIES = {"DIGIT": string.digits, "WORD": "abzAZ019_", "SPACE": "  \t"}
_COMMON = "abcxyzABZ0189 _-.,@!"
_LONGEST = 2000


def matching_text(pattern: str, rng: RandomSource) -> str:
    text = _spelled(_parsed(pattern), rng)
    return text if is_sendable(text) else ""


@cache
def _parsed(pattern: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return import_module("re._parser").parse(pattern)
    except (re.error, RecursionError, OverflowError):
        return []


def _spelled(parts: Any, rng: RandomSource) -> str:
    return "".join(_part(str(kind), operand, rng) for kind, operand in parts)


def _part(kind: str, operand: Any, rng: RandomSource) -> str:
    if kind == "LITERAL":
        return chr(operand)
    if kind in ("ANY", "NOT_LITERAL"):
        return rng.pick(_COMMON)
    if kind == "IN":
        return _member(operand, rng)
    if kind == "BRANCH":
        return _spelled(rng.pick(operand[1]), rng)
    if kind in ("SUBPATTERN", "ATOMIC_GROUP"):
        return _spelled(operand[-1] if kind == "SUBPATTERN" else operand, rng)
    text = ""
    if kind.endswith("_REPEAT"):
        least, most, repeated = operand
        times = most if most <= 100 and rng.random() < 0.2 else rng.between(least, min(most, least + 3))
        for _ in range(min(times, _LONGEST)):
            text += _spelled(repeated, rng) if len(text) < _LONGEST else ""
    return text


def _member(members: Any, rng: RandomSource) -> str:
    kind, operand = rng.pick(members)
    if str(members[0][0]) == "NEGATE":
        return rng.pick(_COMMON)
    if str(kind) == "RANGE":
        return chr(rng.pick((*operand, rng.between(*operand), rng.between(*operand))))
    if str(kind) == "CATEGORY":
        return rng.pick(_CATEGORIES.get(str(operand).removeprefix("CATEGORY_"), _COMMON))
    return chr(operand)
