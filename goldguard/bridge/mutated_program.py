"""A target's real code as it stands on a worker."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from goldguard.core.child import Finished, Launch
from goldguard.core.project import Feature
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.runners.runner import ProcessRunner
from goldguard.guard.mutation.outcome import Status
from goldguard.guard.mutation.worker import Worker, limit_hit


@dataclass
class Program:
    """A started runner whose processes go through a worker. `limit` is the one that the last of them hit."""

    runner: ProcessRunner
    worker: Worker
    seconds: float
    limit: Status | None = None

    def run(self, launch: Launch) -> Finished:
        finished = self.worker.run_program(launch, self.seconds)
        self.limit = limit_hit(finished)
        return finished

    def answer(self, vectors: Sequence[Vector]) -> list[Outcome]:
        return self.runner.answer(vectors, self.run)


@contextmanager
def started(feature: Feature, target: Target, worker: Worker, seconds: float) -> Iterator[Program]:
    """The program in the worker's present state of the code, which it may have to build."""
    with real_runner(feature, target, worker.run_build) as runner:
        env = {**runner.env, **worker.own_env(runner.python)}
        yield Program(runner.moved(runner.cwd, env), worker, seconds)
