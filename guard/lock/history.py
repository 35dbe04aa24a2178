"""The locks that a project has had. One that was deleted or swapped is still known here."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.git import git_paths
from goldguard.core.project import Feature, Project
from goldguard.guard.lock.model import DamagedLock, Lock, parse_lock
from goldguard.guard.lock.repository import head_commit, literal, read_objects, revisions
from goldguard.guard.reference import reference_in

_FILES = (layout.LOCK, layout.ACCEPTANCE)


@dataclass(frozen=True)
class Version:
    commit: str
    lock: Lock


@dataclass
class Past:
    """One feature's committed locks, oldest first, and the first `Reference:` that it ever had."""

    versions: list[Version] = field(default_factory=list)
    reference: str | None = None

    def __bool__(self) -> bool:
        return bool(self.versions or self.reference)

    @property
    def latest(self) -> Lock | None:
        """The end of the longest chain that grew from the first version."""
        if not self.versions:
            return None
        first = self.versions[0].lock.digest
        heirs = [version.lock for version in self.versions if first in version.lock.lineage]
        return max(reversed(heirs), key=lambda lock: len(lock.lineage))

    def not_followed_by(self, lock: Lock) -> list[str]:
        """The committed versions that this lock neither follows from nor says that it replaces."""
        lineage = lock.lineage
        strays = [version.lock.digest for version in self.versions if version.lock.digest not in lineage]
        references = [lock.content.reference, *lineage]
        if self.reference and not any(known.startswith(self.reference) for known in references):
            strays.append(self.reference)
        return list(dict.fromkeys(strays))

    def commit_that_added(self, link: str) -> str | None:
        return next((version.commit for version in self.versions if link in version.lock.lineage), None)


def read_pasts(project: Project, tip: str = "HEAD", also: Iterable[Feature] = ()) -> dict[Path, Past]:
    """By feature folder: all under specs/, those that git tracks elsewhere, and `also`."""
    root = project.root
    pasts: dict[Path, Past] = defaultdict(Past)
    if head_commit(root) is None:
        return pasts
    elsewhere = {*_locked_outside_specs(project), *(project.relative(feature.folder) for feature in also)}
    pathspecs = [f":(glob){layout.SPECS}/**/{name}" for name in _FILES]
    pathspecs += literal(
        f"{folder}/{name}" for folder in elsewhere for name in _FILES if not folder.startswith("..")
    )
    found = revisions(root, [tip], pathspecs)
    for revision, data in zip(found, read_objects(root, [item.blob for item in found]), strict=True):
        path = root / revision.path
        past = pasts[path.parent]
        if path.name == layout.LOCK:
            # A damaged version proves nothing, and must not stay in the way once it is put right.
            with suppress(DamagedLock, InputError):
                past.versions.append(Version(revision.commit, parse_lock(data or b"", path)))
        elif not past:
            past.reference = reference_in((data or b"").decode(errors="replace"))
    return pasts


def _locked_outside_specs(project: Project) -> list[str]:
    tracked = git_paths(
        project.root, "ls-files", "--", f":(glob)**/{layout.LOCK}", f":(exclude){layout.SPECS}"
    )
    folders = [project.root / os.path.dirname(path) for path in tracked]
    return [
        project.relative(folder)
        for folder in folders
        if (folder / layout.SPEC).is_file() and layout.find_root(str(folder)) == str(project.root)
    ]
