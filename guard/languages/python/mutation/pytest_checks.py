"""A feature's pytest tests: which code each one runs, and whether it notices a mutant."""

import re
import time
from collections.abc import Collection, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from goldguard.guard.languages.python.mutation.pytest_server import PytestServer, Ran, Stopped, Suite
from goldguard.guard.mutation.locked import criteria_by_test, locked_files
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import INVALID, KILLED, SURVIVED, Inconclusive, Outcome
from goldguard.guard.mutation.tool import Lab
from goldguard.guard.mutation.worker import Worker
from goldguard.guard.suites import suite_commands
from goldguard.guard.suites.builds import build_commands, failed_build

_OTHER_RUNNER = re.compile(r"\b(?:go test|gotestsum|node|np[mx]|pnpm|yarn|vitest|jest|cargo|mvn|gradlew?)\b")


@dataclass
class PytestChecks:
    """One suite's tests that count, in their order. `on_import` are the probes that ran before any.

    With `needs_build`, the tests reach the code only through what is built from it.
    """

    lab: Lab
    suite: Suite
    needs_build: bool = False
    criteria: dict[str, list[str]] = field(default_factory=dict)
    hits: dict[str, set[int]] = field(default_factory=dict)
    on_import: set[int] = field(default_factory=set)
    _seconds: dict[str, float] = field(default_factory=dict)
    _start_seconds: float = 0
    _servers: dict[Worker, PytestServer] = field(default_factory=dict)
    _passes_alone: dict[str, bool] = field(default_factory=dict)

    def learn(self, worker: Worker, hits_file: Path) -> None:
        """The baseline, on a worker whose code has probes."""
        started, limit = time.monotonic(), self.lab.limits.package_seconds
        with closing(PytestServer(worker, self.suite, hits_file)) as server:
            try:
                collected = server.collected(limit)
            except Stopped as stop:
                raise Inconclusive(f"pytest does not start under confinement: {stop}") from None
            self._start_seconds = time.monotonic() - started
            if collected["errors"]:
                raise Inconclusive(f"the tests do not load without any mutant: {collected['errors'][0]}")
            self.criteria = criteria_by_test(self.lab.tests, collected["tests"])
            ran = server.run(list(self.criteria), limit)
        if ran.outcome.status != SURVIVED:
            raise Inconclusive(f"{ran.outcome.by} fails without any mutant: {ran.message}")
        if (skipped := self.criteria.keys() - ran.results.keys()) and (self.lab.tests or not ran.results):
            raise Inconclusive(f"{min(skipped)} is skipped without any mutant")
        self.on_import = set(collected["hits"])
        self.hits = {name: set(result["hits"]) for name, result in ran.results.items()}
        self._seconds = {name: result["seconds"] for name, result in ran.results.items()}

    def reaching(self, probes: Collection[int]) -> list[str]:
        is_for_all = not self.on_import.isdisjoint(probes)
        return [name for name, hits in self.hits.items() if is_for_all or not hits.isdisjoint(probes)]

    def trial(
        self, worker: Worker, mutant: Mutant, tests: Sequence[str], function: tuple[str, int] | None
    ) -> Outcome:
        """`function` is the one that can be swapped in a running pytest, by its name and line."""
        outcome = self._on_mutant(worker, mutant, tests, function)
        # A test that needs what an earlier one left behind fails in any selection, mutant or not.
        if (
            outcome.status == KILLED
            and len(tests) < len(self.hits)
            and not self._stands_alone(worker, outcome.by)
        ):
            return self._on_mutant(worker, mutant, list(self.hits), function)
        return outcome

    def recheck(self, worker: Worker) -> None:
        if worker in self._servers:
            ran = self._run(self._server(worker), list(self.hits))
            if ran.outcome.status != SURVIVED:
                raise Inconclusive(
                    f"{ran.outcome.by} passed at first, and later failed without any mutant: {ran.message}. "
                    "A mutant may have changed something that confinement_allow opens, such as a database"
                )

    def stop(self, worker: Worker) -> None:
        """What the tests wrote into the project goes with their pytest."""
        if worker in self._servers:
            self._servers[worker].close()

    def _on_mutant(
        self, worker: Worker, mutant: Mutant, tests: Sequence[str], function: tuple[str, int] | None
    ) -> Outcome:
        server = self._server(worker)
        with worker.rewritten({mutant.file: mutant.mutated}):
            if self.needs_build and failed_build(worker.project, {}, worker.run_build):
                return Outcome(INVALID)
            if function and not self.needs_build:
                ran = self._run(server, tests, (str(worker.root / mutant.file), *function))
                if not ran.unswapped:
                    return ran.outcome
            with closing(PytestServer(worker, self.suite)) as fresh:
                try:
                    collected = fresh.collected(self.lab.limits.seconds_for(self._start_seconds))
                except Stopped as stop:
                    return Outcome(stop.status)
                if gone := set(tests) - set(collected["tests"]):
                    return Outcome(KILLED, min(gone))
                return self._run(fresh, tests).outcome

    def _stands_alone(self, worker: Worker, test: str) -> bool:
        if test and test not in self._passes_alone:
            self._passes_alone[test] = self._run(self._server(worker), [test]).outcome.status == SURVIVED
        return self._passes_alone.get(test, True)

    def _run(
        self, server: PytestServer, tests: Sequence[str], swap: tuple[str, str, int] | None = None
    ) -> Ran:
        # The slowest may be the one that paid for a fixture which these need too.
        seconds = sum(self._seconds[name] for name in tests) + max(self._seconds.values(), default=0)
        return server.run(tests, self.lab.limits.seconds_for(seconds), swap)

    def _server(self, worker: Worker) -> PytestServer:
        """Call it while no mutant is on the worker."""
        if worker not in self._servers or not self._servers[worker].is_open:
            worker.reset()
            self._servers[worker] = self.lab.cleanup.enter_context(closing(PytestServer(worker, self.suite)))
        try:
            tests = self._servers[worker].collected(self.lab.limits.package_seconds)["tests"]
        except Stopped as stop:
            raise Inconclusive(f"pytest no longer starts: {stop}") from None
        if gone := self.hits.keys() - set(tests):
            raise Inconclusive(f"the name of {min(gone)} is not the same in every run")
        return self._servers[worker]


def learn_suites(lab: Lab, functions: Collection[str], hits_file: Path) -> list[PytestChecks]:
    files = locked_files(lab.tests, (".py",))
    if files is not None and not files:
        return []
    commands = [
        line for line in suite_commands(lab.project) if "pytest" in line or not _OTHER_RUNNER.search(line)
    ]
    suites = [PytestChecks(lab, Suite(command, files, functions)) for command in commands]
    for checks in suites:
        checks.learn(worker := lab.workers[0], hits_file)
        is_blind = checks.hits and not (checks.on_import or any(checks.hits.values()))
        if (
            is_blind
            and build_commands(lab.project, worker.root)
            and not failed_build(lab.project, {}, worker.run_build)
        ):
            checks.learn(worker, hits_file)
            checks.needs_build = any(checks.hits.values())
    ran = {name.partition("::")[0] for checks in suites for name in checks.hits}
    if missing := sorted(set(files or ()) - ran):
        raise Inconclusive(f"pytest ran no locked test of {missing[0]} under confinement")
    return [checks for checks in suites if checks.hits]
