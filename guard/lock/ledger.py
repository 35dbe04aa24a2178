"""A project's locks as they stand, beside what history says they were."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from goldguard.core.files import read_text
from goldguard.core.light.reference import reference_in
from goldguard.core.project import Feature, Project
from goldguard.guard.harness import Harness
from goldguard.guard.lock.changes import Change, changes_since
from goldguard.guard.lock.history import LockHistory, read_histories
from goldguard.guard.lock.model import SHORT, DamagedLock, Lock, parse_lock
from goldguard.guard.oracle import Oracle
from goldguard.guard.repository.filters import IS_A_POINTER, is_lfs_pointer
from goldguard.guard.repository.transaction import USUAL_COMMITS, CommitOptions

RESTORE = "Run `goldguard restore`."
LOCK_AGAIN = "A person can lock it again with `goldguard lock --again`."


@dataclass(frozen=True)
class LockStatus:
    """The state of one feature's lock.

    `fault` is about the lock itself. `omitted` are committed versions of it that only a merge explains.
    """

    feature: Feature
    lock: Lock | None = None
    fault: str = ""
    omitted: list[str] = field(default_factory=list)

    @property
    def is_retired(self) -> bool:
        is_sound = not (self.fault or self.omitted)
        return is_sound and self.lock is not None and self.lock.content.retired is not None


class Ledger:
    """All locks of a project, each read once. `commits` says how a decision about them is committed."""

    def __init__(
        self,
        project: Project,
        oracle: Oracle,
        also: Iterable[Feature] = (),
        commits: CommitOptions = USUAL_COMMITS,
    ):
        self.commits = commits
        self.project = project
        self.oracle = oracle
        self.harness = Harness(project.root)
        self._also = list(also)
        self._statuses: dict[Path, LockStatus] = {}

    @cached_property
    def histories(self) -> dict[Path, LockHistory]:
        return read_histories(self.project, also=self._also)

    def reread(self) -> "Ledger":
        """A ledger that reads the work tree again, and keeps what it knows of history."""
        ledger = Ledger(Project(self.project.root), self.oracle, self._also, self.commits)
        ledger.histories = self.histories
        return ledger

    def status(self, feature: Feature) -> LockStatus:
        if feature.folder not in self._statuses:
            self._statuses[feature.folder] = self._read(feature)
        return self._statuses[feature.folder]

    def in_force(self) -> list[LockStatus]:
        """Every feature that has or had a lock, unless it was retired or its folder was renamed."""
        folders = {feature.folder for feature in [*self.project.features(), *self._also]}
        folders |= {folder for folder, history in self.histories.items() if history}
        statuses = [self.status(Feature(self.project, folder)) for folder in sorted(folders)]
        carried = {link for status in statuses if status.lock for link in status.lock.lineage}
        locked = (item for item in statuses if (item.lock or item.fault) and not item.is_retired)
        return [status for status in locked if not self._has_left(status, carried)]

    def released_tests(self) -> set[str]:
        return {name for item in self.in_force() if item.lock for name in item.lock.released_tests}

    def changes(self, status: LockStatus) -> list[Change]:
        """All that stands between this feature and an intact lock, pending amendments apart."""
        path = self.project.relative(status.feature.lock_file)
        faults = [status.fault] if status.fault else []
        if status.omitted:
            versions = ", ".join(link[:SHORT] for link in status.omitted)
            faults.append(
                f"{path} leaves out a committed version of itself ({versions}), as after a merge or revert"
            )
        own = [Change("lock", path, path, fault) for fault in faults]
        if status.lock is None:
            return own
        return own + [
            replace(change, description=f"{change.path} {IS_A_POINTER}")
            if change.kind == "file" and is_lfs_pointer(self.project.root, change.path)
            else change
            for change in changes_since(status.feature, status.lock.content, self.harness, self.oracle)
        ]

    def has_outdated_harness(self, status: LockStatus) -> bool:
        """True for a lock.json that an amendment would have freeze more of the harness."""
        content = status.lock.content if status.lock and status.feature.lock_file.exists() else None
        return content is not None and self.harness.is_outdated(content.files, content.harness)

    def differences_now(self, features: Collection[Feature]) -> list[str]:
        """What stands against these features' locks, with the work tree and history read anew."""
        ledger = Ledger(self.project, self.oracle, features)
        return [item.description for feature in features for item in ledger.changes(ledger.status(feature))]

    def _has_left(self, status: LockStatus, carried: set[str]) -> bool:
        latest = self.histories[status.feature.folder].latest
        if status.lock or latest is None:
            return False
        was_renamed = latest.digest in carried and not status.feature.spec.exists()
        return was_renamed or latest.content.retired is not None

    def _read(self, feature: Feature) -> LockStatus:
        history, path = self.histories[feature.folder], self.project.relative(feature.lock_file)
        if not feature.lock_file.exists():
            return self._read_without_file(feature, history)
        try:
            lock = parse_lock(feature.lock_file.read_bytes(), feature.lock_file)
        except DamagedLock as damage:
            remedy = RESTORE if history.versions else LOCK_AGAIN
            return LockStatus(feature, fault=f"{path} {damage}. {remedy}")
        omitted = history.not_followed_by(lock)
        if not history.origins.isdisjoint(omitted):
            fault = f"{path} does not follow from the lock that was committed. {RESTORE}"
            return LockStatus(feature, lock, fault)
        return LockStatus(feature, lock, omitted=omitted)

    def _read_without_file(self, feature: Feature, history: LockHistory) -> LockStatus:
        if history.versions:
            remedy = f"{RESTORE} If the feature is gone for good, a person can run `goldguard retire`."
            problem = f"{self.project.relative(feature.lock_file)} was deleted."
            return LockStatus(feature, fault=f"{problem} {remedy}")
        document = feature.acceptance_file
        reference = reference_in(read_text(document)) if document.is_file() else None
        if history.reference and not (reference or "").startswith(history.reference[:7]):
            problem = f"{self.project.relative(document)} no longer has its `Reference: {history.reference}`."
            return LockStatus(feature, fault=f"{problem} Put the line back. {LOCK_AGAIN}")
        if reference is None:
            return LockStatus(feature)
        from goldguard.guard.lock.legacy import lock_from_reference

        if lock := lock_from_reference(feature, reference, self.oracle):
            return LockStatus(feature, lock)
        problem = f"The reference commit {reference} is not in this clone, and there is no lock.json."
        remedy = f"Fetch the whole history if it has the commit. {LOCK_AGAIN}"
        return LockStatus(feature, fault=f"{problem} {remedy}")
