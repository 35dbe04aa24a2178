"""A target's model, as the source of generated scenarios and of their expected values."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.project import Feature
from goldguard.core.values import digest_of
from goldguard.golden.comparison.matchers import BadMatcher, check_matchers
from goldguard.golden.generation.hints import golden_hints
from goldguard.golden.generation.instrument import instrumented
from goldguard.golden.generation.probes import BrokenGolden
from goldguard.golden.generation.scenarios.examples import Examples, words_of
from goldguard.golden.generation.scenarios.plan import by_operation, plan_for
from goldguard.golden.model.goldens import golden_path
from goldguard.golden.model.records import ID_PREFIX, Vector
from goldguard.golden.model.targets import Target, inherited_by
from goldguard.golden.runners.choice import golden_file_runner
from goldguard.golden.runners.function import FunctionRunner
from goldguard.golden.runners.runner import replies_of, unanswered
from goldguard.golden.steps.actions import COMMAND, Step, expected_of

# For each unit of `fuzz`; and the least and most in one scenario. A command starts a process for each.
_STEPS, _LENGTHS = 20, (60, 180)
_COMMAND_STEPS, _COMMAND_LENGTHS = 5, (30, 70)
# One search learns over this many steps. Their number must not depend on the jobs.
_STEPS_A_SEARCH = 2000
_LEAST_SECONDS = 60
_MATCHER = re.compile(rb'"\$\w+":')


@dataclass
class Found:
    """What the searches came to."""

    scenarios: list[Vector] = field(default_factory=list)
    marks: set[int] = field(default_factory=set)
    discards: Counter[str] = field(default_factory=Counter)
    is_cut_short: bool = False


@contextmanager
def open_model(
    feature: Feature, target: Target, authored: Sequence[Vector], supervisor: ConfinedSupervisor
) -> Iterator["Model"]:
    with golden_file_runner(feature, target, golden_path(feature, target.name), feature.root) as runner:
        yield Model(feature, runner, authored, supervisor)


class Model:
    """A started model, with the authored scenarios that it can see. Its methods raise BrokenGolden."""

    def __init__(
        self,
        feature: Feature,
        runner: FunctionRunner,
        authored: Sequence[Vector],
        supervisor: ConfinedSupervisor,
    ):
        self._feature, self._runner, self._supervisor = feature, runner, supervisor
        self._target, self._authored = runner.target, authored
        self.traced = instrumented(golden_path(feature, self._target.name), detailed=True)

    @cached_property
    def examples(self) -> Examples:
        """A scenario that the model disagrees with gives none: it is an ERROR of its own."""
        answers = self._ask([{"agree": scenario["steps"]} for scenario in self._authored])
        paths = [golden_path(self._feature, self._target.name), *self._feature.goldens.glob("_*.py")]
        words = {word for path in paths for word in words_of(path.read_text("utf-8", "replace"))}
        return Examples(
            self._target.kind, self._authored, [answer.get("steps", []) for answer in answers], words
        )

    def operations(self) -> dict[str, list[str]]:
        """The ids of the authored scenarios that use each."""
        used = by_operation(self.examples).items()
        return {name: list(dict.fromkeys(example.scenario for example in some)) for name, some in used}

    def generated(self, fuzz: int, seeds: Sequence[int]) -> Found:
        found, kind = Found(), self._target.kind
        steps = fuzz * (_COMMAND_STEPS if kind == COMMAND else _STEPS)
        hints, starts = golden_hints(self._feature, self._target), range(0, steps, _STEPS_A_SEARCH)
        own_seeds = [
            (int(digest_of([seed, at])[:8], 16), at) for seed in dict.fromkeys(seeds) for at in starts
        ]
        searches = (
            {
                "plan": plan_for(self.examples, kind, hints, seed),
                "seed": seed,
                "steps": min(steps - at, _STEPS_A_SEARCH),
                "lengths": _COMMAND_LENGTHS if kind == COMMAND else _LENGTHS,
            }
            for seed, at in (own_seeds if self.examples.all else ())
        )
        for answers in self._supervisor.map(lambda search: self._ask([{"search": search}]), searches):
            for answer in answers:
                found.is_cut_short |= "limit" in answer
                found.marks.update(answer.get("marks", ()))
                found.discards.update(answer.get("discards", {}))
                found.scenarios += [self.scenario(answer["steps"])] if answer.get("steps") else []
        found.scenarios = list({scenario["id"]: scenario for scenario in found.scenarios}.values())
        return found

    def replayed(self, scenarios: Sequence[list[Step]]) -> list[list[Step]]:
        """Each list of steps with the model's answers to it."""
        return [answer.get("steps", []) for answer in self._ask([{"replay": steps} for steps in scenarios])]

    def scenario(self, steps: list[Step]) -> Vector:
        name = ID_PREFIX + digest_of([self._target.name, steps])[:14]
        vector: Vector = {
            "id": name,
            "target": self._target.name,
            "origin": "generated",
            "covers": [],
            "steps": steps,
        }
        for key in ("cwd", "tolerance"):
            if (stated := self._authored[0].get(key)) is not None and all(
                one.get(key) == stated for one in self._authored
            ):
                vector[key] = stated
        vector |= inherited_by(vector, self._target)
        return vector

    def _ask(self, requests: list[Any]) -> list[Any]:
        is_search = "search" in requests[0]
        seconds = max(self._target.timeout, _LEAST_SECONDS if is_search else 0)
        source = self.traced.source if is_search else ""
        finished = self._runner.ask_model(requests, self._supervisor.run, seconds, source=source)
        loading, *answers = replies_of(finished)
        if finished.fault or finished.status:
            answers.append(unanswered(finished))
        for answer in [loading, *answers]:
            if "fault" in answer and not (is_search and "limit" in answer and len(answers) > 1):
                raise BrokenGolden(answer["fault"])
        if any(map(_MATCHER.search, finished.replies)):
            _check_matchers(answers)
        return answers


def _check_matchers(answers: list[Any]) -> None:
    try:
        for step in (step for answer in answers for step in answer.get("steps", ())):
            check_matchers(step["answer"] if "answer" in step else expected_of(step))
    except BadMatcher as error:
        raise BrokenGolden(
            f"answers with a bad matcher: {error.problem} {error.remedy}".rstrip(".")
        ) from None
