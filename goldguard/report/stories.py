"""A feature's progress, story by story."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from goldguard.verdict.criteria import CriterionResult, CriterionVerdict

NO_STORY = "Other"
_BAR = 10


@dataclass(frozen=True)
class Story:
    """A story's criteria, or under NO_STORY those that belong to none."""

    name: str
    criteria: list[CriterionResult]

    @property
    def verdict(self) -> CriterionVerdict:
        """OK only if nothing of it is open. One that is deferred in part is PARTIAL."""
        verdicts = {criterion["verdict"] for criterion in self.criteria} - {"WAIVED"}
        if len(verdicts) > 1:
            return "PARTIAL" if verdicts & {"OK", "PARTIAL"} else "MISSING"
        return verdicts.pop() if verdicts else "WAIVED"

    @property
    def tally(self) -> str:
        return tally_of(self.criteria)


def stories_in(criteria: Sequence[CriterionResult]) -> list[Story]:
    """The stories in the spec's order, and then the rest."""
    groups: dict[str, list[CriterionResult]] = {}
    for criterion in sorted(criteria, key=lambda criterion: not criterion["story"]):
        groups.setdefault(criterion["story"] or NO_STORY, []).append(criterion)
    return [Story(name, members) for name, members in groups.items()]


def bar(done: int, total: int) -> str:
    return f"[{'#' * (_BAR * done // max(total, 1)):.<{_BAR}}]"


def tally_of(criteria: Sequence[CriterionResult]) -> str:
    counts = Counter(criterion["verdict"] for criterion in criteria)
    return ", ".join(f"{counts[name]:,} {name}" for name in get_args(CriterionVerdict) if counts[name])
