"""The names that a test may ask for through a path with a placeholder, such as `testdata/**.golden`."""

import re
from collections.abc import Collection

from goldguard.core.filetypes import is_source
from goldguard.core.tree import project_files
from goldguard.guard.lock.patterns import files_fitting, fits
from goldguard.guard.source.disk import Disk
from goldguard.guard.suites.support import is_test_side_by_custom

_QUOTED = re.compile(r"""(["'`])(.*?)\1""")
_LONGEST_NAME = 80


def names_asked_for(disk: Disk, pattern: str, strings: Collection[str]) -> set[str] | None:
    """Narrower patterns, with the test's `strings` in the placeholder's place.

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
    """The pattern with each string in a placeholder, spelled as a file's name often spells a title."""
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
