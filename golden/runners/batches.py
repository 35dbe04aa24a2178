"""Spreading vectors over processes, in a way that does not depend on the number of jobs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from goldguard.core.child import Run
from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.supervisor import Supervisor
from goldguard.golden.model.records import Outcome, Vector, is_pure, runs_confined
from goldguard.golden.runners.runner import Runner

BATCH_SIZE = 2500
_SECONDS_AT_LIMITS = 15


def limits_allowed(timeout: float) -> int:
    return max(3, int(_SECONDS_AT_LIMITS / max(timeout, 1)))


@dataclass
class Subject:
    """A started runner, with the rules for its vectors.

    Each limit that is hit costs a whole time-out, so after `most_limits` no generated input is run.
    """

    runner: Runner
    in_sandbox: Callable[[Vector, Runner, Run], Outcome] | None = None  # For a vector with side effects.
    is_python_golden: bool = False
    most_limits: int | None = None
    limits_hit: int = 0
    # A golden may be only for scenarios, or for no scenario.
    takes: Callable[[Vector], bool] = lambda _: True

    def shares_process(self, vector: Vector) -> bool:
        """False for a vector that no earlier call may help or harm."""
        may_share = self.is_python_golden or vector["origin"] == "generated"
        return may_share and self.runner.is_warm and is_pure(vector)

    def answer_all(self, vectors: Sequence[Vector], supervisor: Supervisor) -> list[Outcome]:
        """Every vector's outcome. A crash or a hang costs the one vector; a new process takes the rest."""
        if not self.takes(vectors[0]):
            return [Outcome() for _ in vectors]
        run = self._run_for(vectors[0], supervisor)
        if self.is_python_golden and "steps" in vectors[0]:
            return self.runner.answer(vectors, run)  # A model has no side effects.
        if not is_pure(vectors[0]):
            assert self.in_sandbox, "Side effects never happen outside a sandbox."
            skipped = self._skipped(vectors[0], self.limits_hit)
            return [skipped or self.in_sandbox(vector, self.runner, run) for vector in vectors]
        outcomes: list[Outcome] = []
        limits_hit, most = 0, len(vectors)
        while len(outcomes) < len(vectors):
            if skipped := self._skipped(vectors[0], max(limits_hit, self.limits_hit)):
                return outcomes + [skipped] * (len(vectors) - len(outcomes))
            answered = self.runner.answer(vectors[len(outcomes) : len(outcomes) + most], run)
            # Code that crashes often is not sent the whole rest each time.
            most = 20 + 10 * len(answered)
            limits_hit += "limit" in answered[-1]
            outcomes += answered
        return outcomes

    def counted(self, vector: Vector, outcome: Outcome) -> Outcome:
        """The outcome that stands. Call this in the vectors' order, so that the jobs do not change it."""
        if skipped := self._skipped(vector, self.limits_hit):
            return skipped
        self.limits_hit += vector["origin"] == "generated" and "limit" in outcome
        return outcome

    def _skipped(self, vector: Vector, limits_hit: int) -> Outcome | None:
        if self.most_limits is None or limits_hit < self.most_limits or vector["origin"] != "generated":
            return None
        reason = f"was not run on this input, after it had hit a limit on {self.most_limits} others"
        return {"fault": reason, "not_run": True}

    def _run_for(self, vector: Vector, supervisor: Supervisor) -> Run:
        if not isinstance(supervisor, ConfinedSupervisor):
            assert not runs_confined(vector), "A made-up input never runs outside confinement."
            return supervisor.run
        is_confined = runs_confined(vector) or (self.is_python_golden and is_pure(vector))
        return supervisor.run if is_confined else supervisor.run_unconfined


def run_vectors(
    vectors: Iterable[Vector], subjects: Mapping[str, Subject], supervisor: Supervisor
) -> Iterator[Outcome]:
    """One outcome a vector, in order. It is empty where the target has no subject."""

    def run_batch(batch: list[Vector]) -> tuple[list[Vector], list[Outcome]]:
        subject = subjects.get(batch[0]["target"])
        return batch, subject.answer_all(batch, supervisor) if subject else [Outcome() for _ in batch]

    for batch, outcomes in supervisor.map(run_batch, _batches(vectors, subjects)):
        subject = subjects.get(batch[0]["target"])
        for vector, outcome in zip(batch, outcomes, strict=True):
            yield {"id": vector["id"], **(subject.counted(vector, outcome) if subject else outcome)}


def _batches(vectors: Iterable[Vector], subjects: Mapping[str, Subject]) -> Iterator[list[Vector]]:
    batch: list[Vector] = []
    for vector in vectors:
        subject = subjects.get(vector["target"])
        shares = subject is None or subject.shares_process(vector)
        if batch and (not shares or vector["target"] != batch[0]["target"] or len(batch) == BATCH_SIZE):
            yield batch
            batch = []
        if shares:
            batch.append(vector)
        else:
            yield [vector]
    if batch:
        yield batch
