"""`restore`: put locked files back from git's history, and keep a copy of what they replace."""

import shutil
import tempfile
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from goldguard.core.artifacts import artifacts_folder
from goldguard.core.files import write_atomic
from goldguard.guard.lock.digests import spellings
from goldguard.guard.lock.ledger import Ledger, Standing
from goldguard.guard.lock.repository import literal, read_objects, require_head, revisions


@dataclass
class Restoration:
    """`remaining` is what shares a file with the user's own work, and so is theirs to put back."""

    root: Path
    restored: list[str] = field(default_factory=list)
    remaining: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    @cached_property
    def copies(self) -> Path:
        folder = artifacts_folder(self.root) / ".replaced"
        folder.mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=f"{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=folder))

    def put(self, name: str, data: bytes | None) -> None:
        """With None, the file is only taken away."""
        path = self.root / name
        was_plain_file = path.is_file() and not path.is_symlink()
        if path.exists() or path.is_symlink():
            copy = self.copies / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Writing through a link would change some other file.
            (shutil.copy2 if was_plain_file and data is not None else shutil.move)(path, copy)
            self.kept.append(name)
        if data is not None:
            write_atomic(path, data)
        self.restored.append(name)


def restore(standings: list[Standing], ledger: Ledger) -> Restoration:
    project = ledger.project
    require_head(project.root)
    restoration = Restoration(project.root)
    for standing in standings:
        latest = ledger.pasts[standing.feature.folder].latest
        if latest and (
            standing.fault or (standing.lock and standing.lock.digest in latest.lineage - {latest.digest})
        ):
            restoration.put(project.relative(standing.feature.lock_file), latest.to_text().encode())
    features = [standing.feature for standing in standings]
    ledger = Ledger(project, ledger.oracle, features)
    for standing in map(ledger.standing, features):
        files = standing.lock.content.files if standing.lock else {}
        changed = [change.path for change in ledger.changes(standing) if change.kind == "file"]
        _put_back({name: files.get(name) for name in changed}, restoration)
    ledger = Ledger(project, ledger.oracle, features)
    left = (change.description for feature in features for change in ledger.changes(ledger.standing(feature)))
    restoration.remaining = list(dict.fromkeys(left))
    return restoration


def _put_back(wanted: dict[str, str | None], restoration: Restoration) -> None:
    root = restoration.root
    found = revisions(root, ["--all", "HEAD"], literal(wanted)) if wanted else []
    for revision, data in zip(found, read_objects(root, [item.blob for item in found]), strict=True):
        if (
            data is not None
            and revision.path not in restoration.restored
            and wanted.get(revision.path) in spellings(data)
        ):
            restoration.put(revision.path, data)
    for name in (name for name, digest in wanted.items() if digest is None):
        restoration.put(name, None)
