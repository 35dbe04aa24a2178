"""Digests of a project's many files. A file is read again only if its stamp has changed.

They are never stored between commands, since the code under test could forge them there.
"""

import os
import stat
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from goldguard.core.files import file_digest

# File systems round their times, so a second write soon after a first may leave the stamp as it is.
_SETTLED_NS = 3 * 10**9


class Stamp(NamedTuple):
    """What any change of a file alters. No program can set `changed` back, unlike `modified`."""

    inode: int
    size: int
    modified: int
    changed: int


_digests: dict[str, tuple[Stamp, str | None]] = {}


def stamp_of(path: str) -> Stamp | None:
    """The stamp of the file, or of the one that the link leads to. None for anything else."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    is_file = stat.S_ISREG(status.st_mode)
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if is_file else None


def digest_with(stamp: Stamp, path: str) -> str | None:
    """SHA-256 of the file, which was just seen to have the stamp."""
    known = _digests.get(path)
    if known and known[0] == stamp:
        return known[1]
    is_settled, digest = stamp.changed < time.time_ns() - _SETTLED_NS, file_digest(path)
    if is_settled:
        _digests[path] = stamp, digest
    return digest


@contextmanager
def hashing_meanwhile(root: Path, names: Iterable[str]) -> Iterator[None]:
    """Hash the files while the block waits for a program. Afterwards only those that it changed are read."""
    is_over = threading.Event()

    def hash_all() -> None:
        for path in (f"{root}/{name}" for name in names):
            if is_over.is_set():
                return
            with suppress(OSError):  # Whoever needs this file's digest meets the error again.
                if stamp := stamp_of(path):
                    digest_with(stamp, path)

    threading.Thread(target=hash_all, daemon=True).start()
    try:
        yield
    finally:
        is_over.set()
