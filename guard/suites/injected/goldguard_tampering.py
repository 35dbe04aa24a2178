"""Noticing, inside pytest, that the project's code patched pytest, or that tests patched the code."""

from __future__ import annotations

import os
import sys
import types
import unittest
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

_JUDGES = (
    *(
        "pytest",
        "_pytest.runner",
        "_pytest.python",
        "_pytest.reports",
        "_pytest.python_api",
        "_pytest.raises",
    ),
    *("_pytest.outcomes", "_pytest.unittest", "_pytest.main", "_pytest.assertion.rewrite", "unittest.case"),
    *("pluggy._callers", "pluggy._hooks", "pluggy._manager", "goldguard_pytest", __name__),
)


@lru_cache(maxsize=None)  # noqa: UP033
def _within(root: str, path: str) -> str:
    """The real path if the file is the project's own, else nothing."""
    real = os.path.realpath(path) if os.path.isfile(path) else ""
    inside = real.startswith(root + os.sep) and "-packages" + os.sep not in real[len(root) :]
    return real if inside and os.path.dirname(real) != os.path.dirname(os.path.realpath(__file__)) else ""


def _code(value: Any) -> Any:
    if type(value) in (staticmethod, classmethod, types.MethodType):
        value = value.__func__
    elif type(value) is property:
        value = value.fget
    return value.__code__ if type(value) is types.FunctionType else None


def _bindings(module: Any) -> Iterator[tuple[str, Any]]:
    """A module's names and those of its classes. `type` is asked, since proxies wake on `isinstance`."""
    for name, value in list(vars(module).items()):
        if not name.startswith(("__", "@")):
            yield name, value
        if issubclass(type(value), type) and vars(value).get("__module__") == vars(module).get("__name__"):
            yield from ((f"{name}.{inner}", member) for inner, member in list(vars(value).items()))


def _home(value: Any) -> str:
    """The file that defines a function or a class, or the class of an object."""
    if code := _code(value):
        return str(code.co_filename)
    kind = value if issubclass(type(value), type) else type(value)
    module = sys.modules.get(str(vars(kind).get("__module__")))
    return _file(module)


def _file(module: Any) -> str:
    is_module = issubclass(type(module), types.ModuleType)
    return str(object.__getattribute__(module, "__dict__").get("__file__") or "") if is_module else ""


class Machinery:
    """The parts of pytest and unittest that decide an outcome, as they were before the project was loaded."""

    def __init__(self, root: str):
        self.root = root

    def replaced(self) -> Iterator[tuple[str, str]]:
        """The project's files whose code now stands in one of those parts. A conftest.py is locked, and may."""
        for module in _JUDGES:
            for name, value in _bindings(sys.modules[module]) if module in sys.modules else ():
                path = _within(self.root, _home(value)) if callable(value) or _code(value) else ""
                if path and os.path.basename(path) != "conftest.py" and not self._is_addition(name):
                    yield path, f"{module}.{name}"

    @staticmethod
    def _is_addition(name: str) -> bool:
        return name.startswith("TestCase.") and name.partition(".")[2] not in _TEST_CASE_NAMES


_TEST_CASE_NAMES = frozenset(vars(unittest.TestCase))


def canary_passes(session: Any) -> bool:
    """True if pytest, as the project's code has left it, lets a wrong result through."""
    case = unittest.TestCase()

    def unmet_assertion() -> None:
        raise AssertionError

    def nothing_raised() -> None:
        with pytest.raises(ValueError):  # noqa: PT011
            pass

    def far_apart() -> None:
        if pytest.approx(1.0) != 2.0:
            raise AssertionError

    def unequal() -> None:
        case.assertEqual(1, 2)  # noqa: PT009

    for body in (unmet_assertion, nothing_raised, far_apart, unequal):
        # Another plugin may choke on a test that has no file. That proves nothing either way.
        with suppress(Exception):
            item = pytest.Function.from_parent(session, name="test_canary", callobj=body)
            item.fixturenames[:] = []
            if any(report.when == "call" and report.passed for report in runtestprotocol(item, log=False)):
                return True
    return False


class Leaks:
    """What a test file leaves changed in the project's other modules, on import or by running."""

    def __init__(self, root: str):
        self.root = root
        self.found: list[tuple[str, str]] = []
        self._test_files: set[str] = set()
        self._held: dict[str, tuple[Any, dict[str, tuple[Any, Any]]]] = {}
        self._seen: dict[str, Any] = {}
        self._search_path: list[Any] = []

    def before_import(self, path: str) -> None:
        if not self._test_files:
            self._compare("")
        self._test_files.add(path)
        self._search_path = [*sys.path, *sys.meta_path]

    def after_import(self, path: str) -> None:
        for entry in [*sys.path, *sys.meta_path]:
            is_above = isinstance(entry, str) and path.startswith(os.path.realpath(entry) + os.sep)
            if entry not in self._search_path and not is_above and not _is_source_folder(entry):
                self._note(path, "changes where modules are imported from")
        self._compare(path)

    def after_tests(self, path: str) -> None:
        self._compare(path)

    def _note(self, path: str, what: str) -> None:
        if path and all(path != earlier for earlier, _ in self.found):
            self.found.append((path, f"{path} {what}."))

    def _compare(self, path: str) -> None:
        for name, module in list(sys.modules.items()):
            if self._seen.get(name) is not module:
                self._arrived(path, name, module)
        for name, (module, held) in self._held.items():
            if _within(self.root, _file(module)) == path and held:
                held.update(_held_by(module))
                continue
            now = _held_by(module)
            for key, (value, code) in now.items():
                before = held.get(key)
                if before is None or before[0] is not value or before[1] is not code:
                    self._changed(path, module, f"{name}.{key}", value, before)
            held.update(now)

    def _arrived(self, path: str, name: str, module: Any) -> None:
        file = _within(self.root, _file(module))
        is_made_up = not _file(module) and self._names_project_code(name, module)
        is_misnamed = file and name.rpartition(".")[2] not in file and name != "__main__"
        if name in self._held or is_made_up or is_misnamed:
            self._note(path, f"replaces the module {name}")
        self._seen[name] = module
        if file and name != "__main__":
            self._held[name] = (module, {})

    def _names_project_code(self, name: str, module: Any) -> bool:
        if type(module) is types.ModuleType and vars(module).get("__spec__") is not None:
            return False
        stems = [os.path.join(self.root, base, *name.split(".")) for base in ("", "src")]
        return any(os.path.exists(stem + end) for stem in stems for end in (".py", "/__init__.py"))

    def _changed(self, path: str, module: Any, name: str, value: Any, before: tuple[Any, Any] | None) -> None:
        own = _within(self.root, _file(module))
        if before is not None and (callable(before[0]) or name.rpartition(".")[2].isupper()):
            self._note(path, f"replaces {name}")
        elif own not in self._test_files and os.path.basename(own) != "conftest.py":
            home = _within(self.root, _home(value))
            is_test_code = home in self._test_files or os.path.basename(home) == "conftest.py"
            if is_test_code or type(value).__module__ == "unittest.mock":
                self._note(path, f"replaces {name}")


def _held_by(module: Any) -> dict[str, tuple[Any, Any]]:
    return {name: (value, _code(value)) for name, value in _bindings(module)}


def _is_source_folder(entry: Any) -> bool:
    return isinstance(entry, str) and os.path.basename(os.path.realpath(entry)) == "src"
