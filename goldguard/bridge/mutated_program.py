"""A target's real code as it stands on a worker."""

from collections.abc import Sequence

from goldguard.core.child import Finished, Launch
from goldguard.core.environment import project_python
from goldguard.core.project import Feature
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.runners.choice import real_runner, usual_place
from goldguard.golden.runners.runner import Place
from goldguard.guard.mutation.outcome import Status
from goldguard.guard.mutation.worker import Worker, limit_hit


class Program:
    """`limit` is the one that its last process hit, if any."""

    def __init__(self, feature: Feature, target: Target, worker: Worker, seconds: float):
        self.runner = real_runner(feature, target, worker.run_build)
        own = worker.own_env(project_python(feature.root, target.python))
        self.place = Place(feature.root, {**usual_place(feature.root, target).env, **own})
        self.limit: Status | None = None
        self._worker, self._seconds = worker, seconds

    def run(self, launch: Launch) -> Finished:
        finished = self._worker.run_program(launch, self._seconds)
        self.limit = limit_hit(finished)
        return finished

    def answer(self, vectors: Sequence[Vector]) -> list[Outcome]:
        """Of as many as one process gets to."""
        return self.runner.answer(vectors if self.runner.is_warm else vectors[:1], self.place, self.run)
