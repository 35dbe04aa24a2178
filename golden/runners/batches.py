"""Spreading vectors over processes, in a way that does not depend on the number of jobs."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.supervisor import Supervisor
from goldguard.golden.model.records import Outcome, Vector, is_made_up, is_pure
from goldguard.golden.runners.patience import Patience
from goldguard.golden.runners.runner import Place, Run, Runner
from goldguard.golden.sandbox.sandboxes import Sandboxes

BATCH_SIZE = 2500


@dataclass(frozen=True)
class Subject:
    """One side of one target: its real code or its golden.

    Made-up inputs are always confined. With `confines_all`, so is any vector without a sandbox.
    """

    runner: Runner
    place: Place
    shares_process: Callable[[Vector], bool]
    sandboxes: Sandboxes | None = None
    patience: Patience | None = None
    confines_all: bool = False

    def run_for(self, vector: Vector, supervisor: Supervisor) -> Run:
        if not isinstance(supervisor, ConfinedSupervisor):
            assert not is_made_up(vector), "A made-up input never runs outside confinement."
            return supervisor.run
        return (
            supervisor.run
            if is_made_up(vector) or (self.confines_all and is_pure(vector))
            else supervisor.run_unconfined
        )

    def answer_all(self, vectors: Sequence[Vector], run: Run) -> list[Outcome]:
        """A crash or a hang costs the one vector; a new process takes the rest."""
        if not is_pure(vectors[0]):
            assert self.sandboxes is not None, "A vector with side effects never runs outside a sandbox."
            return [self.sandboxes.answer(vector, self.runner, self.place, run) for vector in vectors]
        outcomes: list[Outcome] = []
        patience, limits_hit, most = self.patience_for(vectors[0]), 0, len(vectors)
        while len(outcomes) < len(vectors):
            if patience and (patience.is_over or limits_hit >= patience.allowed):
                return outcomes + [patience.not_run()] * (len(vectors) - len(outcomes))
            answered = self.runner.answer(vectors[len(outcomes) : len(outcomes) + most], self.place, run)
            # Code that crashes often is not sent the whole rest each time.
            most = 20 + 10 * len(answered)
            limits_hit += "limit" in answered[-1]
            outcomes += answered
        return outcomes

    def patience_for(self, vector: Vector) -> Patience | None:
        return self.patience if vector["origin"] == "generated" else None


def run_vectors(
    vectors: Iterable[Vector], subjects: Mapping[str, Subject | None], supervisor: Supervisor
) -> Iterator[Outcome]:
    """One outcome a vector, in order. It is empty where the target has no subject."""

    def run_batch(batch: list[Vector]) -> tuple[list[Vector], list[Outcome]]:
        subject = subjects[batch[0]["target"]]
        if subject is None:
            return batch, [Outcome() for _ in batch]
        return batch, subject.answer_all(batch, subject.run_for(batch[0], supervisor))

    for batch, outcomes in supervisor.map(run_batch, _batches(vectors, subjects)):
        subject = subjects[batch[0]["target"]]
        patience = subject and subject.patience_for(batch[0])
        for vector, outcome in zip(batch, outcomes, strict=True):
            yield {"id": vector["id"], **(patience.counted(outcome) if patience else outcome)}


def _batches(vectors: Iterable[Vector], subjects: Mapping[str, Subject | None]) -> Iterator[list[Vector]]:
    batch: list[Vector] = []
    for vector in vectors:
        subject = subjects[vector["target"]]
        shares = subject is None or (
            subject.runner.is_warm and is_pure(vector) and subject.shares_process(vector)
        )
        if batch and (not shares or vector["target"] != batch[0]["target"] or len(batch) == BATCH_SIZE):
            yield batch
            batch = []
        if shares:
            batch.append(vector)
        else:
            yield [vector]
    if batch:
        yield batch
