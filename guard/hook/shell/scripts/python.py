"""Following a Python script's statements, while keeping track of the values that name files."""

import ast
import warnings

from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.scripts.python_values import Evaluator
from goldguard.guard.hook.shell.state import UNKNOWN

MAX_CALL_DEPTH = 8


def follow(command: Command, source: str, argv: list[str], saved: bool) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.replace(UNKNOWN, "__unknown"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    own = Command(command.shell.child(), [command.program], command.stdin)
    Interpreter(own, argv, saved).run(tree.body)


class Interpreter(Evaluator):
    """Follows statements, and calls of the script's own functions."""

    def __init__(self, command: Command, argv: list[str], saved: bool) -> None:
        super().__init__(command, argv)
        self.certain_only = saved
        self.functions: dict[str, ast.FunctionDef | ast.AsyncFunctionDef] = {}
        self.depth = 0
        self.returned: object = None

    def run(self, body: list[ast.stmt]) -> bool:
        """Follow a block. False if it certainly leaves early, by `continue`, `return` or the like."""
        for statement in body:
            self.command.shell.shared.step()
            if not self._statement(statement):
                return False
        return True

    def _statement(self, node: ast.stmt) -> bool:
        match node:
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.bind(target, result)
            case ast.AnnAssign(target=target, value=value) | ast.AugAssign(target=target, value=value):
                result = self.value(value)
                self.bind(target, result if isinstance(node, ast.AnnAssign) else None)
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name):
                self.functions[name] = node
            case ast.Import(names) | ast.ImportFrom(names=names):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                self.aliases |= {alias.asname or alias.name: module + alias.name for alias in names}
            case ast.Return(value) | ast.Raise(value):
                self.returned = self.value(value)
                return False
            case ast.Continue() | ast.Break():
                return False
            case ast.Expr(value):
                self.value(value)
            case _:
                return self._compound(node)
        return True

    def _compound(self, node: ast.stmt) -> bool:
        match node:
            case ast.With(items, body):
                for item in items:
                    self.bind(item.optional_vars, self.value(item.context_expr))
                return self.run(body)
            case ast.For(target, source, body):
                for value in self.items(self.value(source)):
                    self.bind(target, value)
                    self.run(body)
            case ast.If(test, body, otherwise):
                return self._branch(self.value(test), body, otherwise)
            case ast.While(_, body):
                self.run(body)
            case ast.Try(body=body, orelse=otherwise, finalbody=last):
                self.run(body + otherwise + last)
        return True

    def _branch(self, condition: object, body: list[ast.stmt], otherwise: list[ast.stmt]) -> bool:
        if condition is not None:
            return self.run(body if condition else otherwise)
        if self.certain_only:
            return not any(isinstance(statement, ast.Return | ast.Continue) for statement in body)
        self.run(body)
        self.run(otherwise)
        return True

    def call_own(self, name: str, args: list[object], keywords: dict[str, object]) -> object:
        function = self.functions.get(name)
        if function is None or self.depth > MAX_CALL_DEPTH:
            return None
        outer = self.names
        parameters = [parameter.arg for parameter in function.args.args]
        defaults = zip(reversed(parameters), map(self.value, reversed(function.args.defaults)), strict=False)
        given = dict(zip(parameters, args, strict=False)) | keywords
        self.names = outer | dict.fromkeys(parameters) | dict(defaults) | given
        self.depth, self.returned = self.depth + 1, None
        self.run(function.body)
        self.depth, self.names = self.depth - 1, outer
        return self.returned
