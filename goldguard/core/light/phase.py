"""The agents' roles, and the phase: the role of an agent that does not say which subagent is calling."""

import os

from goldguard.core.light import store

MAIN = "main"
TEST_WRITER = "test-writer"
SPEC_REVIEWER = "spec-reviewer"
PHASES = (TEST_WRITER, SPEC_REVIEWER)


def open_phase(root: str | os.PathLike[str], role: str) -> None:
    if role not in PHASES:
        raise ValueError(f"a phase is one of: {', '.join(PHASES)}")
    store.save(os.fspath(root), "phase", role)


def close_phase(root: str | os.PathLike[str]) -> None:
    store.discard(os.fspath(root), "phase")


def current_phase(root: str | os.PathLike[str]) -> str | None:
    role = store.load(os.fspath(root), "phase")
    return role if role in PHASES else None
