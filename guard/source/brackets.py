"""Source code as tokens nested by their brackets, alike for every language."""

import ast
import copy
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from goldguard.guard.harness.python_modules import pieces
from goldguard.guard.harness.python_syntax import Function, tree
from goldguard.guard.harness.script_imports import SUFFIXES
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.tokens import CLOSING, OPENING, Token, tokenize

_CONTINUED = frozenset({"=", ":=", "=>", "==", "===", "+", ",", ".", "&", "|", "?"})
_CONTINUING = frozenset({".", "+", "&", "|", "?"})


class Item(NamedTuple):
    """A token, or an opening bracket with what it encloses. A string's text starts with a double quote."""

    text: str
    inner: tuple["Item", ...] = ()


Code = tuple[Item, ...]


def nested_file(disk: Disk, path: str, parts: Collection[str] | None = None) -> Code:
    """With `parts`, a Python file gives only its top-level pieces of these labels."""
    if not path.endswith(".py"):
        return _nested(disk.text(path), is_script=path.endswith(SUFFIXES))
    if (module := tree(disk, path)) and parts is not None:
        return _nested_python(piece.node for piece in pieces(disk, path) if piece.label in parts)
    return _nested_python(module.body if module else [])


def _nested(source: str, is_script: bool = False) -> Code:
    """A `;` stands between statements, and in JavaScript a template's parts are joined by `+`."""
    levels: list[list[Item]] = [[]]
    last = Token(";", 0)
    for token in tokenize(source.replace("::", "."), is_go=not is_script):
        text, level = token.text, levels[-1]
        in_block = len(levels) == 1 or levels[-2][-1].text == "{"
        if in_block and token.line > last.line and last.text not in _CONTINUED and text not in _CONTINUING:
            level.append(Item(";"))
        if text in CLOSING and len(levels) > 1:
            inner = tuple(levels.pop())
            levels[-1][-1] = Item(levels[-1][-1].text, inner)
        elif is_script and "${" in text:
            level.append(_template(text[1:]))
        elif not (text == "=" and last.text in ("<", ">")) and text != "!":
            level.append(Item(text))
            levels += [[]] if text in OPENING else []
        last = token
    return tuple(levels[0])


def _template(text: str) -> Item:
    parts: list[Item] = []
    for at, part in enumerate(re.split(r"\$\{([^{}]*)\}", text)):
        parts += [Item("+"), Item("(", _nested(part)) if at % 2 else Item(f'"{part}')]
    return Item("(", (*parts[1:],)) if len(parts) > 2 else Item(f'"{text}')


def _nested_python(nodes: Iterable[ast.AST]) -> Code:
    """A function's body gets braces, and an f-string's parts are joined by `+`."""
    plain = (_Plain().visit(copy.deepcopy(node)) for node in nodes)
    return _nested("\n".join(_lines(plain)).replace("//", "/ /"))


def _lines(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.ClassDef | Function):
            yield from map(ast.unparse, node.decorator_list)
        if isinstance(node, Function):
            names = ", ".join(argument.arg for argument in node.args.args if argument.arg != "self")
            yield from (f"def {node.name}({names}) {{", *_lines(node.body), "}")
        elif isinstance(node, ast.ClassDef):
            yield from _lines(node.body)
        else:
            yield ast.unparse(node)


class _Plain(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        joined: ast.expr = ast.Constant("")
        for part in node.values:
            value = part.value if isinstance(part, ast.FormattedValue) else part
            joined = ast.BinOp(joined, ast.Add(), self.visit(value))
        return joined

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(node.value.decode("latin-1")) if isinstance(node.value, bytes) else node

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        return ast.Pass() if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], self.visit(node.value or ast.Name("_")), lineno=0)


def split(code: Code, separators: Collection[str]) -> list[Code]:
    """The parts between the separators, without empty ones."""
    cuts = [-1, *(at for at, item in enumerate(code) if item.text in separators), len(code)]
    return [code[start + 1 : end] for start, end in pairwise(cuts) if end > start + 1]


def flat(code: Code) -> Code:
    return tuple(inner for item in code for inner in (item, *flat(item.inner)))


def place_of(code: Code, texts: Collection[str]) -> int | None:
    return next((at for at, item in enumerate(code) if item.text in texts), None)


def names_in(code: Code) -> list[str]:
    """The names that a list of parameters, or the left side of an assignment, gives."""
    names = []
    for part in split(code, ","):
        words = [item.text for item in part[: place_of(part, (":", "="))] if item.text.isidentifier()]
        inner = [name for item in part[-1:] for name in names_in(item.inner)]
        names += words[-1:] if words and words[-1] not in ("const", "let", "var", "for") else inner
    return names
