"""A conftest.py or a helper, as the top-level pieces that can be frozen one by one."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from goldguard.guard.languages.python import syntax
from goldguard.guard.source.disk import Disk, remembered
from goldguard.guard.source.parts import digest

_READ_BY_PYTEST = tuple(
    "pytest_ pytestmark collect_ignore setup_module teardown_module setUpModule __".split()
)
_ABOUT_THE_MODULE = ("__all__", "__version__", "__author__")
# pytest and its plugins ask for these themselves.
_IMPLIED_FIXTURES = frozenset(
    {"request", "pytestconfig", "tmp_path_factory", "tmpdir_factory", "tmp_path", "monkeypatch", "base_url"}
    | {"anyio_backend", "event_loop", "event_loop_policy", "django_db_setup", "django_test_environment"}
)
_DJANGO_FIXTURES = ("_dj_", "_django", "_live_server")


@dataclass
class Piece:
    """One top-level piece of a module.

    `name` is what other code calls it by. An `active` piece has an effect without being asked for. It
    `patches` another module as it is loaded, or `would_patch` one if called.
    """

    label: str
    node: ast.AST
    name: str = ""
    fixture: str = ""
    active: bool = False
    patches: bool = False
    would_patch: bool = False

    @cached_property
    def code(self) -> str:
        return syntax.canonical(self.node)

    @cached_property
    def uses(self) -> set[str]:
        aliases = getattr(self.node, "names", []) if self.name else []
        return {*syntax.names_used(self.node), *(alias.name.rpartition(".")[2] for alias in aliases)}

    @cached_property
    def requests(self) -> set[str]:
        return syntax.fixtures_requested(self.node)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


@remembered
def pieces(disk: Disk, path: str) -> list[Piece]:
    module = syntax.tree(disk, path)
    if module is None:
        content = ast.Constant(digest(disk.text(path)))
        return [Piece("code that this version of Python cannot read", content, active=True, patches=True)]
    imported = {
        (alias.asname or alias.name).partition(".")[0]
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    return [piece for node in module.body for piece in _pieces_of(node, imported)]


def _pieces_of(node: ast.stmt, imported: set[str]) -> Iterator[Piece]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from _imports(node)
        return
    inert, names = syntax.is_inert(node), syntax.names_defined(node)
    patches = not inert and syntax.patches(node, imported)
    if fixture := syntax.fixture_of(node):
        asked_for, autouse = fixture
        is_implied = is_implied_fixture(asked_for)
        yield Piece(f"fixture {asked_for}", node, names[0], asked_for, autouse or is_implied or not inert)
    elif names:
        for name in names:
            active = not inert or (is_read_by_pytest(name) and not _only_declares_markers(node))
            body = node.body if isinstance(node, syntax.Function) else []
            would_patch = any(syntax.patches(line, imported) for line in body)
            yield Piece(f"definition of {name}", node, name, "", active, patches, would_patch)
    elif not inert:
        yield Piece("top-level code", node, active=True, patches=patches)


def _imports(node: ast.Import | ast.ImportFrom) -> Iterator[Piece]:
    """One piece a name, so that sorting or merging imports changes nothing."""
    for alias in node.names:
        name = alias.asname or alias.name.partition(".")[0]
        alone: ast.stmt
        if isinstance(node, ast.ImportFrom):
            alone = ast.ImportFrom(node.module, [alias], node.level)
        else:
            alone = ast.Import([alias if alias.asname else ast.alias(name)])
        # Under another name, anything could pose as one of the calls that count as harmless.
        is_disguised = alias.asname is not None and name in syntax.PURE
        # `import pytest_asyncio` names a module, and no hook.
        is_hook = isinstance(node, ast.ImportFrom) and name.startswith(_READ_BY_PYTEST)
        yield Piece(f"import of {name}", alone, name, active=is_disguised or is_hook)


def is_read_by_pytest(name: str) -> bool:
    return name.startswith(_READ_BY_PYTEST) and name not in _ABOUT_THE_MODULE


def is_implied_fixture(name: str) -> bool:
    return name in _IMPLIED_FIXTURES or name.startswith(_DJANGO_FIXTURES)


def _only_declares_markers(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef) or node.name != "pytest_configure":
        return False
    return all(
        declares_marker(line) or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in node.body
    )


def declares_marker(line: ast.stmt) -> bool:
    call = line.value if isinstance(line, ast.Expr) else None
    return (
        isinstance(call, ast.Call)
        and ast.unparse(call).startswith("config.addinivalue_line('markers',")
        and all(isinstance(argument, ast.Constant) for argument in call.args)
        and not call.keywords
    )
