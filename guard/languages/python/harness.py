"""The harness of pytest tests."""

import ast
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import pairwise

from goldguard.core.graphs import reachable
from goldguard.guard.languages.base import LENIENT_EDITION, LockedTests
from goldguard.guard.languages.python import pytest_settings as settings
from goldguard.guard.languages.python import syntax
from goldguard.guard.languages.python.definitions import Piece, declares_marker, pieces
from goldguard.guard.languages.python.free_settings import Reliance, reliance_of
from goldguard.guard.languages.python.imports import is_test_side, loaded_files, module_files, plugin_files
from goldguard.guard.languages.python.needs import Needs, helpers_of
from goldguard.guard.source.disk import Disk, folder_of, folders_down_to, joined, remembered
from goldguard.guard.source.parts import SESSION_WIDE, PartsByFile, digest, merge

# pytest calls these only for the tests below the conftest.py that has them, or they decide nothing.
_LOCAL_HOOKS = frozenset(
    {"pytest_runtest_setup", "pytest_runtest_call", "pytest_runtest_teardown", "pytest_runtest_makereport"}
    | {"pytest_generate_tests", "pytest_collect_file", "pytest_ignore_collect", "pytest_pyfunc_call"}
    | {"pytest_addoption", "pytest_report_header", "pytest_terminal_summary", "pytest_assertrepr_compare"}
)
_CONFIG_SUFFIXES = (".ini", ".toml", ".cfg")
_CONFIGURE = "definition of pytest_configure"


def launched(disk: Disk, path: str, is_config: bool, edition: int) -> PartsByFile | None:
    if is_config and path.endswith(_CONFIG_SUFFIXES):
        # `pytest_harness` adds the settings that count only for some tests.
        reliance = Reliance() if edition >= LENIENT_EDITION else None
        return {path: settings.settings_parts(disk, path, reliance)}
    module = syntax.tree(disk, path) if path.endswith(".py") else None
    return {path: {"code": digest(syntax.canonical(module))}} if module else None


def pytest_harness(disk: Disk, tests: LockedTests) -> PartsByFile:
    files, locked = tests.files, tests.all_files
    frozen: PartsByFile = {}
    around: set[str] = set()
    by_default: set[str] = set()
    for folder in {folder_of(test) for test in files}:
        surroundings = _surroundings(disk, folder, tuple(tests.command_words))
        merge(frozen, surroundings.frozen)
        around |= surroundings.modules
        by_default |= surroundings.fixtures
    imported = {file for test in files for file in helpers_of(disk, test)}
    for path in imported - locked - around:
        # A module that appears among the tests can hide the code under test. A package of helpers cannot.
        package = path.removesuffix("__init__.py")
        if package == path or not any(other.startswith(package) for other in locked):
            frozen.setdefault(path, {})["module"] = "present"
    modules = _with_loaded(disk, frozenset((around | imported) - locked))
    wanted = Needs(disk, files, by_default)
    roots = {path: _roots(disk, path, is_own, wanted) for path, is_own in modules.items()}
    merge(frozen, _frozen(disk, roots))
    merge(frozen, {path: parts for path, parts in _elsewhere(disk).items() if path not in modules})
    reliance = None
    if tests.edition >= LENIENT_EDITION:
        _leave_out_markers(disk, frozen)
        reliance = reliance_of(_code_of(disk, files, frozen), tests.command_words)
        for folder in {folder for test in files for folder in folders_down_to(folder_of(test))}:
            merge(frozen, settings.coverage_plugins(disk, folder))
        for path in tests.launched:
            if path.endswith(_CONFIG_SUFFIXES):
                merge(frozen, {path: settings.settings_parts(disk, path, reliance)})
    for folder in {folder_of(test) for test in files}:
        merge(frozen, settings.configuration(disk, tuple(folders_down_to(folder)), reliance))
    return frozen


def _code_of(disk: Disk, files: list[str], frozen: PartsByFile) -> list[str]:
    """The locked files, and the frozen pieces of their harness."""
    around = (
        ast.unparse(piece.node)
        for path, parts in frozen.items()
        if path.endswith(".py")
        for piece in pieces(disk, path)
        if piece.label in parts
    )
    return [*map(disk.text, files), *around]


def _leave_out_markers(disk: Disk, frozen: PartsByFile) -> None:
    """Digest each `pytest_configure` without the lines that declare a marker."""
    for path, parts in frozen.items():
        for label in parts.keys() & {_CONFIGURE, SESSION_WIDE + _CONFIGURE}:
            hooks = [copy(piece.node) for piece in pieces(disk, path) if piece.label == _CONFIGURE]
            for hook in hooks:
                if isinstance(hook, ast.FunctionDef):
                    hook.body = [line for line in hook.body if not declares_marker(line)]
            parts[label] = digest("\n".join(map(syntax.canonical, hooks)))


@dataclass
class _Surroundings:
    frozen: PartsByFile = field(default_factory=dict)
    modules: set[str] = field(default_factory=set)
    fixtures: set[str] = field(default_factory=set)


@remembered
def _surroundings(disk: Disk, folder: str, command_words: tuple[str, ...]) -> _Surroundings:
    """What pytest loads for any test in the folder."""
    above = tuple(folders_down_to(folder))
    found = _Surroundings()
    configured = settings.configuration_files(disk, above)
    options = [*command_words, *(word for _, word in settings.setting(disk, configured, "addopts"))]
    pairs = pairwise(["", *options])
    plugins = [word.removeprefix("-p") for before, word in pairs if before == "-p" or word.startswith("-p")]
    for place in settings.search_folders(disk, above):
        merge(found.frozen, settings.start_up(disk, place))
        for names in settings.entry_points(disk, place).values():
            plugins += [name.partition(":")[0] for name in names]
    found.modules = {file for plugin in plugins for file in module_files(disk, folder, plugin)[-1:]}
    for place in above:
        package = joined(place, "__init__.py")
        paths = [joined(place, "conftest.py"), *([package] if is_test_side(package) else [])]
        found.modules.update(filter(disk.is_file, paths))
    found.fixtures = {word for _, word in settings.setting(disk, configured, "usefixtures")}
    return found


@remembered
def _with_loaded(disk: Disk, start: frozenset[str]) -> dict[str, bool]:
    """The modules with those that they load, and for each whether it is the tests' own or a plugin."""
    own = reachable(start, lambda path: _own_imports(disk, path))
    loaded = {other for path in own for other in loaded_files(disk, path) | plugin_files(disk, path)}
    return {path: path in own for path in own | loaded}


def _own_imports(disk: Disk, path: str) -> Iterator[str]:
    plugins = plugin_files(disk, path)
    for other in loaded_files(disk, path) | plugins:
        is_plugin, text = other in plugins and not other.endswith("__init__.py"), disk.text(other)
        if is_plugin or is_test_side(other) or "import pytest" in text or "def pytest_" in text:
            yield other


def _roots(disk: Disk, path: str, is_own: bool, wanted: Needs) -> list[Piece] | None:
    """The pieces that count for their own sake. None for production code that patches nothing."""
    if not is_own:
        return _patching(disk, path) or None
    is_imported = any(path in helpers_of(disk, test) for test in wanted.tests)
    return [
        piece
        for piece in pieces(disk, path)
        if piece.active
        or _takes_all_from_production(disk, path, piece)
        or (piece.fixture and wanted.fixture(piece.fixture))
        or (piece.is_import and wanted.fixture(piece.name))
        or (is_imported and piece.name and wanted.definition(path, piece.name))
    ]


def _takes_all_from_production(disk: Disk, path: str, piece: Piece) -> bool:
    """True for `from module import *` of production code, which can replace any name."""
    if piece.name != "*" or not isinstance(piece.node, ast.ImportFrom):
        return False
    files = module_files(disk, folder_of(path), "." * piece.node.level + (piece.node.module or ""))
    return not any(map(is_test_side, files))


@remembered
def _patching(disk: Disk, path: str) -> list[Piece]:
    """What a production module that a conftest.py imports changes in the project's other modules."""
    local = {part.removesuffix(".py") for file in loaded_files(disk, path) for part in file.split("/")}
    candidates = pieces(disk, path) if local else []
    return [piece for piece in candidates if piece.patches and not local.isdisjoint(piece.uses)]


def _frozen(disk: Disk, roots: dict[str, list[Piece] | None], prefix: str = "") -> PartsByFile:
    """The digests of the roots and of all that they need, in any of these modules."""
    pending = [(path, piece) for path, found in roots.items() for piece in found or ()]
    chosen = {(path, piece.label) for path, piece in pending}
    modules = [path for path, found in roots.items() if found is not None]
    while pending:
        home, piece = pending.pop()
        for path in modules:
            is_visible = path == home or path in loaded_files(disk, home)
            names = piece.uses if is_visible else set()
            for other in _named(disk, path, names, piece.requests):
                if (path, other.label) not in chosen:
                    chosen.add((path, other.label))
                    pending += [(path, twin) for twin in pieces(disk, path) if twin.label == other.label]
    frozen: PartsByFile = {}
    for path, label in chosen:
        frozen.setdefault(path, {})[prefix + label] = _digest(disk, path, label)
    return frozen


def _named(disk: Disk, path: str, names: set[str], fixtures: set[str]) -> Iterable[Piece]:
    """A local variable may share its name with a fixture, which is only ever asked for."""
    return (
        piece
        for piece in pieces(disk, path)
        if (piece.fixture in fixtures if piece.fixture else piece.name in names)
    )


@remembered
def _digest(disk: Disk, path: str, label: str) -> str:
    same = [piece for piece in pieces(disk, path) if piece.label == label]
    codes = [piece.code for piece in same]
    return digest("\n".join(dict.fromkeys(codes) if same[0].is_import else codes))


@remembered
def _elsewhere(disk: Disk) -> PartsByFile:
    """What reaches beyond its folder in any conftest.py, since all are loaded into one session."""
    frozen: PartsByFile = {}
    for folder, names in disk.walk().items():
        if "conftest.py" in names and {"build", "dist", "mutants"}.isdisjoint(folder.split("/")):
            path = joined(folder, "conftest.py")
            patchers = {piece.name for piece in pieces(disk, path) if piece.would_patch}
            reaching = [piece for piece in pieces(disk, path) if _reaches_far(piece, patchers)]
            merge(frozen, _frozen(disk, {path: reaching}, SESSION_WIDE))
    return frozen


def _reaches_far(piece: Piece, patchers: set[str]) -> bool:
    is_hook = piece.active and piece.name.startswith("pytest_") and piece.name not in _LOCAL_HOOKS
    runs_on_import = piece.active and not isinstance(piece.node, syntax.Function)
    return is_hook or piece.patches or (runs_on_import and not patchers.isdisjoint(piece.uses))
