"""Spec Kit's `tasks.md`: reading its tasks, and appending one for each gap."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.files import read_exact, write_atomic

_TASK = re.compile(r"\s*[-*+]\s+\[([ xX])\]\s+[*_]*T(\d+)[a-z]?\b(.*)")
_NUMBER = re.compile(r"(?<![\w-])T(\d{3,6})(?!\d)")
_PHASE = re.compile(r"^#{2,3} +\w+ +(\d+)\b", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)
_OUR_MARK = re.compile(r"\(goldguard: .*\)\s*$")
_OUR_PHASE = "Verification gaps"


@dataclass(frozen=True)
class Task:
    line: int
    number: str
    is_done: bool
    text: str


@dataclass(frozen=True)
class Appended:
    """`ticked` are tasks of ours that were ticked though their gap is still there."""

    added: list[str]
    ticked: list[str]


def tasks_in(text: str) -> list[Task]:
    matches = ((number, _TASK.match(line)) for number, line in enumerate(text.splitlines(), 1))
    return [Task(line, found[2], found[1] != " ", found[3]) for line, found in matches if found]


def append_tasks(path: Path, gaps: Mapping[str, str]) -> Appended:
    """`gaps` maps a key to a task's text. The key stays in the task, so that a rerun never repeats it."""
    saved = read_exact(path) if path.exists() else "# Tasks\n"
    tasks = tasks_in(saved)
    new = {key: text for key, text in gaps.items() if _mark(key) not in saved}
    ticked = [
        f"T{task.number}" for task in tasks if task.is_done and any(_mark(key) in task.text for key in gaps)
    ]
    if not new:
        return Appended([], ticked)
    last = max(map(int, [*_NUMBER.findall(saved), *(task.number for task in tasks)]), default=0)
    ids = [f"T{number:03}" for number in range(last + 1, last + 1 + len(new))]
    lines = [f"- [ ] {name} {text} {_mark(key)}" for name, (key, text) in zip(ids, new.items(), strict=True)]
    if _OUR_PHASE not in "".join(_HEADING.findall(saved)[-1:]):
        phase = max(map(int, _PHASE.findall(saved)), default=0) + 1
        lines = ["", f"## Phase {phase}: {_OUR_PHASE}", "", *lines]
    line_end = "\r\n" if "\r\n" in saved else "\n"
    write_atomic(
        path, saved + line_end * (not saved.endswith("\n")) + "".join(line + line_end for line in lines)
    )
    return Appended(ids, ticked)


def tick_ours(path: Path) -> list[str]:
    """For a feature that has passed: an agent would take up a task that is left open."""
    saved = read_exact(path) if path.exists() else ""
    ours = {
        task.line: f"T{task.number}"
        for task in tasks_in(saved)
        if not task.is_done and _OUR_MARK.search(task.text)
    }
    if ours:
        lines = enumerate(saved.splitlines(keepends=True), 1)
        write_atomic(
            path, [line.replace("[ ]", "[X]", 1) if number in ours else line for number, line in lines]
        )
    return list(ours.values())


def _mark(key: str) -> str:
    return f"(goldguard: {key})"
