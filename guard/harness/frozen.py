"""Recording the harness of locked tests, and comparing it with the record."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from goldguard.core import layout
from goldguard.guard.harness.disk import Disk, Record, merge
from goldguard.guard.harness.python import SESSION_WIDE, python_harness

_HARNESS_FILE = re.compile(
    r"conftest\.py|__init__\.py|\.?pytest\.(?:ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg"
    r"|go\.(?:mod|sum|work)|package\.json|\.npmrc|[jt]sconfig.*\.json|(?:GNUm|M|m)akefile"
    r"|(?:vite|vitest|jest|babel)\.(?:[\w-]+\.)*(?:config|workspace)(?:\.[\w-]+)*\.(?:[cm]?[jt]s|json)"
)
_DIGEST = re.compile(r"[0-9a-f]{32}|present")


@dataclass(frozen=True)
class HarnessChange:
    path: str
    description: str


def is_harness_file(path: str) -> bool:
    """True for a file of which only some parts are frozen, so that it is never locked whole."""
    return _HARNESS_FILE.fullmatch(path.rpartition("/")[2]) is not None


class Harness:
    """It reads each file once, so make a new one after files have changed."""

    def __init__(self, root: Path):
        self._disk = Disk(root)

    def record(self, locked_files: Iterable[str]) -> Record:
        """For each file of the harness, the digest or short value of each part that counts."""
        locked = set(locked_files)
        tests = sorted(path for path in locked if not _is_oracle(path))
        record: Record = {}
        if python := [path for path in tests if path.endswith(".py")]:
            merge(record, python_harness(self._disk, python, locked, []))
        return {path: dict(sorted(record[path].items())) for path in sorted(record.keys() - locked)}

    def changes(
        self, locked_files: Iterable[str], recorded: Mapping[str, Mapping[str, str]]
    ) -> list[HarnessChange]:
        now = self.record(locked_files)
        found = []
        for path in sorted(now.keys() | recorded.keys()):
            before, after = recorded.get(path, {}), now.get(path, {})
            for part in sorted(before.keys() | after.keys()) if before != after else ():
                if description := _described(part, before.get(part), after.get(part)):
                    found.append(HarnessChange(path, description))
        return found


def _is_oracle(path: str) -> bool:
    return path.startswith(layout.SPECS + "/") and ("/golden/" in path or "/fixtures/" in path)


def _described(part: str, before: str | None, after: str | None) -> str | None:
    if before == after or (after is None and part.startswith(SESSION_WIDE)):
        return None
    if before is None:
        return f"{part} was added" + ("" if _DIGEST.fullmatch(after or "") else f": {after}")
    if after is None:
        return f"{part} was removed"
    is_readable = not _DIGEST.fullmatch(before) and not _DIGEST.fullmatch(after)
    return f"{part} changed" + (f" from `{before}` to `{after}`" if is_readable else "")
