"""Patterns by which a tool is told to take or to leave files."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from goldguard.core import layout
from goldguard.core.light import disk

EXCLUDE_KEYS = "exclude extend-exclude force-exclude skip extend_skip skip_glob extend_skip_glob".split()


def gitignore_matcher(patterns: list[str], folder: str) -> Callable[[str], bool]:
    """A test of whether .gitignore patterns, written in the folder, cover a path, absolute or from there."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec  # It takes as long to import as Python takes to start.

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error):
        return lambda path: False
    return lambda path: spec.match_file(os.path.relpath(os.path.join(folder, path), folder))


def matches_glob(path: str, patterns: list[str]) -> bool:
    """Whether a glob covers the relative path or a folder above it, at any depth unless it starts with `/`.

    Unlike in .gitignore, `*` crosses folders, as it does for tar, unzip, `git apply` and Python's tools.
    """
    for pattern in map(str.strip, patterns):
        plain = pattern.removeprefix("./").removeprefix("**/").removesuffix("/**").strip("/")
        start = "/" if pattern.startswith("/") else "*/"
        forms = {plain, plain.replace("**/", "")} if plain else ()
        if any(fnmatchcase(f"/{path.lstrip('/')}/", f"{start}{form}/*") for form in forms):
            return True
    return False


def is_found(expression: str, text: str, flags: int = 0) -> bool:
    """Whether a regular expression is valid, and matches somewhere in the text."""
    try:
        return re.search(expression, text, flags) is not None
    except re.error:
        return False


def formatter_exclusions(tool: str, cwd: str, given: list[str]) -> Callable[[str], bool]:
    """A test of whether the tool leaves an absolute path alone, by its options or its settings files."""
    root = layout.find_root(cwd)
    patterns, ignore_files, folder = list(given), [], cwd
    while True:
        listed = (disk.read_text(f"{folder}/.{tool}ignore") or "").splitlines()
        ignore_files.append(gitignore_matcher(listed, folder))
        patterns += _from_toml(f"{folder}/pyproject.toml", ["tool", tool])
        patterns += _from_toml(f"{folder}/{tool}.toml", []) + _from_toml(f"{folder}/.{tool}.toml", [])
        if folder in (root, "/"):
            break
        folder = os.path.dirname(folder)

    def is_excluded(path: str) -> bool:
        name = os.path.relpath(path, root or cwd)
        if tool == "black":  # Its patterns are regular expressions.
            return any(is_found(text, f"/{name}", re.X if "\n" in text else 0) for text in patterns if text)
        return matches_glob(name, patterns) or any(ignores(path) for ignores in ignore_files)

    return is_excluded


def _from_toml(path: str, keys: list[str]) -> list[str]:
    text = disk.read_text(path) or ""
    if "exclude" not in text and "skip" not in text:
        return []
    import tomllib

    try:
        table = tomllib.loads(text)
        for key in keys:
            table = table[key]
        values = [part.get(key, []) for part in (table, table.get("format", {})) for key in EXCLUDE_KEYS]
        return [str(item) for value in values for item in ([value] if isinstance(value, str) else value)]
    except (ValueError, KeyError, TypeError, AttributeError):
        return []
