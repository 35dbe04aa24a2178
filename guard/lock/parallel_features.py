"""The files that an earlier feature still had to write when a later one was locked."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from goldguard.core import layout
from goldguard.core.project import Project
from goldguard.core.task_list import tasks_in
from goldguard.guard.repository.commits import read_objects
from goldguard.guard.source.disk import decoded


class Overlap(NamedTuple):
    """The folders of two features, and the commit that locked the later one."""

    earlier: Path
    later: Path
    commit: str


def left_to_earlier(project: Project, overlaps: Sequence[Overlap]) -> list[set[str]]:
    """For each, the files that only the earlier feature's open tasks name.

    The tasks are read from that commit, so that no later edit can take a file away from the mutants.
    """
    names = [
        f"{one.commit}:./{project.relative(folder / layout.TASKS)}"
        for one in overlaps
        for folder in (one.earlier, one.later)
    ]
    lists = [tasks_in(decoded(data or b"")) for data in read_objects(project.root, names)]
    return [
        {path for task in earlier if not task.is_done for path in task.paths}
        - {path for task in later for path in task.paths}
        if later
        else set()
        for earlier, later in zip(lists[::2], lists[1::2], strict=True)
    ]
