"""Making up scenarios on the model alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from goldguard.golden.modelling.instance import BadAnswer, CannotPickle, Golden
from goldguard.golden.modelling.writing import Scenario, Search
from goldguard.golden.steps.actions import Step, action_of, expected_of

_UNSTEADY = (
    "answers the same steps in another way when they are played again. A model must not depend on chance, "
    "the clock, or state outside itself"
)


def scenarios(
    golden: Golden, plan: Any, seed: int, steps: int, lengths: list[int]
) -> Iterator[dict[str, Any]]:
    """Scenarios of about this many steps in all, each with its marks and what was discarded."""
    search, turn = Search(golden, plan, seed), seed
    while steps > 0:
        length = min(steps, search.chance.between(*lengths))
        turn += 1
        made = _steady_scenario(search, plan["authored"][turn % len(plan["authored"])], length)
        yield {"steps": made, "marks": sorted(search.marks), "discards": search.discards}
        search.marks, search.discards = set(), Counter()
        steps -= max(len(made), length // 2, 1)


def _steady_scenario(search: Search, opening: list[Step], length: int) -> list[Step]:
    """A scenario that a new model answers in the same way."""
    golden = search.golden
    while True:
        could_be_pickled = golden.can_be_pickled
        with suppress(CannotPickle):
            steps, model = Scenario(search).written(opening, length), golden.new()
            search.marks |= golden.trace.marks
            if all(golden.ask(model, action_of(step)).expected == expected_of(step) for step in steps):
                return steps
        if not could_be_pickled:
            raise BadAnswer(_UNSTEADY)
        golden.can_be_pickled = False
