"""The harness of Go tests: the other test files of their package, and what redirects an import."""

import re

from goldguard.core.filetypes import is_test_file
from goldguard.guard.languages.base import LockedTests
from goldguard.guard.languages.go.declarations import Declaration, declarations, free_names
from goldguard.guard.languages.go.syntax import tokens, tree
from goldguard.guard.source.disk import Disk, folder_of, folders_down_to, joined, remembered
from goldguard.guard.source.parts import PartsByFile, digest, merge, short
from goldguard.guard.source.tokens import canonical

_CONSTRAINT = re.compile(r"^//\s*(?:go:build|\+build)\b.*", re.MULTILINE)


def go_harness(disk: Disk, locked_tests: LockedTests) -> PartsByFile:
    tests, locked = list(filter(is_test_file, locked_tests.files)), locked_tests.all_files
    frozen: PartsByFile = {}
    for folder in {folder_of(test) for test in tests}:
        others = [path for path in _test_files(disk, folder) if path not in locked]
        waiting = [(path, found) for path in others for found in _declared(disk, path, locked_tests.edition)]
        merge(frozen, _siblings(disk, waiting, [test for test in tests if folder_of(test) == folder]))
        for place in folders_down_to(folder):
            for name in disk.names(place) & {"go.mod", "go.work"}:
                merge(frozen, {joined(place, name): _redirections(disk, joined(place, name))})
    return frozen


def _siblings(disk: Disk, waiting: list[tuple[str, Declaration]], tests: list[str]) -> PartsByFile:
    """What runs before the tests, and whatever that code or the tests take from these files."""
    own_types = {name for _, found in waiting if found.label.startswith("type") for name in found.names}
    texts = {test: disk.text(test) for test in tests} if waiting else {}
    used: set[str] = set()
    codes: dict[str, dict[str, list[str]]] = {}

    def is_used(name: str) -> bool:
        holding = (test for test, text in texts.items() if name in text)
        return name in used or any(name in _used_by(disk, test) for test in holding)

    def counts(found: Declaration) -> bool:
        if found.receiver in own_types:
            return is_used(found.receiver)
        return found.active or any(map(is_used, found.names))

    while chosen := [(path, found) for path, found in waiting if counts(found)]:
        waiting = [(path, found) for path, found in waiting if not counts(found)]
        for path, found in chosen:
            code = [canonical(found.code), *found.embeds]
            codes.setdefault(path, {}).setdefault(found.label, []).extend(code)
            used |= free_names(found.code)
    frozen = {
        path: {label: digest("\n".join(code)) for label, code in parts.items()}
        for path, parts in codes.items()
    }
    for path, parts in frozen.items():
        if constraint := _CONSTRAINT.search(disk.text(path)):
            parts["build constraint"] = short(" ".join(constraint[0].split()))
    return frozen


@remembered
def _used_by(disk: Disk, test: str) -> set[str]:
    return free_names(tokens(tree(disk, test)))


@remembered
def _test_files(disk: Disk, folder: str) -> list[str]:
    return [joined(folder, name) for name in sorted(disk.names(folder)) if name.endswith("_test.go")]


@remembered
def _declared(disk: Disk, path: str, edition: int) -> list[Declaration]:
    return list(declarations(disk, path, edition))


@remembered
def _redirections(disk: Disk, path: str) -> dict[str, str]:
    text = re.sub(r"//.*", "", disk.text(path))
    parts = {}
    for verb, group, single in re.findall(r"^\s*(replace|use)\b\s*(?:\(([^)]*)\)|(.*))", text, re.MULTILINE):
        for line in filter(str.strip, (group or single).splitlines()):
            source, _, target = " ".join(line.replace('"', "").split()).partition(" => ")
            parts[f"{verb} {source}"] = short(target) or "present"
    return parts
