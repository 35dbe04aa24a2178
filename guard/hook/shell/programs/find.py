"""The files that `find` selects, and what it does with them."""

import os
import re
import time
from fnmatch import fnmatchcase
from itertools import pairwise

from goldguard.core.light import disk
from goldguard.guard.hook.shell import programs
from goldguard.guard.hook.shell.command import Command
from goldguard.guard.hook.shell.programs.excludes import is_found
from goldguard.guard.hook.shell.state import UNKNOWN

PRINTS = ("-print", "-print0")
ALWAYS_TRUE = ("-true", "-depth", "-d", "-xdev", "-follow", "-readable", "-writable", "-ls", *PRINTS)
KINDS = {
    "f": lambda path: os.path.isfile(path) and not os.path.islink(path),
    "d": disk.is_folder,
    "l": os.path.islink,
}
SIZE_UNITS = {"": 512, "c": 1, "k": 2**10, "M": 2**20, "G": 2**30}
RUNS = ("-exec", "-execdir", "-ok", "-okdir")
NO_VALUE = (*ALWAYS_TRUE, "-false", "-delete", "-prune", "-empty", "-quit", "-executable")
SETTINGS = ("-maxdepth", "-mindepth", "-regextype")
MAX_NESTING = 20


class Term:
    """A test or action with its arguments, or a bracket: alternatives, each of terms that must all hold."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.negated = False
        self.args: list[str] = []
        self.alternatives: list[list[Term]] = [[]]


class Search:
    """One run of `find`. It follows `-exec` only if it `acts`, and not when only its output is wanted."""

    def __init__(self, command: Command, acts: bool) -> None:
        self.command = command
        self.acts = acts
        self.printed: list[str] = []
        self.pruned = False
        self.settings: dict[str, str] = {}
        args = [word for word in command.args if word not in ("-L", "-H", "-P", "-E")]
        first = next((at for at, word in enumerate(args) if word[:1] in ("-", "(", "!")), len(args))
        self.starts = args[:first] or ["."]
        self.expression = self._bracket(args[first:][::-1], 0)
        self.prints_all = not any(word in (*RUNS, *PRINTS, "-delete", "-printf") for word in args)

    def _bracket(self, rest: list[str], depth: int) -> Term:
        group, negated = Term("("), False
        while rest and (word := rest.pop()) != ")":
            if word in ("!", "-not"):
                negated = not negated
            elif word in ("-o", "-or"):
                group.alternatives.append([])
            elif word in SETTINGS and rest:
                self.settings[word] = rest.pop()
            elif word not in ("-a", "-and"):
                opens = word == "(" and depth < MAX_NESTING
                term = self._bracket(rest, depth + 1) if opens else _term(word, rest)
                term.negated, negated = negated, False
                group.alternatives[-1].append(term)
        return group

    def run(self) -> list[str]:
        low, high = (self.settings.get(name, "") for name in ("-mindepth", "-maxdepth"))
        pending = [(start, 0) for start in reversed(self.starts) if self.command.exists(start)]
        for _ in range(disk.MAX_WALKED_ENTRIES):
            if not pending:
                break
            name, depth = pending.pop()
            path, self.pruned = os.path.join(self.command.shell.cwd, name), False
            is_deep_enough = not low.isdecimal() or depth >= int(low)
            if is_deep_enough and self._holds(self.expression, name, path) and self.prints_all:
                self.printed.append(name)
            deeper = not self.pruned and not (high.isdecimal() and depth >= int(high))
            if deeper and disk.is_folder(path) and not disk.is_generated(path):
                pending += [(os.path.join(name, inner), depth + 1) for inner in reversed(disk.entries(path))]
        return self.printed

    def _holds(self, term: Term, name: str, path: str) -> bool:
        if term.name == "(":
            result = any(all(self._holds(part, name, path) for part in parts) for parts in term.alternatives)
        elif term.name in (*RUNS, *PRINTS, "-delete", "-prune"):
            result = self._act(term, name)
        else:
            result = _passes(term.name, "".join(term.args), name, path)
        return result != term.negated

    def _act(self, term: Term, name: str) -> bool:
        if term.name == "-prune":
            self.pruned = True
        elif term.name in PRINTS:
            self.printed.append(name)
        elif term.name == "-delete":
            self.command.remove(name, recursive=False)
        elif term.args[:1] == ["grep"]:
            args = [name if word == "{}" else word for word in term.args[1:]]
            listed = self.command.run(["grep", "-l", *args]).output()
            if not any(word.startswith("-") and "q" in word for word in term.args):
                self.printed += listed.splitlines()
            return bool(listed)
        elif self.acts:
            folder, own = os.path.split(name) if term.name.endswith("dir") else ("", name)
            self.command.run([word.replace("{}", own) for word in term.args], folder)
        return True


def _term(word: str, rest: list[str]) -> Term:
    term = Term(word)
    if word in RUNS:
        while rest and (part := rest.pop()) != ";" and not (part == "+" and term.args[-1:] == ["{}"]):
            term.args.append(part)
    elif word not in NO_VALUE and rest:
        term.args.append(rest.pop())
    return term


def _passes(test: str, value: str, name: str, path: str) -> bool:
    """Whether the predicate holds. An unknown one does not, and is left to the check after the call."""
    if test.startswith("-i"):
        test, value, name = "-" + test[2:], value.lower(), name.lower()
    if test == "-name":
        return fnmatchcase(os.path.basename(name), value)
    if test in ("-path", "-wholename"):
        return fnmatchcase(name, value)
    if test == "-regex":
        return is_found(re.sub(r"\\([(|)])", r"\1", f"^(?:{value})$"), name)
    if test == "-type":
        return any(KINDS[kind](path) for kind in value.split(",") if kind in KINDS)
    if test == "-empty":
        return disk.read_bytes(path, 1) == b""
    if test in ("-mtime", "-mmin", "-size") and os.path.exists(path):
        return _measures(test, value, os.stat(path))
    return test in ALWAYS_TRUE


def _measures(test: str, value: str, status: os.stat_result) -> bool:
    match = re.fullmatch(r"([+-]?)(\d{1,12})([ckMG]?)", value)
    if not match:
        return False
    age = (time.time() - status.st_mtime) // (60 if test == "-mmin" else 86400)
    amount = -(-status.st_size // SIZE_UNITS[match[3]]) if test == "-size" else age
    return {"+": amount > int(match[2]), "-": amount < int(match[2]), "": amount == int(match[2])}[match[1]]


def find(command: Command) -> None:
    started = [then for word, then in pairwise(command.args) if word in RUNS]
    may_write = any(programs.handler_for(program, programs.plain_name(program)) for program in started)
    if may_write or "-delete" in command.args:
        Search(command, acts=True).run()


def find_output(command: Command) -> str:
    if "-printf" in command.args:
        return UNKNOWN
    return "".join(f"{name}\n" for name in Search(command, acts=False).run())
