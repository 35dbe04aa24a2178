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
from goldguard.guard.lock.filters import IS_A_POINTER, is_lfs_pointer
from goldguard.guard.lock.history import Past, read_pasts
from goldguard.guard.lock.model import SHORT, DamagedLock, Lock, parse_lock
from goldguard.guard.lock.transaction import USUAL_COMMITS, CommitOptions
from goldguard.guard.oracle import Oracle

RESTORE = "Run `goldguard restore`."
LOCK_AGAIN = "A person can lock it again with `goldguard lock --again`."


@dataclass(frozen=True)
class Standing:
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
        self._standings: dict[Path, Standing] = {}

    @cached_property
    def pasts(self) -> dict[Path, Past]:
        return read_pasts(self.project, also=self._also)

    def afresh(self) -> "Ledger":
        """A ledger that reads the work tree again, and keeps what it knows of history."""
        ledger = Ledger(Project(self.project.root), self.oracle, self._also, self.commits)
        ledger.pasts = self.pasts
        return ledger

    def standing(self, feature: Feature) -> Standing:
        if feature.folder not in self._standings:
            self._standings[feature.folder] = self._read(feature)
        return self._standings[feature.folder]

    def in_force(self) -> list[Standing]:
        """Every feature that has or had a lock, unless it was retired or its folder was renamed."""
        folders = {feature.folder for feature in [*self.project.features(), *self._also]}
        folders |= {folder for folder, past in self.pasts.items() if past}
        standings = [self.standing(Feature(self.project, folder)) for folder in sorted(folders)]
        carried = {link for standing in standings if standing.lock for link in standing.lock.lineage}
        locked = (item for item in standings if (item.lock or item.fault) and not item.is_retired)
        return [standing for standing in locked if not self._has_left(standing, carried)]

    def released_tests(self) -> set[str]:
        return {name for item in self.in_force() if item.lock for name in item.lock.released_tests}

    def changes(self, standing: Standing) -> list[Change]:
        """All that stands between this feature and an intact lock, pending amendments apart."""
        path = self.project.relative(standing.feature.lock_file)
        faults = [standing.fault] if standing.fault else []
        if standing.omitted:
            versions = ", ".join(link[:SHORT] for link in standing.omitted)
            faults.append(
                f"{path} leaves out a committed version of itself ({versions}), as after a merge or revert"
            )
        own = [Change("lock", path, path, fault) for fault in faults]
        if standing.lock is None:
            return own
        return own + [
            replace(change, description=f"{change.path} {IS_A_POINTER}")
            if change.kind == "file" and is_lfs_pointer(self.project.root, change.path)
            else change
            for change in changes_since(standing.feature, standing.lock.content, self.harness, self.oracle)
        ]

    def differences_now(self, features: Collection[Feature]) -> list[str]:
        """What stands against these features' locks, with the work tree and history read anew."""
        ledger = Ledger(self.project, self.oracle, features)
        return [item.description for feature in features for item in ledger.changes(ledger.standing(feature))]

    def _has_left(self, standing: Standing, carried: set[str]) -> bool:
        latest = self.pasts[standing.feature.folder].latest
        if standing.lock or latest is None:
            return False
        was_renamed = latest.digest in carried and not standing.feature.spec.exists()
        return was_renamed or latest.content.retired is not None

    def _read(self, feature: Feature) -> Standing:
        past, path = self.pasts[feature.folder], self.project.relative(feature.lock_file)
        if not feature.lock_file.exists():
            return self._read_without_file(feature, past)
        try:
            lock = parse_lock(feature.lock_file.read_bytes(), feature.lock_file)
        except DamagedLock as damage:
            return Standing(feature, fault=f"{path} {damage}. {RESTORE if past.versions else LOCK_AGAIN}")
        omitted = past.not_followed_by(lock)
        if not past.origins.isdisjoint(omitted):
            fault = f"{path} does not follow from the lock that was committed. {RESTORE}"
            return Standing(feature, lock, fault)
        return Standing(feature, lock, omitted=omitted)

    def _read_without_file(self, feature: Feature, past: Past) -> Standing:
        if past.versions:
            remedy = f"{RESTORE} If the feature is gone for good, a person can run `goldguard retire`."
            problem = f"{self.project.relative(feature.lock_file)} was deleted."
            return Standing(feature, fault=f"{problem} {remedy}")
        document = feature.acceptance_file
        reference = reference_in(read_text(document)) if document.is_file() else None
        if past.reference and not (reference or "").startswith(past.reference[:7]):
            problem = f"{self.project.relative(document)} no longer has its `Reference: {past.reference}`."
            return Standing(feature, fault=f"{problem} Put the line back. {LOCK_AGAIN}")
        if reference is None:
            return Standing(feature)
        from goldguard.guard.lock.legacy import lock_from_reference

        if lock := lock_from_reference(feature, reference, self.oracle):
            return Standing(feature, lock)
        problem = f"The reference commit {reference} is not in this clone, and there is no lock.json."
        remedy = f"Fetch the whole history if it has the commit. {LOCK_AGAIN}"
        return Standing(feature, fault=f"{problem} {remedy}")
