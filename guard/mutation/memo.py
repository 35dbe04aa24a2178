"""The cache of earlier results. Each holds for as long as its key, a digest of all that decided it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypedDict

from goldguard.core.artifacts import JsonFile, Workspace
from goldguard.guard.mutation.outcome import Findings, Status


class Measured(TypedDict):
    """A test on the code without a mutant: the places that it runs, and how long it takes."""

    hits: list[int]
    seconds: float


class Cached(TypedDict, total=False):
    """A mutant's `status` and `by`, an `entry` that kills it, a suite's `tests`, or what a tool `found`."""

    status: Status
    by: str
    killers: list[str]  # All the tests that failed, from a tool that does not stop at the first.
    entry: str
    listing: str  # What a tool said of its mutants, where asking again would take a run of the tests.
    tests: dict[str, Measured]
    ports: list[str]  # The fixed ones that those tests took.
    found: Findings


class _Entry(TypedDict):
    basis: str
    result: Cached


_FILE = JsonFile[dict[str, dict[str, _Entry]]]("mutation-memo.json", "mutation")


@dataclass
class Memo:
    """The cached results, by name."""

    entries: dict[str, _Entry]

    def get(self, name: str, key: str) -> Cached | None:
        entry = self.entries.get(name)
        return entry["result"] if entry and entry["basis"] == key else None

    def put(self, name: str, key: str, result: Cached) -> None:
        self.entries[name] = {"basis": key, "result": result}


@contextmanager
def open_memo(workspace: Workspace) -> Iterator[Memo]:
    """Load the cache, and save it even after an interruption, so that the next run goes on from there."""
    memo = Memo((workspace.read_if_fresh(_FILE) or {}).get("entries", {}))
    try:
        yield memo
    finally:
        workspace.write(_FILE, {"entries": memo.entries}, {}, indent=None)
