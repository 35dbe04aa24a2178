"""The files that open tasks name when a feature is locked, to tell a task that was ticked and not done."""

import hashlib
from collections.abc import Collection

from goldguard.core.project import Feature
from goldguard.core.task_list import Task, read_tasks
from goldguard.core.values import digest_of
from goldguard.guard.lock.model import SHORT, Content


def open_task_files(feature: Feature, locked: Collection[str], before: Content) -> dict[str, str]:
    """A digest by task. One that is ticked by now keeps what the earlier lock saw."""
    digests = {
        task.id: before.task_files.get(task.id, "") if task.is_done else _digest(feature, task, locked)
        for task in read_tasks(feature)
    }
    return {name: digest for name, digest in digests.items() if digest}


def ticked_without_change(feature: Feature, content: Content) -> list[tuple[Task, list[str]]]:
    """The ticked tasks whose files are all as they were at the lock, each with those files."""
    ticked = (task for task in read_tasks(feature) if task.is_done and task.id in content.task_files)
    return [
        (task, _files(feature, task, content.files))
        for task in ticked
        if _digest(feature, task, content.files) == content.task_files[task.id]
    ]


def has_changed_files(feature: Feature, task: Task, content: Content) -> bool:
    """True if a file that the task names was written since the lock."""
    return _digest(feature, task, content.files) not in ("", content.task_files.get(task.id))


def _files(feature: Feature, task: Task, locked: Collection[str]) -> list[str]:
    """A task that names a locked test was the test-writer's, and was done before the lock."""
    names = list(dict.fromkeys(name for name in task.paths if ".." not in name))
    return [] if any(name in locked for name in names) else [n for n in names if (feature.root / n).is_file()]


def _digest(feature: Feature, task: Task, locked: Collection[str]) -> str:
    contents = {name: (feature.root / name).read_bytes() for name in _files(feature, task, locked)}
    digests = {
        name: hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() for name, data in contents.items()
    }
    return digest_of(digests)[:SHORT] if digests else ""
