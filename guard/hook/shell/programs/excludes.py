"""The files that a tool was told to leave alone."""

import os
import re
from fnmatch import fnmatchcase

from goldguard.core.light import disk

EXCLUDE_KEYS = (
    "exclude",
    "extend-exclude",
    "force-exclude",
    "skip",
    "extend_skip",
    "skip_glob",
    "extend_skip_glob",
)


def is_excluded(path: str, patterns: list[str]) -> bool:
    """Whether a pattern in the style of .gitignore covers the relative path or a folder above it."""
    for pattern in patterns:
        plain = pattern.strip().removeprefix("./").removeprefix("**/").removesuffix("/**").strip("/")
        for form in {plain, plain.replace("**/", "")} if plain else ():
            if fnmatchcase(f"/{path}/", f"*/{form}/*"):
                return True
    return False


def matches_expression(path: str, expressions: list[str]) -> bool:
    """Black's way to exclude: a regular expression, searched for in the path."""
    try:
        return any(
            re.search(text, f"/{path}", re.VERBOSE if "\n" in text else 0) for text in expressions if text
        )
    except re.error:
        return False


def configured(tool: str, cwd: str) -> list[str]:
    """The tool's exclusions in the settings files of the folder and those above it, up to the project's."""
    found: list[str] = []
    folder = cwd
    while True:
        listed = (disk.read_text(f"{folder}/.{tool}ignore") or "").splitlines()
        found += [line for line in listed if not line.startswith(("#", "!"))]
        found += _from_toml(f"{folder}/pyproject.toml", ["tool", tool])
        found += _from_toml(f"{folder}/{tool}.toml", []) + _from_toml(f"{folder}/.{tool}.toml", [])
        if os.path.isdir(f"{folder}/.specify") or folder == os.path.dirname(folder):
            return found
        folder = os.path.dirname(folder)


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
