"""The commits that brought each feature and each file, from one reading of the log."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from goldguard.core import layout
from goldguard.core.git import GitError, git
from goldguard.core.project import Feature, Project
from goldguard.guard.audit.names import FeatureNames
from goldguard.guard.repository.commits import read_objects
from goldguard.guard.source.disk import ancestors

_LOG = (
    *("log", "--topo-order", "--reverse", "--no-merges", "--root", "--raw", "-z", "-M", "--no-abbrev"),
    *("--relative", "--no-show-signature", "--no-color", "--format=%x01%s"),
)


class Version(NamedTuple):
    """A file's content after the commit at this place in the log."""

    place: int
    blob: str


@dataclass
class _Commit:
    subject: str
    features: set[Feature] = field(default_factory=set)


class History:
    """A project's commits, oldest first. Without git or a commit there are none."""

    def __init__(self, project: Project, features: Iterable[Feature], names: FeatureNames):
        self._root = project.root
        self._commits: list[_Commit] = []
        self._versions: dict[str, list[Version]] = defaultdict(list)
        self._contents: dict[str, bytes] = {}
        self._renamed: set[str] = set()
        fields = _log(project.root)
        for item in fields:
            if item.startswith("\x01"):
                self._commits.append(_Commit(item[1:]))
            elif item.startswith(":"):
                *_, blob, status = item.split()
                earlier = []
                if status.startswith("R"):
                    self._renamed.add(source := next(fields))
                    earlier = self._versions.pop(source, [])
                path = next(fields)
                if status != "D":
                    self._versions[path] += [*earlier, Version(len(self._commits) - 1, blob)]
        self.end = len(self._commits)
        self._start = {one: self.first(project.relative(one.spec)) for one in features}
        self._assign({project.relative(one.folder): one for one in self._start}, names)

    def _assign(self, folders: dict[str, Feature], names: FeatureNames) -> None:
        """Work out which features each commit is about, and which was being built when it was made."""
        for path, versions in self._versions.items():
            for feature in filter(None, map(folders.get, ancestors(path))):
                # A later edit of a spec, such as that of a typo, says nothing of the commit's tests.
                for version in versions if path.endswith(f"/{layout.TASKS}") else versions[:1]:
                    self._commits[version.place].features.add(feature)
        self._current: list[Feature | None] = []
        self._last: dict[Feature, int] = {}
        current = None
        for place, commit in enumerate(self._commits):
            commit.features |= names.in_text(commit.subject)
            if commit.features:
                current = self.feature_of(place)
            self._current.append(current)
            self._last |= dict.fromkeys(commit.features, place)

    def first(self, path: str) -> int:
        """The place of the commit that brought the file, or `end` if none has."""
        return min((version.place for version in self._versions.get(path, [])), default=self.end)

    def was_renamed(self, path: str) -> bool:
        return path in self._renamed

    def places(self, path: str) -> list[int]:
        return [version.place for version in self._versions.get(path, [])]

    def load(self, paths: Iterable[str]) -> None:
        """Read every version of the files at once, for `place_of`."""
        blobs = {version.blob for path in paths for version in self._versions.get(path, [])}
        wanted = sorted(blobs - self._contents.keys())
        with suppress(GitError):
            self._contents |= {
                blob: data or b"" for blob, data in zip(wanted, read_objects(self._root, wanted), strict=True)
            }

    def place_of(self, path: str, text: str) -> int:
        """The place of the commit that brought the text into a file that was loaded, or else `end`."""
        data = text.encode("utf-8", "surrogateescape")
        holding = (v.place for v in self._versions.get(path, []) if data in self._contents.get(v.blob, b""))
        return min(holding, default=self.end)

    def existed(self, feature: Feature, place: int) -> bool:
        return self._start[feature] <= place

    def feature_of(self, place: int) -> Feature | None:
        """The one feature whose tasks the commit changed or to which it added a file, or that it names."""
        features = self._commits[place].features if place < self.end else set()
        return next(iter(features)) if len(features) == 1 else None

    def being_built(self, place: int) -> Feature | None:
        """The feature that was last worked on, if that work ended no sooner than the commit before."""
        feature = self._current[place] if place < self.end else None
        return feature if feature and place <= self._last[feature] + 1 else None


def _log(root: Path) -> Iterator[str]:
    printed = b""
    if layout.git_folder(str(root)):
        # A partial clone would fetch old files to find what was renamed.
        with suppress(GitError):
            printed = git(root, *_LOG, env={"GIT_NO_LAZY_FETCH": "1"})
    return (item.lstrip("\n") for item in os.fsdecode(printed).split("\0"))
