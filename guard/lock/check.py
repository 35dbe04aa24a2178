"""`verify-lock`: the check that the lock is there, intact, accepted, and the one that was expected."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.artifacts import JsonFile, Workspace
from goldguard.core.errors import InputError
from goldguard.core.git import git_text
from goldguard.core.project import Feature
from goldguard.core.task_list import is_built
from goldguard.core.values import digest_of
from goldguard.guard.lock.changes import Change
from goldguard.guard.lock.history import LockHistory, read_histories
from goldguard.guard.lock.ledger import Ledger, LockStatus
from goldguard.guard.lock.model import SHORT, Lock
from goldguard.guard.lock.presence import adoption_advice
from goldguard.guard.lock.report import HistoryEntry, LockCheck, StoredChange
from goldguard.guard.repository.commits import commit_named

LOCK_CHECK = JsonFile[LockCheck]("lock-check.json", "verify-lock")


@dataclass(frozen=True)
class Base:
    """The locks of a branch that the implementer cannot rewrite: at its tip, and where we left it."""

    name: str
    fork_commit: str
    tip: dict[Path, LockHistory]
    fork: dict[Path, LockHistory]

    def dropped(self, ledger: Ledger, known: Sequence[Feature]) -> list[Feature]:
        """Find features that the base has locked and that look never locked here, as after a rewrite."""
        features = [Feature(ledger.project, folder) for folder, history in self.tip.items() if history]
        return [
            feature
            for feature in features
            if feature not in known
            and not ledger.histories[feature.folder]
            and (feature.spec.exists() or self.fork[feature.folder])
        ]


@dataclass(frozen=True)
class Constraints:
    """What `--base` and `--expect-lock` hold a lock to. `wrong_digest` says how it fails the latter."""

    base: Base | None
    wrong_digest: str


def read_base(name: str, ledger: Ledger, features: Sequence[Feature] = ()) -> Base:
    root = ledger.project.root
    tip = commit_named(root, name)
    if tip is None:
        raise InputError(
            f"--base names '{name}', which is not a commit here.", f"Fetch it first: git fetch origin {name}"
        )
    fork = git_text(root, "merge-base", "HEAD", tip, ok=(0, 1)) or tip
    at_tip = read_histories(ledger.project, tip, features)
    return Base(name, fork, at_tip, at_tip if fork == tip else read_histories(ledger.project, fork, features))


def combined_digest(statuses: Sequence[LockStatus]) -> str:
    """Return one feature's own digest, or one over several."""
    digests = {status.feature.name: status.lock.digest if status.lock else "" for status in statuses}
    return next(iter(digests.values())) if len(digests) == 1 else digest_of(digests)


def digest_mismatch(expected: str, statuses: Sequence[LockStatus]) -> str:
    wanted = expected.strip().lower()
    if len(wanted) < SHORT or wanted.strip("0123456789abcdef"):
        remedy = f"Give at least {SHORT} characters of the digest that `goldguard verify-lock` prints."
        raise InputError(f"--expect-lock cannot be '{expected}'.", remedy)
    actual = combined_digest(statuses)
    if actual.startswith(wanted):
        return ""
    return f"The lock's digest is {actual or 'missing'}, not the expected {wanted}."


def check_lock(workspace: Workspace, ledger: Ledger, constraints: Constraints) -> LockCheck:
    feature, base = workspace.feature, constraints.base
    status = ledger.status(feature)
    lock, path = status.lock, feature.project.relative(feature.lock_file)
    faults = [constraints.wrong_digest, _fault_against(base, status) if base else ""]
    if lock is None and not status.fault:
        remedy = "Write its checks, and run `goldguard lock` before the code exists."
        remedy = adoption_advice(feature) if is_built(feature) else remedy
        faults.append(f"{feature.name} is not locked. {remedy}")
    changes = ledger.changes(status) + [Change("lock", path, path, fault) for fault in faults if fault]
    pending = [entry["link"] for entry in lock.pending] if lock else []
    result: LockCheck = {
        "feature": feature.name,
        "verdict": "FAIL" if changes or pending else "PASS",
        "locked": lock is not None or bool(status.fault),
        "adopted": lock is not None and lock.is_adopted,
        "digest": lock.digest if lock else None,
        "files": len(lock.content.files) if lock else 0,
        "changes": [
            StoredChange(kind=one.kind, path=one.path, subject=one.subject, description=one.description)
            for one in changes
        ],
        "base": base.name if base else None,
        "history": _history(lock, feature, base, pending) if lock else [],
        "pending": pending,
    }
    inputs = [feature.lock_file, feature.spec, feature.project.settings_file]
    inputs += [feature.root / name for name in [*lock.content.files, *lock.content.harness]] if lock else []
    workspace.write(LOCK_CHECK, result, workspace.hashes(*inputs))
    return result


def _fault_against(base: Base, status: LockStatus) -> str:
    folder, lock = status.feature.folder, status.lock
    if lock is None:
        problem = f"{base.name} has a lock for this feature, and this branch has none."
        return problem if base.tip[folder] else ""
    # The base may have been amended since we left it, so of its tip only the first version binds.
    origin = LockHistory(base.tip[folder].versions[:1], base.tip[folder].reference)
    if base.fork[folder].not_followed_by(lock) or origin.not_followed_by(lock):
        return f"The lock does not follow from the one on {base.name}. Take that one, and amend it."
    return ""


def _history(lock: Lock, feature: Feature, base: Base | None, pending: list[str]) -> list[HistoryEntry]:
    """The entries for a person to read: all, or those that the base does not have."""
    versions = base.tip[feature.folder].versions if base else []
    settled = {link for version in versions for link in version.lock.lineage} - set(pending)
    shown = [entry for entry in lock.history if entry["link"] not in settled]
    return [{**entry, "pending": entry["link"] in pending} for entry in shown]
