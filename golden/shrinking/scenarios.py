"""Making a failing generated scenario into a counterexample: confirmed, and with few and simple steps."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from goldguard.core.confinement.confined import ConfinedSupervisor
from goldguard.core.secrets import holds_secret
from goldguard.core.values import canonical, rewritten
from goldguard.golden.generation.inputs import TargetInfo
from goldguard.golden.generation.leaves import leaves_of
from goldguard.golden.generation.scenarios.examples import Example
from goldguard.golden.generation.scenarios.source import Model, open_model
from goldguard.golden.model.records import ID_PREFIX, Result, Vector
from goldguard.golden.results.judge import judge
from goldguard.golden.runners.choice import real_runner
from goldguard.golden.runners.runner import Runner
from goldguard.golden.sandbox.sandboxes import Sandboxes
from goldguard.golden.shrinking.counterexamples import NONDETERMINISTIC
from goldguard.golden.shrinking.shrinker import LIMIT, Case
from goldguard.golden.steps.actions import Step, action_of, expected_of
from goldguard.golden.steps.layouts import joined
from goldguard.golden.steps.names import filled, kind_of, names_in
from goldguard.golden.vectors.entries import entry_yaml

# A count, so that the result is the same on any machine. The clock only ends what is very slow.
_RUNS, _RUNS_AT_A_LIMIT = 120, 6
_SECONDS = 90
_AT_ONCE = 2
_REPLAYED_AT_ONCE = 24
_UNSTEADY = (
    "The code is nondeterministic: it failed here, but not with the same steps on a fresh instance. "
    "Look for chance, the clock, or work that goes on after a reply."
)


def scenario_counterexample(
    info: TargetInfo, failing: Case, sandboxes: Sandboxes, supervisor: ConfinedSupervisor
) -> Case:
    with (
        open_model(info.feature, info.target, info.varied_scenarios, supervisor) as model,
        real_runner(info.feature, info.target) as runner,
    ):
        return ScenarioShrinker(model, runner, sandboxes, supervisor).counterexample(failing)


def pinned_steps(vector: Vector) -> list[Step]:
    """A generated scenario's steps as vectors.yaml would have them."""
    return [{key: value for key, value in step.items() if key != "made"} for step in vector["steps"]]


class ScenarioShrinker:
    """The search for a shorter scenario that fails at the same operation."""

    def __init__(self, model: Model, runner: Runner, sandboxes: Sandboxes, supervisor: ConfinedSupervisor):
        self._model, self._runner, self._sandboxes, self._supervisor = model, runner, sandboxes, supervisor
        self._seen: set[str] = set()

    def counterexample(self, failing: Case) -> Case:
        """Its result has the id of the scenario that led to it."""
        self._seen, self._deadline = set(), time.monotonic() + _SECONDS
        self._runs_left = _RUNS_AT_A_LIMIT if LIMIT in failing.kind else _RUNS
        best = self._run(failing.vector["steps"][: failing.result["failed_step"]])
        if best.result["status"] == "PASS" or "failed_step" not in best.result:
            return replace(failing, result=failing.result | {"match": NONDETERMINISTIC, "reason": _UNSTEADY})
        best = self._first_failing(_bold_cuts(best.vector["steps"]), best) or best
        best = self._without_stretches(best)
        for simplify in (_with_fewer_things, self._simpler):
            while simpler := self._first_failing(simplify(best.vector["steps"]), best):
                best = self._without_stretches(simpler, 1)
        result: Result = {**best.result, "id": failing.vector["id"], "is_shrunk": True}
        if not holds_secret(best.vector["steps"]):
            result["pin"] = entry_yaml(_pin(best.vector))
        return replace(best, result=result)

    def _without_stretches(self, best: Case, size: int = 0) -> Case:
        """Cut out ever shorter stretches, from the end on, since a later step depends on earlier ones."""
        size = size or max(len(best.vector["steps"]) // 2, 1)
        while size:
            steps = best.vector["steps"]
            ends = range(len(steps) - 1, 0, -size)
            shorter = self._first_failing((steps[: max(end - size, 0)] + steps[end:] for end in ends), best)
            best = shorter or best
            size = min(size, max(len(best.vector["steps"]) // 2, 1)) if shorter else size // 2
        return best

    def _first_failing(self, candidates: Iterator[list[Step]], best: Case) -> Case | None:
        while self._has_budget and (some := list(islice(candidates, _REPLAYED_AT_ONCE))):
            answered = (steps for steps in self._model.replayed(some) if self._is_worth_running(steps, best))
            while self._has_budget and (batch := list(islice(answered, _AT_ONCE))):
                self._runs_left -= len(batch)
                for case in list(self._supervisor.map(self._run, batch)):
                    if case.kind == best.kind:
                        return case
                    self._seen.add(canonical(case.vector["steps"]))
        return None

    @property
    def _has_budget(self) -> bool:
        return self._runs_left > 0 and time.monotonic() < self._deadline

    def _is_worth_running(self, steps: list[Step], best: Case) -> bool:
        has_operation = any(step["made"]["operation"] == best.result["operation"] for step in steps)
        return has_operation and canonical(steps) not in self._seen and steps != best.vector["steps"]

    def _run(self, steps: list[Step]) -> Case:
        """The case, without the steps after a failing one."""
        vector, target = self._model.scenario(steps), self._runner.target
        real = self._sandboxes.answer(vector, self._runner, self._supervisor.run)
        result = judge(vector, target, {}, real, self._sandboxes.fixtures)
        if result.get("failed_step", len(steps)) < len(steps):
            vector = self._model.scenario(steps[: result["failed_step"]])
            result = judge(vector, target, {}, real, self._sandboxes.fixtures)
        return Case(vector, {}, real, result)

    def _simpler(self, steps: list[Step]) -> Iterator[list[Step]]:
        """The steps with an optional part left out, or with a value replaced throughout by a plainer one."""
        examples, kind = self._model.examples, self._runner.target.kind
        split = [examples.split(action_of(step)) for step in steps]

        def rebuilt(parts: list[Any]) -> list[Step]:
            actions = (joined(kind, layout, own) for (layout, _), own in zip(split, parts, strict=True))
            return [action | {"made": step["made"]} for action, step in zip(actions, steps, strict=True)]

        parts: list[Any] = [own for _, own in split]
        for at, (layout, own) in enumerate(split):
            known = [
                example.parts for example in examples.all if example.layout == layout and example.is_accepted
            ]
            for fewer in _without_one_key(own, known):
                yield rebuilt([*parts[:at], fewer, *parts[at + 1 :]])
        authored = [
            leaf for example in examples.all if example.is_accepted for leaf in leaves_of(example.parts)
        ]
        fixed = [text for step in steps for text in step["made"]["stand_ins"]]
        paths = [leaf for own in parts if "query" in own for leaf in own["words"]]
        for old in dict.fromkeys(leaves_of(parts)):
            if old not in authored + paths and str(old) not in fixed and not names_in(old):
                for new in _plainer(old, _authored_for(old, split, examples.all), leaves_of(parts)):
                    yield rebuilt([_replaced(own, old, new) for own in parts])


def _bold_cuts(steps: list[Step]) -> Iterator[list[Step]]:
    """What is left of the steps if only those count that changed something, or are about the same things."""
    last, writes = steps[-1], [step for step in steps[:-1] if step["made"]["changes"]]
    names = set(names_in(action_of(last))) or set(names_in(expected_of(last)))
    related: list[Step] = []
    for step in reversed(writes):
        if not names.isdisjoint(used := [*names_in(action_of(step)), *step["made"]["makes"]]):
            related.insert(0, step)
            names.update(used)
    yield from ([*some, last] for some in ([], related, writes))
    yield [*writes, *[step for step in steps[-4:-1] if not step["made"]["changes"]], last]


def _with_fewer_things(steps: list[Step]) -> Iterator[list[Step]]:
    """The steps without one that makes a thing. An earlier thing of its kind takes its place."""
    earlier: list[str] = []
    for at, step in enumerate(steps[:-1]):
        for name, other in product(step["made"]["makes"], earlier):
            if kind_of(name) == kind_of(other):
                later = (one | filled(action_of(one), {name: f"${other}"}) for one in steps[at + 1 :])
                yield [*steps[:at], *later]
        earlier += step["made"]["makes"]


def _without_one_key(parts: Any, known: list[Any]) -> Iterator[Any]:
    """The parts without a key that an accepted example does without."""
    for key, value in parts.items() if isinstance(parts, dict) else ():
        if any(isinstance(other, dict) and key not in other for other in known):
            yield {name: item for name, item in parts.items() if name != key}
        inner = [other[key] for other in known if isinstance(other, dict) and key in other]
        yield from (parts | {key: fewer} for fewer in _without_one_key(value, inner))


def _authored_for(value: Any, split: list[tuple[list[str], Step]], examples: list[Example]) -> list[Any]:
    """What accepted examples have in the operations in which the value stands."""
    layouts = [layout for layout, parts in split if value in leaves_of(parts)]
    return leaves_of(
        [example.parts for example in examples if example.is_accepted and example.layout in layouts]
    )


def _plainer(value: Any, authored: list[Any], in_use: list[Any]) -> list[Any]:
    """Authored texts, of which those that are not in use come first, or smaller values."""
    if isinstance(value, str):
        texts = [text for text in dict.fromkeys(authored) if isinstance(text, str) and not names_in(text)]
        texts.sort(key=lambda text: text in in_use)
        return [*texts[:3], *([value[: len(value) // 2]] if len(value) > 8 and "$" not in value else [])]
    if type(value) in (int, float):
        return [
            number
            for number in dict.fromkeys((1, 2, int(value / 10), int(value / 2)))
            if 0 < abs(number) < abs(value)
        ]
    return []


def _replaced(parts: Any, old: Any, new: Any) -> Any:
    return rewritten(parts, lambda leaf: new if type(leaf) is type(old) and leaf == old else leaf)


def _pin(vector: Vector) -> dict[str, Any]:
    steps = pinned_steps(vector)
    tolerance = {"tolerance": vector["tolerance"]} if "tolerance" in vector else {}
    return {
        "id": vector["id"].replace(ID_PREFIX, "pinned-"),
        "target": vector["target"],
        **tolerance,
        "steps": steps,
    }
