"""The golden as the test of which inputs are worth running on the real code."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.values import Json
from goldguard.golden.comparison.expectations import Expected, check, expected_like, raised_one_of
from goldguard.golden.comparison.values import Tolerance
from goldguard.golden.generation.budget import TimeBudget
from goldguard.golden.generation.false_alarms import InheritedMatchers, is_portable, nudged_inputs
from goldguard.golden.generation.hints import Hints
from goldguard.golden.generation.leaves import compact
from goldguard.golden.generation.probes import Answer, Probe, PythonProbe
from goldguard.golden.model.records import ID_PREFIX, Outcome, Vector, has_value
from goldguard.golden.model.targets import Target
from goldguard.golden.playing.programs import encoded_input
from goldguard.golden.runners.python import runs_on_python

SLOW = "slow"

_LARGEST_INPUT = 200_000
_BATCHES_A_PASS = 8


@dataclass(slots=True)
class Trial:
    """One input and the golden's answer. It is discarded if it has a `rejection`."""

    value: Json
    spelling: str
    answer: Answer
    rejection: str = ""

    @property
    def outcome(self) -> Outcome:
        outcome = self.answer.copy()
        outcome.pop("trace", None)
        return outcome

    @property
    def marks(self) -> list[int]:
        return self.answer["trace"]["marks"] if "trace" in self.answer else []


class InputChecker:
    """A golden as the test of which inputs are worth running. Raises BrokenGolden if it does not load."""

    def __init__(
        self,
        target: Target,
        probe: Probe,
        hints: Hints,
        examples: Sequence[Vector],
        supervisor: ConfinedSupervisor,
    ):
        self.target, self.probe, self.hints, self.supervisor = target, probe, hints, supervisor
        # What a search may take, whatever its size.
        self.base_seconds = max(2 * target.timeout, 15)
        self.budget = TimeBudget(self.base_seconds)
        self._constants = frozenset(self.hints.numbers)
        self._needs_portable = not runs_on_python(target)
        by_argument = target.input_method in ("auto", "arg") and bool(target.real_cmd or target.golden_cmd)
        self._room = target.input_size_threshold_bytes if by_argument else _LARGEST_INPUT
        self._seeds: dict[str, int] = {}
        self._id_seed = compact([target.name, self.probe.args])
        self.examples = self._try_examples([example["input"] for example in examples])
        answers = [trial.answer for trial in self.examples if "value" in trial.answer and not trial.rejection]
        self.inherited = InheritedMatchers(examples, [answer for answer in answers if not answer.get("exit")])
        self._needs_portable &= all(is_portable(answer["value"]) for answer in answers)
        self._tolerance = Tolerance.of(self.inherited.tolerance or target.tolerance)

    def try_all(
        self, values: Iterable[Json], seen: set[str] | None = None, detailed: bool = False
    ) -> list[Trial]:
        """Try the values that are not `seen` yet, in order. Some are left untried once the time is up."""
        trials = self._answered(_unseen(values, set() if seen is None else seen), detailed)
        self._reject_unstable([trial for trial in trials if not trial.rejection and "value" in trial.answer])
        return trials

    def generated(self, sources: Sequence[int | list[int]], detailed: bool = False) -> list[Trial]:
        """Calls of the golden's own `generate`, each from a seed or, if `detailed`, from its random choices.

        An answer's value is an input. A detailed answer has the `choices` that made it.
        """
        asked = {f"generate {compact(source)}": source for source in sources}
        calls = self._answered((Trial(None, request, {}) for request in asked), detailed)
        for call in calls:
            if "value" in call.answer and isinstance(seed := asked[call.spelling], int):
                self._seeds.setdefault(compact(call.answer["value"]), seed)
        return calls

    def vector(self, trial: Trial) -> Vector:
        digest = hashlib.sha256((self._id_seed + trial.spelling).encode()).hexdigest()
        vector: Vector = {
            "id": ID_PREFIX + digest[:14],
            "target": self.target.name,
            "origin": "generated",
            "covers": [],
            "input": trial.value,
        }
        if self.probe.args:
            vector["args"] = self.probe.args
        if trial.spelling in self._seeds:
            vector["seed"] = self._seeds[trial.spelling]
        if self.inherited.tolerance is not None:
            vector["tolerance"] = self.inherited.tolerance
        if (output := self.inherited.output(trial.answer)) is not None:
            vector["output"] = output
        return vector

    def _try_examples(self, values: list[Json]) -> list[Trial]:
        if isinstance(self.probe, PythonProbe) and not values:
            self.probe.ask([], True, self.supervisor.run)
        trials = self._answered(_unseen(values, set()), True)
        if isinstance(self.probe, PythonProbe):
            steps = {trial.spelling: trial.answer["trace"]["steps"] for trial in trials if trial.marks}
            cheapest = min(steps, key=steps.__getitem__, default=None)
            self.probe.tighten(cheapest, max(steps.values(), default=0))
        return trials

    def _answered(self, trials: Iterator[Trial], detailed: bool) -> list[Trial]:
        """Ask in passes of a fixed size, so that what a slow input teaches does not depend on the jobs."""
        tried: list[Trial] = []
        waiting: list[Trial] = []

        def ask(batch: list[Trial]) -> tuple[list[Trial], list[Answer]]:
            if self.budget.is_over:
                return batch, []
            return batch, self.probe.ask([trial.spelling for trial in batch], detailed, self.supervisor.run)

        def batches(again: list[Trial]) -> Iterator[list[Trial]]:
            for _ in range(_BATCHES_A_PASS):
                batch, again[:] = again[: self.probe.batch_size], again[self.probe.batch_size :]
                new = list(islice(trials, self.probe.batch_size - len(batch)))
                tried.extend(new)
                if batch := [trial for trial in batch + new if self._is_worth_asking(trial)]:
                    yield batch

        while not self.budget.is_over:
            before, again, waiting = (len(tried), len(waiting)), waiting, []
            asked: list[Trial] = []
            for batch, answers in self.supervisor.map(ask, batches(again)):
                for trial, answer in zip(batch, answers, strict=False):
                    trial.answer, trial.rejection = answer, self._rejection(answer)
                asked += batch[: len(answers)]
                waiting += batch[len(answers) :]
            waiting += again
            self.budget.answered.extend(trial.value for trial in asked[-400:] if not trial.rejection)
            if slow := [trial.value for trial in asked if trial.rejection == SLOW]:
                self.budget.note_slow(slow)
            if before == (len(tried), 0):
                break
        return [trial for trial in tried if trial.answer or trial.rejection]

    def _is_worth_asking(self, trial: Trial) -> bool:
        if len(trial.spelling) > self._room and trial.value and len(encoded_input(trial.value)) > self._room:
            trial.rejection = "too big"
        elif self.budget.ceilings and not self.budget.permits(trial.value):
            trial.rejection = SLOW
        return not trial.rejection

    def _rejection(self, answer: Answer) -> str:
        if has_value(answer):
            return "unportable" if self._needs_portable and not is_portable(answer["value"]) else ""
        for word in (SLOW, "invalid"):
            if word in answer:
                return word
        if "fault" in answer:
            return "no answer"
        if raised_one_of(self.target.errors, answer):
            return ""
        if "raised" in answer:
            return f"raised {answer['raised']['types'][0]}"
        return f"exit status {answer['exit']}"

    def _reject_unstable(self, trials: list[Trial]) -> None:
        pairs = [
            (trial, Trial(value, compact(value), {}))
            for trial in trials
            for value in nudged_inputs(trial.value, trial.spelling, trial.answer["value"], self._constants)
        ]
        self._answered((nudged for _, nudged in pairs), False)
        for trial, nudged in pairs:
            if not nudged.answer and not nudged.rejection:
                trial.rejection = SLOW
            elif has_value(nudged.answer):
                output = self.inherited.output(trial.answer)
                expected: Expected = expected_like(trial.answer) if output is None else {"output": output}
                if check(expected, nudged.answer, self._tolerance).drift:
                    trial.rejection = "rounding"


def _unseen(values: Iterable[Json], seen: set[str]) -> Iterator[Trial]:
    for value in values:
        if (spelling := compact(value)) not in seen:
            seen.add(spelling)
            yield Trial(value, spelling, {})
