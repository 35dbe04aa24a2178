"""Trying one tool's mutants on all the workers at once."""

import posixpath
import queue
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from goldguard.core.terminal import Progress
from goldguard.guard.mutation.memo import Memo
from goldguard.guard.mutation.outcome import NOT_RUN, UNNOTICED, Finding, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Lab, Plan, Survey
from goldguard.guard.mutation.worker import Worker

_Result = TypeVar("_Result")


class Trials:
    def __init__(self, lab: Lab, tool: str, memo: Memo):
        self.lab, self.tool, self.memo = lab, tool, memo
        self._seconds: dict[str, float] = defaultdict(float)
        self._free: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._workers = lab.workers

    def run(self, survey: Survey) -> list[Finding]:
        if self._workers[0].view.needs_to_be_alone:
            self._workers = self._workers[:1]
        for worker in self._workers:
            self._free.put(worker)
        plans = {plan.mutant.id: plan for plan in survey.plans}
        before = dict(self.memo.entries)
        outcomes = self._outcomes(plans, self._try)
        try:
            self._recheck(survey)
        except Inconclusive:
            # A mutant has damaged what the tests need, so the later ones were not killed by their own fault.
            self.memo.entries = before
            outcomes = self._outcomes(plans, partial(self._try_apart, survey))
            for worker in self._workers:
                self._clean(survey, worker)
            self._recheck(survey)
        findings = [self._finding(plan, outcomes[name]) for name, plan in plans.items()]
        self._offer_vectors(plans, {item["id"]: item for item in findings if item["status"] in UNNOTICED})
        return findings

    def _outcomes(
        self, plans: dict[str, Plan], attempt: Callable[[Worker, Plan], Outcome]
    ) -> dict[str, Outcome]:
        known = {name: self.memo.get(name, plan.basis) for name, plan in plans.items()}
        outcomes = {name: Outcome(**result) for name, result in known.items() if result}
        fresh = [plan for name, plan in plans.items() if name not in outcomes]
        for plan, outcome in self._each(self.tool, fresh, attempt):
            outcomes[plan.mutant.id] = outcome or Outcome(NOT_RUN)
            if outcome:
                self.memo.put(plan.mutant.id, plan.basis, vars(outcome))
        return outcomes

    def _recheck(self, survey: Survey) -> None:
        if recheck := survey.recheck:
            # Each is waited for, so that no worker is still busy after a failure.
            failures = self._workers[0].supervisor.map(partial(_failure_of, recheck), self._workers)
            for failure in filter(None, list(failures)):
                raise failure

    def _try_apart(self, survey: Survey, worker: Worker, plan: Plan) -> Outcome:
        self._clean(survey, worker)
        return self._try(worker, plan)

    def _clean(self, survey: Survey, worker: Worker) -> None:
        if survey.restart:
            survey.restart(worker)
        worker.reset()

    def _try(self, worker: Worker, plan: Plan) -> Outcome:
        outcome = plan.test(worker)
        if outcome.status not in UNNOTICED or not plan.vectors:
            return outcome
        with worker.rewritten({plan.mutant.file: plan.mutant.mutated}):
            return self.lab.vectors.trial(worker, plan.vectors)

    def _offer_vectors(self, plans: dict[str, Plan], unnoticed: dict[str, Finding]) -> None:
        def search(worker: Worker, plan: Plan) -> str:
            return self.lab.vectors.search(worker, plan.mutant, plan.targets)

        basis = self.lab.context(())
        offers = {
            name: self.memo.get(f"vector for {name}", basis) for name in unnoticed if plans[name].targets
        }
        if fresh := [plans[name] for name, offer in offers.items() if offer is None]:
            self.lab.vectors.prepare_search()
        for plan, entry in self._each("inputs for survivors", fresh, search):
            if entry is not None:
                offer = offers[plan.mutant.id] = {"entry": entry}
                self.memo.put(f"vector for {plan.mutant.id}", basis, offer)
        for name, found in offers.items():
            if found and found["entry"]:
                unnoticed[name]["vector"] = found["entry"]

    def _each(
        self, label: str, plans: Sequence[Plan], work: Callable[[Worker, Plan], _Result]
    ) -> Iterator[tuple[Plan, _Result | None]]:
        """A plan gets None once its package has had its time."""

        def on_a_worker(plan: Plan) -> tuple[Plan, _Result | None]:
            package = posixpath.dirname(plan.mutant.file)
            if self._seconds[package] > self.lab.limits.package_seconds:
                return plan, None
            worker, started = self._free.get(), time.monotonic()
            try:
                return plan, work(worker, plan)
            finally:
                self._seconds[package] += (time.monotonic() - started) / len(self._workers)
                self._free.put(worker)

        with Progress(label, len(plans)) as progress:
            for result in self._workers[0].supervisor.map(on_a_worker, plans):
                progress.advance()
                yield result

    def _finding(self, plan: Plan, outcome: Outcome) -> Finding:
        mutant = plan.mutant
        covered = [criterion for name in plan.vectors for criterion in self.lab.vectors.covers(name)]
        return Finding(
            id=mutant.id,
            tool=self.tool,
            file=mutant.file,
            line=mutant.line,
            diff=mutant.diff,
            status=outcome.status,
            by=outcome.by,
            criteria=sorted({*plan.criteria, *covered}),
        )


def _failure_of(check: Callable[[Worker], None], worker: Worker) -> Inconclusive | None:
    try:
        check(worker)
    except Inconclusive as failure:
        return failure
    return None
