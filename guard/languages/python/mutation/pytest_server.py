"""Starting pytest by the project's own test command, and talking to the plugin that we inject into it."""

import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

from goldguard.core.child import Launch, Limits
from goldguard.core.process_tree import kill, process_tree, resident_mb
from goldguard.guard.languages.python.mutation.messages import Message
from goldguard.guard.languages.python.running import pytest_options
from goldguard.guard.mutation.deadline import GRACE_SECONDS, OutOfTime
from goldguard.guard.mutation.limits import limited
from goldguard.guard.mutation.outcome import KILLED, OUT_OF_MEMORY, SURVIVED, TIMED_OUT, Outcome, Status
from goldguard.guard.mutation.tool import error_summary
from goldguard.guard.mutation.worker import Worker

_INJECTED = Path(__file__).with_name("injected")
_CHECK_SECONDS = 0.1


@dataclass(frozen=True)
class Suite:
    """How to start one suite's pytest."""

    shell_line: str
    files: Collection[str]  # Those to collect. Empty for all.
    functions: Collection[str]  # The names of those that may get a mutant.


class Swap(NamedTuple):
    """A function for a running pytest to reload from its file."""

    path: str
    name: str
    line: int


@dataclass
class TestRun:
    """The result of running some tests."""

    outcome: Outcome = field(default_factory=lambda: Outcome(SURVIVED))
    message: str = ""
    results: dict[str, Message] = field(default_factory=dict)  # Of each test that passed.
    unswapped: bool = False  # The mutant needs a fresh process.


class Stopped(Exception):
    """Raised when pytest has ended, or has hit a limit and was killed."""

    def __init__(self, status: Status, message: str):
        super().__init__(message)
        self.status = status


class PytestServer:
    """A pytest that collects once, and then runs tests on request."""

    def __init__(self, worker: Worker, suite: Suite, hits: Path | None = None):
        worker.deadline.check()
        self.worker, self.is_open = worker, True
        self._folder = Path(tempfile.mkdtemp(dir=worker.scratch))
        self._socket = socket.socket(socket.AF_UNIX)
        self._confined = ExitStack()
        self._socket.bind(_short_address(self._folder, self._confined))
        self._socket.listen()
        self._collected: Message | None = None
        self._received = b""
        self._empties_database = False
        self._process = self._start(suite, hits)

    def _start(self, suite: Suite, hits: Path | None) -> subprocess.Popen[bytes]:
        worker, folder = self.worker, self._folder
        setup = {
            "root": str(worker.root),
            "files": [str(worker.root / file) for file in suite.files],
            "functions": dict.fromkeys(suite.functions),
            "hits": hits and str(hits),
            "socket": str(folder / "s"),
            "temp": str(folder / "tmp"),
        }
        (folder / "setup.json").write_text(json.dumps(setup))
        (folder / "run.sh").write_text(suite.shell_line, "utf-8")
        env = worker.env | {
            "GOLDGUARD_MUTANTS": str(folder / "setup.json"),
            "GOLDGUARD_JUNIT": str(folder / "junit.xml"),
            "PYTEST_ADDOPTS": pytest_options("-p", "goldguard_mutants"),
            "PYTHONPATH": worker.env["PYTHONPATH"] + os.pathsep + str(_INJECTED),
        }
        shell = [shutil.which("bash") or "/bin/sh", str(folder / "run.sh")]
        seconds = worker.limits.package_seconds
        unconfined = worker.database.given_to(Launch(shell, worker.root, env, Limits(seconds)))
        launch, _ = self._confined.enter_context(worker.view.confining(unconfined))
        with (folder / "output").open("wb") as output:
            return subprocess.Popen(
                limited(launch.arguments, worker.limits.worker_mb, seconds),
                cwd=launch.cwd,
                env=launch.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def collected(self, seconds: float) -> Message:
        """The tests, the errors, and the probes that ran on the way. Raises Stopped."""
        if self._collected is None:
            deadline = time.monotonic() + seconds
            self._wait(deadline)
            with self._socket as listener:
                self._socket = listener.accept()[0]
            self._collected = self._message(deadline)
            # Tables that were made on the way are not made again, so they must stay.
            self._empties_database = self.worker.database.is_empty()
        return self._collected

    def run(
        self,
        tests: Sequence[str],
        seconds: float,
        swap: Swap | None = None,
        on_pass: Callable[[str, Message], None] | None = None,
    ) -> TestRun:
        """Run tests up to the first that fails. Raises OutOfTime, where it can between two tests."""
        self.worker.deadline.check()
        if self._empties_database:
            self.worker.database.empty()
        ran, running, deadline, is_unfinished = TestRun(), "", time.monotonic() + seconds, False
        job = {"tests": tests, "swap": swap, "seconds": self.worker.deadline.seconds_left}
        try:
            with suppress(OSError):
                self._socket.sendall(json.dumps(job).encode() + b"\n")
            while "status" not in (message := self._message(deadline)):
                is_unfinished |= message.get("out_of_time", False)
                ran.unswapped |= "unswapped" in message
                if message.get("outcome") == "failed":
                    ran.message = error_summary(message["message"])
                    is_refused = "MemoryError" in message["message"]
                    ran.outcome = Outcome(OUT_OF_MEMORY if is_refused else KILLED, running)
                elif message.get("outcome") == "passed":
                    ran.results[running] = message
                    if on_pass:
                        on_pass(running, message)
                running = message.get("test", "")
        except Stopped as stop:
            return TestRun(Outcome(stop.status, running), str(stop))
        if is_unfinished:
            raise OutOfTime
        if running:
            status = OUT_OF_MEMORY if message["status"] == signal.SIGKILL else KILLED
            return TestRun(Outcome(status, running), "it ended the process")
        ran.unswapped |= not ran.results and ran.outcome.status == SURVIVED and swap is not None
        return ran

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            if self._process.poll() is None:
                kill(process_tree(self._process.pid))
            self._process.wait()
            self._socket.close()
            self._confined.close()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _message(self, deadline: float) -> Message:
        while True:
            line, end, rest = self._received.partition(b"\n")
            if end:
                self._received = rest
                # A fork that is killed may leave half a line.
                with suppress(ValueError):
                    return cast(Message, json.loads(line))
                continue
            self._wait(deadline)
            try:
                chunk = self._socket.recv(2**20)
            except ConnectionError:
                chunk = b""
            if not chunk:
                raise self._ended()
            self._received += chunk

    def _wait(self, deadline: float) -> None:
        while not select.select([self._socket], [], [], _CHECK_SECONDS)[0]:
            if self._process.poll() is not None:
                raise self._ended()
            # A fork shares its pages with pytest, so their sum would count them twice.
            sizes = sorted(map(resident_mb, process_tree(self._process.pid)))
            if sum(sizes) - sum(sizes[-2:-1]) > self.worker.limits.worker_mb:
                raise self._stop(OUT_OF_MEMORY, f"it used more than {self.worker.limits.worker_mb} MB")
            if time.monotonic() > deadline:
                raise self._stop(TIMED_OUT, "it timed out")
            if self.worker.deadline.seconds_left < -GRACE_SECONDS:
                self.close()
                raise OutOfTime
            if self.worker.supervisor.stopping.is_set():
                raise KeyboardInterrupt

    def _ended(self) -> Stopped:
        output = (self._folder / "output").read_bytes()[-20_000:].decode(errors="replace")
        was_killed = self._process.poll() in (-signal.SIGKILL, 128 + signal.SIGKILL, -signal.SIGTERM)
        return self._stop(OUT_OF_MEMORY if was_killed else KILLED, error_summary(output) or "pytest ended")

    def _stop(self, status: Status, message: str) -> Stopped:
        self.close()
        return Stopped(status, message)


def _short_address(folder: Path, cleanup: ExitStack) -> str:
    """The path of the folder's socket. It may have about 100 bytes, which TMPDIR alone can use up."""
    if sys.platform != "linux":
        return str(folder / "s")
    cleanup.callback(os.close, descriptor := os.open(folder, os.O_PATH))
    return f"/proc/self/fd/{descriptor}/s"
