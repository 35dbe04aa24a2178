"""What a scenario's steps are sent to: a command, or an object. `service.py` has the third kind."""

import json
import os
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, TypedDict

from goldguard.core.child import REPLY_VARIABLE, Launch, Limits, run_now
from goldguard.golden.model.records import Outcome
from goldguard.golden.playing.programs import Delivery, ended, exited, stopped
from goldguard.golden.steps.actions import Step

REQUEST_VARIABLE = "GOLDGUARD_REQUEST_FD"


class Setup(TypedDict, total=False):
    """What the driver is told of the target."""

    kind: str
    command: list[str]
    import_path: list[str]  # goldguard's own, for the driver.
    tolerance: Any
    timeout: float
    output_mb: int
    delivery: tuple[str, int]  # How a command gets its `input`, and the size past which it is on stdin.
    worker: dict[str, object]  # The set-up of an object's worker.
    port: int
    ready: str
    has_state_checked: bool


class Player(ABC):
    """One fresh instance of a target. It stays in the driver's process group, and ends with it."""

    def __init__(self, setup: Setup):
        self.setup = setup

    def start(self) -> Outcome:
        """Empty once the instance can take steps, or else the fault."""
        return {}

    @abstractmethod
    def play(self, action: Step, reads_output: bool) -> Outcome: ...

    def stop(self) -> None:  # noqa: B027
        """Let the instance write what it still holds."""


class Command(Player):
    """A program that is started for each step."""

    def play(self, action: Step, reads_output: bool) -> Outcome:
        arguments, stdin = Delivery(*self.setup["delivery"]).of(self.setup["command"], action)
        limits = Limits(self.setup["timeout"], None, self.setup["output_mb"])
        finished = run_now(Launch(arguments, Path.cwd(), os.environ, limits, stdin, has_own_group=False))
        return stopped(finished) or exited(finished)


class Object(Player):
    """An object in a worker of the project's own interpreter."""

    def start(self) -> Outcome:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        env = {**os.environ, REQUEST_VARIABLE: str(their_requests), REPLY_VARIABLE: str(their_replies)}
        ends = (their_requests, their_replies)
        self._process = subprocess.Popen(
            self.setup["command"], stdin=subprocess.DEVNULL, env=env, pass_fds=ends
        )
        for end in ends:
            os.close(end)
        self._requests, self._replies = os.fdopen(requests, "w"), os.fdopen(replies, "rb")
        return self._ask(self.setup["worker"])

    def play(self, action: Step, reads_output: bool) -> Outcome:
        return self._ask({"input": [], **action, "reads_output": reads_output})

    def stop(self) -> None:
        self._requests.close()
        self._process.wait()

    def _ask(self, request: dict[str, Any]) -> Outcome:
        try:
            print(json.dumps(request), file=self._requests, flush=True)
            reply: Outcome = json.loads(self._replies.readline())
        except (BrokenPipeError, ValueError):
            return {"fault": f"{ended(self._process.wait())}, without an answer"}
        return reply
