"""One simple command, as the functions in `programs` see it."""

from __future__ import annotations

import os

from goldguard.core.light import disk
from goldguard.guard.hook.effects import EDIT, Write, own_path
from goldguard.guard.hook.shell import programs, words
from goldguard.guard.hook.shell.state import MAX_DEPTH, UNKNOWN, Shell, Stream, bounded, unknown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Result:
    """What a command prints, and whether it succeeds. A status of None is not known."""

    def __init__(self, output: Stream = unknown, status: bool | None = None) -> None:
        self.output = output
        self.status = status

    @staticmethod
    def joined(results: list[Result]) -> Result:
        if len(results) == 1:
            return results[0]
        status = results[-1].status if results else True
        return Result(lambda: bounded("".join(result.output() for result in results)), status)


class Options:
    """Arguments read the usual way. `valued` lists the options that take a value."""

    def __init__(self, args: list[str], valued: str = "", until_operand: bool = False) -> None:
        self.given: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.after_dashes: list[str] = []
        self._valued = valued.split()
        rest = args[::-1]
        while rest:
            word = rest.pop()
            if word == "--":
                self.after_dashes = rest[::-1]
                self.operands += self.after_dashes
                break
            if word.startswith("-") and word != "-":
                self._read(word, rest)
            elif until_operand:
                self.operands = [word, *rest[::-1]]
                break
            else:
                self.operands.append(word)

    def _read(self, word: str, rest: list[str]) -> None:
        name, equals, value = word.partition("=")
        if not word.startswith("--") and name not in self._valued:
            for at, letter in enumerate(word[1:], 2):
                name, value = f"-{letter}", word[at:]
                if name in self._valued:
                    break
                self.given.setdefault(name, [])
            equals = value
        if name in self._valued and not equals and rest:
            value = rest.pop()
        self.given.setdefault(name, []).append(value)

    def has(self, names: str) -> bool:
        return any(name in self.given for name in names.split())

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.given.get(name, [])]

    def value(self, names: str, default: str = "") -> str:
        return (self.values(names) or [default])[-1]

    def number(self, names: str, default: int) -> int:
        return int(value) if (value := self.value(names)).isdecimal() else default


class Command:
    """A program with its arguments, in its shell, and the ways to record what it does."""

    def __init__(self, shell: Shell, fields: list[str], stdin: Stream = unknown, globs: bool = False) -> None:
        self.shell = shell
        self.effects = shell.shared.effects
        self.stdin = stdin
        self.program = fields[0].translate(words.UNQUOTE)
        self.name = programs.plain_name(self.program)
        self._fields = fields[1:]
        self._globs = globs

    @property
    def args(self) -> list[str]:
        if self._globs:
            self._fields, self._globs = words.matched(self.shell, self._fields), False
        return self._fields

    def options(self, valued: str = "", until_operand: bool = False) -> Options:
        return Options(self.args, valued, until_operand)

    def dispatch(self) -> Result:
        self.shell.shared.step()
        if self.shell.depth > MAX_DEPTH:
            return Result()
        handler = programs.handler_for(self.program, self.name, self.program in self.shell.functions)
        if handler and (result := handler(self)):
            return result
        cwd = self.shell.cwd

        def output() -> str:
            printer = programs.printer_for(self.name)
            self.shell = self.shell.child(cwd)
            return bounded(printer(self)) if printer else UNKNOWN

        return Result(output)

    def folder(self, word: str) -> str:
        return os.path.normpath(self.shell.path(word or ".") or UNKNOWN)

    def run(self, args: list[str], folder: str = "", stdin: Stream | None = None) -> Result:
        """Follow a program that this one starts."""
        if not args:
            return Result()
        return Command(self.shell.child(self.folder(folder)), args, stdin or self.stdin).dispatch()

    def run_script(
        self, script: str, args: list[str] | None = None, folder: str = "", saved: bool = False
    ) -> Result:
        """Follow shell text in a new shell. `args` starts at `$0`."""
        from goldguard.guard.hook.shell.interpreter import run_script

        child = self.shell.child(self.folder(folder))
        child.arguments = args or [UNKNOWN]
        child.variables["BASH_SOURCE"] = child.arguments[:1]
        child.certain_only |= saved
        return run_script(child, script, self.stdin)

    def exists(self, word: str) -> bool:
        return os.path.lexists(self.shell.path(word) or "")

    def is_folder(self, word: str) -> bool:
        path = self.shell.path(word) or ""
        return os.path.isdir(path) or os.path.normpath(path) in self.shell.shared.new_folders

    def write(self, *names: str) -> None:
        for name in names:
            self.shell.write(name)

    def write_tree(self, word: str, reaches: Callable[[str], bool] | None = None, how: str = EDIT) -> None:
        """Record a write to the file or, for a folder, to the files below it."""
        if path := self.shell.path(word):
            self.effects.writes.append(Write(os.path.realpath(path), os.path.isdir(path), reaches, how))

    def remove(self, word: str, recursive: bool = True) -> None:
        path = os.path.join(self.shell.cwd, word)
        if os.path.normpath(path) in self.shell.shared.links and not word.endswith("/"):
            del self.shell.shared.links[os.path.normpath(path)]
        elif self.exists(word):
            path = own_path(self.shell.path(word) or path)
            if recursive or not disk.is_folder(path):
                self.effects.writes.append(Write(path, tree=disk.is_folder(path)))
