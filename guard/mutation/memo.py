"""Results of earlier runs, by mutant. Each holds for as long as all that decided it is unchanged."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from goldguard.core.artifacts import Record, Workspace
from goldguard.guard.mutation.outputs import MUTATION_MEMO


@dataclass
class Memo:
    entries: Record = field(default_factory=dict)

    def get(self, name: str, basis: str) -> Record | None:
        entry = self.entries.get(name)
        return dict(entry["result"]) if entry and entry["basis"] == basis else None

    def put(self, name: str, basis: str, result: Record) -> None:
        self.entries[name] = {"basis": basis, "result": json.loads(json.dumps(result))}


@contextmanager
def open_memo(workspace: Workspace) -> Iterator[Memo]:
    """It is saved after an interruption too, so that the next run goes on from there."""
    memo = Memo((workspace.read_if_fresh(MUTATION_MEMO) or {}).get("entries", {}))
    try:
        yield memo
    finally:
        workspace.write(MUTATION_MEMO, {"entries": memo.entries}, {})
