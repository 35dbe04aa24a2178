"""Which failures count as the same one, and shrinking an input while it fails in that way."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from goldguard.core.values import Json
from goldguard.golden.generation.checker import InputChecker, Trial
from goldguard.golden.generation.domain import Domain
from goldguard.golden.model.records import Outcome, Result, Vector, has_failed
from goldguard.golden.results.judge import judge
from goldguard.golden.runners.runner import Runner
from goldguard.golden.shrinking.candidates import smaller
from goldguard.golden.shrinking.choices import Choices

# Counts, so that the result is the same on any machine. The clock only ends what is very slow.
_PROCESSES = 300
_LIMITS_HIT = 8
_SECONDS = 30
_WARM_STEPS, _COLD_STEPS = 120, 30
GOLDEN_FAULT = "golden"
NOT_RUN = "not run"
NOT_STARTED = "not started"
LIMIT = "limit: "

_EXCEPTION = re.compile(r"^(?:[\w.]*\.)?(\w*(?:Error|Exception)|panic)\b", re.MULTILINE)


@dataclass(frozen=True)
class Case:
    """A vector with both sides' outcomes, and the judgement of them."""

    vector: Vector
    golden: Outcome
    real: Outcome
    result: Result

    @property
    def kind(self) -> str:
        """The kind of failure; empty if it passed."""
        return "" if self.result["status"] == "PASS" else failure_kind(self.result, self.golden, self.real)


class Shrinker:
    """The search for a smaller input, in a domain, on which the code fails in the same way."""

    def __init__(self, checker: InputChecker, domain: Domain | None):
        self.checker, self.domain = checker, domain
        self._processes = self._limits_hit = 0

    def run_alone(self, vector: Vector, golden: Outcome, runner: Runner) -> Case:
        return self._case(vector, golden, runner.answer([vector], self.checker.supervisor.run)[0])

    def shrink(self, failing: Case, runner: Runner) -> Case:
        """The smallest case found that fails as this one does. It may have shared its process with others."""
        if self.domain is None:
            return failing
        self.checker.budget.allow(_SECONDS)
        self._processes = self._limits_hit = 0
        seen: set[str] = set()
        at_once = _WARM_STEPS if runner.is_warm else _COLD_STEPS
        at_once = at_once if self.checker.probe.batch_size > 1 else 4
        find_smaller: Callable[[Json], Iterator[Json]] = partial(smaller, domain=self.domain)
        if self.domain.is_only_generated:
            find_smaller = Choices(self.checker, failing.vector).smaller
        steps = find_smaller(failing.vector["input"])
        while self._has_budget and (values := list(islice(steps, at_once))):
            trials = [trial for trial in self.checker.try_all(values) if not trial.rejection]
            for case in self._cases([trial for trial in trials if trial.spelling not in seen], runner, seen):
                if case.kind == failing.kind:
                    failing, steps = case, find_smaller(case.vector["input"])
                    break
        return failing

    @property
    def _has_budget(self) -> bool:
        is_within_counts = self._processes < _PROCESSES and self._limits_hit < _LIMITS_HIT
        return is_within_counts and not self.checker.budget.is_over

    def _cases(self, trials: list[Trial], runner: Runner, seen: set[str]) -> Iterator[Case]:
        while trials and self._has_budget:
            vectors = [self.checker.vector(trial) for trial in trials]
            outcomes = runner.answer(vectors, self.checker.supervisor.run)
            self._processes += 3 if runner.is_warm else 1
            self._limits_hit += "limit" in outcomes[-1]
            for trial, vector, real in zip(trials, vectors, outcomes, strict=False):
                seen.add(trial.spelling)
                yield self._case(vector, trial.outcome, real)
            trials = trials[len(outcomes) :]

    def _case(self, vector: Vector, golden: Outcome, real: Outcome) -> Case:
        return Case(vector, golden, real, judge(vector, self.checker.target, golden, real))


def failure_kind(result: Result, golden: Outcome, real: Outcome) -> str:
    """The way in which it failed. It is coarse on purpose: one bug gives many different wrong answers."""
    if result["match"].startswith("golden"):
        return GOLDEN_FAULT
    if "not_run" in real:
        return NOT_RUN
    if "is_setup" in real or ("replies" in real and "operation" not in result):
        return NOT_STARTED
    if "operation" in result:
        return f"{result['operation']}: {LIMIT + real['limit'] if 'limit' in real else result['status']}"
    if "fault" in real:
        return LIMIT + real["limit"] if "limit" in real else "no answer"
    if "raised" in real:
        return f"raised {real['raised']['types'][0]}"
    if has_failed(real):
        named = _EXCEPTION.findall(real.get("stderr", ""))
        return f"raised {named[-1]}" if named else f"exit status {real['exit']}"
    return "not refused" if has_failed(golden) else "wrong answer"
