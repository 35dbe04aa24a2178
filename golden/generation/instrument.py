"""A golden's source with calls added that tell which way it went and how many steps it took.

Tracing would do without a rewrite, but its events differ between Python versions, and so would the inputs.
`workers/golden_trace.py` has the functions that are called.
"""

import ast
from pathlib import Path
from typing import Any, NamedTuple

# A mark is a site's number times this, plus what happened there.
WAYS = 32
_ORDERED = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_SECOND_ARGUMENTS = {"min": "right", "max": "right", "divmod": "divisor"}


class Instrumented(NamedTuple):
    """The rewritten source, and the line of each mark that stands for a branch."""

    source: str
    branches: dict[int, int]


def instrumented(path: Path, detailed: bool) -> Instrumented:
    """The golden with calls that count steps and, if `detailed`, mark branches."""
    rewriter = _Tracer() if detailed else _Counter()
    try:
        tree = ast.fix_missing_locations(rewriter.visit(ast.parse(path.read_bytes())))
        return Instrumented(ast.unparse(tree), rewriter.branches)
    except (OSError, SyntaxError, ValueError, RecursionError):
        # The project's Python may be newer than ours. It then runs the file as it is.
        return Instrumented("", {})


def _call(name: str, site: int, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(f"_goldguard_{name}", ast.Load()), [ast.Constant(site), *arguments], [])


class _Counter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites = 0
        self.branches: dict[int, int] = {}
        self.functions: list[str] = []

    def site(self, node: Any = None, ways: tuple[int, ...] = ()) -> int:
        self.sites += 1
        if self.functions and self.functions[0] != "valid":
            self.branches |= {self.sites * WAYS + way: node.lineno for way in ways}
        return self.sites

    def visit_FunctionDef(self, node: Any) -> Any:
        if node.name == "generate" and not self.functions:
            return node
        self.functions.append(node.name)
        self.visit_block(node)
        self.functions.pop()
        return node

    def visit_block(self, node: Any) -> Any:
        site = self.site(node.body[0], (0,))
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(_call("step", site)))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        self.generic_visit(node)
        node.ifs.insert(0, _call("step", self.site()))
        return node

    visit_AsyncFunctionDef = visit_FunctionDef
    visit_For = visit_While = visit_ExceptHandler = visit_match_case = visit_block


class _Tracer(_Counter):
    def visit_If(self, node: Any) -> Any:
        site = self.site(node, (0, 1))
        self.generic_visit(node)
        node.test = _call("truth", site, node.test)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> Any:
        sites = [self.site(test, (0, 1)) for test in node.ifs]
        super().visit_comprehension(node)
        node.ifs[1:] = [_call("truth", site, test) for site, test in zip(sites, node.ifs[1:], strict=True)]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        self.generic_visit(node)
        node.values[:-1] = [_call("truth", self.site(), value) for value in node.values[:-1]]
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if len(node.ops) == 1 and isinstance(node.ops[0], ast.In | ast.NotIn):
            site = self.site()
            node.left = _call("left", site, node.left)
            node.comparators = [_call("among", site, *node.comparators)]
        if not all(isinstance(operator, _ORDERED) for operator in node.ops):
            return _call("truth", self.site(), node) if len(node.ops) == 1 else node
        sites = [self.site() for _ in node.ops]
        node.left = _call("left", sites[0], node.left)
        node.comparators = [_call("right", *side) for side in zip(sites, node.comparators, strict=True)]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod | ast.FloorDiv | ast.Div):
            site = self.site()
            node.left, node.right = _call("left", site, node.left), _call("divisor", site, node.right)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        is_table = isinstance(node.value, ast.Dict | ast.List | ast.Tuple | ast.Constant) or (
            isinstance(node.value, ast.Name) and node.value.id.isupper()
        )
        if is_table and not isinstance(node.slice, ast.Slice | ast.Tuple):
            node.slice = _call("key", self.site(), node.slice)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        second = _SECOND_ARGUMENTS.get(node.func.id) if isinstance(node.func, ast.Name) else None
        if second and len(node.args) == 2 and ast.Starred not in map(type, node.args):
            site = self.site()
            node.args = [_call("left", site, node.args[0]), _call(second, site, node.args[1])]
        return node

    visit_IfExp = visit_If
