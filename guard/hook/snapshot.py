"""The content of the watched files before a shell call, and what differs after it."""

from __future__ import annotations

import os

from goldguard.core.light import disk, fastjson, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The names joined by NUL, a number for each that changes with the file, and their digests, joined.
    Snapshot = tuple[str, list[int], bytes]

SIZE = 32
ABSENT = bytes(SIZE)
MAX_HASHED_BYTES = 64 * 2**20
# Claude Code stores the user's answer to a permission prompt there, in the middle of a call.
PROMPTED_FILES = (".claude/settings.local.json", ".claude/settings.json")
PROMPTED_KEYS = (
    "permissions",
    "enabledMcpjsonServers",
    "disabledMcpjsonServers",
    "enableAllProjectMcpServers",
)


def _marks(root: str, names: list[str]) -> list[int]:
    """The change time cannot be set back, so the same mark means the same content."""
    marks = []
    stat, folder = os.stat, os.open(root, os.O_RDONLY)
    for name in names:
        try:
            status = stat(name, dir_fd=folder)
            marks.append(status.st_ctime_ns + status.st_ino + (status.st_size << 20))
        except (OSError, ValueError):
            marks.append(0)
    os.close(folder)
    return marks


def digest(root: str, name: str) -> bytes:
    import hashlib

    data = disk.read_bytes(f"{root}/{name}", MAX_HASHED_BYTES)
    if data is None:
        return ABSENT
    if name in PROMPTED_FILES and (settings := fastjson.read_object(data.decode("utf-8", "replace"))):
        rest = sorted((key, ascii(value)) for key, value in settings.items() if key not in PROMPTED_KEYS)
        return hashlib.sha256(ascii(rest).encode()).digest() if rest else ABSENT
    return hashlib.sha256(data if b"\0" in data[:8000] else data.replace(b"\r\n", b"\n")).digest()


def take(root: str, names: list[str], cache: str) -> Snapshot:
    """Only files that changed since the last snapshot under this cache name are read."""
    joined, marks = "\0".join(names), _marks(root, names)
    last: Snapshot = store.load(root, cache) or ("", [], b"")
    if last[:2] == (joined, marks):
        return last
    known = {key: at for at, key in enumerate(zip(last[0].split("\0"), last[1], strict=False))}
    digests = []
    for name, mark in zip(names, marks, strict=True):
        at = known.get((name, mark))
        digests.append(digest(root, name) if at is None else last[2][at * SIZE : (at + 1) * SIZE])
    store.save(root, cache, current := (joined, marks, b"".join(digests)))
    return current


def differences(root: str, before: Snapshot) -> dict[str, str]:
    """Each file whose content is not what it was, and what happened to it."""
    names = before[0].split("\0")
    marks = _marks(root, names)
    found = {}
    for at in range(len(names)) if marks != before[1] else ():
        old = before[2][at * SIZE : (at + 1) * SIZE]
        if marks[at] != before[1][at] and (new := digest(root, names[at])) != old:
            found[names[at]] = "created" if old == ABSENT else "removed" if new == ABSENT else "changed"
    return found
