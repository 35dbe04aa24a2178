"""The quick reader of `lock.json`.

The full one, `guard.lock.model.parse_lock`, also checks the history, and takes the hook too long to import.
"""

from goldguard.core.light import disk, fastjson


class LockSummary:
    """What a lock holds, taken on trust. `files` maps each path from the project root to its digest."""

    def __init__(self, text: str) -> None:
        lock = fastjson.read_object(text)
        self.retired = isinstance(lock.get("retired"), dict)
        self.damaged = not isinstance(lock.get("files"), dict)
        self.files: dict[str, str] = _legible_files(text) if self.damaged else lock["files"]
        self.criteria = _texts(lock.get("criteria"))
        self.deferred = _texts(lock.get("deferred"))
        self.set_aside = _texts(lock.get("set_aside"))
        self.vectors = _texts(lock.get("vectors"))
        self.no_new_files = _texts(lock.get("no_new_files"))


def read_summary(path: str) -> LockSummary | None:
    """The summary of the lock file, or None if there is no such file."""
    text = disk.read_text(path)
    return None if text is None else LockSummary(text)


def _texts(value: object) -> list[str]:
    return list(map(str, value)) if isinstance(value, list | dict) else []


def _legible_files(text: str) -> dict[str, str]:
    """The entries that can still be read, one a line, after a merge conflict or the like."""
    quoted = (line.split('"') for line in text.split("\n"))
    return {parts[1]: parts[3] for parts in quoted if len(parts) == 5 and len(parts[3]) == 64}
