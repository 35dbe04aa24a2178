"""Asking a golden about inputs, with limits far below those of the real code."""

import dataclasses
import json
import signal
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol, cast

from goldguard.core.child import Launch, Limits
from goldguard.core.project import Feature
from goldguard.core.values import MAX_DEPTH
from goldguard.golden.generation.instrument import Instrumented, instrumented
from goldguard.golden.model.records import Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import golden_runner, usual_place
from goldguard.golden.runners.function import WORKERS, FunctionRunner, replies_of, unanswered
from goldguard.golden.runners.runner import Place, Run, Runner

# An outcome, or one with the key "slow" or "invalid". A detailed one also has "trace".
Answer = dict[str, Any]

_STEPS_A_SECOND = 10_000
_FRAMES = 300
_ANSWER_BYTES = 2**16


class Probe(Protocol):
    batch_size: int

    def ask(self, requests: Sequence[str], detailed: bool, run: Run) -> list[Answer]:
        """Each request is an input in JSON. Gives the answers that one process got to: at least the first."""


def probe_for(feature: Feature, target: Target, args: list[str]) -> Probe:
    place = usual_place(feature.root, target)
    short = dataclasses.replace(target, timeout=max(target.timeout / 4, min(target.timeout, 1)))
    runner = golden_runner(feature, short if target.golden_cmd else target)
    assert runner is not None
    return (
        PythonProbe(runner, place)
        if isinstance(runner, FunctionRunner)
        else CommandProbe(runner, place, args)
    )


class CommandProbe:
    def __init__(self, runner: Runner, place: Place, args: list[str]):
        self.runner, self.place, self.args = runner, place, args
        self.batch_size = 500 if runner.is_warm else 1

    def ask(self, requests: Sequence[str], detailed: bool, run: Run) -> list[Answer]:
        vectors = [cast(Vector, {"args": self.args, "input": json.loads(request)}) for request in requests]
        outcomes = self.runner.answer(vectors, self.place, run)
        return [{"slow": True} if "limit" in outcome else dict(outcome) for outcome in outcomes]


class PythonProbe:
    batch_size = 5000

    def __init__(self, runner: FunctionRunner, place: Place):
        self.runner, self.place = runner, place
        # Which of `generate` and `valid` the golden has, once it was asked something.
        self.defines: list[str] = []
        # Until the examples have shown what the golden needs, it has all the target's time.
        timeout = runner.target.timeout
        self.budget: dict[str, Any] = {"steps": float("inf"), "cpu_seconds": timeout, "idle_seconds": timeout}

    def tighten(self, example: str | None, example_steps: int) -> None:
        """Steps are counted, so that a slow machine discards the same inputs. The clocks catch the rest."""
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

    @cached_property
    def traced(self) -> Instrumented:
        return self._instrumented(detailed=True)

    @cached_property
    def counted(self) -> Instrumented:
        return self._instrumented(detailed=False)

    def ask(self, requests: Sequence[str], detailed: bool, run: Run) -> list[Answer]:
        target = self.runner.target
        setup = (
            self.runner.setup
            | self.budget
            | {
                "max_depth": MAX_DEPTH,
                "source": (self.traced if detailed else self.counted).source,
                "detailed": detailed,
                "steps_a_byte": min(target.timeout, 10) * 40,
                "answer_bytes": _ANSWER_BYTES,
            }
        )
        finished = run(
            Launch(
                [self.runner.worker[0], str(WORKERS / "golden_probe.py")],
                self.place.cwd,
                # The order of a set of strings must not steer the search.
                {**self.place.env, "PYTHONHASHSEED": "0"},
                Limits(
                    target.timeout,
                    max(target.memory_mb // 4, min(target.memory_mb, 256)),
                    target.output_limit_mb,
                ),
                "\n".join([json.dumps(setup), *requests]).encode(),
                "pipe",
            )
        )
        loading, *answers = cast(
            list[Answer], replies_of(finished) or [unanswered(finished, " while it was being loaded")]
        )
        if "fault" in loading:
            raise BrokenGolden(loading["fault"])
        self.defines = loading["defines"]
        if answers and "paused" in answers[-1]:
            return answers[:-1]
        is_slow = finished.fault or finished.status == -signal.SIGPROF
        return [*answers, {"slow": True} if is_slow else dict(unanswered(finished, ""))][: len(requests)]

    def _instrumented(self, detailed: bool) -> Instrumented:
        try:
            with open(self.runner.setup["golden"], "rb") as file:
                return instrumented(file.read(), detailed)
        except (OSError, SyntaxError, ValueError, RecursionError):
            # The project's Python may be newer than ours. It then runs the file as it is.
            return Instrumented("")


class BrokenGolden(Exception):
    pass
