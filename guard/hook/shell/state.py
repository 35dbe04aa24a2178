"""What is known while a command line is followed: the folder, variables, and files it has made so far."""

from __future__ import annotations

import os

from goldguard.core.light import disk
from goldguard.guard.hook.effects import Effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeAlias

    from goldguard.guard.hook.shell.syntax import Heredoc, Node

# Output is worked out only if something reads it: most of it goes to the agent's screen.
Stream: TypeAlias = "Callable[[], str]"

# Stands for text that only running the command would tell. No real argument can hold it.
UNKNOWN = "\0"
MAX_STEPS = 20_000
MAX_DEPTH = 12
MAX_VALUE_LENGTH = 2**20
MAX_FOLLOWED_BYTES = 2**20


class TooLongError(Exception):
    """The end of following a command that takes too many steps. The check after it covers the rest."""


def unknown() -> str:
    return UNKNOWN


def silent() -> str:
    return ""


def bounded(value: str) -> str:
    return value if len(value) <= MAX_VALUE_LENGTH else UNKNOWN


class SharedState:
    """What all the shells of one command line share."""

    def __init__(self, text: str, effects: Effects) -> None:
        self.text = text
        self.effects = effects
        self.heredocs: list[Heredoc] = []
        self.contents: dict[str, Stream] = {}
        self.links: dict[str, str] = {}
        self.new_folders: set[str] = set()
        self.steps = 0

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise TooLongError

    def read(self, path: str) -> str:
        if content := self.contents.get(path):
            self.contents[path] = unknown  # a file can be made from itself
            value = bounded(content())
            self.contents[path] = lambda: value
            return value
        text = disk.read_text(path, MAX_FOLLOWED_BYTES)
        return UNKNOWN if text is None else text


class Shell:
    """One shell process. `leaving` names the `break`, `continue`, `return` or `exit` under way."""

    def __init__(self, shared: SharedState, cwd: str) -> None:
        self.shared = shared
        self.cwd = cwd
        self.variables: dict[str, list[str]] = {}
        self.arguments: list[str] = [UNKNOWN]
        self.functions: dict[str, Node] = {}
        self.folder_stack: list[str] = []
        self.depth = 0
        # A saved script has branches for uses other than this one, so only the certain ones are followed.
        self.certain_only = False
        self.leaving = ""

    def child(self, cwd: str | None = None) -> Shell:
        child = Shell(self.shared, cwd or self.cwd)
        child.variables = dict(self.variables)
        child.arguments = self.arguments
        child.functions = dict(self.functions)
        child.depth = self.depth + 1
        child.certain_only = self.certain_only
        return child

    def values(self, name: str) -> list[str]:
        if name in ("@", "*"):
            return self.arguments[1:]
        if name.isdecimal():
            return self.arguments[int(name) :][:1]
        if name == "PWD":
            return [self.cwd]
        if name in self.variables:
            return self.variables[name]
        return [os.environ.get(name, UNKNOWN) if name in ("HOME", "CLAUDE_PROJECT_DIR") else UNKNOWN]

    def assign(self, name: str, values: list[str]) -> None:
        if name == "TESTS_UNLOCKED" and values not in ([""], ["0"]):
            self.shared.effects.for_a_person.append("Setting TESTS_UNLOCKED")
        self.variables[name] = [bounded(value) for value in values[:MAX_STEPS]]

    def path(self, word: str) -> str | None:
        """The word as an absolute path, through links that the command line has made."""
        path = os.path.join(self.cwd, word)
        if not word or UNKNOWN in path:
            return None
        for link, target in self.shared.links.items():
            if disk.is_within(plain := os.path.normpath(path), link):
                path = target + plain[len(link) :]
        return path

    def read(self, word: str) -> str:
        path = self.path(word)
        return self.shared.read(os.path.realpath(path)) if path else UNKNOWN

    def write(self, word: str, content: Stream = unknown) -> None:
        path = self.path(word)
        if path and not path.startswith(("/dev/null", "/dev/std", "/dev/fd/")) and not os.path.isdir(path):
            self.shared.effects.write_file(path)
            self.shared.contents[os.path.realpath(path)] = content
