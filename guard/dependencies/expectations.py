"""Where tests take their expected values from, among the paths that they spell."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from goldguard.core.filetypes import is_source
from goldguard.core.ignored import ignored_by_git
from goldguard.core.project import Project
from goldguard.guard.dependencies.patterns import (
    NAMES_EXPECTATION,
    files_fitting,
    may_be_data,
    names_asked_for,
)
from goldguard.guard.languages.registry import language_of
from goldguard.guard.source.brackets import nest
from goldguard.guard.source.data_flow import file_use
from goldguard.guard.source.disk import Disk, ancestors, beside, folder_of, joined
from goldguard.guard.source.file_use import FileUse
from goldguard.guard.source.values import ROOT
from goldguard.guard.suites.support import is_test_side, production_names

_SURELY_EXPECTED = re.compile(
    r"(?<=[^/])\.(?:snap|feature|(?:golden|expected|approved|verified)(?:\.\w{1,4})?)$"
)
_BUILD_FOLDER = re.compile(r"(?:^|/)(?:dist|build|target|out|output)/")
_PROJECT_MARKS = ("pyproject.toml", "pytest.ini", "setup.cfg", "package.json", "Cargo.toml", "pom.xml")
# Features change these all the time, and tests give their names to files of their own.
_MANIFEST = re.compile(
    r"(?:^|/)(?:go\.(?:mod|sum|work)|(?:requirements|constraints)[\w-]*\.txt|[\w-]+(?:\.lock|-lock\.\w+)"
    r"|[tj]sconfig[\w.]*\.json|Dockerfile|Makefile|\.gitignore)$"
    r"|^(?:README|CHANGELOG)[\w.]*$"
)


@dataclass
class Expectations:
    """The data that tests use.

    `patterns` are where expected values lie or would lie, and `inputs` other data that the tests use.
    """

    patterns: set[str] = field(default_factory=set)
    inputs: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    outputs: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)


def find_expectations(
    project: Project,
    disk: Disk,
    sources: Mapping[str, Collection[str] | None],
    is_output: Callable[[str], bool],
    all_reads: bool = False,
) -> Expectations:
    """The expected values of the sources, each given with the parts of it that count, or None for all.

    `is_output` tells a file that a run has made. For a golden, `all_reads` count.
    """
    code = {name: nest(language_of(name).tokens(disk, name, parts)) for name, parts in sources.items()}
    uses = file_use(code, production_names(project, disk, sources))
    found = Expectations(strings={text for use in uses.values() for text in use.spelled})
    # One file may spell a path that another uses.
    parts = {path for use in uses.values() for path in use.parts}
    explained = {path for use in uses.values() for path in use.explained}
    for file, use in uses.items():
        use.expected |= use.read if all_reads else set()
        _Classifier(project, disk, file, use, is_output, found).classify(use.spelled - parts, explained)
    return found


@dataclass
class _Classifier:
    """Sorts the paths that one source `file` spells into `found`."""

    project: Project
    disk: Disk
    file: str
    use: FileUse
    is_output: Callable[[str], bool]
    found: Expectations

    def classify(self, whole: set[str], explained: Collection[str]) -> None:
        """Lock each file that the test spells, unless all that we see of its use leaves it free."""
        use = self.use
        # `*.out`, made from the name of a file that was listed.
        beside_listed = {
            f"{folder_of(listing)}/{path}"
            for listing in use.listed
            for path in use.read
            if re.fullmatch(r"\*+[^/*]+", path)
        }
        use.read |= beside_listed
        unexplained = use.escaped | whole.difference(explained)
        surely = set(filter(_SURELY_EXPECTED.search, whole))
        for path in use.read | use.listed | use.handed | unexplained | surely:
            places = self._places(path)
            existing = files_fitting(self.disk, places)
            if path in use.moved and not existing:
                continue
            is_awaited = path in use.escaped and path not in explained and self._is_awaited(path, places)
            if (is_awaited and not existing) or self._is_expectation(path, places, existing):
                self._expect(path, places, existing)
                continue
            outputs = set(filter(self.is_output, existing))
            self.found.outputs |= outputs
            kept = existing - outputs
            if path in unexplained and (data := self._data_among(path, places, kept)):
                self.found.inputs |= data
                if path in use.listed and data == existing:
                    self.found.patterns.update(places)
                else:
                    self.found.patterns.update(self._named_within(places))
            if path in use.read or path in use.listed or path in use.handed:
                self.found.inputs.update(filter(self._is_on_test_side, kept))

    def _expect(self, path: str, places: list[str], existing: set[str]) -> None:
        self.found.inputs |= existing
        if not existing:
            self.found.absent.update(places[:1])
        for place in places:
            asked = None if self.use.listed else names_asked_for(self.disk, place, self.found.strings)
            self.found.patterns.update([place] if asked is None else asked)

    def _named_within(self, places: list[str]) -> Iterator[str]:
        """A library that is given a folder is then asked for its files by name."""
        names = [name for name in self.use.escaped if re.fullmatch(r"\w[\w/-]*\.\w+", name)]
        return (place[:-2] + name for place in places if place.endswith("/**") for name in names)

    def _is_awaited(self, path: str, places: list[str]) -> bool:
        """Whether a path without a file is surely one of the project, and not a URL or an output."""
        return (
            re.fullmatch(r"[^\s*]+/[^\s*]+\.\w+", path) is not None
            and any(
                self.disk.is_folder(folder_of(place)) or NAMES_EXPECTATION.search(place) for place in places
            )
            and not any(map(_BUILD_FOLDER.search, places))
            and not ignored_by_git(self.disk.root, places)
        )

    def _data_among(self, path: str, places: list[str], files: set[str]) -> set[str]:
        """The files without programs, manifests and what lies in a folder of production code."""
        if path.startswith("*") and "/" not in path and not _SURELY_EXPECTED.search(path):
            return set()  # Any text with a placeholder in front, such as a message.
        for place in places:
            if "*" in place and not os.path.splitext(place)[1]:
                around = self.disk.files_under(folder_of(place.partition("*")[0]))
                if any(is_source(name) and not may_be_data(name) for name in around):
                    return set()
        return {
            name
            for name in files
            if not (_MANIFEST.search(name) or name.endswith(_PROJECT_MARKS) or self._is_script(name))
        }

    def _is_script(self, name: str) -> bool:
        with (self.disk.root / name).open("rb") as file:
            return file.read(2) == b"#!"

    def _is_expectation(self, path: str, places: list[str], existing: set[str]) -> bool:
        use = self.use
        if _SURELY_EXPECTED.search(path) and path not in use.asserted:
            return "*" not in path or "/" in path or path in use.read
        if path not in use.read:
            return False
        is_fresh = all(map(self.is_output, existing))
        is_certain = any(map(NAMES_EXPECTATION.search, places))
        if is_fresh and not is_certain and (path in use.handed or self._is_built(places)):
            return False  # The code writes it.
        if path in use.expected or path not in use.asserted:
            return True
        others = [place for other in use.paired[path] for place in self._places(other)]
        if not others:
            return False  # Compared with the test's own literals, it is the thing under test.
        has_rival = any(map(NAMES_EXPECTATION.search, others)) or (
            is_fresh and not all(map(self.is_output, files_fitting(self.disk, others)))
        )
        return is_certain or not has_rival

    def _is_built(self, places: list[str]) -> bool:
        return bool(ignored_by_git(self.disk.root, list(filter(_BUILD_FOLDER.search, places))))

    def _is_on_test_side(self, name: str) -> bool:
        is_marked = NAMES_EXPECTATION.search(f"{folder_of(name)}/") or _SURELY_EXPECTED.search(name)
        return is_test_side(self.project, name) or bool(is_marked)

    def _places(self, path: str) -> list[str]:
        """The patterns that the path may mean: those that have files if any has, else all of them."""
        places = [place for place in dict.fromkeys(self._readings(path)) if may_be_data(place)]
        if not (present := [place for place in places if files_fitting(self.disk, [place])]):
            is_guess = path.startswith("*") and not NAMES_EXPECTATION.search(path)
            return [] if is_guess else places
        return present[:1] if path.startswith("*") else present

    def _readings(self, path: str) -> Iterator[str]:
        path = path.lstrip("*") if path.lstrip("*").startswith(ROOT) else path
        for base, relative in self._bases(path):
            place = beside(base, relative)
            fixed = folder_of(place.partition("*")[0])
            if place.startswith(("..", "/")) or ROOT in place or not place.strip("*/"):
                continue
            real = os.path.relpath(os.path.realpath(self.disk.root / fixed), self.disk.root.resolve())
            if real.startswith(".."):
                continue
            is_shared = fixed in ancestors(self.file)
            if "*" in place and is_shared and not place[len(fixed) :].strip("*/."):
                continue  # It could be any file at all.
            if self.disk.is_folder(place):
                is_opened = path in self.use.read or (
                    path in self.use.escaped and not is_test_side(self.project, f"{place}/_")
                )
                yield from [f"{place}/**"] if is_opened and place not in ancestors(self.file) else []
            elif is_shared:
                yield re.sub(r"(?<!/)\*\*+|\*\*+(?!/)", "*", place)
            else:
                yield re.sub(r"\*+", "**", place)  # A test's name, for one, may hold a slash.

    def _bases(self, path: str) -> list[tuple[str, str]]:
        """A relative path starts where the runner does, or for some tools at the test."""
        if path.startswith(ROOT):
            return [("", path[1:].lstrip("/"))]
        above, own = ancestors(self.file)[::-1], folder_of(self.file)
        if path.startswith("/") or "://" in path:
            return []
        relative = re.sub(r"^(?:\*+/)+", "", path)
        if relative != path:
            return [(folder, relative) for folder in above]
        is_sure = _SURELY_EXPECTED.search(path) is not None
        if language_of(self.file).has_folder_packages:
            folders = [own, joined(own, "testdata")] if is_sure and "testdata" not in path else [own]
            return [(folder, path) for folder in folders]
        homes = [folder for folder in above if not folder or self.disk.names(folder) & {*_PROJECT_MARKS}]
        is_local = is_sure or path.startswith(("./", "../")) or self.file.endswith(".rs")
        return [(folder, path) for folder in ([own, *homes] if is_local else homes)]
