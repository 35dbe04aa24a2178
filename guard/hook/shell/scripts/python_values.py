"""The values of Python expressions: text, paths, lists and truth. None is a value that cannot be told."""

import ast
import os

from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.scripts import python_calls
from goldguard.guard.hook.shell.scripts.python_calls import PathText
from goldguard.guard.hook.shell.state import MAX_STEPS, UNKNOWN, bounded

MAX_NESTING = 100


class Evaluator:
    """Works out expressions, and records the writes of the calls in them."""

    def __init__(self, command: Command, argv: list[str]) -> None:
        self.command = command
        self.argv = argv
        self.names: dict[str, object] = {"__name__": "__main__", "__file__": command.folder(argv[0])}
        self.aliases: dict[str, str] = {}
        self._nesting = 0

    def call_own(self, name: str, args: list[object], keywords: dict[str, object]) -> object:
        raise NotImplementedError

    def bind(self, target: ast.expr | None, value: object) -> None:
        if isinstance(target, ast.Name):
            self.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            fits = isinstance(value, list) and len(value) == len(target.elts)
            for at, part in enumerate(target.elts):
                self.bind(part, value[at] if fits and isinstance(value, list) else None)

    @staticmethod
    def items(value: object) -> list[object]:
        return list(value) if isinstance(value, list | dict) else [None]

    def value(self, node: ast.expr | None) -> object:
        if node is None or self._nesting > MAX_NESTING:
            return None
        self._nesting += 1
        result = self._data(node)
        self._nesting -= 1
        return result

    def _data(self, node: ast.expr) -> object:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(name):
                return self.names.get(name)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return [self.value(item) for item in items]
            case ast.Dict(keys, values):
                pairs = [(self.value(key), self.value(item)) for key, item in zip(keys, values, strict=True)]
                return {key if isinstance(key, str) else None: item for key, item in pairs}
            case ast.JoinedStr(parts):
                known = [self.value(p.value if isinstance(p, ast.FormattedValue) else p) for p in parts]
                return bounded("".join(part if isinstance(part, str) else UNKNOWN for part in known))
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops) | ast.SetComp(item, loops):
                return self._comprehension(item, loops)
            case ast.Attribute(owner, name):
                is_argv = self._dotted(node) == "sys.argv"
                return self.argv if is_argv else python_calls.attribute(self.value(owner), name)
            case ast.Call():
                return self._call(node)
        return self._operation(node)

    def _operation(self, node: ast.expr) -> object:
        match node:
            case ast.BinOp(left, operator, right):
                return _combined(self.value(left), operator, self.value(right))
            case ast.Subscript(owner, index):
                return self._item(self.value(owner), index)
            case ast.Compare(left, [operator], [right]):
                return _compared(self.value(left), operator, self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                inner = self.value(operand)
                return None if inner is None else not inner
            case ast.BoolOp(operator, operands):
                results = [self.value(operand) for operand in operands]
                decisive = isinstance(operator, ast.Or)
                if any(result is not None and bool(result) == decisive for result in results):
                    return decisive
                return None if None in results else not decisive
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child)
        return None

    def _item(self, owner: object, index: ast.expr) -> object:
        if isinstance(index, ast.Slice):
            start = self.value(index.lower)
            if isinstance(owner, list) and isinstance(start, int) and not index.upper:
                return owner[start:]
            return None
        key = self.value(index)
        if isinstance(owner, list) and isinstance(key, int) and key < len(owner):
            return owner[key]
        return owner.get(key) if isinstance(owner, dict) and isinstance(key, str) else None

    def _comprehension(self, item: ast.expr, loops: list[ast.comprehension]) -> list[object]:
        if not loops:
            self.command.shell.shared.step()
            return [self.value(item)]
        results = []
        for value in self.items(self.value(loops[0].iter)):
            self.bind(loops[0].target, value)
            if all(self.value(test) is not False for test in loops[0].ifs):
                results += self._comprehension(item, loops[1:])
        return results

    def _dotted(self, node: ast.expr) -> str:
        """The full name, such as `os.path.join`, of what is reached through a module under any alias."""
        match node:
            case ast.Name(name) if name not in self.names:
                return self.aliases.get(name, name)
            case ast.Attribute(owner, name) if start := self._dotted(owner):
                return f"{start}.{name}"
            case ast.Call(ast.Name("__import__"), [ast.Constant(str(module))]):
                return module
        return ""

    def _call(self, node: ast.Call) -> object:
        args = [self.value(argument) for argument in node.args]
        keywords = {keyword.arg or "": self.value(keyword.value) for keyword in node.keywords}
        if name := self._dotted(node.func):
            result = python_calls.function(self.command, name, args, keywords)
            return self.call_own(name, args, keywords) if result is None else result
        if isinstance(node.func, ast.Attribute):
            owner = self.value(node.func.value)
            return python_calls.method(self.command, owner, node.func.attr, args, keywords)
        return None


def _combined(left: object, operator: ast.operator, right: object) -> object:
    if isinstance(left, list) and isinstance(right, list):
        return (left + right)[:MAX_STEPS]
    if not (isinstance(left, str) and isinstance(right, str)):
        return None
    if isinstance(operator, ast.Div):
        return PathText(bounded(os.path.join(left, right)))
    return bounded(left.replace("%s", right, 1) if isinstance(operator, ast.Mod) else left + right)


def _compared(left: object, operator: ast.cmpop, right: object) -> bool | None:
    if not isinstance(left, str) or not isinstance(right, str | list) or UNKNOWN in left:
        return None
    if UNKNOWN in right or (isinstance(right, list) and None in right):
        return None
    if isinstance(operator, ast.In | ast.NotIn):
        return (left in right) == isinstance(operator, ast.In)
    is_equality = isinstance(operator, ast.Eq | ast.NotEq)
    return (left == right) == isinstance(operator, ast.Eq) if is_equality else None
