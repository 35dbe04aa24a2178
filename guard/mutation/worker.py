"""A worker: a confined, throw-away view of the project, in which one mutant at a time is tried."""

import re
import signal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from goldguard.core.child import Finished, Launch, Limits
from goldguard.core.confinement.view import View
from goldguard.core.environment import project_python
from goldguard.core.own_code import project_environment
from goldguard.core.postgres.for_tests import SuiteDatabase
from goldguard.core.process_tree import kill, started_with
from goldguard.core.supervisor import Supervisor
from goldguard.guard.mutation.deadline import Deadline, OutOfTime
from goldguard.guard.mutation.limits import MutationLimits, limited, under_ulimit
from goldguard.guard.mutation.outcome import OUT_OF_MEMORY, TIMED_OUT, Status
from goldguard.guard.mutation.suites import Suites

_MARK = "GOLDGUARD_WORKER"
_REFUSED_MEMORY = re.compile(rb"^MemoryError\b|(?:runtime|error): out of memory|heap out of memory", re.M)


class Worker:
    """Changes files in its own view of the project, and runs programs there.

    `root` is the project's root as those programs see it, and `env` is the environment for test runners.
    `files` are those that may get a mutant. Past the `deadline`, a run raises OutOfTime.
    """

    def __init__(
        self,
        view: View,
        files: Iterable[str],
        suites: Suites,
        limits: MutationLimits,
        supervisor: Supervisor,
        deadline: Deadline | None = None,
        database: SuiteDatabase | None = None,
    ):
        self.database = database or SuiteDatabase()
        self.view, self.root, self.scratch, project = view, view.root, view.scratch, view.project
        self.limits, self.supervisor, self._files = limits, supervisor, list(files)
        self.deadline = deadline or Deadline()
        self.python = project_python(project.root, project.settings.python)
        self.env = suites.environment(self.python, self.own_env(self.python), self.scratch)
        self.env["PWD"] = str(self.root)
        del self.env["GOLDGUARD_RUN"], self.env["PYTEST_ADDOPTS"]  # These switch on the suites' reporters.
        self._originals = {name: (project.root / name).read_bytes() for name in files}
        self._builds: dict[tuple[str, ...], Finished] = {}
        # A pytest that is already running sees a mutant only in a file that the view had at its start.
        self._write(self._originals)

    def own_env(self, python: str | None) -> dict[str, str]:
        """The variables that keep a program from an installed copy of the code, which has no mutant."""
        path = project_environment(self.view.project.root, python, self._files).get("PYTHONPATH")
        return {"PYTHONHASHSEED": "0"} | ({"PYTHONPATH": path} if path else {})

    @contextmanager
    def rewritten(self, files: Mapping[str, str]) -> Iterator[None]:
        try:
            self._write({name: text.encode() for name, text in files.items()})
            yield
        finally:
            self._write({name: self._originals[name] for name in files})

    def _write(self, files: Mapping[str, bytes]) -> None:
        if self._builds:
            self.reset()
        for name, content in files.items():
            self.view.write(name, content)

    def reset(self) -> None:
        """Undo what runs and builds did to the project."""
        self._builds.clear()
        self.view.reset()

    def run_build(self, launch: Launch) -> Finished:
        """Run a build, once for each state of the code. Later runs see what it wrote."""
        if (command := tuple(launch.arguments)) not in self._builds:
            own = replace(launch, env={**launch.env, **self.own_env(self.python)})
            run = partial(self.view.run, self.supervisor.run, is_build=True)
            self._builds[command] = self.deadline.run(run, own)
        return self._builds[command]

    def run_tool(self, arguments: Sequence[str], folder: Path, **more: str) -> Finished:
        """Run what executes no mutant, such as a compiler."""
        return self.run(Launch(arguments, folder, self.env | more, Limits(self.limits.package_seconds)))

    def run_tests(self, arguments: Sequence[str], folder: Path, seconds: float) -> Finished:
        memory = self.limits.worker_mb
        launch = self.database.given_to(Launch(arguments, folder, self.env, Limits(seconds, memory)))
        return self.run(launch, lambda command: limited(command, memory, seconds))

    def run_program(self, launch: Launch, seconds: float) -> Finished:
        """Run a vector's program, within its own limits and ours."""
        own = launch.limits
        memory = min(own.memory_mb or 2**30, self.limits.worker_mb)
        launch = replace(launch, limits=Limits(min(own.seconds, seconds), memory, own.output_mb))
        return self.run(launch, lambda command: under_ulimit(command, memory, own.seconds))

    def run(self, launch: Launch, wrap: Callable[[Sequence[str]], list[str]] = list) -> Finished:
        """Run anything. `wrap` goes around the confined command, as systemd is out of reach inside."""
        mark = str(self.scratch)

        def run(confined: Launch) -> Finished:
            arguments, env = wrap(confined.arguments), {**confined.env, _MARK: mark}
            return self.supervisor.run(replace(confined, arguments=arguments, env=env))

        try:
            finished = self.deadline.run(partial(self.view.run, run), launch)
        except OutOfTime:
            kill(started_with(_MARK, mark))
            raise
        if finished.fault:
            kill(started_with(_MARK, mark))
            if finished.fault.kind == "interrupted":
                raise KeyboardInterrupt
        return finished


def limit_hit(finished: Finished) -> Status | None:
    if finished.fault:
        return {"timeout": TIMED_OUT, "memory": OUT_OF_MEMORY}.get(finished.fault.kind)
    if finished.status == -signal.SIGKILL or (finished.status and _REFUSED_MEMORY.search(finished.stderr)):
        return OUT_OF_MEMORY
    return None
