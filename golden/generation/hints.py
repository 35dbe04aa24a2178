"""What a golden's source says about its inputs: its constants, patterns and field names."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from goldguard.core.project import Feature
from goldguard.core.values import Json
from goldguard.golden.model.goldens import golden_path
from goldguard.golden.model.targets import Target

INT32 = 2**31
_UNSENDABLE = re.compile("[\x00\r\ud800-\udfff]")
_SEARCHES = frozenset({"compile", "match", "fullmatch", "search", "findall", "finditer", "sub", "split"})


@dataclass
class Hints:
    """The constants and names in a golden's source."""

    numbers: list[float] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    patterns: list[str] = field(default_factory=list)
    # Texts and parameter names. A mapping with such keys is a struct.
    names: set[str] = field(default_factory=set)
    # By variable: the keys read from it, and the default of each that may be absent.
    keys_read: dict[str, set[str]] = field(default_factory=dict)
    defaults: dict[str, dict[str, Json]] = field(default_factory=dict)


def is_sendable(text: str) -> bool:
    """False for NUL, CR and lone surrogates, which arguments, pipes and text streams mangle."""
    return not _UNSENDABLE.search(text)


def golden_hints(feature: Feature, target: Target) -> Hints:
    if target.golden_cmd:
        return Hints()
    statements = []
    for path in [golden_path(feature, target.name), *sorted(feature.goldens.glob("_*.py"))]:
        with suppress(OSError, SyntaxError, ValueError, RecursionError):
            statements += ast.parse(path.read_bytes()).body
    hints = Hints()
    for node in _relevant_nodes(ast.Module(statements, [])):
        number = _folded(node)
        if number is not None and abs(number) <= INT32:
            hints.numbers.append(number)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            hints.names.add(node.value)
            hints.texts += [node.value] if len(node.value) <= 100 and is_sendable(node.value) else []
        elif isinstance(node, ast.arg):
            hints.names.add(node.arg)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            hints.names.add(node.target.id)
        else:
            _note_use(node, hints)
    hints.numbers = list(dict.fromkeys(hints.numbers))
    hints.texts = [text for text in dict.fromkeys(hints.texts) if text not in hints.patterns]
    return hints


def _note_use(node: ast.AST, hints: Hints) -> None:
    match node:
        case ast.Subscript(value=ast.Name(id=owner), slice=ast.Constant(value=str(key))):
            hints.keys_read.setdefault(owner, set()).add(key)
        case ast.Call(
            func=ast.Attribute(value=ast.Name(id=owner), attr=method),
            args=[ast.Constant(value=str(text)), *rest],
        ):
            if owner == "re" and method in _SEARCHES:
                hints.patterns.append(text)
            elif method == "get":
                hints.keys_read.setdefault(owner, set()).add(text)
                default = rest[0].value if rest and isinstance(rest[0], ast.Constant) else None
                is_plain = isinstance(default, bool | int | float | str)
                hints.defaults.setdefault(owner, {})[text] = default if is_plain else None  # type: ignore[assignment]


def _relevant_nodes(tree: ast.AST) -> Iterator[ast.AST]:
    """All nodes but docstrings, error messages and the text of f-strings, which say nothing of inputs."""
    pending = [tree]
    while pending:
        node = pending.pop()
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if isinstance(node, ast.JoinedStr):
            pending += [part.value for part in reversed(node.values) if isinstance(part, ast.FormattedValue)]
        elif not (is_docstring or isinstance(node, ast.Raise)):
            yield node
            pending += reversed(list(ast.iter_child_nodes(node)))


def _folded(node: ast.AST, depth: int = 4) -> float | None:
    """The value of a number, also of one written as 24 * 60 or 2**16."""
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=operand) if depth:
            inner = _folded(operand, depth - 1)
            return None if inner is None else -inner
        case ast.BinOp(left=left, op=operator, right=right) if depth:
            one, other = _folded(left, depth - 1), _folded(right, depth - 1)
            if one is not None and other is not None and max(abs(one), abs(other)) <= INT32:
                return _calculated(one, operator, other)
    return None


def _calculated(one: float, operator: ast.operator, other: float) -> float | None:
    if isinstance(operator, ast.Pow | ast.LShift) and isinstance(one, int) and other in range(32):
        return int(one ** int(other)) if isinstance(operator, ast.Pow) else one << int(other)
    return {ast.Mult: one * other, ast.Add: one + other, ast.Sub: one - other}.get(type(operator))
