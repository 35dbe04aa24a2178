"""Braces and globs, matched against the files that are there now."""

import os
from fnmatch import fnmatchcase

from goldguard.core.light import disk
from goldguard.guard.hook.shell.state import UNKNOWN
from goldguard.guard.hook.shell.words import UNQUOTE

MAX_BRACE_WORDS = 1000
LITERAL = {own: f"[{chr(sign)}]" if chr(sign) in "*?[" else chr(sign) for own, sign in UNQUOTE.items()}


def matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern.translate(LITERAL).replace("[^", "[!"))


def expand_braces(word: str) -> list[str]:
    done: list[str] = []
    pending = [word]
    while pending:
        if len(done) + len(pending) > MAX_BRACE_WORDS:
            return [*done, UNKNOWN]
        current = pending.pop()
        if alternatives := _first_group(current):
            pending += reversed(alternatives)
        else:
            done.append(current)
    return list(dict.fromkeys(done))


def _first_group(word: str) -> list[str]:
    opened = []
    for at, letter in enumerate(word):
        if letter == "{":
            opened.append(at)
        elif letter == "}" and opened:
            start = opened.pop()
            if choices := _choices(word[start + 1 : at]):
                return [word[:start] + choice + word[at + 1 :] for choice in choices]
    return []


def _choices(inside: str) -> list[str]:
    if "," in inside:
        return inside.split(",")
    first, _, last = inside.partition("..")
    if first.isdecimal() and last.isdecimal() and len(inside) < 20:
        return [str(number) for number in range(int(first), int(last) + 1)[: MAX_BRACE_WORDS // 2]]
    return []


def glob(cwd: str, pattern: str, hidden: bool = False) -> list[str]:
    """The matching paths, spelt as the shell would. `**` crosses folders, as in zsh and with globstar."""
    if UNKNOWN in os.path.join(cwd, pattern):
        return []
    *folders, last = pattern.split("/")
    found = [""]
    for part in folders:
        deeper = [f"{base}{name}/" for base in found for name in _matching(cwd, base, part, hidden)]
        found = list(dict.fromkeys(deeper + found if part == "**" else deeper))[: disk.MAX_WALKED_ENTRIES]
    if last == "**":
        return sorted(base + name for base in found for name in disk.files_under(os.path.join(cwd, base)))
    paths = (base + name for base in found for name in _matching(cwd, base, last, hidden))
    return sorted(path for path in paths if path and os.path.lexists(os.path.join(cwd, path)))


def _matching(cwd: str, base: str, part: str, hidden: bool) -> list[str]:
    folder = os.path.join(cwd, base)
    if part == "**":
        inner = {name.rpartition("/")[0] for name in disk.files_under(folder)}
        every = {name.rsplit("/", up)[0] for name in inner for up in range(name.count("/") + 1)}
        return [name for name in every if name and (hidden or "/." not in f"/{name}")]
    if not any(sign in part for sign in "*?["):
        return [part.translate(UNQUOTE)]
    shown = hidden or part.startswith(".")
    return [name for name in disk.entries(folder) if (shown or name[0] != ".") and matches(name, part)]
