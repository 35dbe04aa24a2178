"""Imports that lead through an alias of Vite, Jest, package.json or any of the compiler's settings."""

import re
from contextlib import suppress

from goldguard.guard.languages.javascript.config_paths import ConfigPaths
from goldguard.guard.languages.javascript.imports import (
    CONFIG,
    candidates,
    compiler_aliases,
    compiler_settings,
    loaded_files,
    specifiers,
)
from goldguard.guard.languages.javascript.syntax import tree
from goldguard.guard.source.disk import Disk, ancestors, beside, joined, nested, remembered


def aliased_files(disk: Disk, path: str) -> set[str]:
    """The project's files that the file's imports could mean through an alias."""
    names = [name for name in specifiers(disk, path) if not name.startswith(".")]
    return {file for home in ancestors(path) for name in names for file in _resolved(disk, home, name)}


@remembered
def _resolved(disk: Disk, home: str, specifier: str) -> list[str]:
    files = []
    for pattern, target in _aliases(disk, home):
        with suppress(re.error):  # JavaScript has patterns that Python lacks.
            path, count = re.subn(pattern, re.sub(r"\$(\d)", r"\\g<\1>", target), specifier, count=1)
            files += candidates(disk, beside(home, path.lstrip("/"))) if count else []
    return files


@remembered
def _aliases(disk: Disk, home: str) -> list[tuple[str, str]]:
    """The folder's aliases, as pairs of a regular expression and its replacement."""
    package = joined(home, "package.json")
    configs = [joined(home, name) for name in disk.names(home) if CONFIG.fullmatch(name)]
    configs += [file for config in configs for file in loaded_files(disk, config)]
    configs += [package] if "jest" in disk.document(package) else []
    aliases = list(ConfigPaths(tree(disk, path) for path in configs).aliases())
    tables = [disk.document(package).get("imports")]
    for path in compiler_settings(disk, home):
        if base := nested(disk.document(path), "compilerOptions", "baseUrl"):
            aliases.append(("^", f"{base}/"))
        tables.append(compiler_aliases(disk, path))
    for table in tables:
        for name, targets in table.items() if isinstance(table, dict) else ():
            pattern = "^" + re.escape(name).replace(r"\*", "(.*)") + "$"
            listed = targets if isinstance(targets, list) else [targets]
            aliases += [(pattern, str(target).replace("*", "$1")) for target in listed]
    return aliases
