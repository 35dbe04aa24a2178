"""Noticing that a finished report file was written again, as by code that runs when its runner exits."""

import ctypes
import os
import re
import struct
import sys
from contextlib import suppress
from pathlib import Path

# From inotify(7): modified, opened, moved here, created.
_LETTERS = {0x2: "M", 0x20: "O", 0x80: "T", 0x100: "C"}
_HEADER = struct.Struct("iIII")
_WRITTEN_AGAIN = re.compile("[MT].*(?:O.*M|T|C)")


class RewriteWatch:
    """A watch on one file. It needs inotify, so it sees nothing on systems other than Linux."""

    def __init__(self, file: Path):
        self._name, self._queue = os.fsencode(file.name), -1
        if sys.platform == "linux":
            libc = ctypes.CDLL(None)
            self._queue = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
            libc.inotify_add_watch(self._queue, os.fsencode(file.parent), sum(_LETTERS))

    def saw_a_rewrite(self) -> bool:
        queued, history, at = b"", "", 0
        with suppress(BlockingIOError):
            while self._queue >= 0:
                queued += os.read(self._queue, 2**16)
        while at < len(queued):
            _, mask, _, length = _HEADER.unpack_from(queued, at)
            at += _HEADER.size + length
            if queued[at - length : at].rstrip(b"\0") == self._name:
                history += _LETTERS.get(mask, "")
        return _WRITTEN_AGAIN.search(history) is not None

    def close(self) -> None:
        if self._queue >= 0:
            os.close(self._queue)
