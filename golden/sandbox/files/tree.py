"""Listing a folder that a program could change at will.

Links are never followed and only regular files are opened, so nothing in it can lead us out or hold us up.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
from pathlib import Path

from goldguard.core.values import MAX_DEPTH
from goldguard.golden.model.records import FileEntry, Tree

MAX_ENTRIES = 100_000
MAX_BYTES = 2**30
MAX_MATCHED_BYTES = 16 * 2**20
# Text is kept only to show where two files differ.
_SHOWN_FILE_BYTES = 2**17
_SHOWN_BYTES = 2**21
_CHUNK = 2**20


def list_tree(top: Path, skips: Callable[[str], bool], matched: Collection[str] = ()) -> Tree:
    """Every entry by its path from `top`. The text of the `matched` files is kept, for a matcher to read."""
    if top.is_symlink() or not top.is_dir():
        return {".": unread("no longer a folder")}
    reader, tree, folders, room = _Reader(matched), {}, [""], MAX_ENTRIES
    while folders:
        folder = folders.pop()
        if folder.count("/") > MAX_DEPTH:
            tree[folder[:-1]] = unread(f"a folder that is nested over {MAX_DEPTH} levels")
            continue
        try:
            with os.scandir(os.path.join(top, folder)) as listing:
                found = sorted(islice(listing, room + 1), key=lambda item: item.name)
        except OSError as error:
            tree[folder.rstrip("/") or "."] = unread(f"a folder that cannot be read ({error.strerror})")
            continue
        if (room := room - len(found)) < 0:
            return {".": unread(f"more than {MAX_ENTRIES:,} files")}
        for item in found:
            if not skips(path := folder + item.name):
                tree[path] = reader.entry(item, path)
                folders += [path + "/"] if tree[path]["kind"] == "folder" else []
            elif folder:
                tree[folder[:-1]]["holds_skipped"] = True
    return dict(sorted(tree.items()))


def unread(why: str) -> FileEntry:
    return {"kind": "unread", "why": why}


class _Reader:
    def __init__(self, matched: Collection[str]):
        self.matched = matched
        self.bytes_left = MAX_BYTES
        self.text_left = _SHOWN_BYTES

    def entry(self, item: os.DirEntry[str], path: str) -> FileEntry:
        try:
            status = item.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                return {"kind": "folder"}
            if stat.S_ISLNK(status.st_mode):
                return {"kind": "link", "target": os.readlink(item.path)}
            if not stat.S_ISREG(status.st_mode):
                return unread("a pipe, socket or device")
            if status.st_size > self.bytes_left:
                return unread(f"{status.st_size:,} bytes, past the limit of {MAX_BYTES // 2**30} GB in all")
            return self._file(item.path, status.st_size, path in self.matched)
        except OSError as error:
            return unread(f"a file that cannot be read ({error.strerror})")

    def _file(self, location: str, size: int, is_matched: bool) -> FileEntry:
        self.bytes_left -= size
        keeps_text = size <= (MAX_MATCHED_BYTES if is_matched else min(_SHOWN_FILE_BYTES, self.text_left))
        digest, content = hashlib.sha256(), b""
        with open(os.open(location, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            # By its size, because a process that escaped may still be appending.
            for start in range(0, size, _CHUNK):
                chunk = file.read(min(_CHUNK, size - start)) or b""
                digest.update(chunk)
                content += chunk if keeps_text else b""
        entry: FileEntry = {"kind": "file", "size": size, "sha256": digest.hexdigest()}
        if keeps_text:
            with suppress(UnicodeDecodeError):
                entry["text"] = content.decode()
                self.text_left -= 0 if is_matched else size
        return entry
