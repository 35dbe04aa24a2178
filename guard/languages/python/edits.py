"""Telling layout and added tests from other edits of a Python file."""

import ast
import inspect
import re
from collections.abc import Iterator

from goldguard.guard.languages.base import Addition
from goldguard.guard.languages.python import syntax
from goldguard.guard.languages.python.definitions import is_implied_fixture, is_read_by_pytest
from goldguard.guard.languages.python.lasting_changes import leaves_changes
from goldguard.guard.languages.python.needs import helpers_of
from goldguard.guard.source.disk import Disk, ancestors, joined

# The comments that choose the interpreter, and the packages of a script.
_DIRECTIVE = re.compile(rb"\A#!.*|(?m:^# /// \w+$)(?s:.*?)(?m:^# ///$)")
_RUN_UNASKED = re.compile(
    r"(?i)(?:async)?(?:set_?up|tear_?down)(?:_?(?:module|function|class|method))?|load_tests"
)
_DECORATOR = re.compile(r"(?:pytest\.)?mark\.\w+|(?:\w+\.)*(?:patch(?:\.\w+)?|given|example|settings)")
_VALUE_MAKER = re.compile(r"(?:pytest\.)?(?:approx|raises)|(?:st|strategies)\.\w+|nullcontext|timezone|time")
_Import = ast.Import | ast.ImportFrom


def same_syntax(path: str, old: bytes, new: bytes) -> bool:
    before, after = _module(old), _module(new)
    if not (before and after) or _DIRECTIVE.findall(old) != _DIRECTIVE.findall(new):
        return False
    return ast.dump(before) == ast.dump(after)


def addition(path: str, old: bytes, new: bytes) -> Addition | None:
    before, after = _module(old), _module(new)
    if not (before and after) or _DIRECTIVE.findall(old) != _DIRECTIVE.findall(new):
        return None
    if not before.body and ast.get_docstring(after):
        del after.body[0]
    if (added := _inserted(before, after)) is None:
        return None
    used, nodes = _mentions(before), [node for node, _ in added]
    attributes = set(syntax.names_used(before))
    names = {name for node, home in added if home is after for name in _names(node)}
    imported = {name for node in nodes if isinstance(node, _Import) for name in _names(node)}
    needed = {name for node in nodes for name in syntax.names_used(node)}
    hinted = {name for node in nodes if not isinstance(node, _Import) for name in _mentions(node)}
    parameters = {part.arg for node in nodes for part in ast.walk(node) if isinstance(part, ast.arg)}
    # An imported fixture may be one that every test gets.
    if not imported <= needed | (hinted - parameters):
        return None
    if not all(_only_declares(node) and _is_free(node, home, used, attributes) for node, home in added):
        return None
    if any(leaves_changes(node, after) for node in nodes):
        return None
    return Addition(names, any(map(_is_test, (part for node in nodes for part in ast.walk(node)))))


def names_in_reach(disk: Disk, path: str) -> Iterator[str]:
    """The fixtures that the file's tests may get through others, and those that act once imported."""
    for file in {*(joined(folder, "conftest.py") for folder in ancestors(path)), *helpers_of(disk, path)}:
        for node in ast.walk(syntax.tree(disk, file) or ast.Pass()):
            if file != path and isinstance(node, ast.stmt) and (fixture := syntax.fixture_of(node)):
                yield from [*syntax.fixtures_requested(node), *(_names(node) if fixture[1] else ())]


def _module(source: bytes) -> ast.Module | None:
    """The tree, with each docstring as a formatter would leave it."""
    module = syntax.parsed(source)
    reads_docstrings = b"__doc__" in source or b"getdoc" in source
    for node in ast.walk(module or ast.Pass()):
        if isinstance(node, ast.Constant):
            node.kind = None
        elif isinstance(node, ast.Module | ast.ClassDef | syntax.Function):
            text = None if reads_docstrings else ast.get_docstring(node, clean=False)
            if text is not None:
                node.body[0] = ast.Expr(ast.Constant(_without_layout(text)))
    return module


def _without_layout(docstring: str) -> str:
    if ">>>" not in docstring:
        return " ".join(docstring.split())
    # A doctest compares white space, apart from the indentation that all its lines share.
    return re.sub(r"\n\s*\Z", "", inspect.cleandoc(docstring))


def _inserted(
    old: ast.Module | ast.ClassDef, new: ast.Module | ast.ClassDef
) -> list[tuple[ast.stmt, ast.AST]] | None:
    """Each statement that `new` has gained, with its module or class. None if anything else differs."""
    waiting = list(reversed(list(_statements(old))))
    found: list[tuple[ast.stmt, ast.AST]] = []
    for node in _statements(new):
        twin = waiting[-1] if waiting else None
        if isinstance(twin, ast.ClassDef) and isinstance(node, ast.ClassDef) and _head(twin) == _head(node):
            if (inner := _inserted(twin, node)) is None:
                return None
            found += inner
            waiting.pop()
        elif twin and ast.dump(twin) == ast.dump(node):
            waiting.pop()
        else:
            found.append((node, new))
    return None if waiting else found


def _statements(holder: ast.Module | ast.ClassDef) -> Iterator[ast.stmt]:
    """The body, with one import for each imported name."""
    for node in holder.body:
        if isinstance(node, ast.ImportFrom):
            yield from (ast.ImportFrom(node.module, [alias], node.level) for alias in node.names)
        else:
            yield node


def _head(node: ast.ClassDef) -> list[str]:
    fields = (value for name, value in ast.iter_fields(node) if name not in ("name", "body"))
    return [node.name, *(",".join(map(ast.dump, value)) for value in fields)]


def _mentions(top: ast.AST) -> set[str]:
    """Every name that the code uses, binds or holds in a string."""
    nodes = (node for node in ast.walk(top) if not isinstance(node, ast.Attribute | ast.keyword))
    values = (value for node in nodes for _, value in ast.iter_fields(node))
    texts = (text for value in values for text in (value if isinstance(value, list) else [value]))
    names = {word for text in texts if isinstance(text, str) and " " not in text for word in text.split(".")}
    return names | syntax.fixtures_requested(top)


def _names(node: ast.stmt) -> list[str]:
    if isinstance(node, _Import):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    fixture = syntax.fixture_of(node)
    return [*syntax.names_defined(node), *(fixture[:1] if fixture else ())]


def _is_test(node: ast.AST) -> bool:
    return isinstance(node, syntax.Function) and node.name.startswith("test") and not syntax.fixture_of(node)


def _is_free(node: ast.stmt, home: ast.AST, used: set[str], attributes: set[str]) -> bool:
    """True if what the statement binds neither replaces anything nor acts on the other tests."""
    names, fixture = _names(node), syntax.fixture_of(node)
    if any(is_read_by_pytest(name) or _RUN_UNASKED.fullmatch(name) for name in names):
        return False
    if fixture and (fixture[1] or is_implied_fixture(fixture[0])):
        return False
    if not isinstance(home, ast.ClassDef):
        return used.isdisjoint(names)
    if not _is_test(node):
        # It could override what a base class has.
        return not home.bases and home.name.startswith("Test") and (used | attributes).isdisjoint(names)
    is_plain = all(syntax.last_name(base).endswith("TestCase") for base in home.bases)
    return is_plain and sum(names[0] in _names(other) for other in home.body) == 1


def _only_declares(node: ast.stmt) -> bool:
    """True if running the statement does no more than give names their values."""
    if isinstance(node, _Import):
        return getattr(node, "module", "") != "__future__" and "*" not in _names(node)
    if isinstance(node, syntax.Function | ast.ClassDef):
        if not all(_is_harmless(one) and _is_pure(one) for one in node.decorator_list):
            return False
        if isinstance(node, ast.ClassDef):
            body = (line for line in node.body if not syntax.is_filler(line))
            return not node.keywords and all(map(_is_pure, node.bases)) and all(map(_only_declares, body))
        return _is_pure(node.args) and _is_pure(node.returns or ast.Pass())
    targets = syntax.targets_of(node)
    are_names = bool(targets) and all(isinstance(target, ast.Name) for target in targets)
    return are_names and _is_pure(node) and "fixture" not in syntax.names_used(node)


def _is_harmless(callee: ast.expr) -> bool:
    text = ast.unparse(callee.func if isinstance(callee, ast.Call) else callee)
    is_known = _DECORATOR.fullmatch(text) or _VALUE_MAKER.fullmatch(text)
    return bool(is_known) or syntax.last_name(callee) in syntax.PURE


def _is_pure(top: ast.AST) -> bool:
    return not any(
        isinstance(node, ast.NamedExpr) or (isinstance(node, ast.Call) and not _is_harmless(node))
        for node in ast.walk(top)
    )
