"""The commands that shell code may run, read without running it.

A variable has every value that it is ever given, so that each branch of the code is seen.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice, product

from goldguard.guard.source.disk import Disk, beside

# Stands for the project's root in a path, and is the best guess for a folder that we cannot work out.
ROOT = "/@root@"
MOST_VALUES = 32
LONGEST_VALUE = 10_000

Values = dict[str, list[str]]

_WRAPPER = re.compile(
    r"env|exec|time|command|eval|then|do|if|elif|else|while|until|!|\{|npx|uv|poetry|pdm|pipenv|run|cross-env"
    r"|export|local|readonly|timeout|nice|nohup|sudo|xvfb-run|[\d.]+[smh]|\d+|-.*",
    re.DOTALL,
)
_ASSIGNMENT = re.compile(r"(\w+)[:+?]?=(.*)", re.DOTALL)
_SUBSTITUTION = re.compile(r"\$\(([^()]*)\)|`([^`]*)`")
_VARIABLE = re.compile(r"\$(?:\{(\w+|[@*])(?:\[\w\])?([^}]*)\}|([A-Za-z_]\w*|[\d@*]))")
_KNOWN = {"PWD": ["."], "npm_execpath": ["npm"]}


def located(folder: str, word: str) -> str:
    """The path from the root for a word that a command in the folder is given."""
    if ROOT in word:
        return beside("", "." + word.rpartition(ROOT)[2])
    return word if word.startswith("/") else beside(folder, word)


def combined(choices: Sequence[Sequence[str]]) -> list[str]:
    """The texts that one choice for each piece makes."""
    return ["".join(pieces)[:LONGEST_VALUE] for pieces in islice(product(*choices), MOST_VALUES)]


@dataclass
class Shell:
    """The variables of a shell, each with every value that it was given."""

    values: Values = field(default_factory=dict)

    def child(self, script: str, arguments: Sequence[str]) -> "Shell":
        inherited = {name: values for name, values in self.values.items() if not name.isdigit()}
        own = {str(at): [word] for at, word in enumerate([f"{ROOT}/{script}", *arguments])}
        return Shell(inherited | own | {"BASH_SOURCE": own["0"], "@": [" ".join(arguments)]})

    def assign(self, word: str) -> None:
        if found := _ASSIGNMENT.fullmatch(word):
            self._add(found[1], self._expanded(found[2]))

    def search_path(self) -> list[str]:
        return [folder for value in self.values.get("PATH", []) for folder in value.split(":") if folder]

    def commands(self, disk: Disk, code: str, folder: str, met: list[str]) -> Iterator[tuple[list[str], str]]:
        """Each command without its wrappers, and the folder that it runs in. `met` gathers all the words."""
        outer: list[str] = []
        for words in simple_commands(_without_substitutions(code)):
            if words == ["("]:
                outer.append(folder)
            elif words == [")"]:
                folder = outer.pop() if outer else folder
            else:
                for command in self._unwrapped(words, met):
                    if command[0] in ("cd", "pushd"):
                        folder = place if disk.is_folder(place := located(folder, command[-1])) else ""
                    else:
                        yield command, folder

    def _unwrapped(self, words: list[str], met: list[str]) -> Iterator[list[str]]:
        met += words
        if words[:1] == ["for"] and words[2:3] == ["in"]:
            items = [item for word in words[3:] for text in self._expanded(word) for item in text.split()]
            self._add(words[1], items)
            return
        while words and is_prefix(words[0]):
            self.assign(words[0])
            words = words[1:]
        is_code = [at > 0 and bool(re.fullmatch("-[a-z]*c", words[at - 1])) for at in range(len(words))]
        choices = [
            [text.split() for text in self._expanded(word)] if "$" in word and not kept else [[word]]
            for word, kept in zip(words, is_code, strict=True)
        ]
        for pieces in islice(product(*choices), MOST_VALUES):
            command = [word for piece in pieces for word in piece]
            met += [word for word in command if word not in words]
            if command := list(dropwhile(is_prefix, command)):
                yield command

    def _add(self, name: str, values: list[str]) -> None:
        self.values[name] = list(dict.fromkeys([*values, *self.values.get(name, [])]))[:MOST_VALUES]

    def _expanded(self, word: str) -> list[str]:
        choices, done = [], 0
        for found in _VARIABLE.finditer(word):
            name, change = found[1] or found[3], found[2] or ""
            values = self.values.get("@" if name == "*" else name) or _KNOWN.get(name, [])
            if change.startswith("%/"):
                values = [f"{value}/.." for value in values]
            elif default := re.fullmatch(r":?[-=](.*)", change):
                values = [*values, default[1]]
            unknown = ROOT if word[found.end() :].startswith("/") else ""
            choices += [[word[done : found.start()]], values or [unknown]]
            done = found.end()
        return combined([*choices, [word[done:]]])


def is_prefix(word: str) -> bool:
    """True for what may stand before a command's program: an assignment, a keyword or a wrapper."""
    return bool(_ASSIGNMENT.fullmatch(word) or _WRAPPER.fullmatch(word))


def _without_substitutions(code: str) -> str:
    """Each `$(...)` gives way to the path that it prints. Its commands go before the line."""
    lines = []
    for line in code.split("\n"):
        while found := _SUBSTITUTION.search(line):
            inner = found[1] or found[2] or ""
            lines.append(f"( {inner} )")
            line = line[: found.start()] + _printed_path(inner) + line[found.end() :]
        lines.append(line)
    return "\n".join(lines)


def _printed_path(code: str) -> str:
    name, *rest = next(simple_commands(code)) or [""]
    path = next((word for word in rest if not word.startswith("-")), ".")
    printed = {"dirname": f"{path}/..", "cd": path, "realpath": path, "readlink": path, "pwd": "."}
    return printed.get(name, "${_}")


def simple_commands(text: str) -> Iterator[list[str]]:
    """The words of each command. A parenthesis is a command of its own."""
    for line in text.split("\n"):
        lexer = shlex.shlex(line, posix=True, punctuation_chars=";&|()")
        lexer.whitespace_split = True
        words: list[str] = []
        try:
            for word in lexer:
                if word and not word.strip(";&|()"):
                    yield words
                    yield from ([mark] for mark in word if mark in "()")
                    words = []
                else:
                    words.append(word)
        except ValueError:
            words = line.split()
        yield words
