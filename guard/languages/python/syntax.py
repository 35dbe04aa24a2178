"""Reading Python source without running it."""

import ast
import warnings
from collections.abc import Iterator
from typing import Any

from goldguard.guard.source.disk import Disk, remembered

Function = ast.FunctionDef | ast.AsyncFunctionDef

_NO_MEANING = frozenset({"ctx", "kind", "type_comment", "type_ignores"})
# Calls and decorators that change nothing outside their result.
PURE = frozenset(
    """Path PurePath resolve absolute with_name joinpath dirname abspath realpath join str int float bytes
    list tuple dict set frozenset range sorted object Decimal Fraction UUID date datetime timedelta compile
    dedent strip split getLogger getenv get which namedtuple TypeVar NewType field auto param fixture
    dataclass contextmanager asynccontextmanager cache lru_cache hookimpl property cached_property
    staticmethod classmethod abstractmethod setter skipif""".split()
)
_PATCHING_CALLS = frozenset({"setattr", "delattr", "exec", "eval", "patch", "start", "setitem", "reload"})


@remembered
def tree(disk: Disk, path: str) -> ast.Module | None:
    return parsed(disk.content(path))


def parsed(source: str | bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def canonical(node: Any) -> str:
    """The code without layout, docstrings and type hints, spelt the same by every version of Python."""
    if isinstance(node, list):
        return "[" + ",".join(canonical(item) for item in node if not is_filler(item)) + "]"
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):
        return "f" + canonical([part for part in node.values if getattr(part, "value", None) != ""])
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = [
        f"{name}={canonical(value)}"
        for name, value in sorted(ast.iter_fields(node))
        if name not in _NO_MEANING and value not in (None, []) and not _is_hint(name, value)
    ]
    return f"{type(node).__name__}({','.join(fields)})"


def is_filler(node: Any) -> bool:
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))


def _is_hint(field: str, value: Any) -> bool:
    return field in ("annotation", "returns") and _is_pure(value)


def names_used(node: ast.AST) -> Iterator[str]:
    """The names and attributes that the code mentions, outside type hints."""
    if isinstance(node, ast.Name):
        yield node.id
    elif isinstance(node, ast.Attribute):
        yield node.attr
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not _is_hint(field, child):
                yield from names_used(child)


def last_name(node: ast.AST) -> str:
    """The last part of a name or a callee: `fixture` for `pytest.fixture(scope="module")`."""
    node = node.func if isinstance(node, ast.Call) else node
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def strings(node: ast.AST) -> list[str]:
    values = (part.value for part in ast.walk(node) if isinstance(part, ast.Constant))
    return [value for value in values if isinstance(value, str)]


def targets_of(node: ast.stmt) -> list[ast.expr]:
    """What an assignment assigns to. Other statements have no targets."""
    if isinstance(node, ast.AnnAssign):
        return [node.target]
    return node.targets if isinstance(node, ast.Assign) else []


def names_defined(node: ast.stmt) -> list[str]:
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    return [target.id for target in targets_of(node) if isinstance(target, ast.Name)]


def _is_pure(node: ast.AST) -> bool:
    return not any(
        isinstance(part, ast.NamedExpr) or (isinstance(part, ast.Call) and last_name(part) not in PURE)
        for part in ast.walk(node)
    )


def is_inert(node: ast.stmt) -> bool:
    """True if running the statement does no more than give a name a value."""
    if isinstance(node, Function | ast.ClassDef):
        if not all(last_name(one) in PURE and _is_pure(one) for one in node.decorator_list):
            return False
        if isinstance(node, ast.ClassDef):
            return not node.keywords and all(map(_is_pure, node.bases)) and all(map(is_inert, node.body))
        return _is_pure(node.args) and (node.returns is None or _is_pure(node.returns))
    if targets := targets_of(node):
        hides_fixture = any(last_name(part) == "fixture" for part in ast.walk(node))
        return all(isinstance(name, ast.Name) for name in targets) and _is_pure(node) and not hides_fixture
    if isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING" and not node.orelse:
        return all(isinstance(inner, ast.Import | ast.ImportFrom) for inner in node.body)
    return is_filler(node)


def patches(node: ast.AST, imported: set[str]) -> bool:
    """True if the code, as its module is loaded, visibly changes another module."""
    if isinstance(node, Function | ast.Lambda):
        return False
    if isinstance(node, ast.Call) and last_name(node) in _PATCHING_CALLS:
        return True
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        names = set(names_used(node))
        return "environ" not in names and not names.isdisjoint(imported | {"__import__"})
    return any(patches(child, imported) for child in ast.iter_child_nodes(node))


def fixture_of(node: ast.stmt) -> tuple[str, bool] | None:
    """The name that tests ask for, and whether they get it without asking."""
    if not isinstance(node, Function):
        return None
    for decorator in node.decorator_list:
        if last_name(decorator) == "fixture":
            given = {keyword.arg: keyword.value for keyword in getattr(decorator, "keywords", [])}
            name = getattr(given.get("name", ast.Constant(node.name)), "value", None)
            autouse = getattr(given.get("autouse", ast.Constant(False)), "value", True)
            return str(name), autouse is not False or None in given or not isinstance(name, str)
    return None


def fixtures_requested(node: ast.AST) -> set[str]:
    """The fixtures that tests and fixtures in this code ask for."""
    requested: set[str] = set()
    for part in ast.walk(node):
        if isinstance(part, Function) and (part.name.startswith("test") or part.decorator_list):
            arguments = {argument.arg for argument in [*part.args.args, *part.args.kwonlyargs]}
            requested |= arguments - _parametrized(part)
        elif isinstance(part, ast.Call) and last_name(part) in ("usefixtures", "getfixturevalue", "lf"):
            is_computed = not all(isinstance(argument, ast.Constant) for argument in part.args)
            requested.update(strings(node if is_computed else part))
    return requested


def _parametrized(function: Function) -> set[str]:
    names: set[str] = set()
    for mark in function.decorator_list:
        if not isinstance(mark, ast.Call) or last_name(mark) != "parametrize" or not mark.args:
            continue
        if all(keyword.arg == "ids" for keyword in mark.keywords):
            names.update(" ".join(strings(mark.args[0])).replace(",", " ").split())
    return names
