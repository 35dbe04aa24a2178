"""Recording the harness of locked tests, and comparing it with the record."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from goldguard.core import layout
from goldguard.core.credentials import is_env_file
from goldguard.core.errors import InputError
from goldguard.core.ignored import ignored_by_git
from goldguard.core.project import Project
from goldguard.guard.harness.launch import MATCHED, Launcher
from goldguard.guard.harness.makefiles import MAKEFILES
from goldguard.guard.languages.base import EDITION, LockedTests
from goldguard.guard.languages.registry import LANGUAGES
from goldguard.guard.source.disk import Disk, ancestors
from goldguard.guard.source.parts import SESSION_WIDE, PartsByFile, merge

_NAMES = [language.harness_names.pattern for language in LANGUAGES if language.harness_names]
_HARNESS_NAME = re.compile("|".join([*MAKEFILES, *_NAMES]))
_DIGEST = re.compile(r"[0-9a-f]{32}|present")
# The part that holds a record's edition, under any path. A record without it is of the first.
_EDITION = "edition"


@dataclass(frozen=True)
class HarnessChange:
    """One difference between a harness and its record."""

    path: str
    description: str


def is_harness_file(path: str) -> bool:
    """True for a file of which only some parts are frozen, so that it is never locked whole."""
    return _HARNESS_NAME.fullmatch(path.rpartition("/")[2]) is not None


class Harness:
    """The harness of a project's tests. It reads each file once, so make a new one after files change."""

    def __init__(self, root: Path):
        self._disk = Disk(root)
        self._launchers: dict[int, Launcher] = {}

    def parts(self, locked_files: Iterable[str], edition: int = EDITION) -> PartsByFile:
        """The digest or short value of each part that counts, by file, under that edition of the rules."""
        locked = set(locked_files)
        frozen = self._gathered(sorted(path for path in locked if not _is_oracle(path)), locked, edition)
        paths = sorted(frozen.keys() - locked - self._private(frozen))
        return {path: dict(sorted(frozen[path].items())) for path in paths}

    def record(self, locked_files: Collection[str]) -> PartsByFile:
        """The parts as a new lock stores them, with the edition under the name of a locked file."""
        marked = min((path for path in locked_files if not _is_oracle(path)), default=None)
        return self.parts(locked_files) | ({marked: {_EDITION: str(EDITION)}} if marked else {})

    def changes(self, locked_files: Iterable[str], recorded: PartsByFile) -> list[HarnessChange]:
        if (edition := _edition_of(recorded)) > EDITION:
            raise InputError("A lock here was made by a newer goldguard.", "Upgrade goldguard.")
        now = self.parts(locked_files, edition)
        found = []
        for path in sorted(now.keys() | recorded.keys() - self._private(recorded)):
            before, after = recorded.get(path, {}), now.get(path, {})
            for part in sorted(before.keys() | after.keys()) if before != after else ():
                if description := _described(part, before.get(part), after.get(part)):
                    found.append(HarnessChange(path, description))
        return found

    def is_outdated(self, locked_files: Collection[str], recorded: PartsByFile) -> bool:
        """True if the record is of an earlier edition, and today's would freeze the files otherwise."""
        edition = _edition_of(recorded)
        return edition < EDITION and self.parts(locked_files, edition) != self.parts(locked_files)

    def _gathered(self, tests: list[str], locked: set[str], edition: int) -> PartsByFile:
        frozen = PartsByFile()
        if not tests:
            return frozen
        if edition not in self._launchers:
            self._launchers[edition] = self._launcher(self._commands, edition)
        launcher = self._launchers[edition]
        merge(frozen, launcher.frozen)
        for language in LANGUAGES:
            if not (own := [path for path in tests if path.endswith(language.suffixes)]):
                continue
            locked_tests = LockedTests(own, locked, launcher.words, edition)
            merge(frozen, language.freeze_harness(self._disk, locked_tests))
            if language.usual_command and not self._commands:
                usual = self._launcher([], edition)
                for folder in {folder for test in own for folder in ancestors(test)}:
                    usual.follow(language.usual_command, folder)
                merge(frozen, usual.frozen)
        return frozen

    def _launcher(self, commands: list[str], edition: int) -> Launcher:
        if edition > 1:
            return Launcher(self._disk, commands, edition)
        from goldguard.guard.harness.first_edition import FirstEditionLauncher

        return FirstEditionLauncher(self._disk, commands, edition)

    def _private(self, paths: Iterable[str]) -> set[str]:
        """The ignored `.env` files that a command reads in. Every machine has its own, or none."""
        names = [path for path in paths if is_env_file(path.rpartition("/")[2])]
        return ignored_by_git(self._disk.root, names)

    @cached_property
    def _commands(self) -> list[str]:
        return Project(self._disk.root).settings.test_cmds


def _edition_of(recorded: PartsByFile) -> int:
    return max((int(parts.get(_EDITION, 1)) for parts in recorded.values()), default=1)


def _is_oracle(path: str) -> bool:
    """True for goldens, fixtures and the feature's documents, which are locked but which no runner loads."""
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
