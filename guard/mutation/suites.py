"""The little that mutation tools need to know of the project's test suites. The stage fills it in."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from goldguard.core.child import Run


class LockedTest(NamedTuple):
    """A test in the lock. One that `is_declared` was named from the source, and may have several cases."""

    file: str
    criteria: list[str]
    is_declared: bool


@dataclass(frozen=True)
class Suites:
    """The project's test suites. `locked` is None for a feature without a lock: then every test counts."""

    locked: Mapping[str, LockedTest] | None
    held: set[str]  # The files that the lock holds, whole or in parts.
    commands: Callable[[], list[str]]
    shell_line: Callable[[str, str | None], str]  # From a command and the project's Python.
    # The variables for a runner, from the project's Python, some variables to add, and a scratch folder.
    environment: Callable[[str | None, Mapping[str, str], Path], dict[str, str]]
    builds: Callable[[], list[list[str]]]  # Their commands, to be run in the project's root.
    build_fails: Callable[[Run], bool]
    support_files: Callable[[Iterable[str]], set[str]]  # The helpers and data of some test files.
    declared_tests: Callable[[str], list[str]]  # The names of those in a file.
    criteria_by_test: Callable[[Sequence[str]], dict[str, list[str]]]  # Of some ids, those that count.

    def locked_in(self, suffixes: tuple[str, ...]) -> dict[str, LockedTest]:
        """The locked tests of one language, by id."""
        return {name: test for name, test in (self.locked or {}).items() if test.file.endswith(suffixes)}
