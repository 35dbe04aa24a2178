"""Python code in the forms in which the paths that it spells are found and followed."""

import ast
import copy
from collections.abc import Collection, Iterable, Iterator, Sequence

from goldguard.guard.languages.python.definitions import pieces
from goldguard.guard.languages.python.syntax import Function, tree
from goldguard.guard.source.disk import Disk
from goldguard.guard.source.tokens import Token, approximate_tokens


def possible_paths(disk: Disk, path: str) -> list[str]:
    """The strings, without keys: `reply["data"]` names no folder."""
    module = tree(disk, path) or ast.Module([], [])
    keys: set[ast.AST | None] = set()
    for node in ast.walk(module):
        if isinstance(node, ast.Subscript):
            keys.add(node.slice)
        elif isinstance(node, ast.Dict):
            keys.update(node.keys)
        elif isinstance(node, ast.Compare):
            keys.update([node.left, *node.comparators])
    constants = [node for node in ast.walk(module) if isinstance(node, ast.Constant) and node not in keys]
    return [node.value for node in constants if isinstance(node.value, str)]


def c_like_tokens(disk: Disk, path: str, parts: Collection[str] | None) -> Iterator[Token]:
    """The tokens of the code, with braces round a function's body and `+` between an f-string's parts."""
    nodes: Sequence[ast.AST] = module.body if (module := tree(disk, path)) else []
    if module and parts is not None:
        nodes = [piece.node for piece in pieces(disk, path) if piece.label in parts]
    plain = (_Plain().visit(copy.deepcopy(node)) for node in nodes)
    return approximate_tokens("\n".join(_lines(plain)).replace("//", "/ /").replace("::", "."))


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
    """Rewrites f-strings, bytes, docstrings and type hints as plainer code."""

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
