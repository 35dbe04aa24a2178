"""Noticing what one test file leaves changed for the others, on import or by running.

A false alarm costs only a second run of the locked tests.
"""

from __future__ import annotations

import os
import re
import sys
import time
import types
from typing import Any

from goldguard_objects import Snapshot, bindings, code_of, file_of, home_of, own_file  # type: ignore[import-not-found]

# Each starts with a plain sign, which the search can skip to.
_ASSIGNMENT = re.compile(r"[\n;:][ \t]*(\w+)\.\w+(?:\.\w+)* *=(?!=)")
_SETATTR = re.compile(r"setattr\((?<![.\w]setattr\()(?=\s*(\w+))")
_TEST_SIDE = re.compile(r"/(?:conftest\.py|tests?/)")
# Looking at every module after every file would be quadratic, so it gets a share of the run's time.
# Reading a module that is new or has changed does not count.
_FREE_SECONDS, _SHARE = 0.15, 0.02


class Leaks:
    """A watch on what test files change for each other."""

    def __init__(self, root: str):
        self.root = root
        self.found: dict[str, str] = {}
        self.importing = ""
        self._test_files: set[str] = set()
        self._held: dict[str, tuple[Any, dict[str, tuple[Any, Any]]]] = {}
        self._snapshots: dict[str, Any] = {}
        self._seen: dict[str, Any] = {}
        self._search_path: list[Any] = []
        self._started, self._spent, self._is_behind = time.perf_counter(), 0.0, False

    def before_import(self, path: str) -> None:
        self.look("")
        self.importing = path
        self._test_files.add(path)
        self._search_path = [*sys.path, *sys.meta_path]

    def after_import(self, path: str) -> None:
        self.importing = ""
        for entry in [*sys.path, *sys.meta_path]:
            if entry not in self._search_path and not self._is_usual(entry):
                self.note(path, "changes where modules are imported from")
        self.look(path)

    def _is_usual(self, entry: Any) -> bool:
        """True for the folder of a test or of its package, which pytest itself adds."""
        if not isinstance(entry, str):
            return False
        place = os.path.realpath(entry)
        is_above_a_test = any(path.startswith(place + os.sep) for path in self._test_files)
        return is_above_a_test or place == os.path.join(self.root, "src")

    def note(self, path: str, what: str) -> None:
        self.found.setdefault(path, f"{path or 'A conftest.py or a test'} {what}.")

    def look(self, path: str, regardless: bool = False) -> None:
        """Blame the file for what changed since the last look."""
        start = time.perf_counter()
        if not regardless and self._spent > _FREE_SECONDS + _SHARE * (start - self._started):
            self._is_behind = True
            return
        blamed, self._is_behind = "" if self._is_behind else path, False
        modules = list(sys.modules.items())
        arrivals = [(name, module) for name, module in modules if self._seen.get(name) is not module]
        changed = {name for name, known in self._snapshots.items() if regardless or not known.is_current()}
        self._spent += time.perf_counter() - start
        for name, module in arrivals:
            self._arrived(blamed, name, module)
        for name in self._held:
            if name in changed or name not in self._snapshots:
                self._compare(path, blamed, name)

    def _compare(self, path: str, blamed: str, name: str) -> None:
        module, held = self._held[name]
        self._snapshots[name] = Snapshot(module)
        own = own_file(self.root, file_of(module))
        for key, value in bindings(module):
            before, code = held.get(key), code_of(value)
            if before is None or before[0] is not value or before[1] is not code:
                held[key] = (value, code)
                if own != path and self._is_suspect(own, key, value, before):
                    self.note(blamed, f"replaces {name}.{key}")

    def _arrived(self, path: str, name: str, module: Any) -> None:
        file = own_file(self.root, file_of(module)) if name != "__main__" else ""
        is_made_up = not file_of(module) and self._names_project_code(name, module)
        is_misnamed = file and name.rpartition(".")[2] not in file
        if (name in self._held and name != "conftest") or is_made_up or is_misnamed:
            self.note(path, f"replaces the module {name}")
        self._seen[name] = module
        if file:
            self._held[name] = (module, {})
            self._snapshots.pop(name, None)
            if target := self._assigns_into(file, module):
                self.note(path, f"changes {target}")

    def _assigns_into(self, file: str, module: Any) -> str:
        """A module that is patched as soon as it is imported was never seen whole, so read the patcher."""
        with open(file, encoding="utf-8", errors="replace") as source:
            text = "\n" + source.read()
        names = {*_ASSIGNMENT.findall(text), *_SETATTR.findall(text)}
        for name in sorted(names & vars(module).keys()):
            value = vars(module)[name]
            if type(value) is types.ModuleType:
                places = [file_of(value), *(vars(value).get("__path__") or ())]
            else:
                places = [home_of(value)] if issubclass(type(value), type) or code_of(value) else []
            inside = [place for place in places if place.startswith(self.root) and "-packages" not in place]
            if any(place != file for place in inside):
                return str(name)
        return ""

    def _names_project_code(self, name: str, module: Any) -> bool:
        if type(module) is types.ModuleType and vars(module).get("__spec__") is not None:
            return False
        stems = [os.path.join(self.root, base, *name.split(".")) for base in ("", "src")]
        return any(os.path.exists(stem + end) for stem in stems for end in (".py", "/__init__.py"))

    def _is_suspect(self, own: str, name: str, value: Any, before: tuple[Any, Any] | None) -> bool:
        if before is not None and (callable(before[0]) or name.rpartition(".")[2].isupper()):
            return True
        if self._is_test_code(own):
            return False
        is_mock = any(vars(kind).get("__module__") == "unittest.mock" for kind in type(value).__mro__)
        return is_mock or self._is_test_code(own_file(self.root, home_of(value)))

    def _is_test_code(self, path: str) -> bool:
        return path in self._test_files or bool(_TEST_SIDE.search(path[len(self.root) :]))
