"""Tells tampering from the honest ways in which a protected file changes during a call."""

from __future__ import annotations

import os

from goldguard.core import layout
from goldguard.core.light import disk, git, store
from goldguard.core.light.phase import MAIN
from goldguard.guard.hook import roles, snapshot, watch, zones
from goldguard.guard.hook.effects import CHECKOUT, RECORDS, SETUP
from goldguard.guard.hook.zones import Zones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How long before this call another may have begun and still be taken to be running.
OVERLAP_NS = 120 * 10**9
LICENSED_ZONES = {zones.RECORD: RECORDS, zones.TABLE: RECORDS, zones.SETTINGS: SETUP}
UNFINISHED = ("MERGE_HEAD", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
WRITTEN_BY_VERIFY = ("/verification.md", "/tasks.md")


def unexcused(project: Zones, before: dict[str, Any], changes: dict[str, str]) -> dict[str, str]:
    root = project.root
    licences, paths = _permissions(root, before)
    if watch.head_of(root) != before["head"]:
        licences.add(CHECKOUT)
    recorded = _as_in_git(root, list(changes)) if CHECKOUT in licences else set()

    def is_excused(name: str) -> bool:
        return (
            name in recorded
            or any(disk.is_within(f"{root}/{name}", path) for path in paths)
            or LICENSED_ZONES.get(project.zone(name)) in licences
            or (RECORDS in licences and name.endswith(WRITTEN_BY_VERIFY))
            or _is_as_locked(project, name)
            or _is_free(project, before["role"], name, RECORDS in licences)
        )

    return {name: what for name, what in changes.items() if not is_excused(name)}


def _is_free(project: Zones, role: str, name: str, locks_changed: bool) -> bool:
    """Locks as they stand now count only if goldguard changed them: removing a lock frees nothing."""
    return (role != MAIN or locks_changed) and roles.may_write(project, role, name)


def _is_as_locked(project: Zones, name: str) -> bool:
    digests = {project.locks.files[feature][name] for feature in project.locks.holders(name)}
    return bool(digests) and snapshot.digest(project.root, name).hex() in digests


def _permissions(root: str, before: dict[str, Any]) -> tuple[set[str], set[str]]:
    """What this call, and those that ran beside it, were allowed to change."""
    licences, paths = set(before["licences"]), set(before["paths"])
    names = disk.entries(store.path_of(root, watch.CALLS))
    for name in names:
        if name.endswith(".note") and (note := store.load(root, f"{watch.CALLS}/{name}")):
            running = name.replace(".note", ".before") in names
            if note["time"] >= before["time"] - (OVERLAP_NS if running else 0):
                licences.update(note["licences"])
                paths.update(note["paths"])
    return licences, paths


def _as_in_git(root: str, names: list[str]) -> set[str]:
    """The names whose files are as in the commit that is checked out, or as an unfinished merge left them."""
    merging = any(os.path.exists(f"{layout.git_folder(root)}/{mark}") for mark in UNFINISHED)
    listing = ["ls-files", "-z", "--stage"] if merging else ["ls-tree", "-r", "-z", "HEAD"]
    entries = {}
    for line in git.names(root, *listing):
        details, _, name = line.partition("\t")
        entries[name] = details.split()[1:] if merging else [details.split()[2], "0"]
    return {name for name in names if _matches_entry(f"{root}/{name}", entries.get(name))}


def _matches_entry(path: str, entry: list[str] | None) -> bool:
    import hashlib

    if entry is None:
        return not os.path.lexists(path)
    blob, stage = entry
    data = (
        os.fsencode(os.readlink(path))
        if os.path.islink(path)
        else disk.read_bytes(path, snapshot.MAX_HASHED_BYTES)
    )
    # Hashed here, since asking git to compare could start the repository's filters.
    forms = [] if data is None else [data, data.replace(b"\r\n", b"\n")]
    algorithm = "sha1" if len(blob) == 40 else "sha256"
    return stage != "0" or any(
        hashlib.new(algorithm, b"blob %d\0" % len(form) + form).hexdigest() == blob for form in forms
    )
