"""The feature's vectors as judges of mutants: this is a `guard.mutation.tool.Vectors`."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass

from goldguard.bridge.killing_inputs import Search
from goldguard.bridge.mutated_program import started
from goldguard.core.artifacts import Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.confinement.mechanisms import OFF
from goldguard.golden.model.outputs import GOLDEN_RUNS, VECTORS
from goldguard.golden.model.records import Outcome as Answer
from goldguard.golden.model.records import Result, Vector, is_pure
from goldguard.golden.results.judge import judge
from goldguard.golden.stages.extract import extract, targets_in
from goldguard.golden.stages.run import run_golden
from goldguard.golden.stages.sandbox_up import open_sandboxes, sandbox_up
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import INVALID, KILLED, SURVIVED, Outcome, Status
from goldguard.guard.mutation.worker import Worker


@dataclass
class _Case:
    vector: Vector
    golden: Answer
    seconds: float = float("inf")


class FeatureVectors:
    """The feature's own vectors. Generated inputs kill nothing, since they are not locked."""

    def __init__(self, workspace: Workspace, cleanup: ExitStack):
        self._feature, own = workspace.feature, workspace.aside("mutation")
        self._targets = targets_in(extract(own, fuzz=0))
        sandbox_up(own)
        run_golden(own)
        runs = zip(own.read_records(VECTORS), own.read_records(GOLDEN_RUNS), strict=True)
        self._cases = {vector["id"]: _Case(vector, golden) for vector, golden in runs}
        confined = confinement_of(self._feature.project).mechanism is not OFF
        self._sandboxes = cleanup.enter_context(closing(open_sandboxes(own, "real", confined=confined)))
        self.by_target: dict[str, list[str]] = defaultdict(list)
        for name, case in self._cases.items():
            self.by_target[case.vector["target"]].append(name)
        self._search = Search(self._feature, self._targets, [case.vector for case in self._cases.values()])

    def covers(self, name: str) -> Sequence[str]:
        return self._cases[name].vector["covers"]

    def baseline(self, worker: Worker, name: str) -> str:
        case, began = self._cases[name], time.monotonic()
        result, _ = self._judge(worker, case, worker.limits.package_seconds)
        case.seconds = time.monotonic() - began
        if result["status"] == "PASS":
            return ""
        return result.get("reason") or f"expected {result['expected']}, got {result['actual']}"

    def trial(self, worker: Worker, names: Sequence[str]) -> Outcome:
        for name in names:
            case = self._cases[name]
            result, limit = self._judge(worker, case, worker.limits.seconds_for(case.seconds))
            if result["status"] != "PASS":
                return Outcome(limit or KILLED, f"vector {name}")
        return Outcome(SURVIVED)

    def prepare_search(self) -> None:
        with ConfinedSupervisor(confinement_of(self._feature.project)) as supervisor:
            self._search.prepare(supervisor)

    def search(self, worker: Worker, mutant: Mutant, targets: Collection[str]) -> str:
        for target in targets:
            slowest = max(self._cases[name].seconds for name in self.by_target[target])
            if entry := self._search.killer(worker, mutant, target, worker.limits.seconds_for(slowest)):
                return entry
        return ""

    def _judge(self, worker: Worker, case: _Case, seconds: float) -> tuple[Result, Status | None]:
        vector, target = case.vector, self._targets[case.vector["target"]]
        with started(self._feature, target, worker, seconds) as program:
            if is_pure(vector):
                [real] = program.answer([vector])
            else:
                real = self._sandboxes.answer(vector, program.runner, program.run)
        status = INVALID if program.runner.unbuilt else program.limit
        return judge(vector, target, case.golden, real, self._sandboxes.fixtures), status
