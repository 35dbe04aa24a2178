"""The feature's vectors as judges of mutants: this is a `guard.mutation.tool.Vectors`."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import filterfalse, starmap

from goldguard.core.artifacts import Workspace
from goldguard.core.child import Finished, Launch
from goldguard.core.confinement.confined import ConfinedSupervisor, Confinement, confinement_of
from goldguard.core.confinement.mechanisms import OFF
from goldguard.core.project import Feature
from goldguard.golden.comparison.expectations import expected_like
from goldguard.golden.generation.inputs import generate, target_info
from goldguard.golden.model.goldens import has_golden
from goldguard.golden.model.outputs import GOLDEN_RUNS, VECTORS
from goldguard.golden.model.records import Outcome as Answer
from goldguard.golden.model.records import Result, Vector, has_failed, is_pure
from goldguard.golden.model.targets import Target
from goldguard.golden.results.judge import judge
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.runners.runner import Runner
from goldguard.golden.shrinking.candidates import weight
from goldguard.golden.stages.extract import USUAL_SEEDS, extract, targets_in
from goldguard.golden.stages.run import run_golden
from goldguard.golden.stages.sandbox_up import open_sandboxes, sandbox_up
from goldguard.golden.vectors.entries import Entry, entry_yaml
from goldguard.guard.mutation.deadline import Deadline
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.outcome import INVALID, KILLED, SURVIVED, Outcome, Status
from goldguard.guard.mutation.worker import Worker, limit_hit

# Counts, so that a survivor gets the same offer on any machine and in any shard.
_INPUTS = 200
_PROCESSES = 40
_LONGEST_ENTRY = 2000


@dataclass
class _Case:
    """A vector, the golden's answer, and how long the code took without a mutant."""

    vector: Vector
    golden: Answer
    seconds: float = float("inf")


@dataclass
class _Program:
    """A started runner whose processes go through a worker. `limit` is the one that the last of them hit."""

    runner: Runner
    worker: Worker
    seconds: float
    limit: Status | None = None

    def run(self, launch: Launch) -> Finished:
        finished = self.worker.run_program(launch, self.seconds)
        self.limit = limit_hit(finished)
        return finished

    def answer(self, vectors: Sequence[Vector]) -> list[Answer]:
        return self.runner.answer(vectors, self.run)


class _TimedSupervisor(ConfinedSupervisor):
    """A confined supervisor whose children keep to a deadline."""

    def __init__(self, confinement: Confinement, deadline: Deadline):
        super().__init__(confinement)
        self._deadline = deadline

    def run(self, launch: Launch) -> Finished:
        return self._deadline.run(super().run, launch)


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
        self._generated: dict[str, list[_Case]] = {}  # By target.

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

    def prepare_search(self, deadline: Deadline) -> None:
        """Generate the inputs. The smallest come first, since they make the best vectors."""
        vectors = [case.vector for case in self._cases.values()]
        with _TimedSupervisor(confinement_of(self._feature.project), deadline) as supervisor:
            for name, target in self._targets.items():
                if target.fuzz and has_golden(self._feature, target):
                    info = target_info(self._feature, target, vectors)
                    cases = starmap(_Case, generate(info, _INPUTS, USUAL_SEEDS, supervisor).cases)
                    self._generated[name] = sorted(cases, key=lambda case: weight(case.vector["input"]))

    def search(self, worker: Worker, mutant: Mutant, targets: Collection[str]) -> str:
        for name in (name for name in targets if name in self._generated):
            slowest = max(self._cases[vector].seconds for vector in self.by_target[name])
            if case := self._killer(worker, mutant, name, worker.limits.seconds_for(slowest)):
                entry = entry_yaml(_entry(mutant, case.vector, case.golden))
                if len(entry) <= _LONGEST_ENTRY:
                    return entry
        return ""

    def _killer(self, worker: Worker, mutant: Mutant, name: str, seconds: float) -> _Case | None:
        """A generated input that, in a process of its own, fails on the mutant and passes on the code."""

        def passes(case: _Case) -> bool:
            return self._judge(worker, case, seconds)[0]["status"] == "PASS"

        with (
            worker.rewritten({mutant.file: mutant.mutated}),
            _started(self._feature, self._targets[name], worker, seconds) as mutated,
        ):
            found = next(filterfalse(passes, _failing(mutated, self._generated[name])), None)
        return found if found and passes(found) else None

    def _judge(self, worker: Worker, case: _Case, seconds: float) -> tuple[Result, Status | None]:
        vector, target = case.vector, self._targets[case.vector["target"]]
        with _started(self._feature, target, worker, seconds) as program:
            if is_pure(vector):
                [real] = program.answer([vector])
            else:
                real = self._sandboxes.answer(vector, program.runner, program.run)
        status = INVALID if program.runner.unbuilt else program.limit
        return judge(vector, target, case.golden, real, self._sandboxes.fixtures), status


def _failing(program: _Program, cases: list[_Case]) -> Iterator[_Case]:
    if not program.runner.is_warm:
        cases = cases[:: max(1, len(cases) // _PROCESSES)]
    for _ in range(_PROCESSES):
        if not cases:
            return
        answers = program.answer([case.vector for case in cases])
        has_hit_limit = program.limit is not None
        for case, real in zip(cases, answers[: len(answers) - has_hit_limit], strict=False):
            if judge(case.vector, program.runner.target, case.golden, real)["status"] != "PASS":
                yield case
        cases = [] if has_hit_limit else cases[len(answers) :]


def _entry(mutant: Mutant, vector: Vector, golden: Answer) -> Entry:
    """The input as a vector. A refusal is left to the golden."""
    given = {key: value for key, value in vector.items() if key in ("target", "args", "input")}
    expected = {} if has_failed(golden) else expected_like(golden)
    return {"id": f"kills-{mutant.id}", **given, **expected, "confined": True}


@contextmanager
def _started(feature: Feature, target: Target, worker: Worker, seconds: float) -> Iterator[_Program]:
    """The program in the worker's present state of the code, which it may have to build."""
    with real_runner(feature, target, worker.run_build) as runner:
        env = {**runner.env, **worker.own_env(runner.python)}
        yield _Program(runner.moved(runner.cwd, env), worker, seconds)
