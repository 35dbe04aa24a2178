"""Writing one scenario. Each step is the best of several, since only those are sent to the code."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import Any

from goldguard.golden.modelling.chance import Chance
from goldguard.golden.modelling.drawing import Draft, NothingToName
from goldguard.golden.modelling.instance import NOT_STATED, Golden
from goldguard.golden.modelling.novelty import Candidate, Novelty, features_of
from goldguard.golden.modelling.replay import Script, counterparts
from goldguard.golden.modelling.things import Things
from goldguard.golden.modelling.values import Values
from goldguard.golden.steps.actions import Step, expects_success
from goldguard.golden.steps.agreement import Agreement, Known
from goldguard.golden.steps.layouts import joined
from goldguard.golden.steps.names import filled, kind_of, names_in

Operation = Any  # As in a plan.

_CHOICES = 4
_MOST_ATTEMPTS, _MOST_REPEATS = 12, 3
_STEPS_A_PHASE = 25
# A phase leaves some operations out and favours others, so that things pile up, or run out.
_EMPHASES = (0, 0.3, 1, 1, 1, 3)
_NUMBER = re.compile(r"(?<![\w$.:-])-?\d{1,9}(?:\.\d{1,6})?(?![\w.:-])")


class Search:
    """What is learnt from one scenario to the next."""

    def __init__(self, golden: Golden, plan: Any, seed: int):
        self.golden, self.plan, self.chance = golden, plan, Chance(seed)
        self.values, self.novelty = Values(plan["pools"], self.chance), Novelty()
        self.marks: set[int] = set()
        self.discards: Counter[str] = Counter()
        self.changes: Counter[str] = Counter()  # By operation.


class Scenario:
    """One scenario, while it is being written."""

    def __init__(self, search: Search):
        self._search, self._chance, self._values = search, search.chance, search.values
        self._script, self._things = Script(search.golden.instance()), Things(search.chance)
        self._operations = {operation["name"]: operation for operation in search.plan["operations"]}
        self._accepted: dict[str, list[Any]] = defaultdict(list)  # The parts of earlier steps, by operation.
        self._last_write: Candidate | None = None
        self._answers: dict[str, str] = {}  # What each read gave the last time.
        self._read_since_write: set[str] = set()
        self._drawn: list[str] = []  # For the step that is being chosen.
        # Taking a step back is slow for a model that cannot be copied.
        self._choices = _CHOICES if search.golden.can_be_pickled else 1
        self._values.begin()

    def written(self, opening: list[Step], length: int) -> list[Step]:
        chance, steps, phase_ends = self._chance, self._script.steps, 0
        self._play(opening[: len(opening) if chance.random() < 0.6 else chance.between(0, 2)])
        for _ in range(4 * length):
            if len(steps) >= length - 2:
                break
            if len(steps) >= phase_ends:
                emphases = {name: chance.pick(_EMPHASES) for name in self._operations}
                phase_ends = len(steps) + _STEPS_A_PHASE
            if chance.random() < 0.015:
                self._play(chance.pick(self._search.plan["authored"])[: length - len(steps)])
            elif ready := self._ready():
                self._step(
                    chance.weighted(ready, [self._weight(each, emphases[each["name"]]) for each in ready]), []
                )
        self._read([])
        self._read([])
        return steps

    def _ready(self) -> list[Operation]:
        have = self._things.by_kind
        return [
            each
            for each in self._operations.values()
            if any(all(map(have.get, kinds)) for kinds in each["needs"])
        ]

    def _weight(self, operation: Operation, emphasis: float) -> float:
        weight = emphasis * (0.5 if operation["reads"] else 1) * (1 if operation["is_accepted"] else 0.3)
        if not operation["reads"]:
            # An operation that seldom gets to change anything needs more turns.
            changes = self._search.changes
            usual = sum(changes.values()) / max(len(changes), 1)
            weight *= min(max((usual + 3) / (changes[operation["name"]] + 3), 0.5), 2.5)
        if not operation["makes"]:
            return weight
        # A few things of each kind are enough, and none is too few.
        alive = min(map(self._things.alive, operation["makes"]))
        return max(weight, 1) * 3 if alive < 2 else weight * min(1.5, 4 / alive)

    def _step(self, operation: Operation, about: list[str]) -> None:
        chance, is_write = self._chance, not operation["reads"]
        wants_change = is_write and chance.random() < 0.7
        step = self._best([operation], about, wants_change)
        # There may be nothing to change just now, and steps that do nothing must not use up the scenario.
        if not step or (wants_change and not step.answer.changes and chance.random() < 0.7):
            return
        made = self._keep(step)
        if is_write and chance.random() < (0.55 if step.answer.changes else 0.4):
            self._read(step.draft.names + made)
        if step.answer.changes and chance.random() < 0.3:
            self._follow(made, step.draft.names)

    def _follow(self, made: list[str], used: list[str]) -> None:
        """Go on from a change: use the thing that it made, or else make one after it, as after a deletion."""
        kinds = set(map(kind_of, made))
        writes = [each for each in self._ready() if not each["reads"]]
        fitting = [
            each for each in writes if (kinds.intersection(each["needs"][0]) if made else each["makes"])
        ]
        if fitting:
            self._step(self._chance.pick(fitting), made + used)

    def _read(self, about: list[str]) -> None:
        reads = [operation for operation in self._ready() if operation["reads"]]
        if reads and (step := self._best(reads, about, wants_change=False)):
            self._keep(step)

    def _best(self, operations: list[Operation], about: list[str], wants_change: bool) -> Candidate | None:
        best, best_worth, answered, last = None, 0.0, 0, None
        self._drawn.clear()
        for _ in range(_MOST_ATTEMPTS if self._choices > 1 else 3):
            if len(self._drawn) - len(set(self._drawn)) >= _MOST_REPEATS and best:
                break
            if not (last := self._candidate(self._chance.pick(operations), about, last)):
                continue
            answered += 1
            worth = self._worth(last, about) + 1.5 * (
                wants_change and last.answer.changes and last.is_accepted
            )
            if worth > best_worth:
                best, best_worth = last, worth
            if answered >= self._choices and best and (best.is_accepted or not wants_change):
                break
        return best

    def _worth(self, step: Candidate, about: list[str]) -> float:
        worth = self._search.novelty.worth(features_of(step, self._last_write, self._things, self._values))
        if not self._operations[step.operation]["reads"]:
            return worth
        key, shown = repr(step.action), step.shown
        if key in self._read_since_write:
            return 0
        # A read is worth what it shows: the things just written, many things, and what has changed.
        worth += 0.6 * any(name in about for name in shown + step.draft.names) * step.is_accepted
        return (
            worth
            + 0.05 * min(len(shown), 6)
            + 0.3 * (self._answers.get(key, step.answer.text) != step.answer.text)
        )

    def _candidate(self, operation: Operation, about: list[str], last: Candidate | None) -> Candidate | None:
        try:
            draft = self._draft(operation, about, last)
        except NothingToName:
            return None
        self._drawn.append(key := f"{operation['name']} {draft.parts!r}")
        if self._drawn.count(key) > 1:
            return None
        parts = filled(draft.parts, self._things.values) if self._search.plan["sources"] else draft.parts
        step = self._tried(
            operation["name"], draft, joined(self._search.golden.kind, operation["layout"], parts)
        )
        if step:
            self._things.tried(draft.names, step.is_accepted)
        return step

    def _draft(self, operation: Operation, about: list[str], last: Candidate | None) -> Draft:
        chance, form, way = self._chance, operation["form"], self._chance.random()
        draft = Draft(self._things, self._values, chance, about)
        if way < 0.25 and last and last.operation == operation["name"] and last.gaps and last.draft.numbers:
            # A comparison was missed by this much, so a number that is moved as far may meet it exactly.
            distance = chance.pick(last.gaps) * chance.pick((1, -1)) + chance.pick((0, 0, 0, 1, -1))
            return draft.draw(
                form, last.draft.parts, 1, (chance.between(0, last.draft.numbers - 1), distance)
            )
        if way > 0.6 and (earlier := self._accepted[operation["name"]]):
            return draft.draw(form, chance.pick(earlier[-6:]), chance.pick((0.5, 0.7, 0.7, 1)))
        return draft.draw(form)

    def _tried(self, operation: str, draft: Draft, action: Step) -> Candidate | None:
        answer, trace = self._script.instance.attempt(action), self._search.golden.trace
        if answer.rejection:
            self._search.discards[answer.rejection] += 1
            # No step that is kept can take a way to `return None`, so that is no gap.
            self._search.marks |= trace.marks if answer.rejection == NOT_STATED else set()
            return None
        gaps = [gap for gap in trace.gaps.values() if abs(gap) < 10**5]
        return Candidate(
            operation, draft, action, answer, expects_success(answer.expected), frozenset(trace.marks), gaps
        )

    def _play(self, authored: list[Step]) -> None:
        """Go through an authored scenario, on things of its own."""
        renames: dict[str, str] = {}
        for step in authored:
            if (action := self._script.renamed(step, renames)) is not None:
                draft = Draft(self._things, self._values, self._chance, [])
                draft.names, draft.stand_ins = names_in(action), step["made"]["stand_ins"]
                if tried := self._tried(step["made"]["operation"], draft, action):
                    renames.update(counterparts(step["made"]["makes"], self._keep(tried)))

    def _keep(self, step: Candidate) -> list[str]:
        """Add the step, and return the names of the things that it made."""
        search, things, draft = self._search, self._things, step.draft
        search.novelty.count(features_of(step, self._last_write, things, self._values))
        search.marks |= step.marks
        search.changes.update([step.operation] * step.answer.changes)
        made = self._script.add(step.action, step.answer, step.operation, draft.stand_ins)
        for name in made:
            things.add(name, f"${name}")
        made = made + self._given_values(step)
        choices = tuple(value for pool, value in draft.drawn if self._values.relation(pool, value) is value)
        things.used(
            draft.names + made, (step.operation, *draft.outline, choices) if step.answer.changes else None
        )
        if step.is_accepted:
            self._accepted[step.operation] += [draft.parts] if draft.parts else []
            for pool, value in draft.drawn:
                self._values.accept(pool, value)
            stated = {
                key: value for key, value in step.answer.expected.items() if key in ("output", "stdout")
            }
            self._values.remember(list(map(float, _NUMBER.findall(repr(stated)))))
        if self._operations[step.operation]["reads"]:
            self._answers[repr(step.action)] = step.answer.text
            self._read_since_write.add(repr(step.action))
        else:
            self._last_write, self._read_since_write = step, set()
        return made

    def _given_values(self, step: Candidate) -> list[str]:
        """Name the values that the model chooses itself, where an authored step has a name."""
        made = []
        for kind, operation, pattern in self._search.plan["sources"]:
            known = operation == step.operation and Agreement().of_steps(
                pattern, step.answer.expected, Known({}, {})
            )
            if known and kind in known.authored:
                made.append(f"{kind}{len(self._things.values)}")
                self._things.add(made[-1], known.authored[kind])
        return made
