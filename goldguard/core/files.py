"""Reading users' text files, and writing ours whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from goldguard.core import layout
from goldguard.core.errors import InputError
from goldguard.core.memory import forget

MAX_TEXT_BYTES = 16 * 2**20


def read_exact(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text with its byte-order mark and line ends as saved, for an edit that must keep them."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", "Check the path.", path) from error
    if len(data) > limit:
        raise InputError(f"is over the limit of {limit // 2**20} MB.", "Split it into smaller ones.", path)
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError("is not UTF-8 text.", "Save it with the UTF-8 encoding.", path, line) from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("holds a NUL byte, so it is not UTF-8 text.", "Save it as UTF-8.", path, line)
    return text


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text without a byte-order mark, and with LF line ends."""
    return read_exact(path, limit).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_atomic(path: Path, content: str | bytes | Iterable[str]) -> None:
    """Replace the file in one step. An existing file keeps its permissions, and a link stays a link."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with partial.open("xb") as file:
            for piece in [content] if isinstance(content, str | bytes) else content:
                file.write(piece if isinstance(piece, bytes) else piece.encode("utf-8", "backslashreplace"))
        if path.exists():
            shutil.copymode(path, partial)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)
        if f"/{layout.ARTIFACTS}/" not in str(path):
            forget()


def file_digest(path: Path | str) -> str | None:
    """SHA-256 of the file's bytes, or None if no file is there."""
    if not os.path.isfile(path):
        return None
    # hashlib.file_digest clears a large buffer for each file, which adds up over thousands of small ones.
    digest = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(2**16):
            digest.update(chunk)
    return digest.hexdigest()
