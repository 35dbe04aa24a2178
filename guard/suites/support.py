"""The helpers and data that tests rely on."""

import ast
import re
from collections.abc import Iterable, Iterator

from goldguard.core import layout
from goldguard.core.project import Project
from goldguard.core.tree import project_files
from goldguard.guard.harness import is_harness_file, python_imports, script_imports
from goldguard.guard.harness import python_syntax as syntax
from goldguard.guard.harness.disk import Disk, ancestors, beside, folder_of, joined
from goldguard.guard.harness.tokens import tokens
from goldguard.guard.testpaths import is_test_path

_CODE = (".py", ".go", *script_imports.SUFFIXES)
_A_TEST = re.compile(r"(?:^|/)test_[^/]*\.py$|_test\.(?:py|go)$|\.(?:test|spec)\.[cm]?[jt]sx?$")
_DATA_FOLDERS = frozenset({"testdata", "fixtures", "__fixtures__", "test_data", "test-data"})
_PATH_LIKE = re.compile(r"[^\n\0]{1,200}")
_PLACEHOLDER = re.compile(r"[^/]*(?:[*?{%]|\$\{).*")


def support_files(project: Project, test_files: Iterable[str]) -> set[str]:
    """Test-side modules that the files import, at any depth, and the data that any of them names."""
    finder, tests = _Finder(project), set(test_files)
    seen, pending = set(tests), list(tests)
    while pending:
        path = pending.pop()
        found = {*finder.helpers(path), *(() if is_harness_file(path) else finder.data(path))}
        pending += [file for file in found - seen if file.endswith(_CODE) and not finder.is_data(file)]
        seen |= found
    return {path for path in (seen - tests) & finder.known if not is_harness_file(path)}


class _Finder:
    def __init__(self, project: Project):
        self.project, self.disk = project, Disk(project.root)
        self.known = set(project_files(project.root))

    def is_data(self, path: str) -> bool:
        return "testdata" in path.split("/")

    def is_test_side(self, path: str) -> bool:
        by_custom = python_imports.is_test_side(path) or script_imports.is_test_side(path)
        return by_custom or is_test_path(self.project, path)

    def helpers(self, path: str) -> Iterable[str]:
        if path.endswith(".py"):
            loaded = python_imports.loaded_files(self.disk, path) | python_imports.plugin_files(
                self.disk, path
            )
        elif path.endswith(".go"):
            loaded = set(self._go_packages(path))
        else:
            loaded = script_imports.loaded_files(self.disk, path) if path.endswith(_CODE) else set()
        return filter(self.is_test_side, loaded)

    def _go_packages(self, path: str) -> Iterator[str]:
        for home in ancestors(path):
            if module := re.search(r"^module\s+\"?([^\s\"]+)", self.disk.text(joined(home, "go.mod")), re.M):
                for package in re.findall(rf'"{re.escape(module[1])}/([^"]+)"', self.disk.text(path)):
                    folder = joined(home, package)
                    names = [name for name in self.disk.names(folder) if not name.endswith("_test.go")]
                    yield from (f"{folder}/{name}" for name in names if name.endswith(".go"))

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
        return is_marked or not any(map(_A_TEST.search, self.disk.files_under(folder)))

    def _is_lockable_data(self, path: str) -> bool:
        is_data = not path.endswith(_CODE) and not _DATA_FOLDERS.isdisjoint(path.split("/")[:1])
        return (is_data or self.is_test_side(path)) and not _A_TEST.search(path)

    def _strings(self, path: str) -> list[str]:
        if path.endswith(".py"):
            module = syntax.tree(self.disk, path)
            return _possible_paths(module) if module else []
        if not path.endswith(_CODE):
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
