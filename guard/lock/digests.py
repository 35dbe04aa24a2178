"""Digests of locked files, read from the disk itself, so that index flags and ignore rules hide nothing."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from goldguard.core.files import file_digest
from goldguard.core.git import git

_BINARY_SNIFF = 8000  # As far as git looks for a NUL.


def possible_digests(data: bytes) -> set[str]:
    """The content's own digest, and that without the CRLF that a checkout may add."""
    return {hashlib.sha256(data).hexdigest(), hashlib.sha256(_with_lf(data)).hexdigest()}


def has_digest(path: Path, digest: str | None) -> bool:
    if file_digest(path) == digest:
        return True
    return digest is not None and path.is_file() and digest in possible_digests(path.read_bytes())


def digests_as_committed(root: Path, names: Collection[str]) -> dict[str, str]:
    """SHA-256 by path, with line ends as git would commit them."""
    digests, with_crlf = {}, {}
    for name in sorted(names):
        data = (root / name).read_bytes()
        digests[name] = hashlib.sha256(data).hexdigest()
        if (normalised := _with_lf(data)) != data:
            with_crlf[name] = hashlib.sha256(normalised).hexdigest()
    for name, digest in with_crlf.items():
        if git(root, "hash-object", "--", name) != git(root, "hash-object", "--no-filters", "--", name):
            digests[name] = digest
    return digests


def files_under(root: Path, folder: Path) -> set[str]:
    """Every file there, ignored by git or not, but for what Python and file managers leave around."""
    found = set()
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths = (os.path.join(parent, name) for name in names if name != ".DS_Store")
        found |= {os.path.relpath(path, root) for path in paths if os.path.isfile(path)}
    return found


def _with_lf(data: bytes) -> bytes:
    return data if b"\0" in data[:_BINARY_SNIFF] else data.replace(b"\r\n", b"\n")
