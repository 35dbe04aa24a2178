"""Ticked tasks that name a file which is not there."""

import re
from collections.abc import Iterator

from goldguard.core.filetypes import SOURCE
from goldguard.core.project import Feature
from goldguard.core.task_list import Task
from goldguard.guard.audit.links import Linker
from goldguard.guard.audit.outputs import MissingFile

_SUFFIXES = (*SOURCE, ".md", ".json", ".yaml", ".yml", ".toml", ".html", ".css", ".proto")
# Node.js is a product, example.com/a.json an address, and NNN_name.sql a pattern.
_NO_FILE = re.compile(r"^(?:[\w.-]+/)?[A-Z]\w*\.js$|^[\w-]+(?:\.[\w-]+)+/|NNN|XXX|YYYY|(?:^|/)(?:\.\.|xxx)")
_TAKES_AWAY = re.compile(
    r"(?i)\b(?:(?:delet|remov|renam|mov|replac)(?:e|ed|ing)|drop|supprimer|eliminar|remover|löschen|entfernen)\b"
    r"|删除|移除|削除|삭제|~~"
)


def missing_files(feature: Feature, linker: Linker) -> Iterator[MissingFile]:
    """A file counts as there if it was renamed, if git ignores it, or if a longer path ends so."""
    for task in linker.documents[feature].tasks:
        if not task.is_done or task.is_ours or _TAKES_AWAY.search(task.text):
            continue
        for path in _paths(task):
            is_there = linker.files.has(path) or linker.history.was_renamed(path)
            if not (is_there or (feature.root / path).exists() or (feature.folder / path).exists()):
                yield MissingFile(task=task.id, line=task.line, path=path)


def _paths(task: Task) -> Iterator[str]:
    for path in dict.fromkeys(path.removeprefix("./") for path in task.paths):
        # A bare name of data may well be what the program writes.
        if (
            path.endswith(_SUFFIXES if "/" in path else SOURCE)
            and not _NO_FILE.search(path)
            and len(path) < 250
        ):
            yield path
