"""The value that a program printed: JSON, else a Python literal, else text."""

import ast
import json
import math
from typing import Any

from goldguard.core.values import MAX_DEPTH, Json, is_too_deep

# Python's parser takes about a hundred times a literal's size in memory.
_MAX_PYTHON_LITERAL = 2**20
_PYTHON_WORDS: dict[str, Json] = {"True": True, "False": False, "None": None}
_PYTHON_FLOATS = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


class TooDeep(Exception):
    """The error for a printed value that is nested past the limit."""


def bare_text(stream: str) -> str:
    """What was printed, without the line end that printing adds."""
    return stream.replace("\r\n", "\n").removesuffix("\n")


def printed_value(stdout: str) -> Json:
    text = stdout.removeprefix("\ufeff").strip()
    try:
        value = _parsed(text)
    except RecursionError:
        raise TooDeep from None
    except (ValueError, SyntaxError, MemoryError):
        return bare_text(stdout)
    if text.count("[") + text.count("{") + text.count("(") > MAX_DEPTH and is_too_deep(value):
        raise TooDeep
    return value


def json_value(text: str) -> Json:
    """Raises ValueError for what is not JSON, or has a key twice."""
    value: Json = _DECODER.decode(text.removeprefix("\ufeff"))
    return value


def _parsed(text: str) -> Json:
    try:
        return json_value(text)
    except ValueError:
        if text in _PYTHON_WORDS or text in _PYTHON_FLOATS:
            return (_PYTHON_WORDS | _PYTHON_FLOATS)[text]
        # Only what `print` gives: 0x10, 1_000 and "1, 2" are text that Python would also read.
        if text[:1] + text[-1:] not in ("[]", "()", "{}", "''") or len(text) > _MAX_PYTHON_LITERAL:
            raise
        return _python_value(ast.parse(text, mode="eval").body)


def _python_value(node: ast.expr | None) -> Json:
    match node:
        case ast.Constant(value=None | bool() | int() | float() | str() as value):
            return value
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [_python_value(item) for item in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(map(_python_value, keys), map(_python_value, values), strict=True)
            return _mapping([(key if isinstance(key, str) else json.dumps(key), item) for key, item in pairs])
        case ast.Name(id=name) if name in _PYTHON_FLOATS:
            return _PYTHON_FLOATS[name]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            number = _python_value(operand)
            if isinstance(number, int | float) and not isinstance(number, bool):
                return -number
    raise ValueError("not a JSON value")


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Json]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError("a key appears twice, so readers would disagree on its value")
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping)
