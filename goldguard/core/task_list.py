"""Spec Kit's `tasks.md`, read: each task, its stories and the files that it names."""

import re
from dataclasses import dataclass

from goldguard.core.files import read_text
from goldguard.core.filetypes import SOURCE
from goldguard.core.light.ticks import count_ticks
from goldguard.core.project import Feature

_TASK = re.compile(r"\s*[-*+]\s+\[([ xX])\]\s+[*_]*(T\d+)[a-z]?\b(.*)")
_HEADING = re.compile(r"(#{1,6}) (.*)")
_LABEL = re.compile(r"\[[^\[\]]*\]")
_STORY = re.compile(r"(?i)\b(?:US|user story)[ -]?0*(\d+(?:\.\d+|[a-z]\b)?)")
_PATH = re.compile(r"(?<![\w./:@<{*~$-])((?:[\w.@-]+/)*[\w@-][\w.@-]*\.[A-Za-z]\w*)(?![\w/*>}])")
_OUR_MARK = re.compile(r"\(goldguard: .*\)\s*$")
_SUFFIXES = (*SOURCE, ".md", ".json", ".yaml", ".yml", ".toml", ".html", ".css", ".proto")
# Node.js is a product, example.com/a.json an address, NNN_name.sql a pattern, and @/a.ts an alias.
_NO_FILE = re.compile(
    r"^(?:[\w.-]+/)?[A-Z]\w*\.js$|^[\w-]+(?:\.[\w-]+)+/|NNN|XXX|YYYY|(?:^|/)(?:\.\.|xxx)"
    r"|^@|(?:^|/)(?:dist|build|out|target|coverage)/"
)
_TAKES_AWAY = re.compile(
    r"(?i)\b(?:(?:delet|remov|renam|mov|replac)(?:e|ed|ing)|drop|supprimer|eliminar|remover|löschen|entfernen)\b"
    r"|删除|移除|削除|삭제|~~|\b(?:ensure|verify|confirm) (?:that )?no\b|no longer"
)


@dataclass(frozen=True)
class Task:
    """One item of the list. `stories` are those of its labels, or else of the heading above it."""

    line: int
    id: str
    is_done: bool
    text: str
    stories: frozenset[str]

    @property
    def is_ours(self) -> bool:
        """True for a task that `verify` added."""
        return _OUR_MARK.search(self.text) is not None

    @property
    def paths(self) -> list[str]:
        """The words that look like a file's path."""
        return _PATH.findall(self.text)

    @property
    def promised_files(self) -> list[str]:
        """The paths that should be there once it is done. A bare name of data may be what the code writes."""
        paths = () if _TAKES_AWAY.search(self.text) else (path.removeprefix("./") for path in self.paths)
        return [
            path
            for path in dict.fromkeys(paths)
            if path.endswith(_SUFFIXES if "/" in path else SOURCE)
            and len(path) < 250
            and not _NO_FILE.search(path)
        ]


def read_tasks(feature: Feature) -> list[Task]:
    return tasks_in(read_text(feature.tasks)) if feature.tasks.is_file() else []


def tasks_in(text: str) -> list[Task]:
    tasks, headings = [], dict[int, str]()
    for number, line in enumerate(text.splitlines(), 1):
        if heading := _HEADING.match(line):
            level = len(heading[1])
            headings = {at: title for at, title in headings.items() if at < level} | {level: heading[2]}
        elif found := _TASK.match(line):
            places = [" ".join(_LABEL.findall(found[3])), *reversed(headings.values())]
            named = next(filter(None, map(_STORY.findall, places)), [])
            stories = frozenset(f"US{story.lower()}" for story in named)
            tasks.append(Task(number, found[2], found[1] != " ", found[3], stories))
    return tasks


def is_built(feature: Feature) -> bool:
    """True if most of its tasks are ticked. A few, such as those of a last clean-up, often stay open."""
    ticked, total = count_ticks(read_text(feature.tasks)) if feature.tasks.is_file() else (0, 0)
    return 2 * ticked > total
