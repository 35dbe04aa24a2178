"""Reading files and walking folders, within limits."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_READ_BYTES = 16 * 2**20
MAX_WALKED_ENTRIES = 50_000

# Folders that tools fill and empty, which can be huge and hold nobody's work. Stored locks depend on
# the first two sets: the harness is read outside INSTALLED, and the project's files outside NOT_SOURCE.
_TOOL_FOLDERS = frozenset(".git node_modules __pycache__ .tox .nox".split())
INSTALLED = _TOOL_FOLDERS | {"site-packages"}
NOT_SOURCE = _TOOL_FOLDERS.union(".venv venv .pytest_cache .mypy_cache .ruff_cache .hypothesis".split())
GENERATED = INSTALLED | NOT_SOURCE | {".cache", ".gradle", ".next"}


def read_bytes(path: str, limit: int = MAX_READ_BYTES) -> bytes | None:
    """The start of a regular file. A pipe or a device, which could block, counts as absent."""
    try:
        if not os.path.isfile(path):
            return None
        with open(path, "rb", buffering=0) as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size))
    except OSError:
        return None


def read_text(path: str, limit: int = MAX_READ_BYTES) -> str | None:
    data = read_bytes(path, limit)
    return None if data is None else data.decode("utf-8", "replace").removeprefix("\ufeff")


def stamps(root: str, names: list[str]) -> list[int]:
    """For each file, a number that changes with its content, as a ctime cannot be set back. 0 if absent."""
    found = []
    stat, folder = os.stat, os.open(root, os.O_RDONLY)
    for name in names:
        try:
            status = stat(name, dir_fd=folder)
            found.append(status.st_ctime_ns + status.st_ino + (status.st_size << 20))
        except (OSError, ValueError):
            found.append(0)
    os.close(folder)
    return found


def entries(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def is_folder(path: str) -> bool:
    """True for a real folder, and not for a link to one."""
    return os.path.isdir(path) and not os.path.islink(path)


def is_generated(folder: str) -> bool:
    return os.path.basename(folder) in GENERATED or folder.endswith("/.specify/goldguard")


def files_under(folder: str) -> Iterator[str]:
    """The files below the folder, as paths from it. Links and generated folders are not entered."""
    pending, seen = [""], 0
    while pending and seen < MAX_WALKED_ENTRIES:
        inner = pending.pop()
        for name in entries(f"{folder}/{inner}"):
            seen += 1
            path = f"{folder}/{inner}{name}"
            if not is_folder(path):
                yield inner + name
            elif not is_generated(path):
                pending.append(f"{inner}{name}/")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
