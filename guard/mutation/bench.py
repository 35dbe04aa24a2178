"""A worker's own copy of the project, in which one mutant at a time is tried."""

import dataclasses
import os
import re
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from goldguard.core.child import Finished, Launch, Limits
from goldguard.core.environment import project_python
from goldguard.core.project import Project
from goldguard.core.supervisor import Supervisor
from goldguard.guard.copy import Copy, project_copy
from goldguard.guard.mutation import confine
from goldguard.guard.mutation.limits import MutationLimits
from goldguard.guard.mutation.outcome import OUT_OF_MEMORY, TIMED_OUT, Status
from goldguard.guard.suites.environment import suite_environment

_MARK = "GOLDGUARD_BENCH"
_REFUSED_MEMORY = re.compile(rb"^MemoryError\b|(?:runtime|error): out of memory|heap out of memory", re.M)


class Bench:
    """`env` is for test runners. `copy_env` holds only what makes any program use the copy's code."""

    def __init__(self, copy: Copy, scratch: Path, limits: MutationLimits, supervisor: Supervisor):
        self.project, self.root = copy.project, copy.project.root
        self.scratch, self.limits, self.supervisor = scratch, limits, supervisor
        self.python = project_python(self.root, self.project.settings.python)
        (scratch / "tmp").mkdir()
        self.copy_env = copy.env | {"PYTHONHASHSEED": "0", "TMPDIR": str(scratch / "tmp")}
        self.env = suite_environment(self.root, self.python, self.copy_env, scratch) | {"PWD": str(self.root)}
        del self.env["GOLDGUARD_RUN"], self.env["PYTEST_ADDOPTS"]
        self._stamps = count(int(time.time()))
        self.stopping = threading.Event()

    @contextmanager
    def rewritten(self, files: Mapping[str, str]) -> Iterator[None]:
        before = {name: (self.root / name).read_bytes() for name in files}
        try:
            for name, text in files.items():
                self._write(name, text.encode())
            yield
        finally:
            for name, content in before.items():
                self._write(name, content)

    def _write(self, name: str, content: bytes) -> None:
        path = self.root / name
        mode = path.stat().st_mode
        path.unlink()
        path.write_bytes(content)
        path.chmod(mode)
        # Caches of compiled code go by a file's size and its time in whole seconds.
        stamp = next(self._stamps)
        os.utime(path, (stamp, stamp))

    def run_tool(self, arguments: Sequence[str], folder: Path, **more: str) -> Finished:
        """For what runs no mutant, such as a compiler."""
        return self.supervisor.run(
            Launch(arguments, folder, self.env | more, Limits(self.limits.package_seconds))
        )

    def run_tests(self, arguments: Sequence[str], folder: Path, seconds: float) -> Finished:
        memory = self.limits.worker_mb
        return self._run(
            Launch(confine.confined(arguments, memory, seconds), folder, self.env, Limits(seconds, memory))
        )

    def run_program(self, launch: Launch, seconds: float) -> Finished:
        """Within the program's own limits, and ours."""
        own = launch.limits
        memory = min(own.memory_mb or 2**30, self.limits.worker_mb)
        limits = Limits(min(own.seconds, seconds), memory, own.output_mb)
        arguments = confine.with_resource_limits(launch.arguments, memory, own.seconds)
        return self._run(dataclasses.replace(launch, arguments=arguments, limits=limits))

    def _run(self, launch: Launch) -> Finished:
        mark = str(self.scratch)
        finished = self.supervisor.run(dataclasses.replace(launch, env={**launch.env, _MARK: mark}))
        if finished.fault:
            confine.kill(confine.marked(_MARK, mark))
        if finished.fault and finished.fault.kind == "interrupted":
            raise KeyboardInterrupt
        return finished


def limit_hit(finished: Finished) -> Status | None:
    if finished.fault:
        return {"timeout": TIMED_OUT, "memory": OUT_OF_MEMORY}.get(finished.fault.kind)
    if finished.status == -signal.SIGKILL or (finished.status and _REFUSED_MEMORY.search(finished.stderr)):
        return OUT_OF_MEMORY
    return None


@contextmanager
def open_bench(project: Project, limits: MutationLimits, supervisor: Supervisor) -> Iterator[Bench]:
    with (
        project_copy(project) as copy,
        tempfile.TemporaryDirectory(prefix="goldguard-", ignore_cleanup_errors=True) as scratch,
    ):
        yield Bench(copy, Path(scratch).resolve(), limits, supervisor)
