"""Recording the harness of locked tests, and comparing it with the record."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from goldguard.core import layout
from goldguard.core.project import Project
from goldguard.guard.harness.disk import Disk, Record, ancestors, merge
from goldguard.guard.harness.go import go_harness
from goldguard.guard.harness.launch import Launcher
from goldguard.guard.harness.python import SESSION_WIDE, python_harness
from goldguard.guard.harness.script_imports import SUFFIXES
from goldguard.guard.harness.scripts import CONFIG, script_harness

_HARNESS_FILE = re.compile(
    r"conftest\.py|__init__\.py|\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg"
    r"|go\.(?:mod|sum|work)|package\.json|\.npmrc|[jt]sconfig.*\.json|(?:GNUm|M|m)akefile"
    rf"|{CONFIG.pattern}"
)
_DIGEST = re.compile(r"[0-9a-f]{32}|present")


@dataclass(frozen=True)
class HarnessChange:
    path: str
    description: str


def is_harness_file(path: str) -> bool:
    """True for a file of which only some parts are frozen, so that it is never locked whole."""
    return _HARNESS_FILE.fullmatch(path.rpartition("/")[2]) is not None


class Harness:
    """It reads each file once, so make a new one after files have changed."""

    def __init__(self, root: Path):
        self._disk = Disk(root)

    def record(self, locked_files: Iterable[str]) -> Record:
        """For each file of the harness, the digest or short value of each part that counts."""
        locked = set(locked_files)
        tests = sorted(path for path in locked if not _is_oracle(path))
        record: Record = {}
        merge(record, self._launcher.record if tests else {})
        if python := [path for path in tests if path.endswith(".py")]:
            merge(record, python_harness(self._disk, python, locked, self._launcher.words))
        if go := [path for path in tests if path.endswith("_test.go")]:
            merge(record, go_harness(self._disk, go, locked))
        if scripts := [path for path in tests if path.endswith(SUFFIXES)]:
            merge(record, script_harness(self._disk, scripts, locked))
            merge(record, self._detected_scripts(scripts))
        return {path: dict(sorted(record[path].items())) for path in sorted(record.keys() - locked)}

    def changes(
        self, locked_files: Iterable[str], recorded: Mapping[str, Mapping[str, str]]
    ) -> list[HarnessChange]:
        now = self.record(locked_files)
        found = []
        for path in sorted(now.keys() | recorded.keys()):
            before, after = recorded.get(path, {}), now.get(path, {})
            for part in sorted(before.keys() | after.keys()) if before != after else ():
                if description := _described(part, before.get(part), after.get(part)):
                    found.append(HarnessChange(path, description))
        return found

    @cached_property
    def _commands(self) -> list[str]:
        return Project(self._disk.root).settings.test_cmds

    @cached_property
    def _launcher(self) -> Launcher:
        return Launcher(self._disk, self._commands)

    def _detected_scripts(self, tests: list[str]) -> Record:
        """Without a stated command, a package's tests run by its `test` script."""
        launcher = Launcher(self._disk, [])
        for folder in () if self._commands else {folder for test in tests for folder in ancestors(test)}:
            launcher.package_script(folder, "test")
        return launcher.record


def _is_oracle(path: str) -> bool:
    """Goldens, fixtures and the feature's documents are locked too, but no test runner loads them."""
    is_data = "/golden/" in path or "/fixtures/" in path or path.endswith((".md", ".yaml"))
    return is_data and path.startswith(layout.SPECS + "/")


def _described(part: str, before: str | None, after: str | None) -> str | None:
    if before == after or (after is None and part.startswith(SESSION_WIDE)):
        return None
    if before is None:
        return f"{part} was added" + ("" if _DIGEST.fullmatch(after or "") else f": {after}")
    if after is None:
        return f"{part} was removed"
    is_readable = not _DIGEST.fullmatch(before) and not _DIGEST.fullmatch(after)
    return f"{part} changed" + (f" from `{before}` to `{after}`" if is_readable else "")
