"""Recording the harness of locked tests, and comparing it with the record."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from goldguard.core import layout
from goldguard.core.credentials import is_env_file
from goldguard.core.ignored import ignored_by_git
from goldguard.core.project import Project
from goldguard.guard.harness.first_edition import FirstEditionLauncher
from goldguard.guard.harness.go import go_harness
from goldguard.guard.harness.launch import MATCHED, Launcher
from goldguard.guard.harness.python import SESSION_WIDE, python_harness
from goldguard.guard.harness.script_imports import SUFFIXES
from goldguard.guard.harness.scripts import CONFIG, script_harness
from goldguard.guard.source.disk import Disk, Record, ancestors, merge

_HARNESS_FILE = re.compile(
    r"conftest\.py|__init__\.py|\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg"
    r"|go\.(?:mod|sum|work)|package\.json|\.npmrc|[jt]sconfig.*\.json|(?:GNUm|M|m)akefile"
    rf"|{CONFIG.pattern}"
)
_DIGEST = re.compile(r"[0-9a-f]{32}|present")
# A part that marks a record as made by today's rules for the test command. One without it keeps the first.
_EDITION = "edition"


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
        self._launchers: dict[type[Launcher], Launcher] = {}

    def record(self, locked_files: Iterable[str], first_edition: bool = False) -> Record:
        """For each file of the harness, the digest or short value of each part that counts.

        `first_edition` is for a lock that was made when less of the test command was followed.
        """
        locked = set(locked_files)
        tests = sorted(path for path in locked if not _is_oracle(path))
        record: Record = {}
        kind = FirstEditionLauncher if first_edition else Launcher
        launcher = self._launcher(kind) if tests else kind(self._disk, [])
        started = dict(launcher.record)
        merge(record, started)
        if python := [path for path in tests if path.endswith(".py")]:
            merge(record, python_harness(self._disk, python, locked, launcher.words))
        if go := [path for path in tests if path.endswith("_test.go")]:
            merge(record, go_harness(self._disk, go, locked))
        if scripts := [path for path in tests if path.endswith(SUFFIXES)]:
            merge(record, script_harness(self._disk, scripts, locked))
            started |= (detected := self._detected_scripts(kind, scripts))
            merge(record, detected)
        paths = sorted(record.keys() - locked - self._private(record))
        if tests and paths and not first_edition and (started or self._editions_differ()):
            record[min(started.keys() & paths or paths)][_EDITION] = "2"
        return {path: dict(sorted(record[path].items())) for path in paths}

    def changes(
        self, locked_files: Iterable[str], recorded: Mapping[str, Mapping[str, str]]
    ) -> list[HarnessChange]:
        now = self.record(locked_files, not any(_EDITION in parts for parts in recorded.values()))
        found = []
        for path in sorted(now.keys() | recorded.keys() - self._private(recorded)):
            before, after = recorded.get(path, {}), now.get(path, {})
            for part in sorted(before.keys() | after.keys()) if before != after else ():
                if description := _described(part, before.get(part), after.get(part)):
                    found.append(HarnessChange(path, description))
        return found

    def _private(self, paths: Iterable[str]) -> set[str]:
        """The ignored `.env` files that a command reads in. Every machine has its own, or none."""
        names = [path for path in paths if is_env_file(path.rpartition("/")[2])]
        return ignored_by_git(self._disk.root, names)

    @cached_property
    def _commands(self) -> list[str]:
        return Project(self._disk.root).settings.test_cmds

    def _launcher(self, kind: type[Launcher]) -> Launcher:
        if kind not in self._launchers:
            self._launchers[kind] = kind(self._disk, self._commands)
        return self._launchers[kind]

    def _editions_differ(self) -> bool:
        first, latest = self._launcher(FirstEditionLauncher), self._launcher(Launcher)
        return (first.record, first.words) != (latest.record, latest.words)

    def _detected_scripts(self, kind: type[Launcher], tests: list[str]) -> Record:
        """Without a stated command, a package's tests run by its `test` script."""
        launcher = kind(self._disk, [])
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
    if part == _EDITION or (part == MATCHED and before is None):
        return None
    if before is None:
        return f"{part} was added" + ("" if _DIGEST.fullmatch(after or "") else f": {after}")
    if after is None:
        return f"{part} was removed"
    is_readable = not _DIGEST.fullmatch(before) and not _DIGEST.fullmatch(after)
    return f"{part} changed" + (f" from `{before}` to `{after}`" if is_readable else "")
