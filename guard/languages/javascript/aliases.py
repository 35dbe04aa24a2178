"""Imports that lead through an alias of Vite, Jest, package.json or any of the compiler's settings."""

import re
from collections.abc import Collection
from contextlib import suppress
from posixpath import basename

from tree_sitter import Node

from goldguard.guard.languages.javascript.config_paths import ConfigPaths
from goldguard.guard.languages.javascript.imports import (
    CONFIG,
    candidates,
    compiler_aliases,
    compiler_settings,
    is_test_side,
    loaded_files,
    specifiers,
)
from goldguard.guard.languages.javascript.settings import path_of
from goldguard.guard.languages.javascript.syntax import key_of, tree
from goldguard.guard.source.disk import Disk, ancestors, beside, folder_of, joined, nested, remembered
from goldguard.guard.source.trees import children, descendants

# Such a name is no package that a runner imports for itself.
_OWN_ALIAS = re.compile(r"(?!@(?:vite|jest|babel|swc|oxc|id\b|fs\b))[@~#$][\w/-]*")


def aliased_files(disk: Disk, path: str) -> set[str]:
    """The project's files that the file's imports could mean through an alias."""
    names = [name for name in specifiers(disk, path) if not name.startswith(".")]
    return {file for home in ancestors(path) for name in names for file in _resolved(disk, home, name)}


def unused_aliases(disk: Disk, configs: Collection[str], files: Collection[str]) -> frozenset[str]:
    """The aliases in the configurations that none of the files uses, and that the real build has too.

    One that only the tests' runner has could give production code a stand-in for what it imports.
    """
    verdicts: dict[str, bool] = {}
    for config in configs:
        for pair in descendants(tree(disk, config)):
            keys = path_of(pair).split(".") if pair.type == "pair" else []
            if keys[-2:-1] == ["alias"] and _OWN_ALIAS.fullmatch(name := key_of(pair)):
                verdicts[name] = verdicts.get(name, True) and _is_in_build(disk, config, pair)
    return frozenset(
        name
        for name, is_in_build in verdicts.items()
        if is_in_build and not any(_uses(disk.text(file), name) for file in files)
    )


def _uses(code: str, alias: str) -> bool:
    return re.search("[\"'`]" + re.escape(alias.rstrip("/")) + r"(?![\w-])", code) is not None


def _is_in_build(disk: Disk, config: str, alias: Node) -> bool:
    home, name = folder_of(config), key_of(alias)
    texts = ConfigPaths([tree(disk, config)]).texts(children(alias)[-1])
    places = {beside(home, text.lstrip("/")) for text in texts}
    if len(places) != 1 or any(is_test_side(place) or is_test_side(f"{place}/_") for place in places):
        return False
    packages = (disk.text(joined(folder, "package.json")) for folder in ancestors(config))
    if any(_uses(text, name) for text in packages):
        return False
    tables = (compiler_aliases(disk, path) for path in compiler_settings(disk, home))
    targets = [target for table in tables for key in (name, f"{name}/*") for target in table.get(key, ())]
    if targets:
        return {beside(home, target.removesuffix("*")) for target in targets} == places
    return basename(config).startswith("vite.config.") and path_of(alias) == f"resolve.alias.{name}"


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
