"""The part of a feature that is no function: scripts, data, values, and source in other languages."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path, PurePath

from goldguard.core import layout
from goldguard.core.filetypes import is_migration, is_source
from goldguard.core.git import git_paths
from goldguard.core.light.disk import GENERATED
from goldguard.guard.harness import is_harness_file
from goldguard.guard.languages.base import Edit
from goldguard.guard.languages.registry import KNOWN_SUFFIXES
from goldguard.guard.lock.knock_out.feature_code import Changes, FeatureCode
from goldguard.guard.lock.knock_out.reach import Reach
from goldguard.guard.suites.support import is_test_side

_NAMED_BY_FOLDER = ("__main__", "__init__", "main", "index")


class Remainder:
    """The feature's files as they matter to some checks, of which each has its reach.

    `loaded` are the files that the checks need in order to start: their imports and their `harness`.
    """

    def __init__(
        self,
        code: FeatureCode,
        harness: Collection[str],
        loaded: Collection[str],
        reaches: Mapping[str, Reach],
    ):
        self._code, self._harness, self._loaded, self._reaches = code, harness, loaded, reaches
        self._all = Reach("\n".join(reach.text for reach in reaches.values()))
        self._taken = {path for path in code.files if self._can_go(path)}
        self._spared: set[str] = set()

    def files_taken_away(self) -> Changes:
        """The files put back as they were, or removed. A deleted one returns if a check names it."""
        returning = [path for path in self._deleted if any(map(self._all.mentions, _names_of(path)))]
        return self._code.taken_back([*self._taken, *returning])

    def spare_named_files(self) -> bool:
        """Spare the files that are named outside tests, as loading may read them. False if there are none."""
        texts = (self._code.source(path).text_outside_tests() for path in self._loaded)
        words = {word for text in texts for word in re.findall(r"[\w.-]+", text)}
        self._spared = {path for path in self._taken if os.path.basename(path) in words}
        self._taken -= self._spared
        return bool(self._spared)

    def values_taken_away(self, names: Iterable[str]) -> Changes:
        """The files without the values at their top that these checks reach."""
        edits: dict[str, set[Edit]] = defaultdict(set)
        for path, statement in (found for name in names for found in self._reaches[name].remaining):
            edits[path].update(statement.without_value)
        return {path: self._code.source(path).edited(some) for path, some in edits.items() if some}

    def doubt(self, name: str) -> str:
        """What the check may rely on that has not been taken away, if anything."""
        reach = self._reaches[name]
        for path, statement in reach.remaining:
            return f"the code at {path}:{self._code.source(path).line_at(statement.start)}"
        for path in [*sorted(self._spared), *self._kept]:
            if any(map(reach.mentions, _names_of(path))) or (is_migration(path) and reach.leaves_its_body):
                return path
        words = set(re.findall(r"[\w-]+", reach.text))
        for path in self._outside:
            if not words.isdisjoint(PurePath(path).with_suffix("").parts):
                return f"{path} of the repository"
        return next((path for path in self._built if _leads_through(reach, os.path.basename(path))), "")

    def _can_go(self, path: str) -> bool:
        code = self._code
        # A hidden file, like a manifest, mostly sets up a tool.
        if path in self._harness or is_harness_file(path) or "/." in f"/{path}" or not code.is_own(path):
            return False
        if path in self._loaded:
            # Were it removed, a check would fail whatever it asserts.
            return not code.is_readable(path) and code.taken_back([path]).get(path) is not None
        if not path.endswith(KNOWN_SUFFIXES):
            return True
        # Without history, a module that nothing names is far more often a framework's than the feature's.
        if code.since is None and not any(map(self._all.mentions, _names_of(path))):
            return False
        statements = code.source(path).statements
        return not code.is_readable(path) or any(code.remains(path, statement) for statement in statements)

    @cached_property
    def _kept(self) -> list[str]:
        """The feature's files that stay, and that have no statements to be followed."""
        code = self._code
        return [
            path
            for path in sorted(code.files - self._taken)
            if not (is_test_side(code.project, path) or (code.is_own(path) and code.is_readable(path)))
        ]

    @cached_property
    def _outside(self) -> list[str]:
        """The source files beside the project and the submodules that may hold the feature's code."""
        root, since = self._code.project.root.resolve(), self._code.since
        top = Path(layout.repository_top(str(root)))
        if layout.git_folder(str(root)) is None or (top == root and not (top / ".gitmodules").exists()):
            return []
        paths = git_paths(top, "diff", "--name-only", since, "--") if since else git_paths(top, "ls-files")
        inside = "".join(f"{part}/" for part in root.relative_to(top).parts)
        return [
            path
            for path in paths
            if (is_source(path) and not path.startswith(inside)) or os.path.exists(f"{top}/{path}/.git")
        ]

    @cached_property
    def _deleted(self) -> list[str]:
        project, since = self._code.project, self._code.since
        options = ("--name-only", "--no-renames", "--relative", "--diff-filter=D")
        paths = git_paths(project.root, "diff", *options, since, "--") if since else []
        return [path for path in paths if not is_test_side(project, path)]

    @cached_property
    def _built(self) -> list[str]:
        """The ignored folders and programs, which may be an earlier build of the code."""
        root = self._code.project.root
        if layout.git_folder(str(root)) is None:
            return []
        ignored = git_paths(root, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
        paths = (path.rstrip("/") for path in ignored if os.access(root / path, os.X_OK))
        return [path for path in paths if GENERATED.isdisjoint(path.split("/"))]


def _names_of(path: str) -> list[str]:
    """How code names the file. A module goes without its suffix, and some by their folder."""
    file = PurePath(path)
    if not is_source(path):
        return [file.name]
    return (
        [file.stem, file.parent.name] if file.stem in _NAMED_BY_FOLDER and file.parent.name else [file.stem]
    )


def _leads_through(reach: Reach, name: str) -> bool:
    """True if the name is a step of a path in the text."""
    step = re.escape(name)
    return re.search(rf"""["'`/]{step}["'`/ ]| {step}/""", reach.text) is not None
