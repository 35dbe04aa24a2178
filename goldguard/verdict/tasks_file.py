"""Writing to Spec Kit's `tasks.md`: a task for each gap, ticked once the feature passes."""

import re
from collections.abc import Mapping
from pathlib import Path

from goldguard.core.files import read_exact, write_atomic
from goldguard.core.task_list import tasks_in

_NUMBER = re.compile(r"(?<![\w-])T(\d{3,6})(?!\d)")
_PHASE = re.compile(r"^#{2,3} +\w+ +(\d+)\b", re.MULTILINE)
_HEADING = re.compile(r"^#{1,6} .*", re.MULTILINE)
_OUR_PHASE = "Verification gaps"


def append_tasks(path: Path, gaps: Mapping[str, str]) -> list[str]:
    """Add a task for each gap, and return the new ids. A gap's key stays in its task, so none is repeated."""
    saved = read_exact(path) if path.exists() else "# Tasks\n"
    new = {key: text for key, text in gaps.items() if _mark(key) not in saved}
    if not new:
        return []
    last = max(map(int, [*_NUMBER.findall(saved), *(task.id[1:] for task in tasks_in(saved))]), default=0)
    ids = [f"T{number:03}" for number in range(last + 1, last + 1 + len(new))]
    lines = [f"- [ ] {name} {text} {_mark(key)}" for name, (key, text) in zip(ids, new.items(), strict=True)]
    if _OUR_PHASE not in "".join(_HEADING.findall(saved)[-1:]):
        phase = max(map(int, _PHASE.findall(saved)), default=0) + 1
        lines = ["", f"## Phase {phase}: {_OUR_PHASE}", "", *lines]
    line_end = "\r\n" if "\r\n" in saved else "\n"
    saved += "" if saved.endswith("\n") else line_end
    write_atomic(path, saved + "".join(line + line_end for line in lines))
    return ids


def ticked_too_soon(path: Path, gaps: Mapping[str, str]) -> list[str]:
    """Return the ids of our tasks that were ticked though their gap is still there."""
    ticked = [task for task in tasks_in(read_exact(path)) if task.is_done]
    return [task.id for task in ticked if any(_mark(key) in task.text for key in gaps)]


def tick_ours(path: Path) -> list[str]:
    """Tick our tasks once the feature has passed, since an agent would take up one that is left open."""
    saved = read_exact(path) if path.exists() else ""
    ours = [task for task in tasks_in(saved) if not task.is_done and task.is_ours]
    if ours:
        lines = saved.splitlines(keepends=True)
        for task in ours:
            lines[task.line - 1] = lines[task.line - 1].replace("[ ]", "[X]", 1)
        write_atomic(path, lines)
    return [task.id for task in ours]


def _mark(key: str) -> str:
    return f"(goldguard: {key})"
