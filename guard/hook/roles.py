"""Whether a role may make a write."""

import os

from goldguard.core import layout
from goldguard.core.light import disk
from goldguard.core.light.phase import MAIN, TEST_WRITER
from goldguard.guard.hook.effects import MERGE, UNDO, UNSTASH, Write
from goldguard.guard.hook.path_kinds import CODE, LOCKED_BY_PATTERN, MAY_WRITE, PathKinds


def may_write(project: PathKinds, role: str, name: str) -> bool:
    kind = project.kind(name)
    if kind in MAY_WRITE[role]:
        return True
    if role == TEST_WRITER and kind == CODE:
        return project.is_stated_test(name) or _is_ignored(project, name)
    return role == MAIN and kind == LOCKED_BY_PATTERN and _is_ignored(project, name)


def _is_ignored(project: PathKinds, name: str) -> bool:
    """True for what git ignores: logs, reports and builds are nobody's tests or code."""
    from goldguard.core.light import git

    return git.ask(project.root, "check-ignore", "-q", "--", name) is not None


def first_forbidden(
    project: PathKinds, role: str, write: Write, writes: list[Write], only_locked: bool
) -> str | None:
    """The first file of the project that the write reaches and the role may not change."""
    if write.how in (UNDO, UNSTASH) and role == MAIN:
        return None
    for name in _reached(project, role, write):
        if only_locked and not project.locks.holders(name):
            continue
        if write.how == MERGE and not _arrives_unamended(project, name, writes):
            continue
        if project.kind(name) in MAY_WRITE[role]:
            continue
        is_reached = write.reaches is None or write.reaches(f"{project.root}/{name}")
        if is_reached and not may_write(project, role, name):
            return name
    return None


def _reached(project: PathKinds, role: str, write: Write) -> list[str]:
    top = project.name_of(write.path) if disk.is_within(write.path, project.root) else ""
    if not write.tree or disk.is_within(top, layout.ARTIFACTS):
        return [top]
    if top == layout.SPECIFY and write.reaches is None:
        return [layout.ARTIFACTS]  # without this folder there is no project, and no guard
    inside = f"{top}/" if top else ""
    names = [name for name in project.listed() if name.startswith(inside)]
    if (role != MAIN or project.patterns_apply) and not disk.is_generated(write.path):
        names += [inside + name for name in disk.files_under(f"{project.root}/{top}")]
    return [name for name in names if os.path.lexists(f"{project.root}/{name}")]


def _arrives_unamended(project: PathKinds, name: str, writes: list[Write]) -> bool:
    """True if commits change a locked file without also changing its lock."""
    for feature in project.locks.holders(name):
        folder = f"{project.root}/{feature}"
        lock = layout.LOCK if os.path.exists(f"{folder}/{layout.LOCK}") else layout.ACCEPTANCE
        if not any(write.how == MERGE and write.path == f"{folder}/{lock}" for write in writes):
            return True
    return False
