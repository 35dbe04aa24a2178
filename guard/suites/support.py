"""The helpers and data that tests rely on."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator

from goldguard.core import layout
from goldguard.core.filetypes import is_source
from goldguard.core.project import Project
from goldguard.core.testpaths import is_test_path
from goldguard.core.tree import NOT_SOURCE, project_files
from goldguard.guard.harness import is_harness_file, python_imports, script_imports
from goldguard.guard.harness import python_syntax as syntax
from goldguard.guard.source.disk import Disk, ancestors, beside, folder_of, joined
from goldguard.guard.source.tokens import tokens

CODE = (".py", ".go", *script_imports.SUFFIXES)
A_TEST = re.compile(r"(?:^|/)test_[^/]*\.py$|_test\.(?:py|go)$|\.(?:test|spec)\.[cm]?[jt]sx?$")
_DATA_FOLDERS = frozenset({"testdata", "fixtures", "__fixtures__", "test_data", "test-data"})
_DEFINITION = re.compile(
    r"(?m)^(?:export (?:default )?)?(?:async )?(?:def|func|function|class|(?<=export )const) (\w+)"
)
_PATH_LIKE = re.compile(r"[^\n\0]{1,200}")
_PLACEHOLDER = re.compile(r"[^/]*(?:[*?{%]|\$\{).*")


def support_files(project: Project, test_files: Iterable[str]) -> set[str]:
    """Test-side modules that the files import, at any depth, and the data that any of them names."""
    finder, tests = _Finder(project), set(test_files)
    seen, pending = set(tests), list(tests)
    while pending:
        path = pending.pop()
        found = {*finder.helpers(path), *(() if is_harness_file(path) else finder.data(path))}
        pending += [file for file in found - seen if file.endswith(CODE) and not finder.is_data(file)]
        seen |= found
    return {path for path in (seen - tests) & finder.known if not is_harness_file(path)}


def is_test_side(project: Project, path: str) -> bool:
    return is_test_side_by_custom(path) or is_test_path(project, path)


def is_test_side_by_custom(path: str) -> bool:
    return python_imports.is_test_side(path) or script_imports.is_test_side(path)


def imported_files(disk: Disk, path: str) -> set[str]:
    """The project's files that a Python, Go or JavaScript file imports itself."""
    if path.endswith(".py"):
        return python_imports.loaded_files(disk, path) | python_imports.plugin_files(disk, path)
    if path.endswith(".go"):
        return set(_go_packages(disk, path))
    return script_imports.loaded_files(disk, path) if path.endswith(CODE) else set()


def visible_files(disk: Disk, path: str) -> set[str]:
    """What the file imports, and in Go the rest of its package, without the tests."""
    package = disk.names(folder_of(path)) if path.endswith(".go") else ()
    return imported_files(disk, path) | {
        joined(folder_of(path), name) for name in package if name.endswith(".go") and not A_TEST.search(name)
    }


def production_names(project: Project, disk: Disk, tests: Collection[str]) -> set[str]:
    """The modules, functions and classes of the production code that these files can call."""
    files = dependencies(disk, {name for test in tests for name in visible_files(disk, test)})
    return {
        word
        for name in files.difference(tests)
        if is_source(name) and not is_test_side(project, name)
        for word in (*name.rpartition(".")[0].split("/"), *_DEFINITION.findall(disk.text(name)))
    }


def dependencies(disk: Disk, files: Collection[str]) -> set[str]:
    """The files with all that they import or, if they are scripts of another kind, name."""
    found, pending = set(files), list(files)
    while pending:
        path = pending.pop()
        loaded = imported_files(disk, path) if path.endswith(CODE) else _named_by_script(disk, path)
        more = {name for name in loaded if NOT_SOURCE.isdisjoint(name.split("/"))} - found
        pending += more
        found |= more
    return found


def _named_by_script(disk: Disk, path: str) -> Iterator[str]:
    text = disk.text(path)
    if not (path.endswith((".sh", ".bash", ".rb", ".pl", ".php", ".lua")) or text.startswith("#!")):
        return
    code, suffix = re.sub(r"(?m)^\s*#.*", "", text), path.rpartition(".")[2]
    for word in set(re.findall(r"[\w./-]+", code)):
        for base in ("", folder_of(path)):
            place = beside(base, word.lstrip("/"))
            yield from filter(disk.is_file, () if place.startswith("..") else (place, f"{place}.{suffix}"))
    for module in re.findall(r"-m\s+([\w.]+)", code):
        yield from python_imports.module_files(disk, "", f"{module}.__main__")


def _go_packages(disk: Disk, path: str) -> Iterator[str]:
    for home in ancestors(path):
        if module := re.search(r"^module\s+\"?([^\s\"]+)", disk.text(joined(home, "go.mod")), re.M):
            for package in re.findall(rf'"{re.escape(module[1])}/([^"]+)"', disk.text(path)):
                folder = joined(home, package)
                names = [name for name in disk.names(folder) if not name.endswith("_test.go")]
                yield from (f"{folder}/{name}" for name in names if name.endswith(".go"))


class _Finder:
    def __init__(self, project: Project):
        self.project, self.disk = project, Disk(project.root)
        self.known = set(project_files(project.root))

    def is_data(self, path: str) -> bool:
        return "testdata" in path.split("/")

    def helpers(self, path: str) -> Iterable[str]:
        return (name for name in imported_files(self.disk, path) if is_test_side(self.project, name))

    def data(self, path: str) -> Iterator[str]:
        folder, name = folder_of(path), path.rpartition("/")[2]
        snapshots = joined(folder, "__snapshots__")
        own = (
            f"{snapshots}/{name}.",
            f"{snapshots}/{name.removesuffix('.py')}.",
            f"{snapshots}/{name[:-3]}/",
        )
        yield from (file for file in self.disk.files_under(snapshots) if file.startswith(own))
        yield f"{path}.snapshot"
        texts = {text for text in self._strings(path) if _PATH_LIKE.fullmatch(text)}
        for base in ancestors(path):
            for text in texts:
                yield from self._named(base, text, texts, path)

    def _named(self, base: str, text: str, texts: set[str], test: str) -> Iterator[str]:
        """A named folder counts whole, unless the test also names what it takes from there."""
        fixed = _PLACEHOLDER.sub("", text).strip("/")
        place = beside(base, fixed)
        if not fixed or place.startswith(("..", layout.SPECIFY)):
            return
        if self.disk.is_file(place):
            yield from filter(self._is_lockable_data, [place])
        elif self.disk.is_folder(place):
            inner = [
                other
                for other in texts
                if other.strip("./") and other.split("/")[0] in self.disk.names(place)
            ]
            for other in inner:
                yield from self._named(place, other, texts - {other}, test)
            if not inner and self._is_data_folder(place, test):
                yield from filter(self._is_lockable_data, self.disk.files_under(place))

    def _is_data_folder(self, folder: str, test: str) -> bool:
        if folder in ancestors(test) or not self._is_lockable_data(f"{folder}/_"):
            return False
        is_marked = not _DATA_FOLDERS.isdisjoint(folder.split("/"))
        return is_marked or not any(map(A_TEST.search, self.disk.files_under(folder)))

    def _is_lockable_data(self, path: str) -> bool:
        is_data = not path.endswith(CODE) and not _DATA_FOLDERS.isdisjoint(path.split("/")[:1])
        return (is_data or is_test_side(self.project, path)) and not A_TEST.search(path)

    def _strings(self, path: str) -> list[str]:
        if path.endswith(".py"):
            module = syntax.tree(self.disk, path)
            return _possible_paths(module) if module else []
        if not path.endswith(CODE):
            return re.findall(r'"([^"\n]+)"', self.disk.text(path))
        embedded = " ".join(re.findall(r"//go:embed (.*)", self.disk.text(path))).split()
        return [*embedded, *(token.string for token in tokens(self.disk, path) if token.string)]


def _possible_paths(module: ast.Module) -> list[str]:
    """The strings, without keys: `reply["data"]` names no folder."""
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
