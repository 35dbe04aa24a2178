"""The files that a task's words mean."""

from collections import defaultdict
from collections.abc import Iterable


class FileNames:
    """Files by the ends of their paths, since a task may write one from a package's folder, or bare."""

    def __init__(self, paths: Iterable[str]):
        self._paths = set(paths)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            parts = path.split("/")
            for start in range(1, len(parts)):
                self._by_ending["/".join(parts[start:])].append(path)

    def has(self, written: str) -> bool:
        return written in self._paths or written in self._by_ending

    def meant_by(self, written: str) -> str | None:
        """The file with this path, or the only one whose path ends so."""
        written = written.removeprefix("./")
        fitting = [written] if written in self._paths else self._by_ending.get(written, [])
        return fitting[0] if len(fitting) == 1 else None
