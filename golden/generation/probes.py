"""Asking a golden about inputs, with limits far below those of the real code."""

import dataclasses
import json
import math
import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict, cast

from goldguard.core.child import Launch, Limits, Run
from goldguard.core.project import Feature
from goldguard.core.values import MAX_DEPTH, Json
from goldguard.golden.generation.instrument import instrumented
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import golden_runner
from goldguard.golden.runners.function import WORKERS, FunctionRunner
from goldguard.golden.runners.runner import Runner, replies_of, unanswered

_STEPS_A_SECOND = 10_000
_FRAMES = 300
_ANSWER_BYTES = 2**16


class Trace(TypedDict):
    """Which way a golden went on one input."""

    marks: list[int]
    gaps: list[tuple[int, float]]  # By comparison: how close its sides came.
    steps: int


class Answer(Outcome, total=False):
    """A golden's outcome, or why it has none. A detailed one has `trace`, or the `choices` of `generate`."""

    slow: bool
    invalid: bool
    trace: Trace
    choices: list[int]


class BrokenGolden(Exception):
    """The error for a golden that does not load."""


@contextmanager
def open_probe(feature: Feature, target: Target, args: list[str]) -> Iterator["Probe"]:
    if target.golden_cmd:
        target = dataclasses.replace(target, timeout=max(target.timeout / 4, min(target.timeout, 1)))
    with golden_runner(feature, target) as runner:
        yield PythonProbe(runner, args) if isinstance(runner, FunctionRunner) else Probe(runner, args)


class Probe:
    """A way to ask any golden, which it sees only from outside."""

    def __init__(self, runner: Runner, args: list[str]):
        self.runner, self.args = runner, args
        self.batch_size = 500 if runner.is_warm else 1
        # Which of `generate` and `valid` the golden has, once it was asked something.
        self.defines: list[str] = []

    def branches(self) -> dict[int, int]:
        """The line of each branch that it can see, by its mark."""
        return {}

    def ask(self, requests: Sequence[str], detailed: bool, run: Run) -> list[Answer]:
        """The answers to as many of these JSON inputs as one process gets to: at least the first."""
        vectors = [cast(Vector, {"args": self.args, "input": json.loads(request)}) for request in requests]
        outcomes = self.runner.answer(vectors, run)
        return [Answer(slow=True) if "limit" in outcome else cast(Answer, outcome) for outcome in outcomes]


class PythonProbe(Probe):
    """A probe of a Python golden, which it instruments to count steps and to see branches."""

    def __init__(self, runner: FunctionRunner, args: list[str]):
        super().__init__(runner, args)
        self.setup, self.batch_size = runner.setup, 5000
        golden = Path(str(self.setup["golden"]))
        self.traced, self.counted = instrumented(golden, detailed=True), instrumented(golden, detailed=False)
        # Until the examples have shown what the golden needs, it has all the target's time.
        timeout = runner.target.timeout
        self.budget: dict[str, Json] = {"steps": math.inf, "cpu_seconds": timeout, "idle_seconds": timeout}

    def branches(self) -> dict[int, int]:
        return self.traced.branches

    def tighten(self, example: str | None, example_steps: int) -> None:
        """Limit an input in steps, which are the same on any machine, and in time for the rest."""
        timeout = self.runner.target.timeout
        self.budget = {
            "steps": max(_STEPS_A_SECOND * min(max(timeout, 2), 100), 3 * example_steps),
            "cpu_seconds": max(timeout / 8, 0.5),
            "idle_seconds": max(timeout / 10, 0.5),
            # Code that recurses like the golden, but takes three frames a level, must still fit the stack.
            "frames": _FRAMES,
            # The first call may import a large library.
            "warm_up": example,
        }

    def ask(self, requests: Sequence[str], detailed: bool, run: Run) -> list[Answer]:
        target = self.runner.target
        setup = {
            **self.setup,
            **self.budget,
            "max_depth": MAX_DEPTH,
            "source": (self.traced if detailed else self.counted).source,
            "detailed": detailed,
            "steps_a_byte": min(target.timeout, 10) * 40,
            "answer_bytes": _ANSWER_BYTES,
        }
        worker = [self.runner.python or "python3", str(WORKERS / "golden_probe.py")]
        # The order of a set of strings must not steer the search.
        env = {**self.runner.env, "PYTHONHASHSEED": "0"}
        memory_mb = max(target.memory_mb // 4, min(target.memory_mb, 256))
        limits = Limits(target.timeout, memory_mb, target.output_limit_mb)
        stdin = "\n".join([json.dumps(setup), *requests]).encode()
        finished = run(Launch(worker, self.runner.cwd, env, limits, stdin, "pipe"))
        loading, *answers = replies_of(finished)
        if "fault" in loading:
            raise BrokenGolden(loading["fault"])
        self.defines = loading["defines"]
        if answers and "paused" in answers[-1]:
            return answers[:-1]
        is_slow = finished.fault or finished.status == -signal.SIGPROF
        answers.append({"slow": True} if is_slow else unanswered(finished))
        return answers[: len(requests)]
