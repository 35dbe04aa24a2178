"""The check after a shell call, for what could not be told beforehand."""

from __future__ import annotations

import os
import time

from goldguard.core import layout
from goldguard.guard.hook import disk, snapshot, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from goldguard.guard.hook.payload import Call
    from goldguard.guard.hook.zones import Zones

CALLS = "calls"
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
    root, names = zones.root, zones.listed()
    if role != "main" or zones.patterns_apply:
        from goldguard.guard.hook.excuses import other_forbidden_files

        names = list(dict.fromkeys(names + other_forbidden_files(zones, role)))
    files = snapshot.take(root, names, f"snapshot-{role}")
    before = {"time": time.time_ns(), "role": role, "roots": roots, "head": head_of(root), "files": files}
    store.save(root, f"{key}.before", before | note)
    if any(note.values()):
        leave_note(root, key, note)
    kept = disk.entries(folder := store.path_of(root, CALLS))
    if len(kept) > MAX_KEPT:
        for name in sorted(kept, key=lambda name: _modified(f"{folder}/{name}"))[: MAX_KEPT // 2]:
            store.discard(root, f"{CALLS}/{name}")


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
