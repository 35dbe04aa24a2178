"""Who may write what."""

from __future__ import annotations

import os

from goldguard.core import layout
from goldguard.core.light import disk
from goldguard.core.light.phase import MAIN, SPEC_REVIEWER, TEST_WRITER
from goldguard.guard.hook.effects import MERGE, UNDO, UNSTASH, Write
from goldguard.guard.hook.zones import (
    ANSWER,
    CODE,
    GENERATED,
    LOCKED,
    RESERVED,
    TABLE,
    TESTS_AND_SPECS,
    Zones,
)

MAY_WRITE = {
    MAIN: (GENERATED, TESTS_AND_SPECS, CODE, ANSWER),
    TEST_WRITER: (GENERATED, TESTS_AND_SPECS, LOCKED, RESERVED, TABLE),
    SPEC_REVIEWER: (GENERATED,),
}


def may_write(zones: Zones, role: str, name: str) -> bool:
    zone = zones.zone(name)
    if zone in MAY_WRITE[role]:
        return True
    if role == TEST_WRITER and zone == CODE:
        return zones.is_stated_test(name) or _is_ignored(zones, name)
    return role == MAIN and zone == RESERVED and _is_ignored(zones, name)


def _is_ignored(zones: Zones, name: str) -> bool:
    """Logs, reports and builds are nobody's tests or code."""
    from goldguard.core.light import git

    return git.ask(zones.root, "check-ignore", "-q", "--", name) is not None


def first_forbidden(
    zones: Zones, role: str, write: Write, writes: list[Write], only_locked: bool
) -> str | None:
    """The first file of the project that the write reaches and the role may not change."""
    if write.how in (UNDO, UNSTASH) and role == MAIN:
        return None
    for name in _reached(zones, role, write):
        if only_locked and not zones.locks.holders(name):
            continue
        if write.how == MERGE and not _arrives_unamended(zones, name, writes):
            continue
        if zones.zone(name) in MAY_WRITE[role]:
            continue
        if (write.reaches is None or write.reaches(f"{zones.root}/{name}")) and not may_write(
            zones, role, name
        ):
            return name
    return None


def _reached(zones: Zones, role: str, write: Write) -> list[str]:
    top = zones.name_of(write.path) if disk.is_within(write.path, zones.root) else ""
    if not write.tree or disk.is_within(top, layout.ARTIFACTS):
        return [top]
    if top == layout.SPECIFY and write.reaches is None:
        return [layout.ARTIFACTS]  # without this folder there is no project, and no guard
    inside = f"{top}/" if top else ""
    names = [name for name in zones.listed() if name.startswith(inside)]
    if (role != MAIN or zones.patterns_apply) and not disk.is_generated(write.path):
        names += [inside + name for name in disk.files_under(f"{zones.root}/{top}")]
    return [name for name in names if os.path.lexists(f"{zones.root}/{name}")]


def _arrives_unamended(zones: Zones, name: str, writes: list[Write]) -> bool:
    """Commits may change a locked file only together with the record of its lock."""
    for feature in zones.locks.holders(name):
        folder = f"{zones.root}/{feature}"
        record = layout.LOCK if os.path.exists(f"{folder}/{layout.LOCK}") else layout.ACCEPTANCE
        if not any(write.how == MERGE and write.path == f"{folder}/{record}" for write in writes):
            return True
    return False
