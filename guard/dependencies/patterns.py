"""Paths with wildcards: `*` within a name, `**` across folders, and `!` in front for an exception."""

import re
from collections.abc import Collection, Iterator

from goldguard.core import layout
from goldguard.core.filetypes import is_source, is_test_file
from goldguard.core.ignored import looks_left_over
from goldguard.core.light.disk import NOT_SOURCE
from goldguard.core.tree import project_files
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
_QUOTED = re.compile(r"""(["'`])(.*?)\1""")
_LONGEST_NAME = 80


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


def names_asked_for(disk: Disk, pattern: str, strings: Collection[str]) -> set[str] | None:
    """Narrow a pattern such as `testdata/**.golden`, by putting a test's `strings` in a wildcard's place.

    None unless the files that are there show that the names come from those strings.
    """
    existing = files_fitting(disk, [pattern]) if "*" in pattern else set()
    if not existing:
        return None
    asked = _filled(pattern, strings)
    others = {name for name in existing if not fits(name, asked)}
    if others == existing:
        return None
    # Other tests may share the folder. A name that no test spells is computed, and so may absent ones be.
    theirs = _filled(pattern, _spelled_by_tests(disk, others)) if others else set()
    return asked if all(fits(name, theirs) for name in others) else None


def _spelled_by_tests(disk: Disk, files: Collection[str]) -> set[str]:
    """The strings of any test whose words are in the name of one of the files."""
    tests = filter(is_test_side_by_custom, filter(is_source, project_files(disk.root)))
    quoted = {text for name in tests for _, text in _QUOTED.findall(disk.text(name))}
    names = [_words(name) for name in files]
    return {text for text in quoted if any(map(_words(text).issubset, names))}


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower()))


def _filled(pattern: str, strings: Collection[str]) -> set[str]:
    """The pattern with each string in a wildcard, spelled as a file's name often spells a title."""
    names = {
        re.sub(r"[\W_]+", "**", text)
        for text in strings
        if _words(text) and len(text) <= _LONGEST_NAME and text.isprintable()
    }
    # A format such as `%t` would fit far too many names.
    names = {name for name in names if not re.fullmatch(r"\*\*\w\w?\**|\w\w?\*\*", name)}
    return {
        re.sub(r"\*{3,}", "**", pattern[: place.start()] + spelling + pattern[place.end() :])
        for place in re.finditer(r"\*+", pattern)
        for name in names
        for spelling in (name, name.lower())
    }
