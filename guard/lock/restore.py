"""`restore`: put locked files back from git's history, and keep a copy of what they replace."""

import os
import shutil
from collections import defaultdict
from pathlib import Path

from goldguard.core.files import write_atomic
from goldguard.core.interrupts import uninterrupted
from goldguard.guard.lock.ledger import Ledger, LockStatus
from goldguard.guard.repository.commits import Revision, literal, read_objects, require_head, revisions
from goldguard.guard.repository.digests import has_digest
from goldguard.guard.repository.filters import FETCH_FROM_LFS, LFS_POINTER, version_with
from goldguard.guard.repository.undo import Backups

_EXECUTABLE, _LINK = "100755", "120000"


class Restoration:
    """Puts files back, and lists them. `kept` have a backup; `remaining` are the differences still left."""

    def __init__(self, root: Path):
        self.root = root
        self.backups = Backups(root)
        self.restored: list[str] = []
        self.remaining: list[str] = []
        self.kept: list[str] = []

    @uninterrupted()
    def put(self, name: str, data: bytes | None, mode: str = "") -> None:
        """Write the file, or with None only take it away. The data of a link is its target."""
        path = self.root / name
        stays_plain = path.is_file() and not path.is_symlink() and mode != _LINK
        if path.exists() or path.is_symlink():
            copy = self.backups.folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Writing through a link would change some other file.
            (shutil.copy2 if stays_plain and data is not None else shutil.move)(path, copy)
            self.kept.append(name)
        if data is not None and mode == _LINK:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(os.fsdecode(data))
        elif data is not None:
            write_atomic(path, data)
            if mode == _EXECUTABLE:
                permissions = path.stat().st_mode
                path.chmod(permissions | (permissions & 0o444) >> 2)
        self.restored.append(name)


def restore(statuses: list[LockStatus], ledger: Ledger) -> Restoration:
    project = ledger.project
    require_head(project.root)
    restoration = Restoration(project.root)
    for status in statuses:
        latest = ledger.histories[status.feature.folder].latest
        is_behind = latest and status.lock and status.lock.digest in latest.lineage - {latest.digest}
        if latest and (status.fault or is_behind):
            restoration.put(project.relative(status.feature.lock_file), latest.to_text().encode())
    features = [status.feature for status in statuses]
    ledger = Ledger(project, ledger.oracle, features)
    for status in map(ledger.status, features):
        files = status.lock.content.files if status.lock else {}
        changed = [change.path for change in ledger.changes(status) if change.kind == "file"]
        _put_back({name: files.get(name) for name in changed}, restoration)
    restoration.remaining = list(dict.fromkeys([*ledger.differences_now(features), *restoration.remaining]))
    return restoration


def _put_back(wanted: dict[str, str | None], restoration: Restoration) -> None:
    histories = defaultdict(list)
    for revision in revisions(restoration.root, ["--all", "HEAD"], literal(wanted)) if wanted else []:
        histories[revision.path].append(revision)
    # Links come last, since what they point to may have to be put back first.
    for name in sorted(wanted, key=lambda name: any(item.mode == _LINK for item in histories[name])):
        if (digest := wanted[name]) is None:
            restoration.put(name, None)
        elif not has_digest(restoration.root / name, digest):
            _put_version(name, digest, histories[name], restoration)


def _put_version(name: str, digest: str, history: list[Revision], restoration: Restoration) -> None:
    root = restoration.root
    if found := version_with(root, history, digest):
        return restoration.put(name, found[1], found[0].mode)
    for revision, data in zip(history, read_objects(root, [item.blob for item in history]), strict=True):
        if data and revision.mode == _LINK and has_digest((root / name).parent / os.fsdecode(data), digest):
            return restoration.put(name, data, _LINK)
        if data and data.startswith(LFS_POINTER):
            restoration.remaining.append(f"Git LFS could not give the content of {name}. {FETCH_FROM_LFS}")
    return None
