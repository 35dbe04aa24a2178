"""Digests of locked files, read from the disk itself, so that index flags and ignore rules hide nothing."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from goldguard.core.files import file_digest
from goldguard.core.git import git

_BINARY_SNIFF = 8000  # As far as git looks for a NUL.


def possible_digests(data: bytes) -> set[str]:
    """The content's own digest, and that without the CRLF that a checkout may add."""
    return {hashlib.sha256(data).hexdigest(), hashlib.sha256(with_lf(data)).hexdigest()}


def has_digest(path: Path, digest: str | None) -> bool:
    if file_digest(path) == digest:
        return True
    return digest is not None and path.is_file() and digest in possible_digests(path.read_bytes())


def digests_as_committed(root: Path, names: Collection[str]) -> dict[str, str]:
    """SHA-256 by path, with line ends as git would commit them."""
    digests = {}
    for name in sorted(names):
        data = (root / name).read_bytes()
        is_converted = with_lf(data) != data and (
            git(root, "hash-object", "--", name) != git(root, "hash-object", "--no-filters", "--", name)
        )
        digests[name] = hashlib.sha256(with_lf(data) if is_converted else data).hexdigest()
    return digests


def with_lf(data: bytes) -> bytes:
    return data if b"\0" in data[:_BINARY_SNIFF] else data.replace(b"\r\n", b"\n")
