"""Paths with wildcards: `*` within a name, `**` across folders, and `!` in front for an exception."""

import re
from collections.abc import Collection, Iterator

from goldguard.core import layout
from goldguard.core.filetypes import is_source, is_test_file
from goldguard.core.ignored import looks_left_over
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.guard.harness import is_harness_file
from goldguard.guard.languages.registry import KNOWN_SUFFIXES
from goldguard.guard.source.disk import Disk, folder_of, joined
from goldguard.guard.suites.support import is_test_side_by_custom

NAMES_EXPECTATION = re.compile(
    r"(?i)(?<![a-z])(?:expect(?:ed|ations?)|approv(?:ed|als)|verified|goldens?|baselines?|snapshots?|fixtures"
    r"|test[-_]?data)(?![a-z])|\.(?:snap|ambr|feature)$"
)
# What snapshot tools write beside an expectation that was not met.
_RECEIVED = re.compile(r"\.(?:received|obtained|actual)(?:\.|$)|\.snap\.new$|__diff_output__/")
_NEVER = re.compile(
    rf"{re.escape(layout.SPECIFY)}/|{layout.SPECS}/(?:.*/)?[^/]+/(?:[^/]*\.md|{layout.LOCK})$"
)


def fits(name: str, patterns: Collection[str]) -> bool:
    """A pattern that names a folder stands for all that is in it."""
    return any(re.fullmatch(f"{_expression(pattern)}(?:/.*)?", name) for pattern in patterns)


def files_fitting(disk: Disk, patterns: Collection[str]) -> set[str]:
    """The files that fit, read from the disk itself so that ignore rules hide nothing."""
    exceptions = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    found = {name for pattern in patterns if pattern[0] != "!" for name in _fitting(disk, pattern)}
    return {name for name in found if not fits(name, exceptions)}


def may_be_data(name: str) -> bool:
    """False for tests, their configuration, `.env` files, Spec Kit's documents and production code."""
    if is_harness_file(name) or is_test_file(name) or (_NEVER.match(name) and "/fixtures/" not in name):
        return False
    if not NOT_SOURCE.isdisjoint(name.split("/")) or re.search(r"(?:^|/)\.env(?:\.\w+)?$", name):
        return False
    is_marked = NAMES_EXPECTATION.search(name) is not None and not name.endswith(KNOWN_SUFFIXES)
    return not is_source(name) or is_marked or is_test_side_by_custom(name)


def _fitting(disk: Disk, pattern: str) -> Iterator[str]:
    if "*" not in pattern:
        yield from filter(disk.is_file, [pattern])
        return
    folder, expression = folder_of(pattern.partition("*")[0]), re.compile(_expression(pattern))
    is_deep = "**" in pattern or "/" in pattern.partition("*")[2]
    names = disk.files_under(folder) if is_deep else (joined(folder, name) for name in disk.names(folder))
    for name in filter(expression.fullmatch, names):
        is_wanted = not is_test_file(name) if pattern.endswith(KNOWN_SUFFIXES) else may_be_data(name)
        if is_wanted and disk.is_file(name) and not looks_left_over(name) and not _RECEIVED.search(name):
            yield name


def _expression(pattern: str) -> str:
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}
    return "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|\*)", pattern))
