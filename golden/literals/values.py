"""Reading one literal, spelt as in JSON or Python, only if it has one meaning."""

import ast
import json
import math
import re
import warnings
from dataclasses import dataclass

from goldguard.core.values import MAX_DEPTH, Json

# Python's parser needs a few hundred times the memory of its input.
MAX_PYTHON_LITERAL = 100_000

_NAMES: dict[str, Json] = {"true": True, "false": False, "null": None, "none": None, "nil": None}
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')(?!\s*["'])"""
_NUMBER = r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:e[-+]?\d++)?(?![\w.])"
# Less than Python takes: no `000`, `1_0`, `0x1F`, `b""`, comments or sums.
_PYTHON_TOKENS = re.compile(rf"(?:[\s\[\]{{}}(),:]|{_STRING}|{_NUMBER}|{'|'.join(_NAMES)})++", re.I | re.A)
_GROUPED_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.000")
_PLACEHOLDER = re.compile(
    r"\.\.\.$|…$|^\.\.\.|^<[a-z_ -]+[_ -][a-z]+>$|^<(?:name|value|id|uuid|timestamp|string|text)>$"
)


@dataclass(frozen=True, slots=True)
class Value:
    """A value that was read, so that `null` differs from no value."""

    json: Json


def read_literal(text: str) -> Value | None:
    text = re.sub("^−", "-", text.strip())
    if not text or _GROUPED_THOUSANDS.fullmatch(text):
        return None
    try:
        try:
            value = json.loads(text, object_pairs_hook=_mapping)
        except json.JSONDecodeError:
            value = _python_literal(text)
        _check(value, 0)
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None
    return Value(value)


def _python_literal(text: str) -> Json:
    if len(text) > MAX_PYTHON_LITERAL or not _PYTHON_TOKENS.fullmatch(text):
        raise ValueError
    with warnings.catch_warnings(action="error"):
        node = ast.parse(text, mode="eval").body
    if isinstance(node, ast.Tuple) and node.elts and node.elts[0].col_offset == 0:
        raise ValueError
    return _from_node(node)


def _from_node(node: ast.expr | None) -> Json:
    if isinstance(node, ast.List | ast.Tuple):
        return [_from_node(element) for element in node.elts]
    if isinstance(node, ast.Dict):
        return _mapping([(_from_node(k), _from_node(v)) for k, v in zip(node.keys, node.values, strict=True)])
    if isinstance(node, ast.Name) and node.id.lower() in _NAMES:
        return _NAMES[node.id.lower()]
    if isinstance(node, ast.Constant | ast.UnaryOp):
        value: Json = ast.literal_eval(node)
        return value
    raise ValueError


def _mapping(pairs: list[tuple[Json, Json]]) -> Json:
    mapping = {str(key): value for key, value in pairs if type(key) in (str, int)}
    if len(mapping) != len(pairs):
        raise ValueError
    return mapping


def _check(value: Json, depth: int) -> None:
    if depth > MAX_DEPTH or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError
    if isinstance(value, str) and _PLACEHOLDER.search(value):
        raise ValueError
    if isinstance(value, list | dict):
        for child in value.values() if isinstance(value, dict) else value:
            _check(child, depth + 1)
