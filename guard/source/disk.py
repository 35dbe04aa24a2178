"""The project's files as they are on disk, whatever git ignores. Each is read once."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Hashable, Iterator
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

Parts = dict[str, str]
Record = dict[str, Parts]

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_INSTALLED = frozenset({".git", "node_modules", "site-packages", "__pycache__", ".tox", ".nox"})
_SHORT_VALUE = 60
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=\s*[}\]])', re.DOTALL)


def remembered(
    function: Callable[Concatenate["Disk", _Arguments], _Result],
) -> Callable[Concatenate["Disk", _Arguments], _Result]:
    """Keep the result for as long as the `Disk` lives. Callers must not change it."""

    @wraps(function)
    def recall(disk: "Disk", /, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        key = (function, arguments, *named.items())
        if key not in disk.memory:
            disk.memory[key] = function(disk, *arguments, **named)
        result: _Result = disk.memory[key]
        return result

    return recall


class Disk:
    def __init__(self, root: Path):
        self.root = root
        self.memory: dict[Hashable, Any] = {}

    @remembered
    def entries(self, folder: str) -> dict[str, bool]:
        """Each name in the folder, and whether it is a folder."""
        try:
            with os.scandir(f"{self.root}/{folder}") as found:
                return {entry.name: entry.is_dir() for entry in found}
        except (OSError, ValueError):
            return {}

    @remembered
    def names(self, folder: str) -> frozenset[str]:
        return frozenset(self.entries(folder))

    def is_file(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name) is False

    def is_folder(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name, False)

    @remembered
    def content(self, path: str) -> bytes:
        """Empty for a file that is not there."""
        if not self.is_file(path) or not os.path.isfile(f"{self.root}/{path}"):
            return b""
        try:
            with open(f"{self.root}/{path}", "rb", buffering=0) as file:
                return file.readall()
        except OSError:
            return b""

    @remembered
    def text(self, path: str) -> str:
        return self.content(path).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")

    @remembered
    def document(self, path: str) -> dict[str, Any]:
        """A TOML file, or a JSON one that may have comments. Its tool refuses one that we cannot read."""
        if not (text := self.text(path)):
            return {}
        try:
            if path.endswith(".toml"):
                import tomllib

                return tomllib.loads(text)
            for _ in range(2):  # A comma may have stood before a comment.
                text = _JSON_EXTRAS.sub(lambda found: found[1] or "", text)
            content = json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return content if isinstance(content, dict) else {}

    @remembered
    def walk(self, hidden: bool = False) -> dict[str, frozenset[str]]:
        """The names in every folder of the project, without installed packages."""
        found, pending = {}, [""]
        while pending:
            folder = pending.pop()
            names = self.names(folder)
            if folder and not names.isdisjoint(("pyvenv.cfg", "conda-meta")):
                continue
            found[folder] = names
            for name, is_folder in self.entries(folder).items():
                inner = joined(folder, name)
                wanted = is_folder and name not in _INSTALLED and (hidden or not name.startswith("."))
                if wanted and not os.path.islink(f"{self.root}/{inner}"):
                    pending.append(inner)
        return found

    def files_under(self, folder: str) -> Iterator[str]:
        for name, is_folder in self.entries(folder).items():
            inner = joined(folder, name)
            if not is_folder:
                yield inner
            elif name not in _INSTALLED and not os.path.islink(f"{self.root}/{inner}"):
                yield from self.files_under(inner)


def joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def beside(folder: str, relative: str) -> str:
    """The path from the root, for one that is written from the folder."""
    path = os.path.normpath(joined(folder, relative))
    return "" if path == "." else path


def ancestors(path: str) -> list[str]:
    """The folders above the path, from the root down."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(len(parts))]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:32]


def short(value: Any) -> str:
    """A setting as a person can read it in the lock, or its digest if it is long."""
    text = value if isinstance(value, str) else json.dumps(value, sort_keys=True, default=str)
    return text if len(text) <= _SHORT_VALUE and text.isprintable() and text.isascii() else digest(text)


def nested(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document


def merge(record: Record, more: Record) -> None:
    for path, parts in more.items():
        if parts:
            record.setdefault(path, {}).update(parts)
