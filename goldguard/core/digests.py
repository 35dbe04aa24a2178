"""Digests of a project's many files. A file is read again only if its stamp has changed.

They are never stored between commands, since the code under test could forge them there.
"""

import os
import stat
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from goldguard.core.files import file_digest

# File systems round their times, so a second write soon after a first may leave the stamp as it is.
_SETTLED_NS = 3 * 10**9


class Stamp(NamedTuple):
    """What any change of a file alters. No program can set `changed` back, unlike `modified`."""

    inode: int
    size: int
    modified: int
    changed: int


_Result = TypeVar("_Result")
# Two threads that read small files take longer together than one after the other.
_reading_ahead = threading.Lock()
# For the same reason, the block gets a moment to start its program.
_HEAD_START_SECONDS = 0.2


def stamp_of(path: str) -> Stamp | None:
    """The stamp of the file, or of the one that the link leads to. None for anything else."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    is_file = stat.S_ISREG(status.st_mode)
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns) if is_file else None


class FileReader(Generic[_Result]):
    """Keeps what a function makes of each file, for as long as that file's stamp stays."""

    def __init__(self, read: Callable[[str], _Result]):
        self._read = read
        self._known: dict[str, tuple[Stamp, _Result]] = {}

    def result(self, stamp: Stamp, path: str) -> _Result:
        """The result for the file, which was just seen to have the stamp."""
        known = self._known.get(path)
        if known and known[0] == stamp:
            return known[1]
        is_settled, result = stamp.changed < time.time_ns() - _SETTLED_NS, self._read(path)
        if is_settled:
            self._known[path] = stamp, result
        return result

    @contextmanager
    def meanwhile(self, root: Path, names: Iterable[str]) -> Iterator[None]:
        """Read the files while the block waits for a program. Afterwards only those it changed are read."""
        is_over = threading.Event()

        def read_all() -> None:
            is_over.wait(_HEAD_START_SECONDS)
            with _reading_ahead:
                for path in (f"{root}/{name}" for name in names):
                    if is_over.is_set():
                        return
                    with suppress(OSError):  # Whoever needs this file meets the error again.
                        if stamp := stamp_of(path):
                            self.result(stamp, path)

        threading.Thread(target=read_all, daemon=True).start()
        try:
            yield
        finally:
            is_over.set()


_digests = FileReader(file_digest)
digest_with, hashing_meanwhile = _digests.result, _digests.meanwhile
