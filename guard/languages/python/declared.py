"""The pytest and unittest tests that a Python file declares."""

import ast
from collections.abc import Iterable, Iterator
from itertools import takewhile

from goldguard.guard.languages.base import DeclaredTest
from goldguard.guard.languages.python import syntax
from goldguard.guard.source.disk import Disk

_SKIPPING_CALLS = ("pytest.skip", "pytest.xfail", "self.skipTest")


def declared_tests(disk: Disk, path: str) -> Iterator[DeclaredTest]:
    if module := syntax.tree(disk, path):
        yield from _tests(module.body, "", None, disk.text(path).split("\n"))


def makes_sets(disk: Disk, path: str) -> bool:
    """True if the file makes a set outside the bodies of its tests, where the ids of cases come from."""
    module = syntax.tree(disk, path)
    nodes = list(ast.walk(module)) if module else []
    tests = [node for node in nodes if isinstance(node, syntax.Function) and node.name.startswith("test")]
    within = {node for test in tests for statement in test.body for node in ast.walk(statement)}
    return any(
        isinstance(node, ast.Set | ast.SetComp) or getattr(node, "id", "") in ("set", "frozenset")
        for node in nodes
        if node not in within
    )


def _tests(
    body: list[ast.stmt], prefix: str, inherited: str | None, lines: list[str]
) -> Iterator[DeclaredTest]:
    for node in body:
        if isinstance(node, ast.Assign) and syntax.last_name(node.targets[0]) == "pytestmark":
            inherited = inherited or _mark(getattr(node.value, "elts", [node.value]))
    inherited = inherited or _mark(_skipping_calls(body))
    for node in body:
        if isinstance(node, ast.ClassDef):
            is_case = any(syntax.last_name(base).endswith("TestCase") for base in node.bases)
            if is_case or node.name.startswith("Test"):
                mark = inherited or _mark(node.decorator_list)
                yield from _tests(node.body, f"{prefix}{node.name}::", mark, lines)
        elif (
            isinstance(node, syntax.Function) and node.name.startswith("test") and not syntax.fixture_of(node)
        ):
            mark = inherited or _mark([*node.decorator_list, *_skipping_calls(node.body)])
            first = min(part.lineno for part in [node, *node.decorator_list]) - 1
            above = _leading_comments(reversed(lines[:first]))
            comment = [*reversed(above), *_leading_comments(lines[node.lineno : node.body[0].lineno - 1])]
            if docstring := ast.get_docstring(node, clean=False):
                comment += [";"] * bool(comment) + docstring.split()
            cases = tuple(f"{prefix}{node.name}[{name}]" for name in _case_ids(node))
            yield DeclaredTest(prefix + node.name, node.lineno, mark, " ".join(comment), cases=cases)


def _case_ids(test: syntax.Function) -> list[str]:
    """The ids that `parametrize` is given, as `ids=` or through `pytest.param`."""
    parts = (part for mark in test.decorator_list for part in ast.walk(mark) if isinstance(part, ast.keyword))
    given = (
        one
        for part in parts
        if part.arg in ("id", "ids")
        for one in getattr(part.value, "elts", [part.value])
    )
    return [one.value for one in given if isinstance(one, ast.Constant) and isinstance(one.value, str)]


def _skipping_calls(body: list[ast.stmt]) -> list[ast.expr]:
    """The calls of `pytest.skip()` and its like, where no condition guards them."""
    values = [node.value for node in body if isinstance(node, ast.Expr)]
    calls = [value for value in values if isinstance(value, ast.Call)]
    return [call for call in calls if ast.unparse(call.func) in _SKIPPING_CALLS]


def _mark(marks: list[ast.expr]) -> str | None:
    for mark in marks:
        name, arguments = syntax.last_name(mark), getattr(mark, "args", [])
        always = all(isinstance(first, ast.Constant) and first.value for first in arguments[:1])
        is_true = bool(arguments) and getattr(arguments[0], "value", None) is True
        if name in ("skip", "skipTest") or (name in ("skipif", "skipIf") and is_true):
            return "skip"
        if name in ("xfail", "expectedFailure") and always:
            return "xfail"
    return None


def _leading_comments(lines: Iterable[str]) -> list[str]:
    return [line.strip("# \t") for line in takewhile(lambda line: line.lstrip().startswith("#"), lines)]
