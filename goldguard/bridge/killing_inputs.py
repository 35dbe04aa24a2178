"""Looking among a golden's generated inputs for one that tells a mutant from the code."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse

from goldguard.bridge.mutated_program import Program, started
from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.project import Feature
from goldguard.golden.comparison.expectations import expected_like, has_failed
from goldguard.golden.generation.inputs import generate, target_info
from goldguard.golden.model.goldens import has_golden
from goldguard.golden.model.records import Outcome, Vector
from goldguard.golden.model.targets import Target
from goldguard.golden.results.judge import judge
from goldguard.golden.shrinking.candidates import weight
from goldguard.golden.stages.extract import USUAL_SEEDS
from goldguard.golden.vectors.entries import Entry, entry_yaml
from goldguard.guard.mutation.mutant import Mutant
from goldguard.guard.mutation.worker import Worker

# Counts, so that a survivor gets the same offer on any machine and in any shard.
_INPUTS = 200
_PROCESSES = 40
_LONGEST_ENTRY = 2000

_Case = tuple[Vector, Outcome]


class Search:
    """The search for an input that kills a surviving mutant."""

    def __init__(self, feature: Feature, targets: Mapping[str, Target], vectors: Sequence[Vector]):
        self._feature, self._targets, self._vectors = feature, targets, vectors
        self._cases: dict[str, list[_Case]] = {}

    def prepare(self, supervisor: ConfinedSupervisor) -> None:
        """Generate the inputs. The smallest come first, since they make the best vectors."""
        for name, target in self._targets.items():
            if target.fuzz and has_golden(self._feature, target):
                info = target_info(self._feature, target, self._vectors)
                cases = generate(info, _INPUTS, USUAL_SEEDS, supervisor).cases
                self._cases[name] = sorted(cases, key=lambda case: weight(case[0]["input"]))

    def killer(self, worker: Worker, mutant: Mutant, name: str, seconds: float) -> str:
        """An entry for vectors.yaml, or nothing."""
        if name not in self._cases:
            return ""
        target = self._targets[name]

        def passes_alone(case: _Case) -> bool:
            with started(self._feature, target, worker, seconds) as program:
                return _passes(case, target, program.answer([case[0]])[0])

        with (
            worker.rewritten({mutant.file: mutant.mutated}),
            started(self._feature, target, worker, seconds) as mutated,
        ):
            found = next(filterfalse(passes_alone, _failing(mutated, target, self._cases[name])), None)
        if found is None or not passes_alone(found):
            return ""
        entry = entry_yaml(_entry(mutant, *found))
        return entry if len(entry) <= _LONGEST_ENTRY else ""


def _failing(program: Program, target: Target, cases: list[_Case]) -> Iterator[_Case]:
    if not program.runner.is_warm:
        cases = cases[:: max(1, len(cases) // _PROCESSES)]
    for _ in range(_PROCESSES):
        if not cases:
            return
        answers = program.answer([vector for vector, _ in cases])
        has_hit_limit = program.limit is not None
        for case, real in zip(cases, answers[: len(answers) - has_hit_limit], strict=False):
            if not _passes(case, target, real):
                yield case
        cases = [] if has_hit_limit else cases[len(answers) :]


def _passes(case: _Case, target: Target, real: Outcome) -> bool:
    return judge(case[0], target, case[1], real)["status"] == "PASS"


def _entry(mutant: Mutant, vector: Vector, golden: Outcome) -> Entry:
    """The input as a vector. A refusal is left to the golden."""
    given = {key: value for key, value in vector.items() if key in ("target", "args", "input")}
    expected = {} if has_failed(golden) else expected_like(golden)
    return {"id": f"kills-{mutant.id}", **given, **expected, "confined": True}
