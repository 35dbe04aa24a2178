"""The test-side code that locked tests need, beyond the committed modules that they import."""

import os
import re
from collections.abc import Collection

from goldguard.core.filetypes import is_source
from goldguard.core.graphs import reachable
from goldguard.core.project import Project
from goldguard.core.tree import project_files
from goldguard.guard.dependencies.patterns import fits
from goldguard.guard.harness import is_harness_file
from goldguard.guard.languages.registry import KNOWN_SUFFIXES, language_of
from goldguard.guard.source.disk import Disk, ancestors, folder_of
from goldguard.guard.suites.support import (
    dependencies,
    imported_files,
    is_test_side,
    support_files,
    visible_files,
)

_STEPS = ("steps/**.py", "environment.py", "step_definitions/**", "support/**")
_ASSERTS = re.compile(r"(?m)^\s+assert\b|\bassert(?:\.\w+)?\(")
_RETURNS_OR_RAISES = re.compile(r"(?m)^\s*(?:return[ \t]+\S|yield|raise|throw|panic)")
# A skeleton, or production code with its tests inside.
_UNDER_TEST = re.compile(
    r"(?i)\b(?:raise|throw|panic)\b.*(?:(?:not|un)[ _]?implemented|todo)|import\.meta\.vitest"
)


def uncommitted_harness(
    project: Project, disk: Disk, locked: Collection[str], harness: Collection[str], changed: Collection[str]
) -> set[str]:
    """The new and changed files that are loaded around the locked ones, with what they need in turn."""
    folders = {folder for name in locked for folder in ancestors(name)}
    found = {name for name in changed if is_harness_file(name) and folder_of(name) in folders}
    found.update(name for name in changed if name in harness)
    return (dependencies(disk, found) | support_files(project, found)).intersection(changed)


def helper_files(project: Project, disk: Disk, tests: Collection[str], locked: Collection[str]) -> set[str]:
    """Imported modules, also if git ignores them, and the steps of Gherkin scenarios."""
    own = [name for name in locked if name in tests or is_test_side(project, name)]
    found = {name for file in own for name in imported_files(disk, file) if is_test_side(project, name)}
    homes = {folder for name in tests if name.endswith(".feature") for folder in ancestors(name)[1:]}
    if steps := [f"{home}/{place}" for home in homes for place in _STEPS]:
        found |= {name for name in project_files(project.root) if fits(name, steps)}
    found |= _mentioned(project, disk, own)
    return {name for name in found if not is_harness_file(name) and not name.endswith(".pyc")}


def outside_helpers(project: Project, disk: Disk, files: Collection[str]) -> set[str]:
    """The modules outside the test folders that the files import, and that do a test's work."""

    def is_outside_helper(name: str) -> bool:
        return not is_test_side(project, name) and _is_helper(project, disk, name)

    def imports_to_follow(name: str) -> set[str]:
        passes_on = is_test_side(project, name) or re.search(r"(?:^|/)(?:__init__|index)\.\w+$", name)
        return visible_files(disk, name) if name in files or passes_on or is_outside_helper(name) else set()

    seen = reachable(files, imports_to_follow)
    found = set(filter(is_outside_helper, seen.difference(files)))
    # In a package such as `faretest`, the other files hold the helper's values.
    packages = {folder_of(name) for name in found if "test" in folder_of(name).rpartition("/")[2]}
    found |= {
        name for name in seen if folder_of(name) in packages and not _UNDER_TEST.search(disk.text(name))
    }
    return {name for name in found if not is_harness_file(name)}


def _is_helper(project: Project, disk: Disk, name: str) -> bool:
    text, language = disk.text(name), language_of(name)
    if not language.framework_use or _UNDER_TEST.search(text):
        return False
    if language.framework_use.search(text):
        return True
    # Production code asserts too, but it does more than that, or other production code uses it.
    if language.has_folder_packages or not _ASSERTS.search(text) or _RETURNS_OR_RAISES.search(text):
        return False
    others = (other for other in project_files(project.root) if not is_test_side(project, other))
    return not any(name in imported_files(disk, other) for other in others)


def _mentioned(project: Project, disk: Disk, files: Collection[str]) -> set[str]:
    """The test-side source files that the files name, in languages whose imports we cannot follow."""
    start = [name for name in files if is_source(name) and not name.endswith(KNOWN_SUFFIXES)]
    names = project_files(project.root) if start else []
    helpers = [name for name in names if is_source(name) and is_test_side(project, name)]

    def named_in(path: str) -> list[str]:
        words, suffix = set(re.findall(r"[\w-]+", disk.text(path))), os.path.splitext(path)[1]
        return [
            name
            for name in helpers
            if os.path.basename(name.removesuffix(suffix).removesuffix("/mod")) in words
        ]

    return reachable(start, named_in)
