"""Running a batch of one tool's mutants on all the workers at once."""

import posixpath
import queue
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from goldguard.guard.mutation.deadline import OutOfTime
from goldguard.guard.mutation.order import even_order
from goldguard.guard.mutation.outcome import (
    KILLED,
    NOT_RUN,
    UNNOTICED,
    UNTRIED,
    Finding,
    Inconclusive,
    Outcome,
    finding_of,
)
from goldguard.guard.mutation.tool import Batch, ReadyMutant, Session
from goldguard.guard.mutation.worker import Worker

_Result = TypeVar("_Result")


class BatchRunner:
    """Finds what becomes of each mutant of a batch, and looks for inputs that would kill the survivors.

    `was_cut_short` is set once the deadline has kept it from any of this.
    """

    def __init__(self, session: Session, tool: str, batch: Batch):
        self._session, self._tool, self._batch, self._memo = session, tool, batch, session.memo
        by_id = {ready.name: ready for ready in batch.mutants}
        order = even_order({name: ready.criteria for name, ready in by_id.items()})
        self.mutants, self.was_cut_short = [by_id[name] for name in order], False
        self._workers = session.workers[:1] if session.workers[0].view.needs_to_be_alone else session.workers
        self._seconds_by_package: dict[str, float] = defaultdict(float)
        self._free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._free.put(worker)

    def run(self) -> list[Finding]:
        if self._session.deadline.is_set:
            outcomes = self.confirmed_outcomes("mutants", self.mutants)
        else:
            outcomes = self._rechecked_outcomes()
        findings = {ready.name: self.finding(ready, outcomes[ready.name]) for ready in self.mutants}
        survivors = [ready for ready in self.mutants if outcomes[ready.name].status in UNNOTICED]
        for name, entry in self._killing_vectors([ready for ready in survivors if ready.targets]).items():
            findings[name]["vector"] = entry
        return list(findings.values())

    def finding(self, ready: ReadyMutant, outcome: Outcome) -> Finding:
        return finding_of(ready.mutant, self._tool, outcome, ready.criteria)

    def confirmed_outcomes(self, label: str, mutants: Sequence[ReadyMutant]) -> dict[str, Outcome]:
        """Each kill is checked at once, so the run can end at any moment and leave nothing in doubt."""
        return self._outcomes(label, mutants, self._try_and_confirm)

    def _rechecked_outcomes(self) -> dict[str, Outcome]:
        """The kills are checked together at the end, which is cheaper for many."""
        before = dict(self._memo.entries)
        outcomes = self._outcomes("mutants", self.mutants, self._try)
        if self._recheck():
            # A mutant has damaged what the tests need, so the later ones were not killed by their own fault.
            self._memo.entries = before
            outcomes = self._outcomes(
                "mutants, each on a clean project", self.mutants, self._try_from_scratch
            )
            for worker in self._workers:
                self._reset(worker)
            if failures := self._recheck():
                raise failures[0]
        return outcomes

    def _outcomes(
        self, label: str, mutants: Sequence[ReadyMutant], attempt: Callable[[Worker, ReadyMutant], Outcome]
    ) -> dict[str, Outcome]:
        known = {ready.name: self._memo.get(ready.name, ready.cache_key) for ready in mutants}
        outcomes = {name: Outcome(found["status"], found["by"]) for name, found in known.items() if found}
        fresh = [
            ready for ready in mutants if ready.name not in outcomes or outcomes[ready.name].status == UNTRIED
        ]
        # One that a deadline stopped goes last, as it may be too slow for any run.
        fresh.sort(key=lambda ready: ready.name in outcomes)
        if self._batch.try_together:
            self._batch.try_together([ready.mutant for ready in fresh])

        def attempt_in_time(worker: Worker, ready: ReadyMutant) -> Outcome:
            try:
                return attempt(worker, ready)
            except OutOfTime:
                self._memo.put(ready.name, ready.cache_key, {"status": UNTRIED, "by": ""})
                raise

        for ready, outcome in self._in_parallel(label, fresh, attempt_in_time):
            outcomes[ready.name] = outcome or Outcome(UNTRIED if self.was_cut_short else NOT_RUN)
            if outcome and outcome.status != UNTRIED:
                self._memo.put(ready.name, ready.cache_key, {"status": outcome.status, "by": outcome.by})
        return outcomes

    def _recheck(self) -> list[Inconclusive]:
        """The failures without any mutant. They are collected, so that no worker is still busy after one."""

        def failure_on(worker: Worker) -> Inconclusive | None:
            try:
                for suite in self._batch.warm_suites:
                    suite.recheck(worker)
            except Inconclusive as failure:
                return failure
            return None

        self._session.progress.begin("the tests once more, without a mutant")
        return list(filter(None, self._workers[0].supervisor.map(failure_on, self._workers)))

    def _try(self, worker: Worker, ready: ReadyMutant) -> Outcome:
        outcome = ready.run_tests(ready.tests, worker)
        if outcome.status not in UNNOTICED or not ready.vectors:
            return outcome
        with worker.rewritten({ready.mutant.file: ready.mutant.mutated}):
            return self._session.vectors.trial(worker, list(ready.vectors))

    def _try_and_confirm(self, worker: Worker, ready: ReadyMutant) -> Outcome:
        outcome = self._try(worker, ready)
        try:
            self._confirm(worker, outcome)
        except Inconclusive:
            # This mutant, or an earlier one, has damaged what the tests need.
            outcome = self._try_from_scratch(worker, ready)
            self._reset(worker)
            self._confirm(worker, outcome)
        return outcome

    def _confirm(self, worker: Worker, outcome: Outcome) -> None:
        for suite in self._batch.warm_suites if outcome.status == KILLED else ():
            suite.confirm(worker, outcome.by)

    def _try_from_scratch(self, worker: Worker, ready: ReadyMutant) -> Outcome:
        self._reset(worker)
        return self._try(worker, ready)

    def _reset(self, worker: Worker) -> None:
        for suite in self._batch.warm_suites:
            suite.stop(worker)
        worker.reset()

    def _killing_vectors(self, survivors: list[ReadyMutant]) -> dict[str, str]:
        """An entry for vectors.yaml by mutant id, where one is found."""
        vectors, key = self._session.vectors, self._session.digest_without(())
        known = {ready.name: self._memo.get(f"vector for {ready.name}", key) for ready in survivors}
        if fresh := [ready for ready in survivors if known[ready.name] is None]:
            self._session.progress.begin("generating inputs for survivors")
            try:
                vectors.prepare_search(self._session.deadline)
            except OutOfTime:
                self.was_cut_short = True
        for ready, entry in self._in_parallel(
            "inputs for survivors", fresh, lambda worker, one: vectors.search(worker, one.mutant, one.targets)
        ):
            if entry is not None:
                known[ready.name] = {"entry": entry}
                self._memo.put(f"vector for {ready.name}", key, {"entry": entry})
        return {name: found["entry"] for name, found in known.items() if found and found["entry"]}

    def _in_parallel(
        self, label: str, mutants: Sequence[ReadyMutant], work: Callable[[Worker, ReadyMutant], _Result]
    ) -> Iterator[tuple[ReadyMutant, _Result | None]]:
        """Each mutant with the result of the work, or None once its package's time or the run's is up."""

        def with_free_worker(ready: ReadyMutant) -> tuple[ReadyMutant, _Result | None]:
            package = posixpath.dirname(ready.mutant.file)
            # What a tool has tried by itself is only left to be read.
            if self._session.deadline.seconds_left <= 0 and not self._batch.try_together:
                self.was_cut_short = True
            if self.was_cut_short or self._seconds_by_package[package] > self._session.limits.package_seconds:
                return ready, None
            worker, started = self._free.get(), time.monotonic()
            try:
                return ready, work(worker, ready)
            except OutOfTime:
                self.was_cut_short = True
                return ready, None
            finally:
                self._session.progress.advance()
                self._seconds_by_package[package] += (time.monotonic() - started) / len(self._workers)
                self._free.put(worker)

        self._session.progress.begin(label, len(mutants))
        return self._workers[0].supervisor.map(with_free_worker, mutants)
