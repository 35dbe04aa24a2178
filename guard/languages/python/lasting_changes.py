"""Whether Python code visibly changes something that outlives its test."""

import ast
from collections import defaultdict

from goldguard.guard.languages.python import syntax

# These reach a module's variables or the session by another way than a name.
_REACHING_NAMES = frozenset("setattr delattr exec eval globals vars __import__".split())
_REACHING_ATTRIBUTES = frozenset(
    """modules reload import_module MonkeyPatch __dict__ __globals__ __class__ __setattr__ __setitem__
    _getframe currentframe exit _exit putenv chdir simplefilter filterwarnings pluginmanager""".split()
)
_CHANGING_METHODS = frozenset(
    "append extend insert clear update pop popitem add remove discard setdefault sort reverse".split()
)
# Their changes are undone when the test ends.
_UNDOING_FIXTURES = ("monkeypatch", "mocker")


def leaves_changes(statement: ast.stmt, module: ast.Module) -> bool:
    if isinstance(statement, ast.ClassDef):
        return any(leaves_changes(inner, module) for inner in statement.body)
    scope = _Scope(statement, module)
    undone = {item.context_expr for node in ast.walk(statement) for item in getattr(node, "items", ())}
    undone.update(part for one in getattr(statement, "decorator_list", ()) for part in ast.walk(one))
    return any(scope.is_changed_by(node) for node in ast.walk(statement) if node not in undone)


class _Scope:
    """The local variables of a function, each with the values that it is given."""

    def __init__(self, statement: ast.stmt, module: ast.Module):
        self._modules = {
            alias.asname or alias.name
            for node in module.body
            if isinstance(node, ast.Import)
            for alias in node.names
        }
        self._parameters = {node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)}
        self._values: dict[str, list[ast.expr]] = defaultdict(list)
        for node in ast.walk(statement):
            value = getattr(node, "value", None) or getattr(node, "context_expr", None)
            single = [getattr(node, "target", None), getattr(node, "optional_vars", None)]
            for target in filter(None, [*getattr(node, "targets", ()), *single]):
                given = value or getattr(node, "iter", None) or ast.Constant(None)
                is_spread = not (value and isinstance(target, ast.Name))
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        self._values[name.id] += getattr(given, "elts", [given]) if is_spread else [given]

    def is_changed_by(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Global) or getattr(node, "id", "") in _REACHING_NAMES:
            return True
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            return self._is_shared(node.value, parameters=True)
        text = ast.unparse(node) if isinstance(node, ast.Attribute | ast.Call) else ""
        first = text.partition(".")[0]
        if first in _UNDOING_FIXTURES and first in self._parameters:
            return False
        if isinstance(node, ast.Attribute):
            return node.attr in _REACHING_ATTRIBUTES or text in ("request.session", "request.node")
        if not isinstance(node, ast.Call):
            return False
        callee = ast.unparse(node.func).split(".")
        if "patch" in callee and self._is_shared(node.func, parameters=False):
            return callee[0] in ("patch", "mock", "unittest") or callee[-1] != "patch"
        if isinstance(node.func, ast.Attribute) and node.func.attr in _CHANGING_METHODS:
            # `cart.add(...)` calls a function of the module, and changes no collection.
            is_function = ast.unparse(node.func.value) in self._modules
            return not is_function and self._is_shared(node.func.value, parameters=False)
        return False

    def _is_shared(self, value: ast.expr, parameters: bool, seen: frozenset[str] = frozenset()) -> bool:
        """True if the value may be older than the test. `parameters` says whether theirs count as that."""
        if isinstance(value, ast.Attribute | ast.Subscript | ast.Starred | ast.NamedExpr):
            return self._is_shared(value.value, parameters, seen)
        if isinstance(value, ast.Call):
            return syntax.last_name(value) in ("getattr", "type")
        if not isinstance(value, ast.Name):
            return isinstance(value, ast.IfExp | ast.BoolOp)
        if value.id in self._parameters:
            return parameters and value.id != "self"
        if value.id not in self._values:
            return True
        others = [] if value.id in seen else self._values[value.id]
        return any(self._is_shared(other, parameters, seen | {value.id}) for other in others)
