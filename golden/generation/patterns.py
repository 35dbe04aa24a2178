"""Texts made from a regular expression. Look-arounds are passed over, so a text may fail to match."""

import re
import string
import warnings
from functools import cache
from importlib import import_module
from typing import Any

from goldguard.golden.generation.dice import Dice
from goldguard.golden.generation.hints import is_sendable

_CATEGORIES = {"DIGIT": string.digits, "WORD": "abzAZ019_", "SPACE": "  \t"}
_COMMON = "abcxyzABZ0189 _-.,@!"
_LONGEST = 2000


def matching_text(pattern: str, dice: Dice) -> str:
    text = _spelled(_parsed(pattern), dice)
    return text if is_sendable(text) else ""


@cache
def _parsed(pattern: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return import_module("re._parser").parse(pattern)
    except (re.error, RecursionError, OverflowError):
        return []


def _spelled(parts: Any, dice: Dice) -> str:
    return "".join(_part(str(kind), operand, dice) for kind, operand in parts)


def _part(kind: str, operand: Any, dice: Dice) -> str:
    if kind == "LITERAL":
        return chr(operand)
    if kind in ("ANY", "NOT_LITERAL"):
        return dice.pick(_COMMON)
    if kind == "IN":
        return _member(operand, dice)
    if kind == "BRANCH":
        return _spelled(dice.pick(operand[1]), dice)
    if kind in ("SUBPATTERN", "ATOMIC_GROUP"):
        return _spelled(operand[-1] if kind == "SUBPATTERN" else operand, dice)
    text = ""
    if kind.endswith("_REPEAT"):
        least, most, repeated = operand
        times = most if most <= 100 and dice.roll() < 0.2 else dice.between(least, min(most, least + 3))
        for _ in range(min(times, _LONGEST)):
            text += _spelled(repeated, dice) if len(text) < _LONGEST else ""
    return text


def _member(members: Any, dice: Dice) -> str:
    kind, operand = dice.pick(members)
    if str(members[0][0]) == "NEGATE":
        return dice.pick(_COMMON)
    if str(kind) == "RANGE":
        return chr(dice.pick((*operand, dice.between(*operand), dice.between(*operand))))
    if str(kind) == "CATEGORY":
        return dice.pick(_CATEGORIES.get(str(operand).removeprefix("CATEGORY_"), _COMMON))
    return chr(operand)
