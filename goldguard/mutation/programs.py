"""A target's real code as it stands on a bench."""

from collections.abc import Sequence

from goldguard.core.child import Finished, Launch
from goldguard.core.environment import project_python
from goldguard.core.project import Feature
from goldguard.golden.records import Outcome, Vector
from goldguard.golden.runners.choice import real_runner, usual_place
from goldguard.golden.runners.runner import Place
from goldguard.golden.targets import Target
from goldguard.guard.mutation.bench import Bench, limit_hit
from goldguard.guard.mutation.outcome import Status


class Program:
    """`limit` is the one that its last process hit, if any."""

    def __init__(self, feature: Feature, target: Target, bench: Bench, seconds: float):
        self.runner = real_runner(feature, target, bench.run_build)
        own = bench.own_env(project_python(feature.root, target.python))
        self.place = Place(feature.root, {**usual_place(feature.root, target).env, **own})
        self.limit: Status | None = None
        self._bench, self._seconds = bench, seconds

    def run(self, launch: Launch) -> Finished:
        finished = self._bench.run_program(launch, self._seconds)
        self.limit = limit_hit(finished)
        return finished

    def answer(self, vectors: Sequence[Vector]) -> list[Outcome]:
        """Of as many as one process gets to."""
        return self.runner.answer(vectors if self.runner.is_warm else vectors[:1], self.place, self.run)
