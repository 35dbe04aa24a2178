"""Running one tool's mutants on all the workers at once."""

import posixpath
import queue
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from goldguard.core.terminal import Progress
from goldguard.guard.mutation.memo import Memo
from goldguard.guard.mutation.outcome import NOT_RUN, UNNOTICED, Finding, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Batch, ReadyMutant, Session
from goldguard.guard.mutation.worker import Worker

_Result = TypeVar("_Result")


class BatchRunner:
    """Finds what becomes of each mutant of a batch, and looks for inputs that would kill the survivors."""

    def __init__(self, session: Session, tool: str, batch: Batch, memo: Memo):
        self._session, self._tool, self._memo, self._warm_suites = session, tool, memo, batch.warm_suites
        self._mutants = {ready.mutant.id: ready for ready in batch.mutants}
        self._workers = session.workers[:1] if session.workers[0].view.needs_to_be_alone else session.workers
        self._seconds_by_package: dict[str, float] = defaultdict(float)
        self._free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._free.put(worker)

    def run(self) -> list[Finding]:
        before = dict(self._memo.entries)
        outcomes = self._outcomes(self._try)
        if self._recheck():
            # A mutant has damaged what the tests need, so the later ones were not killed by their own fault.
            self._memo.entries = before
            outcomes = self._outcomes(self._try_from_scratch)
            for worker in self._workers:
                self._reset(worker)
            if failures := self._recheck():
                raise failures[0]
        findings = {name: self._finding(ready, outcomes[name]) for name, ready in self._mutants.items()}
        survivors = [ready for name, ready in self._mutants.items() if outcomes[name].status in UNNOTICED]
        for name, entry in self._killing_vectors([ready for ready in survivors if ready.targets]).items():
            findings[name]["vector"] = entry
        return list(findings.values())

    def _outcomes(self, attempt: Callable[[Worker, ReadyMutant], Outcome]) -> dict[str, Outcome]:
        known = {name: self._memo.get(name, ready.cache_key) for name, ready in self._mutants.items()}
        outcomes = {name: Outcome(found["status"], found["by"]) for name, found in known.items() if found}
        fresh = [ready for name, ready in self._mutants.items() if name not in outcomes]
        for ready, outcome in self._in_parallel(self._tool, fresh, attempt):
            outcomes[ready.mutant.id] = outcome or Outcome(NOT_RUN)
            if outcome:
                self._memo.put(ready.mutant.id, ready.cache_key, {"status": outcome.status, "by": outcome.by})
        return outcomes

    def _recheck(self) -> list[Inconclusive]:
        """The failures without any mutant. They are collected, so that no worker is still busy after one."""

        def failure_on(worker: Worker) -> Inconclusive | None:
            try:
                for suite in self._warm_suites:
                    suite.recheck(worker)
            except Inconclusive as failure:
                return failure
            return None

        return list(filter(None, self._workers[0].supervisor.map(failure_on, self._workers)))

    def _try(self, worker: Worker, ready: ReadyMutant) -> Outcome:
        outcome = ready.run_tests(worker)
        if outcome.status not in UNNOTICED or not ready.vectors:
            return outcome
        with worker.rewritten({ready.mutant.file: ready.mutant.mutated}):
            return self._session.vectors.trial(worker, ready.vectors)

    def _try_from_scratch(self, worker: Worker, ready: ReadyMutant) -> Outcome:
        self._reset(worker)
        return self._try(worker, ready)

    def _reset(self, worker: Worker) -> None:
        for suite in self._warm_suites:
            suite.stop(worker)
        worker.reset()

    def _killing_vectors(self, survivors: list[ReadyMutant]) -> dict[str, str]:
        """An entry for vectors.yaml by mutant id, where one is found."""
        vectors, key = self._session.vectors, self._session.digest_without(())
        known = {ready.mutant.id: self._memo.get(f"vector for {ready.mutant.id}", key) for ready in survivors}
        if fresh := [self._mutants[name] for name, found in known.items() if found is None]:
            vectors.prepare_search()
        for ready, entry in self._in_parallel(
            "inputs for survivors", fresh, lambda worker, one: vectors.search(worker, one.mutant, one.targets)
        ):
            if entry is not None:
                known[ready.mutant.id] = {"entry": entry}
                self._memo.put(f"vector for {ready.mutant.id}", key, {"entry": entry})
        return {name: found["entry"] for name, found in known.items() if found and found["entry"]}

    def _in_parallel(
        self, label: str, mutants: Sequence[ReadyMutant], work: Callable[[Worker, ReadyMutant], _Result]
    ) -> Iterator[tuple[ReadyMutant, _Result | None]]:
        """Each mutant with the result of the work, or with None once its package's time is up."""

        def with_free_worker(ready: ReadyMutant) -> tuple[ReadyMutant, _Result | None]:
            package = posixpath.dirname(ready.mutant.file)
            if self._seconds_by_package[package] > self._session.limits.package_seconds:
                return ready, None
            worker, started = self._free.get(), time.monotonic()
            try:
                return ready, work(worker, ready)
            finally:
                self._seconds_by_package[package] += (time.monotonic() - started) / len(self._workers)
                self._free.put(worker)

        with Progress(label, len(mutants)) as progress:
            for result in self._workers[0].supervisor.map(with_free_worker, mutants):
                progress.advance()
                yield result

    def _finding(self, ready: ReadyMutant, outcome: Outcome) -> Finding:
        covered = [criterion for name in ready.vectors for criterion in self._session.vectors.covers(name)]
        return Finding(
            id=ready.mutant.id,
            tool=self._tool,
            file=ready.mutant.file,
            line=ready.mutant.line,
            diff=ready.mutant.diff,
            status=outcome.status,
            by=outcome.by,
            criteria=sorted({*ready.criteria, *covered}),
        )
