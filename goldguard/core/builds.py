"""Running a `build_cmd`. Tests and vectors both start their builds here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from goldguard.core.child import Finished, Launch, Limits, Run, run_now
from goldguard.core.environment import child_environment, project_python, with_python
from goldguard.core.secrets import masked

_SECONDS = 1800
_TAIL = 2000


@dataclass(frozen=True)
class FailedBuild:
    """Why a build failed, and the end of what it printed."""

    reason: str
    output: str


def build_arguments(root: Path, command: Sequence[str], python: str | None) -> list[str]:
    return [word.replace("{root}", str(root)) for word in with_python(command, python)]


def run_build(
    root: Path,
    command: Sequence[str],
    stated_python: str | None,
    env: Mapping[str, str] | None = None,
    run: Run = run_now,
) -> FailedBuild | None:
    python = project_python(root, stated_python)
    arguments = build_arguments(root, command, python)
    launch = Launch(arguments, root, child_environment(python) | dict(env or {}), Limits(_SECONDS))
    return failure_of(run(launch), f"could not be built: `{' '.join(command[:2])}`")


def failure_of(finished: Finished, subject: str) -> FailedBuild | None:
    """Why a command that prepares something failed, as a sentence that goes on from `subject`."""
    if not (finished.fault or finished.status):
        return None
    reason = finished.fault.message if finished.fault else f"exited with status {finished.status}"
    output = (finished.stdout + finished.stderr)[-4 * _TAIL :].decode(errors="replace")
    return FailedBuild(f"{subject} {reason}", masked(output)[-_TAIL:])
