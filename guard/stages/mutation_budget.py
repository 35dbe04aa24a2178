"""The time that one command spends on mutants, which all its features share."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from goldguard.core.project import Feature, Project

_USUAL_SECONDS = 60


def budget_of(project: Project) -> float | None:
    """The seconds that the settings allow, or None for no limit."""
    return project.settings.stated.get("mutation_budget", _USUAL_SECONDS) or None


@dataclass
class Budget:
    """What a command has spent so far. `features` are those that it goes through, in their order."""

    features: Sequence[Feature] = ()
    _spent: float = 0
    _has_claim: dict[str, bool] = field(default_factory=dict)

    @contextmanager
    def spending(self, seconds: float) -> Iterator[float]:
        """Give the time on the monotonic clock at which these are spent, and count what the block takes."""
        started = time.monotonic()
        try:
            yield started + seconds - self._spent
        finally:
            self._spent += time.monotonic() - started

    def claims_after(self, feature: Feature, has_claim: Callable[[Feature], bool]) -> int:
        """How many later features will want a share. Each is asked once."""
        names = [other.name for other in self.features]
        later = self.features[names.index(feature.name) + 1 :] if feature.name in names else ()
        self._has_claim |= {
            other.name: has_claim(other) for other in later if other.name not in self._has_claim
        }
        return sum(self._has_claim[other.name] for other in later)
