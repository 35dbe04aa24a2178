"""The locks that a project has had. One that was deleted or swapped is still known here."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.git import git_paths
from goldguard.core.light.reference import reference_in
from goldguard.core.project import Feature, Project
from goldguard.guard.lock.model import DamagedLock, Lock, parse_lock
from goldguard.guard.repository.commits import head_commit, is_ancestor, literal, read_objects, revisions
from goldguard.guard.repository.filters import checked_out

_FILES = (layout.LOCK, layout.ACCEPTANCE)


@dataclass(frozen=True)
class Version:
    """A lock as one commit had it."""

    commit: str
    lock: Lock


@dataclass
class LockHistory:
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

    @property
    def origins(self) -> set[str]:
        """How each line of versions began. Every one must be in the lock, or no merge explains it."""
        return {version.lock.history[0]["link"] for version in self.versions} | {self.reference or ""}

    def not_followed_by(self, lock: Lock) -> list[str]:
        """The committed versions that this lock neither follows from nor says that it replaces."""
        lineage = lock.lineage
        omitted = [version.lock.digest for version in self.versions if version.lock.digest not in lineage]
        references = [lock.content.reference, *lineage]
        if self.reference and not any(known.startswith(self.reference) for known in references):
            omitted.append(self.reference)
        return list(dict.fromkeys(omitted))

    def commit_that_added(self, link: str) -> str | None:
        return next((version.commit for version in self.versions if link in version.lock.lineage), None)


def read_histories(
    project: Project, tip: str = "HEAD", also: Iterable[Feature] = ()
) -> dict[Path, LockHistory]:
    """The histories of the features under specs/, those that git tracks elsewhere, and `also`, by folder."""
    root = project.root
    histories: dict[Path, LockHistory] = defaultdict(LockHistory)
    if head_commit(root) is None:
        return histories
    tracked = git_paths(root, "ls-files", "--", *layout.outside_specs(layout.LOCK, layout.SPEC))
    outside = [project.relative(Path(folder)) for folder in layout.features_with(str(root), tracked)]
    elsewhere = {folder for folder in outside if (root / folder / layout.LOCK).exists()}
    elsewhere |= {project.relative(feature.folder) for feature in also}
    pathspecs = [f":(glob){layout.SPECS}/**/{name}" for name in _FILES]
    inside = [folder for folder in elsewhere if not folder.startswith("..")]
    pathspecs += literal(f"{folder}/{name}" for folder in inside for name in _FILES)
    # A lock that was deleted there is no longer tracked, but its spec is.
    pathspecs += literal(f"{folder}/{layout.LOCK}" for folder in outside)
    found = revisions(root, [tip], pathspecs)
    for revision, data in zip(found, read_objects(root, [item.blob for item in found]), strict=True):
        path = root / revision.path
        history = histories[path.parent]
        if path.name == layout.LOCK:
            if not (data or b"").startswith(b"{"):
                data = checked_out(root, revision.path, revision.blob)  # Such as in Git LFS.
            # A damaged or swapped version must not stay in the way once the real one is put back.
            with suppress(DamagedLock, InputError):
                version = Version(revision.commit, parse_lock(data or b"", path))
                if not _was_swapped_in(version, history, root):
                    history.versions.append(version)
        elif not history:
            history.reference = reference_in((data or b"").decode(errors="replace"))
    return histories


def _was_swapped_in(version: Version, history: LockHistory, root: Path) -> bool:
    """True if it was committed over the first lock without following from it."""
    if not history.versions or history.versions[0].lock.digest in version.lock.lineage:
        return False
    return is_ancestor(root, history.versions[0].commit, version.commit)
