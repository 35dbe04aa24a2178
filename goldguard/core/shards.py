"""One stage's work in parts, for a CI system's matrix. The parts merge into the result of one run."""

import hashlib
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from goldguard.core.artifacts import Artifact, Workspace
from goldguard.core.errors import InputError
from goldguard.core.git import is_tracked

FOLDER = "shards"
MAX_SHARDS = 256
_Kind = TypeVar("_Kind", bound=Artifact)


@dataclass(frozen=True)
class Shard:
    """One of `total` parts. `index` counts from 1."""

    index: int
    total: int

    def __str__(self) -> str:
        return f"{self.index}/{self.total}"

    def takes(self, key: str) -> bool:
        """Whether the key is this shard's. It belongs to exactly one, the same on every machine."""
        digest = hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()
        return int.from_bytes(digest[:8]) % self.total == self.index - 1

    def artifact(self, whole: _Kind) -> _Kind:
        stem, _, suffix = whole.name.partition(".")
        name = f"{FOLDER}/{stem}-{self.index}-of-{self.total}.{suffix}"
        return replace(whole, name=name, stage=f"{whole.stage} --shard {self}")


def parse_shard(text: str) -> Shard | None:
    """The shard that the option names, or None if it was not given."""
    if not text:
        return None
    found = re.fullmatch(r"\s*([0-9]{1,3})\s*/\s*([0-9]{1,3})\s*", text)
    if not (found and 1 <= int(found[1]) <= int(found[2]) <= MAX_SHARDS):
        raise InputError(
            f"--shard cannot be '{text}'.",
            f"Write I/N, such as 1/2, with I up to N and N up to {MAX_SHARDS}.",
        )
    return Shard(int(found[1]), int(found[2]))


def shards_of(total: int) -> list[Shard]:
    return [Shard(index, total) for index in range(1, total + 1)]


def shards_present(workspace: Workspace, whole: Artifact) -> list[Shard]:
    """All the shards of the split that is under way, also those that have not arrived."""
    totals = set(_files(workspace, whole).values())
    folder, root = workspace.folder / FOLDER, workspace.feature.root
    if len(totals) > 1:
        remedy = "Delete it, and run the shards again."
        raise InputError("holds the shards of different splits.", remedy, folder)
    if totals and is_tracked(root, folder):
        raise InputError("is committed, so anyone could have written it.", "Remove it from git.", folder)
    return shards_of(max(totals, default=0))


def discard_shards(workspace: Workspace, whole: Artifact, but: int = 0) -> None:
    """Delete the shards that a whole run, or a split into another number, makes obsolete."""
    for path, total in _files(workspace, whole).items():
        if total != but:
            path.unlink()


def _files(workspace: Workspace, whole: Artifact) -> dict[Path, int]:
    stem, _, suffix = whole.name.partition(".")
    name = re.compile(rf"{stem}-[0-9]+-of-([1-9][0-9]{{0,2}})\.{suffix}")
    paths = (workspace.folder / FOLDER).glob("*")
    return {path: int(found[1]) for path in paths if (found := name.fullmatch(path.name))}
