"""Where tests take their expected values from, among the files that they read."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from goldguard.core.ignored import ignored_by_git
from goldguard.core.project import Project
from goldguard.guard.harness.disk import Disk, ancestors, beside, folder_of, joined
from goldguard.guard.lock.patterns import NAMES_EXPECTATION, files_fitting, may_be_data
from goldguard.guard.suites.brackets import Code
from goldguard.guard.suites.file_use import FileUse, file_use
from goldguard.guard.suites.support import is_test_side
from goldguard.guard.suites.values import ROOT

_SURELY_EXPECTED = re.compile(r"\.(?:snap|feature|(?:golden|expected|approved|verified)(?:\.\w{1,4})?)$")
_BUILD_FOLDER = re.compile(r"(?:^|/)(?:dist|build|target|out|output)/")
_PROJECT_MARKS = ("pyproject.toml", "pytest.ini", "setup.cfg", "package.json", "Cargo.toml", "pom.xml")


@dataclass
class Expectations:
    """`patterns` are where expected values lie or would lie, and `inputs` other data that the tests use."""

    patterns: set[str] = field(default_factory=set)
    inputs: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    outputs: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)


def find_expectations(
    project: Project,
    disk: Disk,
    sources: Mapping[str, Code],
    is_output: Callable[[str], bool],
    all_reads: bool = False,
) -> Expectations:
    """`is_output` tells a file that a run has made. For a golden, `all_reads` count."""
    found = Expectations()
    for file, use in file_use(sources).items():
        embedded = " ".join(re.findall(r"//go:embed (.*)", disk.text(file))).split()
        use.read |= {f"{ROOT}/{file}/../{name}" for name in embedded}
        use.expected |= use.read if all_reads else set()
        _Sorter(project, disk, file, use, is_output, found).sort()
        found.strings |= use.strings
    return found


@dataclass
class _Sorter:
    project: Project
    disk: Disk
    file: str
    use: FileUse
    is_output: Callable[[str], bool]
    found: Expectations

    def sort(self) -> None:
        use = self.use
        # `*.out`, made from the name of a file that was listed.
        beside_listed = {
            f"{folder_of(listing)}/{path}"
            for listing in use.listed
            for path in use.read
            if re.fullmatch(r"\*+[^/*]+", path)
        }
        use.read |= beside_listed
        for path in use.read | use.listed | use.handed | set(filter(_SURELY_EXPECTED.search, use.strings)):
            places = self._places(path)
            existing = {name for place in places for name in files_fitting(self.disk, [place])}
            if self._is_expectation(path, places, existing):
                self.found.patterns.update(places)
                self.found.absent.update([] if existing else places[:1])
                continue
            outputs = set(filter(self.is_output, existing))
            self.found.outputs |= outputs
            self.found.inputs.update(filter(self._is_on_test_side, existing - outputs))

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
                yield from (
                    [] if place in ancestors(self.file) or path not in self.use.read else [f"{place}/**"]
                )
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
        if self.file.endswith(".go"):
            return [(own, path), *[(joined(own, "testdata"), path)] * (is_sure and "testdata" not in path)]
        homes = [folder for folder in above if not folder or self.disk.names(folder) & {*_PROJECT_MARKS}]
        is_local = is_sure or path.startswith(("./", "../")) or self.file.endswith(".rs")
        return [(folder, path) for folder in [own] * is_local + homes]
