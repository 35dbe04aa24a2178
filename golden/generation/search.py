"""One round of generation: explore with the golden's feedback, choose the best, then fill up."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from goldguard.core.values import Json
from goldguard.golden.generation.boundaries import Boundaries
from goldguard.golden.generation.checker import SLOW, InputChecker, Trial
from goldguard.golden.generation.domain import Domain
from goldguard.golden.generation.hints import is_sendable
from goldguard.golden.generation.leaves import compact, leaves_of, with_leaf
from goldguard.golden.generation.probes import PythonProbe
from goldguard.golden.generation.randomness import RandomSource
from goldguard.golden.generation.shape import interleaved
from goldguard.golden.generation.variety import most_varied

_PASSES = 3
_PASS_SIZE = 350
_EXPLORED_STEPS = 2_000_000
_LONGEST_PARENT = 500
_TRIES_AN_INPUT = 6

# An input to vary, with its numbers and texts.
_Parent = tuple[Json, list[float], list[str]]
_NEAR_STEPS = (-1, 1, -2, 2)
_AT_ONCE = 40
_MOST_SLOW = 40


class Search:
    """The search for one seed's inputs. `taken` spells those that are vectors already."""

    def __init__(self, checker: InputChecker, domain: Domain, seed: int, taken: Iterable[str]):
        self.checker, self.domain, self.rng = checker, domain, RandomSource(seed, checker.hints)
        self.seen = set(taken)
        self.discards: Counter[str] = Counter()
        self.accepted: list[Trial] = []
        self.marks: set[int] = set()
        self.steps = 0
        self.boundaries = Boundaries()
        self.examples = [value for value in domain.examples if len(compact(value)) <= 10 * _LONGEST_PARENT]
        self.novel = list(map(_parent, self.examples))
        self.others: list[_Parent] = []
        self.is_traced = isinstance(checker.probe, PythonProbe)
        self.generates = "generate" in checker.probe.defines
        self.draws_own = not domain.is_only_generated

    def run(self, count: int) -> list[Trial]:
        if self.draws_own and (every := self.domain.shape.every()) is not None:
            self._try(self.rng.shuffled(every)[: None if self.is_traced else count * 2], self.is_traced)
            return most_varied(self.accepted, [], count, self.rng.hints.names)
        edges = self._try(islice(self._edges(), 400 if self.is_traced else count // 2), self.is_traced)
        for _ in range(_PASSES if self.is_traced else 0):
            if self.steps < _EXPLORED_STEPS:
                aimed = islice(self.boundaries.attempts(self.marks, self.rng), _PASS_SIZE * self.draws_own)
                self._try([*filter(self.domain.shape.holds, aimed), *self._candidates(_PASS_SIZE)], True)
        self._fill(count)
        if len(self.accepted) <= count or count > 4 * _PASSES * _PASS_SIZE:
            return self.accepted[:count]
        return most_varied(self.accepted, edges, count, self.rng.hints.names)

    def _fill(self, count: int) -> None:
        left = count * _TRIES_AN_INPUT + (5000 if self.is_traced else 100)
        success = 0.9
        while (missing := count - len(self.accepted)) > 0 and left > 0 and not self.checker.budget.is_over:
            # A process for each input is too dear to waste, and a worker too cheap to start again.
            size = min(left, int(missing / success) + (200 if self.is_traced else 0))
            left -= size
            success = max(len(self._try(self._candidates(size), False)) / size, 0.1)

    def _try(self, values: Iterable[Json], detailed: bool) -> list[Trial]:
        admitted = filter(self.domain.admits, values) if self.domain.admits else values
        trials = self.checker.try_all(admitted, self.seen, detailed)
        self.discards.update(trial.rejection for trial in trials if trial.rejection)
        kept = [trial for trial in trials if not trial.rejection]
        self.accepted += kept
        for trial in kept if detailed else kept[: max(0, 1000 - len(self.others))]:
            self._learn(trial)
        return kept

    def _learn(self, trial: Trial) -> None:
        is_new = not self.marks.issuperset(trial.marks)
        self.marks.update(trial.marks)
        self.steps += trial.answer["trace"]["steps"] if trial.marks else 0
        if len(trial.spelling) <= _LONGEST_PARENT and self.domain.shape.holds(trial.value):
            self.boundaries.note(trial)
            if is_new:
                self.novel.append(_parent(trial.value))
            elif "value" in trial.answer:
                self.others.append(_parent(trial.value))

    def _edges(self) -> Iterator[Json]:
        if not self.draws_own:
            return iter(())
        shape, rng = self.domain.shape, self.rng
        bases = rng.shuffled(self.examples)[:3] or [shape.fresh(rng, 0) for _ in range(2)]
        return interleaved(shape.edges(base, rng) for base in bases if shape.holds(base))

    def _candidates(self, count: int) -> Iterator[Json]:
        if self.generates:
            own = count // 2 if self.draws_own else count
            yield from generated_inputs(self.checker, self.rng, own, self.discards)
            count -= own
        shape, rng = self.domain.shape, self.rng
        # The more the golden refuses, the closer the search stays to what it took.
        success = (len(self.accepted) + 1) / (len(self.accepted) + self.discards.total() + 1)
        fresh_share = 0.1 + 0.45 * success if self.novel or self.others else 1
        for _ in range(count):
            if rng.random() < fresh_share:
                rng.begin()
                yield shape.fresh(rng, 0)
                continue
            parents = self.novel if rng.random() < 0.5 else self.others
            value, numbers, texts = rng.pick(parents or self.novel or self.others)
            rng.begin(numbers, texts)
            value = shape.vary(value, rng, 0)
            yield shape.vary(value, rng, 0) if rng.random() < 0.4 and shape.holds(value) else value


def generated_inputs(
    checker: InputChecker, rng: RandomSource, count: int, discards: Counter[str]
) -> list[Json]:
    calls = checker.generated([rng.below(2**53) for _ in range(count)])
    discards.update(f"generate: {call.rejection or 'raised'}" for call in calls if "value" not in call.answer)
    return [call.answer["value"] for call in calls if "value" in call.answer]


def _parent(value: Json) -> _Parent:
    leaves = leaves_of(value)[:40]
    numbers = [leaf for leaf in leaves if type(leaf) in (int, float) and abs(leaf) < 1e18]
    texts = [leaf for leaf in leaves_of(value, keys=True)[:40] if isinstance(leaf, str) and is_sendable(leaf)]
    return value, numbers, texts


def near_examples(
    checker: InputChecker, domain: Domain, kept: Sequence[Trial], count: int
) -> tuple[list[Trial], bool]:
    """Up to `count` inputs for a golden that is slow on most, and whether they are all that it is fast on."""
    checker.budget.lift_ceilings()
    reached = [*domain.examples, *(trial.value for trial in kept)]
    seen = {trial.spelling for trial in [*checker.examples, *kept]}
    found: list[Trial] = []
    slow = 0
    while reached:
        steps = (step for value in reached for step in _neighbours(value) if domain.holds(step))
        new = (step for step in steps if compact(step) not in seen)
        before = len(found)
        while values := list(islice(new, _AT_ONCE)):
            trials = checker.try_all(values, seen, detailed=True)
            found += [trial for trial in trials if not trial.rejection]
            slow += sum(trial.rejection == SLOW for trial in trials)
            if len(found) >= count or slow > _MOST_SLOW or checker.budget.is_over:
                return found[:count], False
        reached = [trial.value for trial in found[before:]]
    return found, slow > 0


def _neighbours(value: Json) -> Iterator[Json]:
    numbers = [(at, leaf) for at, leaf in enumerate(leaves_of(value)) if type(leaf) is int]
    return (with_leaf(value, at, number + step) for step in _NEAR_STEPS for at, number in numbers)
