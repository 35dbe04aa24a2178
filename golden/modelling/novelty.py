"""How much a step would add to those that a search has chosen so far."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from goldguard.golden.modelling.chance import total
from goldguard.golden.modelling.drawing import Draft
from goldguard.golden.modelling.instance import Answer
from goldguard.golden.modelling.things import Things
from goldguard.golden.modelling.values import Values
from goldguard.golden.steps.actions import Step
from goldguard.golden.steps.names import NAME

_MOST_SHOWN = 8


class Candidate(NamedTuple):
    """A step that the model has answered, and that may be chosen."""

    operation: str
    draft: Draft
    action: Step
    answer: Answer
    is_accepted: bool
    marks: frozenset[int]  # The way that the model went.
    gaps: list[float]  # How near its comparisons came to being ties.

    @property
    def kind(self) -> tuple[object, ...]:
        expected = self.answer.expected
        ending = expected.get("status", expected.get("exit", expected.get("raises")))
        return self.operation, ending, self.answer.changes

    @property
    def shown(self) -> list[str]:
        """The names in its answer."""
        return list(dict.fromkeys(NAME.findall(self.answer.text)))


def features_of(
    step: Candidate, before: Candidate | None, things: Things, values: Values
) -> list[tuple[object, float]]:
    """`before` is the last step that tried to change something."""
    kind, draft, shown = step.kind, step.draft, step.shown
    outlined = (kind, tuple(draft.outline))
    found: list[tuple[object, float]] = [((kind, step.marks), 1.0), ((outlined, min(len(shown), 4)), 1.0)]
    found += [((step.operation, mark), 0.25) for mark in step.marks]
    found += [((kind, pool, values.relation(pool, value)), 0.5) for pool, value in draft.drawn]
    for at, name in enumerate(draft.names):
        writes = things.writes[name]
        found.append(((outlined, at, *writes[-1:]), 0.7))
        found.append(((kind, at, *writes[-2:], name in draft.names[:at]), 0.4))
    found += [((outlined, "shows", *things.writes[name][-1:]), 0.2) for name in shown[:_MOST_SHOWN]]
    if before:
        is_about_same = not set(before.draft.names).isdisjoint([*draft.names, *shown])
        found.append(((before.kind, outlined, is_about_same), 0.7))
    return found


class Novelty:
    """How often each feature has been chosen."""

    def __init__(self) -> None:
        self._counts: dict[object, int] = defaultdict(int)

    def worth(self, features: list[tuple[object, float]]) -> float:
        counts = self._counts
        return total(weight / (1 + counts.get(feature, 0)) for feature, weight in features)

    def count(self, features: list[tuple[object, float]]) -> None:
        for feature, _ in features:
            self._counts[feature] += 1
