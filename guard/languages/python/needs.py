"""What locked tests ask of their harness. Parsing is slow, so a file's text answers where it can."""

import ast
import re
from collections.abc import Iterator

from goldguard.guard.languages.python import syntax
from goldguard.guard.languages.python.imports import is_test_side, loaded_files, plugin_files
from goldguard.guard.source.disk import Disk, remembered

_SIGNATURE = re.compile(r"def\s+\w+\s*\(((?:[^()]|\([^()]*\))*)")
_BY_NAME = ("usefixtures", "getfixturevalue", "lf(")


class Needs:
    """The fixtures and helpers that some tests use."""

    def __init__(self, disk: Disk, tests: list[str], by_default: set[str]):
        self.disk, self.tests, self._by_default = disk, tests, by_default
        self._texts = {test: disk.text(test) for test in tests}

    def fixture(self, name: str) -> bool:
        is_asked_for = (_asks_for(self.disk, test, name) for test in self._holding(name))
        return name in self._by_default or any(is_asked_for)

    def definition(self, path: str, name: str) -> bool:
        importers = (test for test in self._holding(name) if path in helpers_of(self.disk, test))
        return any(name in _mentions(self.disk, test) for test in importers)

    def _holding(self, name: str) -> Iterator[str]:
        return (test for test, text in self._texts.items() if name in text)


@remembered
def helpers_of(disk: Disk, test: str) -> set[str]:
    return set(filter(is_test_side, loaded_files(disk, test))) | plugin_files(disk, test)


def _asks_for(disk: Disk, test: str, name: str) -> bool:
    text, word = disk.text(test), re.escape(name)
    if name not in _parameters(disk, test) and not any(call in text for call in _BY_NAME):
        return False
    is_plain = re.search(rf"def test\w*\((?:[\w\s,]*,)?\s*{word}\s*[,):]", text)
    if is_plain and "parametrize" not in text and "fixture" not in text:
        return True
    return name in _requests(disk, test)


@remembered
def _parameters(disk: Disk, test: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(set(_SIGNATURE.findall(disk.text(test))))))


@remembered
def _requests(disk: Disk, test: str) -> set[str]:
    """The fixtures that a file asks for, without its own unless they build on their namesake."""
    if (module := syntax.tree(disk, test)) is None:
        return set(re.findall(r"[^\s(),]+", disk.text(test)))
    own = {
        fixture[0]
        for node in module.body
        if (fixture := syntax.fixture_of(node)) and fixture[0] not in syntax.fixtures_requested(node)
    }
    return syntax.fixtures_requested(module) - own


@remembered
def _mentions(disk: Disk, test: str) -> set[str]:
    module = syntax.tree(disk, test) or ast.Module([], [])
    imported = {node.name for node in ast.walk(module) if isinstance(node, ast.alias)}
    return imported.union(syntax.names_used(module))
