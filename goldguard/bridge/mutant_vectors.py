"""The feature's vectors as judges of mutants: this is a `guard.mutation.tool.Vectors`."""

import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import cast

from goldguard.bridge.killing_inputs import Search
from goldguard.bridge.mutated_program import Program
from goldguard.core.artifacts import Workspace
from goldguard.core.confinement.confined import ConfinedSupervisor, confinement_of
from goldguard.core.confinement.mechanisms import OFF
from goldguard.golden.model.outputs import GOLDEN_RUNS, SANDBOXES
from goldguard.golden.model.records import Outcome as Answer
from goldguard.golden.model.records import Result, Vector, is_pure
from goldguard.golden.results.judge import judge
from goldguard.golden.runners.building import Unbuilt
from goldguard.golden.sandbox.sandboxes import Sandboxes
from goldguard.golden.stages.extract import extract, targets_in
from goldguard.golden.stages.run import read_vectors, run_golden
from goldguard.golden.stages.sandbox_up import read_fixtures, sandbox_up
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import INVALID, KILLED, SURVIVED, Outcome, Status
from goldguard.guard.mutation.worker import Worker


@dataclass
class _Case:
    vector: Vector
    golden: Answer
    seconds: float = field(default=float("inf"))


class FeatureVectors:
    """Generated inputs kill nothing: they are not locked, and no criterion rests on them."""

    def __init__(self, workspace: Workspace, cleanup: ExitStack):
        self._feature, own = workspace.feature, workspace.aside("mutation")
        self._targets = targets_in(extract(own, fuzz=0))
        sandbox_up(own)
        run_golden(own)
        goldens = (cast(Answer, record) for record in own.read_records(GOLDEN_RUNS))
        self._cases = {
            vector["id"]: _Case(vector, golden)
            for vector, golden in zip(read_vectors(own), goldens, strict=True)
        }
        self._fixtures, _ = read_fixtures(own)
        project = self._feature.project
        confined = confinement_of(project).mechanism is not OFF
        self._sandboxes = cleanup.enter_context(
            Sandboxes(project, self._fixtures, own.path(SANDBOXES).parent, "real", None, confined)
        )
        self.by_target: dict[str, list[str]] = defaultdict(list)
        for name, case in self._cases.items():
            self.by_target[case.vector["target"]].append(name)
        self._search = Search(self._feature, self._targets, [case.vector for case in self._cases.values()])

    def covers(self, name: str) -> Sequence[str]:
        return self._cases[name].vector["covers"]

    def baseline(self, worker: Worker, name: str) -> str:
        case, started = self._cases[name], time.monotonic()
        result, _ = self._judge(worker, case, worker.limits.package_seconds)
        case.seconds = time.monotonic() - started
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
        program = Program(self._feature, target, worker, seconds)
        if is_pure(vector):
            [real] = program.answer([vector])
        else:
            real = self._sandboxes.answer(vector, program.runner, program.place, program.run)
        status = INVALID if isinstance(program.runner, Unbuilt) else program.limit
        return judge(vector, target, case.golden, real, self._fixtures), status
