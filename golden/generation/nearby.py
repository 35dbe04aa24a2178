"""Inputs near the examples, for a golden that is slow on most others."""

from collections.abc import Iterator, Sequence
from itertools import islice

from goldguard.core.values import Json
from goldguard.golden.generation.checker import SLOW, InputChecker, Trial
from goldguard.golden.generation.domain import Domain
from goldguard.golden.generation.leaves import compact, leaves_of, with_leaf

_STEPS = (-1, 1, -2, 2)
_AT_ONCE = 40
_MOST_SLOW = 40


def near_examples(
    checker: InputChecker, domain: Domain, kept: Sequence[Trial], count: int
) -> tuple[list[Trial], bool]:
    """Up to `count` further inputs, and whether they are all that lie before the golden turns slow."""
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
    return (with_leaf(value, at, number + step) for step in _STEPS for at, number in numbers)
