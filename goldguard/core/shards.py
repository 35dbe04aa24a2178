"""One stage's work in parts, for a CI system's matrix. The parts merge into the result of one run."""

import hashlib
import re
from dataclasses import dataclass

from goldguard.core.artifacts import Artifact, Record, Workspace
from goldguard.core.errors import InputError

FOLDER = "shards"
MAX_SHARDS = 256


@dataclass(frozen=True)
class Shard:
    """`index` counts from 1."""

    index: int
    total: int

    def __str__(self) -> str:
        return f"{self.index}/{self.total}"

    def takes(self, key: str) -> bool:
        """Every key belongs to exactly one shard, the same on every machine."""
        digest = hashlib.sha256(key.encode("utf-8", "surrogatepass")).digest()
        return int.from_bytes(digest[:8]) % self.total == self.index - 1

    def artifact(self, whole: Artifact, stage: str = "") -> Artifact:
        """This shard's part of an artifact. `stage` is the command that writes it, if not the whole's."""
        stem, _, suffix = whole.name.partition(".")
        name = f"{FOLDER}/{stem}-{self.index}-of-{self.total}.{suffix}"
        return Artifact(name, f"{stage or whole.stage} --shard {self}")


def parse_shard(text: str) -> Shard | None:
    """None if the option was not given."""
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


def read_shards(workspace: Workspace, whole: Artifact, total: int) -> list[Record]:
    """Every part. One that is missing or stale is refused, by its name."""
    return [workspace.read(shard.artifact(whole)) for shard in shards_of(total)]
