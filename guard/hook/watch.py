"""The check after a shell call, for what could not be told beforehand."""

from __future__ import annotations

import os
import time

from goldguard.core import layout
from goldguard.core.light import disk, store
from goldguard.core.light.phase import MAIN
from goldguard.guard.hook.roles import MAY_WRITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from goldguard.guard.hook.payload import Call
    from goldguard.guard.hook.zones import Zones

CALLS = "calls"
RESERVED_LIST = "reserved"
# A call that the user refuses never ends, so the files of old calls are cleared away.
MAX_KEPT = 64


def key_of(call: Call) -> str:
    """Names the call both before and after it, also for agents that give it no id."""
    import zlib

    identity = f"{call.session}\0{call.id or call.command or call.paths}".encode("utf-8", "replace")
    return f"{CALLS}/{zlib.crc32(identity):08x}{zlib.adler32(identity):08x}"


def head_of(root: str) -> bytes | None:
    folder = layout.git_folder(root)
    return disk.read_bytes(f"{folder}/HEAD") if folder else None


def begin(zones: Zones, role: str, key: str, roots: list[str], note: dict[str, list[str]]) -> None:
    """`note` has what the call may change in good faith: its `licences`, and the `paths` it was allowed."""
    from goldguard.guard.hook import snapshot

    root, names = zones.root, zones.listed()
    if role != MAIN or zones.patterns_apply:
        names += _other_files(zones, role, names) if role != MAIN else _reserved_files(zones, names)
    files = snapshot.take(root, names, f"snapshot-{role}")
    before = {"time": time.time_ns(), "role": role, "roots": roots, "head": head_of(root), "files": files}
    store.save(root, f"{key}.before", before | note)
    if role != MAIN:
        store.discard(root, RESERVED_LIST)
    if any(note.values()):
        leave_note(root, key, note)
    kept = disk.entries(folder := store.path_of(root, CALLS))
    if len(kept) > MAX_KEPT:
        for name in sorted(kept, key=lambda name: _modified(f"{folder}/{name}"))[: MAX_KEPT // 2]:
            store.discard(root, f"{CALLS}/{name}")


def _reserved_files(zones: Zones, listed: list[str]) -> list[str]:
    """The tests that the patterns lock, listed again once git's index or the test-writer adds one."""
    index = f"{layout.git_folder(zones.root)}/index"
    key = (_modified(index), len(listed), zones.stated_pattern())
    return store.remembered(zones.root, RESERVED_LIST, key, lambda: _other_files(zones, MAIN, listed))


def _other_files(zones: Zones, role: str, listed: list[str]) -> list[str]:
    """The files, besides those known by name, that the role may not change."""
    from goldguard.core.light import git

    listing = git.ask(zones.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    every = listing.split("\0")[:-1] if listing is not None else disk.files_under(zones.root)
    names = sorted(set(every).difference(listed))
    if role == MAIN:
        names = list(filter(zones.matches_pattern, names))
    return [name for name in names if zones.zone(name) not in MAY_WRITE[role]]


def _modified(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return 0


def leave_note(root: str, key: str, note: dict[str, list[str]]) -> None:
    """Tell the calls that run beside this one what it may change, so that they are not blamed."""
    store.save(root, f"{key}.note", {"time": time.time_ns()} | note)


def calls_are_running(root: str) -> bool:
    return any(name.endswith(".before") for name in disk.entries(store.path_of(root, CALLS)))


def finish(root: str, key: str) -> dict[str, Any] | None:
    """What was stored before the call, if anything."""
    before: dict[str, Any] | None = store.load(root, f"{key}.before")
    if before:
        store.discard(root, f"{key}.before")
        if before["licences"] or before["paths"]:
            leave_note(root, key, {"licences": before["licences"], "paths": before["paths"]})
    return before
