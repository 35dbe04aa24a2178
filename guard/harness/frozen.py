"""Recording the harness of locked tests, and comparing it with the record."""

import re
from collections.abc import Collection, Iterable, Mapping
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
from goldguard.guard.languages.base import EDITION, LENIENT_EDITION, LockedTests
from goldguard.guard.languages.registry import LANGUAGES
from goldguard.guard.source.disk import Disk, ancestors
from goldguard.guard.source.parts import DETAIL, PRESENT, SESSION_WIDE, WHOLE, Parts, PartsByFile, merge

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
    """The harness of a project's tests. It reads each file once, so make a new one after files change.

    `as_locked` holds the locked content of files that have gained tests since, so that what only the new
    tests ask for is no change.
    """

    def __init__(self, root: Path, as_locked: Mapping[str, bytes] | None = None):
        self._disk = Disk(root, as_locked)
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
        locked = set(locked_files)
        now = self.parts(locked, edition)
        found: list[HarnessChange] = []
        for path in sorted(now.keys() | recorded.keys() - self._private(recorded)):
            before, after = recorded.get(path, {}), now.get(path, {})
            changed = _differences(before, after)
            if changed and edition == LENIENT_EDITION - 1:
                lenient = self.parts(locked, LENIENT_EDITION).get(path, {})
                changed = _still_changed(changed, before, after, lenient)
            found += (HarnessChange(path, description) for description in changed.values())
        return found

    def is_outdated(self, locked_files: Collection[str], recorded: PartsByFile) -> bool:
        """True if the record is of an edition that froze less of these files than a later one."""
        edition, strictest = _edition_of(recorded), LENIENT_EDITION - 1
        return edition < strictest and self.parts(locked_files, edition) != self.parts(
            locked_files, strictest
        )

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
            locked_tests = LockedTests(own, locked, launcher.words, launcher.frozen.keys(), edition)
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


def _differences(before: Parts, after: Parts) -> dict[str, str]:
    """A description of each change, by its part. Named settings stand for their whole file."""
    parts = sorted(before.keys() | after.keys()) if before != after else []
    found = {part: text for part in parts if (text := _described(part, before.get(part), after.get(part)))}
    details = {part: text for part, text in found.items() if part.startswith(DETAIL)}
    if len(details) == len(found):
        return {}
    return {part: text for part, text in found.items() if not (details and part == WHOLE)}


def _still_changed(changed: dict[str, str], before: Parts, after: Parts, lenient: Parts) -> dict[str, str]:
    """The changes that remain once today's free settings are left out, for a record that holds them all."""
    if any(not part.startswith(DETAIL) for part in lenient.keys() - before.keys() - after.keys()):
        return changed  # Without those settings, the file counts for another reason.
    # A file that was merely noted may have settings now, and each of them is judged by itself.
    noted = before if after and list(before.values()) == [PRESENT] else {}
    return {
        part: text
        for part, text in changed.items()
        if lenient.get(part) != before.get(part) and (part in after or part not in noted)
    }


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
